// What a student does with their work as a whole: gets the lessons, updates them, downloads, backs up and restores.
import { areSame } from "./drive.js";
import { fetchFromSite } from "./site.js";

const MAX_BACKUP_BYTES = 100_000_000; // as in workspace/backup.py
const FRAMED =
  "Inside another site's page, the browser may keep your work apart, or erase it. Work in the course's own tab. " +
  "To take along what you did here, press Back up, and load that file there.";

export class Work {
  constructor(course, drive, documents, jobs, bar) {
    Object.assign(this, { course, drive, documents, jobs, bar });
  }

  address = location.href; // JupyterLite soon takes the lesson out of it.

  async start() {
    this.bar.offer("Back up", "Packing your work ...", () => this.backUp());
    this.bar.offerFile("Load a backup", "Loading your work ...", (file) => this.restore(file));
    document.addEventListener("click", ({ target }) => {
      if (target.matches(".bj-download")) this.bar.attempt(() => this.download(target.value));
    });
    if (window !== top) this.bar.say("framed", FRAMED, { label: "Open in its own tab", href: this.address });
    navigator.storage?.persist?.();
    const fetchIfNew = async (path) => ((await this.drive.has(path)) ? [] : { path, bytes: await released(path) });
    for (const { path, bytes } of (await Promise.all(this.course.files.map(fetchIfNew))).flat()) {
      if (!(await this.drive.has(path))) await this.drive.write(path, bytes); // Another tab may have been quicker.
    }
    await this.announceUpdates();
    await this.announceDropped();
  }

  async announceDropped() {
    const { releases, later = [] } = this.course;
    const dropped = [];
    for (const name of (await this.drive.folders()).sort()) {
      const path = `${name}/${name}.ipynb`;
      if (name in releases || later.includes(name) || !(await this.drive.has(path))) continue;
      if (stampOf((await this.drive.read(path)).bytes)?.lesson === name) dropped.push(name);
    }
    const news = `${dropped.length > 1 ? "are" : "is"} no longer part of the course. Your work there is kept.`;
    this.bar.say("dropped", dropped.length ? `${dropped.join(", ")} ${news}` : "");
  }

  async announceUpdates() {
    const lessons = new Set();
    for (const path of this.course.files) if (await this.isBehind(path)) lessons.add(path.split("/")[0]);
    const news = `There is a newer release of ${[...lessons].join(", ")}. Update brings it in, and keeps your answers.`;
    const update = { label: "Update", waiting: "Updating ...", action: () => this.update([...lessons]) };
    this.bar.say("update", lessons.size ? news : "", update);
  }

  async isBehind(path) {
    if (!(await this.drive.has(path))) return false;
    const { bytes } = await this.drive.read(path);
    if (!path.endsWith(".ipynb")) return !areSame(bytes, await released(path));
    return stampOf(bytes)?.release !== this.course.releases[path.split("/")[0]];
  }

  async update(lessons) {
    const outcome = await this.jobs.run(["update", lessons]);
    await this.announceUpdates();
    return outcome;
  }

  async download(path) {
    await this.documents.save();
    if (!(await this.drive.has(path))) throw new Error(`${path} was renamed or deleted. Run hand_in() again.`);
    giveFile(path.split("/").at(-1), (await this.drive.read(path)).bytes);
  }

  async backUp() {
    const packed = await this.jobs.run(["back_up"]);
    const name = `blackjack-work-${new Date().toLocaleDateString("sv")}.zip`; // Swedish dates are year-month-day.
    giveFile(name, await (await fetch(`data:;base64,${packed}`)).blob());
    return `Your backup is ${name}, among your downloads. Keep it somewhere safe.`;
  }

  async restore(file) {
    if (file.size > MAX_BACKUP_BYTES) throw new Error(`${file.name} is larger than a backup may be, which is 100 MB.`);
    const outcome = await this.jobs.run(["restore", file.name], new Uint8Array(await file.arrayBuffer()));
    await this.announceUpdates();
    await this.announceDropped();
    return outcome;
  }
}

const stampOf = (bytes) => JSON.parse(new TextDecoder().decode(bytes)).metadata?.blackjack;

async function released(path) {
  const address = `files/${path.split("/").map(encodeURIComponent).join("/")}`;
  return new Uint8Array(await (await fetchFromSite(address, { cache: "no-cache" })).arrayBuffer());
}

function giveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
