// Runs one of browser/jobs.py in a new Python, on a copy of the student's files, and stores what it changed.
import { areSame } from "./drive.js";

const SECONDS_TO_START = 300;
const SECONDS_TO_WORK = 60;
const TOO_LONG =
  `This was still running after ${SECONDS_TO_WORK} seconds, so it was stopped. Your files are as they were. ` +
  "Look for a cell that never finishes.";

const isIn = (list, file) => list.some(({ path, bytes }) => path === file.path && areSame(bytes, file.bytes));

export class Jobs {
  constructor(course, drive, documents) {
    Object.assign(this, { course, drive, documents });
  }

  async run(request, attachment) {
    await this.documents.save();
    const before = await this.drive.readAll();
    const { reply, files } = await inWorker({ course: this.course, request, attachment, files: before });
    if (reply.problem) throw new Error(reply.problem);
    const changed = files.filter((file) => !isIn(before, file));
    const paths = changed.map(({ path }) => path);
    if (changed.length) await this.documents.replace(paths, () => this.store(changed, before));
    return reply.answer;
  }

  async store(changed, before) {
    const typedIn = (await this.drive.readAll()).filter((file) => !isIn(before, file));
    if (typedIn.some((file) => changed.some(({ path }) => path === file.path))) {
      throw new Error("A file changed while this was running, so nothing was replaced. Try again.");
    }
    // The earlier files are stored first, in case the storage fills up.
    const isBackup = ({ path }) => path.startsWith("backups/");
    for (const { path, bytes } of changed.sort((a, b) => isBackup(b) - isBackup(a))) await this.drive.write(path, bytes);
  }
}

function inWorker(job) {
  const worker = new Worker(new URL("job.js", import.meta.url), { type: "module" });
  let timer;
  return new Promise((resolve, reject) => {
    const limit = (seconds, words) => {
      clearTimeout(timer);
      timer = setTimeout(() => reject(new Error(words)), seconds * 1000);
    };
    const cannotStart = "Python could not start. Check your connection, and try again.";
    limit(SECONDS_TO_START, cannotStart);
    worker.onerror = () => reject(new Error(cannotStart));
    worker.onmessage = ({ data }) => (data === "started" ? limit(SECONDS_TO_WORK, TOO_LONG) : resolve(data));
    worker.postMessage(job);
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}
