// Keeps the open documents and the stored files the same, so that closing the tab loses nothing.
const MILLISECONDS_TO_SAVE = 500;

export class Documents {
  watched = new WeakSet();
  turn = Promise.resolve();

  constructor(app) {
    this.app = app;
    app.shell.currentChanged.connect(() => this.watch());
    app.restored.then(() => this.watch());
    addEventListener("blur", () => this.save());
    addEventListener("focus", () => this.reload()); // Another tab may have the same lesson open.
  }

  get contexts() {
    return [...new Set([...this.app.shell.widgets("main")].map((widget) => widget.context))].filter((c) => c?.isReady);
  }

  ofKernel(id) {
    const users = [...this.app.shell.widgets("main")].filter((each) => each.sessionContext?.session?.kernel?.id === id);
    return users.find((each) => each.context) ?? users[0]; // A notebook may share its kernel with a console.
  }

  watch() {
    for (const { context } of this.app.shell.widgets("main")) {
      if (!context || this.watched.has(context)) continue;
      this.watched.add(context);
      context.model.contentChanged.connect(() => this.saveSoon());
    }
  }

  saveSoon() {
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.save();
    }, MILLISECONDS_TO_SAVE);
  }

  save() {
    return this.inTurn(async (context) => {
      if (!context.model.dirty) return;
      let hasChanged = false;
      const notice = () => (hasChanged = true);
      context.model.contentChanged.connect(notice);
      await context.save().finally(() => context.model.contentChanged.disconnect(notice));
      if (hasChanged) context.model.dirty = true; // JupyterLab would count what was typed meanwhile as saved.
    });
  }

  reload() {
    return this.inTurn(async (context) => {
      const stored = await this.app.serviceManager.contents.get(context.path, { content: false });
      if (!context.model.dirty && stored.last_modified !== context.contentsModel.last_modified) await context.revert();
    });
  }

  // Two saves at once would each take the other for a change by someone else.
  inTurn(action) {
    const done = this.turn.then(() => Promise.all(this.contexts.map(action)));
    this.turn = done.catch(() => {}); // JupyterLab has shown why.
    return done;
  }
}
