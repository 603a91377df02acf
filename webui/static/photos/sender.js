// The files that this page has yet to send, a few at a time and in order.
import { api, Refusal, siteApi } from "../lib/api.js";
import { patiently, Unreadable, upload } from "../lib/upload.js";

const LANES = 2, NEWS_MS = 3000;
const RATE_OVER_MS = 20000, RATE_AFTER_MS = 2000;

export class Sender {
  // By the server's id: { job, id, file, path, share, done, stop }.
  #items = new Map();
  #samples = [];
  #lately = new Map();
  #onChange;
  #onSkip;
  // The refusal that has stopped all sending, until `resume`.
  trouble = null;

  constructor({ onChange, onSkip }) {
    this.#onChange = onChange;
    this.#onSkip = onSkip;
  }

  add(items) {
    for (const item of items) {
      const known = this.#items.get(item.id);
      if (known && !known.done) known.held = false;
      else this.#items.set(item.id, { ...item, share: 0, done: false });
    }
    this.resume();
  }

  resume() {
    this.trouble = null;
    this.#advance();
  }

  // Stop sending a job's files, or go on with them.
  hold(job, held) {
    for (const item of this.#left.filter((item) => item.job === job)) {
      item.held = held;
      if (held) item.stop?.abort();
    }
    this.resume();
  }

  // Still true for a moment after its last file, until the news has caught up.
  sends(job) {
    return this.#lately.has(job) || this.#due.some((item) => item.job === job);
  }

  // Null when there is nothing to send.
  get progress() {
    if (!this.#due.length) return null;
    const items = [...this.#items.values()].filter((item) => !item.held);
    const total = items.reduce((sum, { file }) => sum + file.size, 0);
    const sent = items.reduce((sum, { file, share }) => sum + file.size * share, 0);
    const [first, last] = [this.#samples[0], this.#samples.at(-1)];
    const known = first && last.atMs - first.atMs > RATE_AFTER_MS && last.bytes > first.bytes;
    const leftS = known ? (total - sent) * (last.atMs - first.atMs) / (last.bytes - first.bytes) / 1000 : null;
    return { done: items.length - this.#due.length, count: items.length, share: sent / total, leftS };
  }

  get #left() {
    return [...this.#items.values()].filter((item) => !item.done);
  }

  get #due() {
    return this.#left.filter((item) => !item.held);
  }

  #advance() {
    if (!this.#due.length) {
      this.#items = new Map(this.#left.map((item) => [item.id, item]));
      this.#samples = [];
    }
    const free = this.trouble ? 0 : LANES - this.#left.filter((item) => item.stop).length;
    for (const item of this.#due.filter((item) => !item.stop).slice(0, free)) this.#send(item);
    this.#onChange();
  }

  async #send(item) {
    const { signal } = item.stop = new AbortController();
    try {
      // Kept, because a hand-over whose answer was lost has taken the upload away.
      item.upload ??= await upload(item.file, (share) => this.#note(item, share), { signal });
      const path = siteApi(`jobs/${item.job}/files/${item.id}`);
      const { refusal } = await patiently(() => api("PUT", path, { upload: item.upload }), signal);
      if (refusal) this.#onSkip(item.path, refusal);
      item.done = true;
    } catch (error) {
      if (error instanceof Unreadable) {
        item.done = true;
        this.#onSkip(item.path, error.reason);
      } else if (error instanceof Refusal) {
        item.upload = null;
        this.trouble = error.message;
      } else if (!signal.aborted) throw error;
    }
    item.stop = null;
    clearTimeout(this.#lately.get(item.job));
    this.#lately.set(item.job, setTimeout(() => this.#lately.delete(item.job) && this.#onChange(), NEWS_MS));
    this.#advance();
  }

  #note(item, share) {
    // The first report is of what the server had before, and says nothing of the link's speed.
    const bytes = (this.#samples.at(-1)?.bytes ?? 0) + (item.begun ? (share - item.share) * item.file.size : 0);
    Object.assign(item, { share, begun: true });
    const atMs = performance.now();
    this.#samples = [...this.#samples.filter((sample) => atMs - sample.atMs < RATE_OVER_MS), { atMs, bytes }];
    this.#onChange();
  }
}
