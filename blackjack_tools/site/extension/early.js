// The page runs this first, so that Python starts beside JupyterLab and not after it.
import { hasServiceWorker } from "./service_worker.js";

const newWorker = () => new Worker(new URL("kernel_worker.js", import.meta.url), { type: "module" });
let spare;

// With special headers, JupyterLite needs a worker of another kind, and starts that itself.
export const workerIsOurs = !crossOriginIsolated;
export const spareStarted = hasServiceWorker().then(() => (spare = workerIsOurs && newWorker()));

export function takeWorker() {
  const worker = spare || newWorker();
  spare = null;
  return worker;
}
