// JupyterLab loads an extension as a "federated module". This is the least that it needs, so that there is no bundler.
{
  const here = document.currentScript.src;
  // A link to a lesson opens that one alone. Each tab from last time would start a Python of its own.
  if (new URLSearchParams(location.search).has("path")) history.replaceState(null, "", `${location.search}&reset`);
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
