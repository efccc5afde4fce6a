// Opens the lesson that the address names. JupyterLite would, but a second later, after saving the page's layout.
const NARROW = 1000;

export async function followLink(app, course) {
  const path = new URLSearchParams(location.search).get("path");
  if (!path?.endsWith(".ipynb") || !course.files.includes(path)) return;
  history.replaceState(null, "", location.pathname);
  const { sessions, workspaces } = app.serviceManager;
  await workspaces.remove("default"); // Each tab from last time would start a Python of its own.
  // Python can start while the notebook is being drawn. Only one connection gets the buttons' messages, so not this one.
  const session = { path, name: path.split("/").at(-1), type: "notebook", kernel: { name: "python3" } };
  await sessions.startNew(session, { kernelConnectionOptions: { handleComms: false } });
  app.restored.then(() => open(app, path));
}

async function open({ commands, shell }, path) {
  if (innerWidth < NARROW) shell.collapseLeft(); // On a tablet, the file list takes a third of the screen.
  await commands.execute("docmanager:open", { path });
  await commands.execute("filebrowser:go-to-path", { path, dontShowBrowser: innerWidth < NARROW });
  await commands.execute("docmanager:open", { path }); // The file list has taken the keyboard.
}
