// Python reaches the keyboard and the student's files through JupyterLite's service worker.
import { SITE } from "./site.js";

const SECONDS_TO_WAIT = 10;
const NO_SERVICE_WORKER =
  "Here, typed input() cannot work, and files that your code writes are not kept. The rest works. " +
  "They need an address that starts with https://, in a window that is not private.";

// Says whether a worker that starts now will reach them. Any JupyterLite site on this host may have removed ours.
export async function hasServiceWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return false;
  try {
    // After Ctrl+F5 it is active but leaves this page alone. One with a new address takes the page over.
    // Otherwise the address must stay, as a new one would wait for every input() that was left unanswered.
    const [ours, current] = [new URL("service-worker.js", SITE).href, workers.controller?.scriptURL];
    const address = current?.startsWith(ours) ? current : `${ours}?again=${Date.now()}`;
    // Unless it finds this note, JupyterLite removes every service worker on the host.
    localStorage.setItem(`${address}-version`, document.getElementById("bj-early").dataset.lite);
    // Chromium holds back a page's second registration for two seconds or more.
    if (address === current && (await workers.getRegistration(SITE))?.active === workers.controller) return true;
    const registration = await workers.register(address);
    await new Promise((resolve) => {
      if (workers.controller && registration.active === workers.controller) resolve();
      workers.addEventListener("controllerchange", resolve);
      setTimeout(resolve, SECONDS_TO_WAIT * 1000);
    });
    return Boolean(workers.controller);
  } catch {
    return false;
  }
}

// Returns what to await before each kernel starts.
export function connectServiceWorker(manager, client, bar) {
  answerEveryRequest(manager._driveContentsProcessor, bar);
  keepOneInputBox(manager, client);
  return async () => {
    if (navigator.serviceWorker) await manager.ready.catch(() => {});
    bar.say("limits", (await hasServiceWorker()) ? "" : NO_SERVICE_WORKER);
  };
}

// A browser ends a request after some minutes, and Python then asks again. The box on the page is still good.
function keepOneInputBox(manager, client) {
  const waiting = new Map();
  manager.registerStdinHandler("kernel", (request) => {
    const cell = request.parent_header.msg_id;
    if (!waiting.has(cell)) waiting.set(cell, client.handleStdin(request).finally(() => waiting.delete(cell)));
    return waiting.get(cell);
  });
}

// JupyterLite does not answer a request that fails, as when the storage is full. Python would wait, and then crash.
function answerEveryRequest(processor, bar) {
  const process = processor.processDriveRequest.bind(processor);
  processor.processDriveRequest = (request) =>
    process(request).catch((problem) => {
      bar.say("files", `This browser could not store or read ${request.path.slice(1)}: ${problem.message}`);
      return { failed: true };
    });
}
