// Python reaches the keyboard and the student's files through JupyterLite's service worker.
import { SITE } from "./site.js";

const SECONDS_TO_WAIT = 10;
const NO_SERVICE_WORKER =
  "Here, typed input() cannot work, and files that your code writes are not kept. The rest works. " +
  "They need an address that starts with https://, in a window that is not private.";

// A kernel that starts before this is done never reaches either.
export async function serviceWorkerReady(manager, client, bar) {
  answerEveryRequest(manager._driveContentsProcessor, bar);
  keepOneInputBox(manager, client);
  const workers = navigator.serviceWorker;
  if (workers && !workers.controller) {
    // After Ctrl+F5 it is active but leaves this page alone. One that is registered anew takes the page over.
    const registerAnew = () => workers.register(new URL(`service-worker.js?again=${Date.now()}`, SITE));
    workers.getRegistration().then((found) => found?.active && !workers.controller && registerAnew());
    await new Promise((resolve) => {
      workers.addEventListener("controllerchange", resolve);
      setTimeout(resolve, SECONDS_TO_WAIT * 1000);
    });
  }
  if (!workers?.controller) bar.say("limits", NO_SERVICE_WORKER);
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
