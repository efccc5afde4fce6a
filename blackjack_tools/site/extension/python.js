// Starts Python in a worker, with the course and its libraries.
import { mendMount } from "./mount.js";
import { SITE, fetchCourse, fetchFromSite } from "./site.js";

const bytesOf = async (path) => (await fetchFromSite(path)).arrayBuffer();

export async function startPython(course) {
  const [python, ...archives] = await Promise.all([startRuntime(course), ...course.archives.map(bytesOf)]);
  for (const archive of archives) python.unpackArchive(archive, "zip", { extractDir: python._api.sitePackages });
  return python;
}

async function startRuntime(course) {
  const runtime = new URL(course.runtime, SITE);
  const failure = watchDownload(`${course.runtime}pyodide.asm.wasm`);
  const [loader, module, lock] = await Promise.all([
    import(new URL("pyodide.js", runtime)),
    import(new URL("pyodide.asm.js", runtime)),
    fetchFromSite(`${course.runtime}pyodide-lock.json`).then((response) => response.json()),
  ]);
  const started = loader.loadPyodide({
    indexURL: runtime.href,
    stdLibURL: new URL(course.standard, SITE).href,
    packageBaseUrl: runtime.href,
    createPyodideModule: module.default,
    lockFileContents: { ...lock, packages: {} }, // Or `import numpy` would ask for a file that the site lacks.
    packages: [],
  });
  return Promise.race([started, failure]);
}

// Pyodide waits for ever if this file does not arrive, or comes from a server that does not know its type.
function watchDownload(wasm) {
  const stream = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (response, imports) =>
      stream(response, imports)
        .catch(async () => WebAssembly.instantiate(await bytesOf(wasm), imports))
        .catch(reject);
  });
}

let started;
export const kernelsPython = () => (started ??= startKernel());

// JupyterLite's kernel calls this in place of Pyodide's own.
export { kernelsPython as loadPyodide };

async function startKernel() {
  const python = await startPython(await fetchCourse());
  mendMount(python);
  python.registerJsModule("blackjack_page", { ask });
  python.runPython(`
import piplite, pyodide_kernel
from blackjack_tools.browser.kernel import adapt
adapt(pyodide_kernel.ipython_shell)`);
  return python;
}

function ask(request) {
  const { port1, port2 } = new MessageChannel();
  postMessage({ blackjack: request }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}
