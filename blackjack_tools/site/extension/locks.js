// Lets one tab at a time hold a file. The browser frees the locks of a tab that closes, reloads or crashes.
import { SITE } from "./site.js";

const SECONDS_TO_ANSWER = 4;
// A plain http:// address has no locks. Every tab then holds the file, and documents.js keeps what one displaces.
const locks = navigator.locks ?? { request: async (_name, _options, hold) => hold(true) };

export class Locks {
  held = new Map();
  tabs = new BroadcastChannel(SITE.href);

  // `giveUp` is called when another tab asks for a file, and when it has taken one without waiting any longer.
  constructor(giveUp) {
    this.giveUp = giveUp;
    this.tabs.onmessage = ({ data: path }) => this.has(path) && giveUp(path);
  }

  has(path) {
    return this.held.has(path);
  }

  async takeIfFree(path) {
    return this.has(path) || this.request(path, { ifAvailable: true });
  }

  async takeOver(path) {
    if (await this.takeIfFree(path)) return;
    this.tabs.postMessage(path);
    const signal = AbortSignal.timeout(SECONDS_TO_ANSWER * 1000);
    if (!(await this.request(path, { signal }))) await this.request(path, { steal: true });
  }

  release(path) {
    this.held.get(path)?.();
    this.held.delete(path);
  }

  request(path, options) {
    return new Promise((answer) => {
      const hold = (lock) => {
        answer(Boolean(lock));
        return lock && new Promise((release) => this.held.set(path, release));
      };
      locks.request(SITE.href + path, options, hold).catch(() => {
        answer(false);
        if (this.held.delete(path)) this.giveUp(path);
      });
    });
  }
}
