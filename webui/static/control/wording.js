// A point's standing and its errors, as a person reads them.
import { element } from "../lib/dom.js";
import { distance, plural } from "../lib/format.js";

export const length = (m) => m < 0.995 ? `${(100 * m).toFixed(m < 0.1 ? 1 : 0)} cm` : distance(m);
export const note = (text, tone) => element("p", { className: `note ${tone}` }, text);

export function standing({ marks, check, sigmas_m: sigmas, alt_m: height }) {
  const facts = [check && "Checkpoint", marks ? plural(marks, "mark") : "Not marked", sigmas && `±${length(sigmas[0])}`];
  return [...facts, height === null && "no height"].filter(Boolean).join(" · ");
}

export function errorOf({ error_m: error, offset_m: offset }, applied) {
  if (!error) return offset === null ? "" : `The map is ${length(offset)} off here`;
  const [east, north, up] = error, height = up === null ? "" : `, ${length(Math.abs(up))} in height`;
  return `${applied ? "Error" : "Last error"} ${length(Math.hypot(east, north))} across${height}`;
}

// Checkpoints tell the truth about a map. The points that moved it flatter it.
export function accuracyOf(points) {
  const measured = points.filter((point) => point.error_m), checks = measured.filter((point) => point.check);
  const errors = (checks.length ? checks : measured).map((point) => point.error_m);
  if (!errors.length) return "";
  const rms = (values) => length(Math.hypot(...values) / Math.sqrt(values.length));
  const ups = errors.map(([, , up]) => up).filter((up) => up !== null);
  const across = rms(errors.map(([east, north]) => Math.hypot(east, north)));
  const what = plural(errors.length, checks.length ? "checkpoint" : "control point");
  return `Applied. At ${what}, the RMS error is ${across} across${ups.length ? ` and ${rms(ups)} in height` : ""}.`;
}
