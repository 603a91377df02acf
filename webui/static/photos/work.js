// How the Photos screen tells of work: a line with the time left and a bar, or a note.
import { setText } from "../lib/dom.js";
import { duration } from "../lib/format.js";

const timeLeft = (seconds) => `${duration(seconds < 60 ? Math.max(Math.ceil(seconds / 5), 1) * 5 : seconds)} left`;

export function showWork(node, doing, share = 0, leftS = null) {
  setText(node.querySelector("strong"), doing);
  setText(node.querySelector("span"), leftS === null ? "" : timeLeft(leftS));
  node.querySelector("progress").value = share;
}

// `note` is { text, tone }, or nothing to hide it.
export function showNote(node, note) {
  setText(node, note?.text ?? "");
  Object.assign(node, { hidden: !note, className: `note ${note?.tone ?? ""}` });
}
