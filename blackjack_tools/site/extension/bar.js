// The strip above JupyterLab: where the work is kept, its buttons, and any news.
import { SITE } from "./site.js";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Bar {
  lines = new Map();

  constructor(app) {
    const home = element("a", { href: SITE }, "Blackjack Course");
    const where = element("span", {}, "Your work is saved in this browser only.");
    this.row = element("div", { className: "bj-row" }, home, where);
    this.news = element("div");
    this.news.setAttribute("role", "status");
    const bar = element("section", { id: "bj-bar" }, this.row, this.news);
    bar.setAttribute("aria-label", "Your work");
    document.head.append(element("link", { rel: "stylesheet", href: new URL("site.css", import.meta.url) }));
    document.body.prepend(bar);
    new ResizeObserver(() => {
      app.shell.node.style.top = `${bar.offsetHeight}px`;
      app.shell.update();
    }).observe(bar);
  }

  offer(label, waiting, action) {
    this.row.append(this.button({ label, waiting, action }));
  }

  offerFile(label, waiting, action) {
    const chooser = element("input", { type: "file", hidden: true });
    chooser.onchange = () => this.attempt(() => action(chooser.files[0]), waiting).then(() => (chooser.value = ""));
    this.row.append(element("button", { onclick: () => this.isBusy || chooser.click() }, label), chooser);
  }

  button({ label, waiting, action, href }) {
    if (href) return element("a", { href, target: "_blank" }, label);
    return element("button", { onclick: () => this.isBusy || this.attempt(action, waiting) }, label);
  }

  // Says what came of the action: its result, or its error.
  async attempt(action, waiting) {
    this.isBusy = true;
    this.say("outcome", waiting);
    this.say("outcome", await action().catch((problem) => problem.message));
    this.isBusy = false;
  }

  // What came of the last action is old news once a cell runs.
  moveOn() {
    if (!this.isBusy) this.say("outcome");
  }

  // Replaces the last line on the same topic.
  say(topic, words, offer) {
    this.lines.get(topic)?.remove();
    if (!words) return;
    const close = element("button", { onclick: () => this.say(topic) }, "Close");
    const buttons = offer ? [this.button(offer), close] : [close];
    this.lines.set(topic, element("div", { className: "bj-row bj-news" }, element("span", {}, words), ...buttons));
    this.news.append(this.lines.get(topic));
  }
}
