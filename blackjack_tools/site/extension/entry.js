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
      const library = async (name) => (await Object.values(shared[name])[0].get())();
      const names = ["@jupyterlite/services", "@jupyterlite/apputils", "@jupyterlite/pyodide-kernel"];
      const tokens = await Promise.all(names.map(library));
      return () => plugin(...tokens);
    },
  };
}
