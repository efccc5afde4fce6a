// Makes JupyterLite's kernel behave as the lessons expect a kernel to.
const SECONDS_TO_FINISH = 1;
const RESTARTED = "Python was restarted to stop that cell. Your code is safe.";
const STOPPED = "■ stopped this cell. If it has a loop that never ends, fix that. Then choose Run ▸ Run All Cells.";

export class Kernels {
  handling = new Map();

  constructor(app, jobs, documents, bar) {
    Object.assign(this, { app, documents, bar });
    const run = (...request) => {
      bar.say("outcome", "Starting a fresh Python for your saved notebook ...");
      return jobs.run(request).finally(() => bar.say("outcome"));
    };
    this.answers = {
      review: (path) => run("review", path),
      command: (notebook, words) => run("command", notebook, words),
    };
  }

  // A downloaded notebook must name the kernel that the grader has, so python3 is the only one on offer.
  async register(specs, client, mayStart) {
    await this.app.activatePlugin("@jupyterlite/pyodide-kernel-extension:kernel");
    const [spec, create] = [specs._specs.get("python"), specs.factories.get("python")];
    specs._specs.delete("python");
    specs.register({
      spec: { ...spec, name: "python3", display_name: "Python 3" },
      create: (options) => mayStart().then(() => this.start(create, options)),
    });
    const cancelWaitingCells = client.interrupt.bind(client);
    client.interrupt = (id) => cancelWaitingCells(id).then(() => this.stop(id));
  }

  async start(create, options) {
    const { id } = options;
    const sendMessage = (message) => {
      // JupyterLite ends Run All at every error, even in a cell tagged raises-exception, except for this cause.
      if (message.header.msg_type === "execute_reply" && this.handling.get(id)?.content.stop_on_error === false) {
        message.metadata.cause = "interrupt";
      }
      options.sendMessage(message);
    };
    const kernel = await create({ ...options, sendMessage });
    kernel._worker.addEventListener("message", async ({ data, ports }) => {
      if (data.blackjack) ports[0].postMessage(JSON.stringify(await this.reply(...JSON.parse(data.blackjack))));
    });
    const report = (cause) => this.bar.say("start", `Python could not start. ${cause || "Reload the page."}`);
    kernel.ready.then(() => this.bar.say("start"), (cause) => kernel.isDisposed || report(cause));
    const handle = kernel.handleMessage.bind(kernel);
    kernel.handleMessage = async (message) => {
      if (message.channel === "stdin") return handle(message);
      this.handling.set(id, message);
      if (message.metadata.cellId) this.bar.moveOn();
      message.metadata.notebook = this.documents.ofKernel(id)?.context?.path ?? "";
      if (message.header.msg_type === "comm_info_request") await listWidgets(kernel, message, sendMessage);
      await handle(message);
      this.handling.delete(id);
    };
    return kernel;
  }

  async reply(request, ...details) {
    try {
      return { answer: await this.answers[request](...details) };
    } catch (problem) {
      return { problem: problem.message };
    }
  }

  // Without special headers, a page can stop its worker only by throwing it away.
  async stop(id) {
    const running = this.handling.get(id);
    await new Promise((resolve) => setTimeout(resolve, SECONDS_TO_FINISH * 1000));
    if (!running || this.handling.get(id) !== running) return;
    this.handling.delete(id);
    const panel = this.documents.ofKernel(id);
    this.bar.say("outcome", RESTARTED);
    const restarted = panel?.sessionContext.restartKernel();
    if (panel?.context) markStopped(panel.content, running.metadata.cellId);
    await restarted;
  }
}

function markStopped(notebook, cellId) {
  const cell = notebook.widgets.find(({ model }) => model.id === cellId);
  if (!cell) return;
  // JupyterLite blames the next cell, which had not begun.
  for (const { outputs } of notebook.model.cells) {
    if (outputs?.get(0)?.toJSON().ename === "Kernel Interrupt") outputs.clear();
  }
  cell.model.outputs.add({ output_type: "error", ename: "KeyboardInterrupt", evalue: "", traceback: [STOPPED] });
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  notebook.scrollToCell(cell, "start");
}

// JupyterLite leaves this request unanswered, and a reopened notebook then says "Loading widget..." for ever.
async function listWidgets(kernel, request, sendMessage) {
  const header = { ...request.header, msg_id: `${request.header.msg_id}-reply`, msg_type: "comm_info_reply" };
  const content = await kernel.commInfoRequest(request.content);
  sendMessage({ channel: "shell", header, parent_header: request.header, metadata: {}, content, buffers: [] });
}
