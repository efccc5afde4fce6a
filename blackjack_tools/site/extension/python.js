// Starts Python in a worker, with the course and its libraries.
import { mendMount } from "./mount.js";
import { SITE, fetchCourse, fetchFromSite } from "./site.js";

const bytesOf = async (path) => (await fetchFromSite(path)).arrayBuffer();

export async function startPython(course) {
  const [python, libraries, ours] = await Promise.all([
    startRuntime(course),
    bytesOf(course.libraries),
    bytesOf(course.course),
  ]);
  // Unpacking the libraries would take longer than importing them.
  const zip = `${python._api.sitePackages}/libraries.zip`;
  python.FS.writeFile(zip, new Uint8Array(libraries), { canOwn: true });
  python.runPython(`__import__("sys").path.append("${zip}")`);
  python.unpackArchive(ours, "zip", { extractDir: python._api.sitePackages });
  return python;
}

async function startRuntime(course) {
  const runtime = new URL(course.runtime, SITE);
  const failure = unpackWebAssembly();
  const [loader, module] = await Promise.all([
    import(new URL("loader.js", runtime)),
    import(new URL("pyodide.asm.js", runtime)),
  ]);
  const started = loader.loadPyodide({
    indexURL: runtime.href,
    stdLibURL: new URL(course.standard, SITE).href,
    packageBaseUrl: runtime.href,
    createPyodideModule: module.default,
    lockFileContents: { info: course.lock, packages: {} }, // Or `import numpy` would ask for a file that the site lacks.
  });
  return Promise.race([started, failure]);
}

// The site has it compressed. Rejects if it does not arrive, as Pyodide would wait for ever.
function unpackWebAssembly() {
  const instantiate = WebAssembly.instantiateStreaming;
  const unpacked = ({ body }) =>
    new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
  return new Promise((_, reject) => {
    const fail = () => reject(new Error("It could not be fetched. Check your connection, and reload."));
    WebAssembly.instantiateStreaming = (response, imports) => instantiate(response.then(unpacked), imports).catch(fail);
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
import pyodide_kernel
from blackjack_tools.browser.kernel import adapt
adapt(pyodide_kernel.ipython_shell)
# For a lesson's first cell, while the page is drawn.
from blackjack_helpers import check, hand_in, play, practice, quiz, show, step
del check, hand_in, play, practice, quiz, show, step`);
  return python;
}

function ask(request) {
  const { port1, port2 } = new MessageChannel();
  postMessage({ blackjack: request }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}
