// All that is on the screen, but for the pose. A briefing's step stores it, and a leader sends it.
import { api, Refusal, siteApi } from "../lib/api.js";
import { byId, say } from "../lib/dom.js";
import { paced } from "../lib/paced.js";

const BLANK = { weather: {}, band: "eye", seconds: 0, watchers: [], target_m: 1.7, route: null, landing: null, title: "", note: "" };
const REST_MS = 100, PATIENCE_MS = 90000;
const listeners = [];
let troubled = null;
export const show = { time: null, ...BLANK };

export function change(values) {
  const keys = Object.keys(values).filter((key) => JSON.stringify(values[key]) !== JSON.stringify(show[key]));
  Object.assign(show, values);
  for (const [wanted, listener] of listeners) if (wanted.some((key) => keys.includes(key))) listener();
}

export const replace = (values) => change({ ...BLANK, ...values });
export const onChange = (keys, listener) => listeners.push([keys, listener]);

export const ask = (path, body) => api(body ? "POST" : "GET", siteApi(`rehearsal/${path}`), body, { timeoutMs: PATIENCE_MS });

// Work of which only the newest matters. A refusal is shown below `node`, and a lost connection is tried again.
// With `undo`, the last answer is then taken away, for it no longer holds; and the refusal is shown over the scene too.
export const keptUp = (node, work, undo = null) =>
  paced(async () => {
    try {
      await work();
      say(node, null);
      if (undo && troubled === node) byId("trouble").hidden = true;
    } catch (error) {
      if (error instanceof Refusal) say(node, error.message);
      if (undo && error.status) {
        troubled = node;
        Object.assign(byId("trouble"), { hidden: false, textContent: error.message });
      }
      undo?.(error);
      throw error;
    }
  }, REST_MS);
