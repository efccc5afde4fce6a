// Joins the parts. JupyterLab opens no notebook until `activate` is done, so the lessons are there by then.
import { Bar } from "./bar.js";
import { Documents } from "./documents.js";
import { Drive } from "./drive.js";
import { Jobs } from "./jobs.js";
import { Kernels } from "./kernels.js";
import { serviceWorkerReady } from "./service_worker.js";
import { fetchFromSite } from "./site.js";
import { Work } from "./work.js";

const NARROW = 1000;

export const plugin = ({ IKernelSpecs, IKernelClient }, { IServiceWorkerManager }) => ({
  id: "blackjack-course:plugin",
  autoStart: true,
  requires: [IKernelSpecs, IKernelClient, IServiceWorkerManager],
  async activate(app, specs, client, serviceWorker) {
    const isLinked = new URLSearchParams(location.search).has("path");
    const bar = new Bar(app);
    await bar.attempt(async () => {
      const course = await (await fetchFromSite("course.json", { cache: "no-cache" })).json();
      const drive = new Drive(app.serviceManager.contents);
      const documents = new Documents(app);
      const jobs = new Jobs(course, drive, documents);
      const kernels = new Kernels(app, course, jobs, documents, bar);
      await kernels.register(specs, client, serviceWorkerReady(serviceWorker, client, bar));
      await new Work(course, drive, documents, jobs, bar).start();
    });
    // A link to a lesson opens that one alone. Each tab from last time would start a Python of its own.
    if (isLinked) await app.serviceManager.workspaces.remove("default");
    // JupyterLite opens the file list beside a linked lesson, and on a tablet that is a third of the screen.
    const makeRoom = (_, { id, result }) => {
      if (id !== "docmanager:show-in-file-browser") return;
      app.commands.commandExecuted.disconnect(makeRoom);
      result.then(() => app.shell.collapseLeft());
    };
    if (isLinked && innerWidth < NARROW) app.commands.commandExecuted.connect(makeRoom);
  },
});
