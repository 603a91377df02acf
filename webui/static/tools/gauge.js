// Keeps a shape measured as it is dragged, as the map grows, and when contact comes back.
import { api, Refusal, siteApi } from "../lib/api.js";
import { onContact, watch } from "../lib/live.js";
import { pause } from "../lib/paced.js";

const REST_MS = 120; // Between requests, so that one dragging finger cannot keep the server busy.
const TIMEOUT_MS = 10000;

export class Gauge {
  #show;
  #shape = null;
  #due = false;
  #asking = false;

  // `show` is given { answer } or { refusal }, and the shape that it is of.
  constructor(show) {
    this.#show = show;
    let seen = null;
    watch("map", ({ revision }) => {
      if (revision !== seen) this.measure(this.#shape);
      seen = revision;
    });
    onContact((trouble) => trouble || this.measure(this.#shape));
  }

  // Null stops it.
  async measure(shape) {
    this.#shape = shape;
    this.#due = true;
    if (this.#asking) return;
    this.#asking = true;
    while (this.#due && this.#shape) {
      this.#due = false;
      const asked = this.#shape, result = await ask(asked);
      if (this.#shape?.kind === asked.kind) this.#show(result, asked);
      await pause(REST_MS);
    }
    this.#asking = false;
  }
}

async function ask(shape) {
  try {
    return { answer: await api("POST", siteApi("measure"), shape, { timeoutMs: TIMEOUT_MS }) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: error.message };
  }
}
