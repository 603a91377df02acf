// A message over the map, about a button that is there. It goes by itself.
import { byId } from "../lib/dom.js";

const SHOWN_MS = 10000;
let timer = null;

// `tone` is "good", "fair" or "poor". Null takes the message away.
export function notice(text, tone = "poor") {
  Object.assign(byId("notice"), { hidden: !text, textContent: text, className: `note ${tone}` });
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notice(null), SHOWN_MS);
}
