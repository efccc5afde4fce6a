// Joins the parts. JupyterLab opens no notebook until `activate` is done, so the lessons are there by then.
import { Bar } from "./bar.js";
import { Documents } from "./documents.js";
import { Drive } from "./drive.js";
import { Jobs } from "./jobs.js";
import { Kernels } from "./kernels.js";
import { fetchFromSite } from "./site.js";
import { Work } from "./work.js";

const NARROW = 1000;

export const plugin = ({ IKernelSpecs, IKernelClient }) => ({
  id: "blackjack-course:plugin",
  autoStart: true,
  requires: [IKernelSpecs, IKernelClient],
  async activate(app, specs, client) {
    const bar = new Bar(app);
    await bar.attempt(async () => {
      const course = await (await fetchFromSite("course.json", { cache: "no-cache" })).json();
      const drive = new Drive(app.serviceManager.contents);
      const documents = new Documents(app);
      const jobs = new Jobs(course, drive, documents);
      await new Kernels(app, course, jobs, documents, bar).register(specs, client);
      await new Work(course, drive, documents, jobs, bar).start();
    });
    // A link to a lesson opens that one alone. Each tab from last time would start a Python of its own.
    if (new URLSearchParams(location.search).has("path")) await app.serviceManager.workspaces.remove("default");
    if (innerWidth < NARROW) app.restored.then(() => app.shell.collapseLeft());
  },
});
