// A line of work under way: what it is doing, the time left, and a bar.
import { setText } from "../lib/dom.js";
import { duration } from "../lib/format.js";

const timeLeft = (seconds) => `${duration(seconds < 60 ? Math.max(Math.ceil(seconds / 5), 1) * 5 : seconds)} left`;

export function showWork(node, doing, share = 0, leftS = null) {
  setText(node.querySelector("strong"), doing);
  setText(node.querySelector("span"), leftS === null ? "" : timeLeft(leftS));
  node.querySelector("progress").value = share;
}
