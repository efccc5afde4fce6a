// JupyterLab loads an extension as a "federated module". This is the least that it needs, so that there is no bundler.
{
  const here = document.currentScript.src;
  let shared;
  (window._JUPYTERLAB ??= {})["blackjack-course"] = {
    init(libraries) {
      shared = libraries;
    },
    async get() {
      const { plugin } = await import(new URL("plugin.js", here));
      const services = (await Object.values(shared["@jupyterlite/services"])[0].get())();
      return () => plugin(services);
    },
  };
}
