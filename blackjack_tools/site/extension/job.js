// The worker of one job.
import { startPython } from "./python.js";

const FOLDER = "/my-work";
const ATTACHMENT = "/tmp/attachment";

onmessage = async ({ data: { course, request, attachment, files } }) => {
  try {
    const python = await startPython(course);
    const { FS } = python;
    FS.mkdirTree(FOLDER);
    for (const { path, bytes, savedAt } of files) {
      FS.mkdirTree(python.PATH.dirname(`${FOLDER}/${path}`));
      FS.writeFile(`${FOLDER}/${path}`, bytes);
      FS.utime(`${FOLDER}/${path}`, savedAt, savedAt);
    }
    if (attachment) FS.writeFile(ATTACHMENT, attachment);
    postMessage("started");
    const reply = python.pyimport("blackjack_tools.browser.jobs").do(FOLDER, JSON.stringify(request));
    postMessage({ reply: JSON.parse(reply), files: filesIn(FS, "") });
  } catch (error) {
    postMessage({ reply: { problem: `Python stopped: ${String(error.message).trim().split("\n").at(-1)}` } });
  }
};

function filesIn(FS, folder) {
  const names = FS.readdir(`${FOLDER}/${folder}`).filter((name) => ![".", ".."].includes(name));
  return names.flatMap((name) => {
    const [path, whole] = [folder + name, `${FOLDER}/${folder}${name}`];
    return FS.isDir(FS.stat(whole).mode) ? filesIn(FS, `${path}/`) : { path, bytes: FS.readFile(whole) };
  });
}
