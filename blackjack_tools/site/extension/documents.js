// Saves the open documents as they change. Each is open in one tab only, and no save replaces what another wrote.
import { Locks } from "./locks.js";

const MILLISECONDS_TO_SAVE = 500;

export class Documents {
  watched = new WeakSet();
  turn = Promise.resolve();
  locks = new Locks((path) => this.inTurn(() => this.giveUp(path)));

  constructor(app, drive, bar) {
    Object.assign(this, { app, drive, bar });
    app.shell.currentChanged.connect(() => this.watch());
    app.restored.then(() => this.watch());
    addEventListener("blur", () => this.save());
  }

  get widgets() {
    return [...this.app.shell.widgets("main")];
  }

  get contexts() {
    return [...new Set(this.widgets.map((widget) => widget.context))].filter((context) => context?.isReady);
  }

  at(path) {
    return this.contexts.filter((context) => context.path === path);
  }

  ofKernel(id) {
    const users = this.widgets.filter((each) => each.sessionContext?.session?.kernel?.id === id);
    return users.find((each) => each.context) ?? users[0]; // A notebook may share its kernel with a console.
  }

  watch() {
    for (const { context, revealed } of this.widgets) {
      if (!context || this.watched.has(context)) continue;
      this.watched.add(context);
      const settle = () => this.inTurn(() => this.holdWhatIsOpen());
      Promise.all([context.ready, revealed]).then(settle);
      context.pathChanged.connect(settle);
      context.disposed.connect(settle);
      context.model.contentChanged.connect(() => this.saveSoon());
    }
  }

  async holdWhatIsOpen() {
    const open = new Set(this.widgets.map(({ context }) => context?.path));
    for (const path of this.locks.held.keys()) if (!open.has(path)) this.locks.release(path);
    for (const { path } of this.contexts) {
      if (await this.locks.takeIfFree(path)) this.bar.say(`held ${path}`);
      else this.close(path);
    }
  }

  async giveUp(path) {
    const nodes = this.widgets.filter(({ context }) => context?.path === path).map(({ node }) => node);
    for (const node of nodes) node.inert = true;
    try {
      for (const context of this.at(path)) await this.saveOne(context);
    } finally {
      for (const node of nodes) node.inert = false;
    }
    this.close(path);
    this.locks.release(path);
  }

  close(path) {
    for (const widget of this.widgets) if (widget.context?.path === path) widget.dispose();
    const offer = { label: "Edit it here", waiting: "Waiting for the other tab ...", action: () => this.takeOver(path) };
    this.bar.say(`held ${path}`, `${path} is being edited in another tab.`, offer);
  }

  async takeOver(path) {
    await this.inTurn(async () => {
      await this.locks.takeOver(path);
      await this.app.commands.execute("docmanager:open", { path });
    });
    this.bar.say(`held ${path}`);
  }

  // Lets `write` replace these files once every tab has saved them, and then shows the new ones.
  replace(paths, write) {
    return this.inTurn(async () => {
      try {
        await Promise.all(paths.map((path) => this.locks.takeOver(path)));
        await this.saveAll();
        await write();
        for (const context of paths.flatMap((path) => this.at(path))) await showStored(context);
      } finally {
        await this.holdWhatIsOpen();
      }
    });
  }

  saveSoon() {
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.save();
    }, MILLISECONDS_TO_SAVE);
  }

  save() {
    return this.inTurn(() => this.saveAll());
  }

  saveAll() {
    return Promise.all(this.contexts.filter(({ path }) => this.locks.has(path)).map((each) => this.saveOne(each)));
  }

  async saveOne(context) {
    if (!context.model.dirty) return;
    const stored = await this.drive.about(context.path);
    const isStale = stored && stored.last_modified !== context.contentsModel.last_modified;
    if (isStale || !this.locks.has(context.path)) return this.setAside(context);
    let hasChanged = false;
    const notice = () => (hasChanged = true);
    context.model.contentChanged.connect(notice);
    await context.save().finally(() => context.model.contentChanged.disconnect(notice));
    if (hasChanged) context.model.dirty = true; // JupyterLab would count what was typed meanwhile as saved.
  }

  async setAside(context) {
    const { path, model } = context;
    const backup = await this.drive.backUp(path, new TextEncoder().encode(model.toString()));
    this.bar.say(`displaced ${path}`, `${path} was changed elsewhere. What this tab had not saved is in ${backup}.`);
    await showStored(context);
  }

  // Two saves at once would each take the other for a change by someone else.
  inTurn(action) {
    const done = this.turn.then(action);
    this.turn = done.catch(() => {}); // JupyterLab has shown why.
    return done;
  }
}

async function showStored(context) {
  await context.revert();
  context.model.sharedModel.clearUndoHistory(); // Undo would bring the old cells back, and they would be saved.
}
