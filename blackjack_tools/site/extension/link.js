// Prepares for the lesson that the address names. JupyterLite then opens it.
const NARROW = 1000;

export async function followLink(app, course) {
  const path = new URLSearchParams(location.search).get("path");
  if (!path?.endsWith(".ipynb") || !course.files.includes(path)) return;
  const { sessions, workspaces } = app.serviceManager;
  await workspaces.remove("default"); // Each tab from last time would start a Python of its own.
  if (innerWidth < NARROW) closeFileList(app);
  // Python can start while the notebook is being drawn. Only one connection gets the buttons' messages, so not this one.
  const session = { path, name: path.split("/").at(-1), type: "notebook", kernel: { name: "python3" } };
  await sessions.startNew(session, { kernelConnectionOptions: { handleComms: false } });
}

// JupyterLite opens it beside the lesson, and on a tablet it takes a third of the screen.
function closeFileList({ commands, shell }) {
  commands.commandExecuted.connect(function close(_, { id, result }) {
    if (id !== "docmanager:show-in-file-browser") return;
    commands.commandExecuted.disconnect(close);
    result.then(() => shell.collapseLeft());
  });
}
