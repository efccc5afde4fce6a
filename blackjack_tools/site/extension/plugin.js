// Joins the parts. JupyterLab opens no notebook until `activate` is done, so the lessons are there by then.
import { Bar } from "./bar.js";
import { Documents } from "./documents.js";
import { Drive } from "./drive.js";
import { spareStarted, takeWorker, workerIsOurs } from "./early.js";
import { Jobs } from "./jobs.js";
import { Kernels } from "./kernels.js";
import { followLink } from "./link.js";
import { connectServiceWorker } from "./service_worker.js";
import { fetchCourse } from "./site.js";
import { Work } from "./work.js";

export const plugin = ({ IKernelSpecs, IKernelClient }, { IServiceWorkerManager }, { PyodideKernel }) => ({
  id: "blackjack-course:plugin",
  autoStart: true,
  requires: [IKernelSpecs, IKernelClient, IServiceWorkerManager],
  activate(app, specs, client, serviceWorker) {
    const bar = new Bar(app);
    return bar.attempt(async () => {
      const course = await fetchCourse();
      const drive = new Drive(app.serviceManager.contents);
      const documents = new Documents(app, drive, bar);
      const jobs = new Jobs(course, drive, documents);
      const kernels = new Kernels(app, jobs, documents, bar);
      await spareStarted;
      if (workerIsOurs) PyodideKernel.prototype.initWorker = takeWorker;
      await kernels.register(specs, client, connectServiceWorker(serviceWorker, client, bar));
      await new Work(course, drive, documents, jobs, bar).start();
      await followLink(app, course);
    });
  },
});
