// The preflight list, with what needs a look first, and the steps of a battery swap.
import { byId, element, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";

const MARKS = { failed: "✕", waiting: "…", warning: "!", change: "→", ok: "✓" };
const GRAVEST_FIRST = Object.keys(MARKS);

export function fill(list, rows) {
  if (list.dataset.rows === JSON.stringify(rows)) return;
  list.dataset.rows = JSON.stringify(rows);
  list.replaceChildren(...rows.map(({ name, state, text }) => {
    const mark = element("span", { className: "mark", role: "img", "aria-label": state }, MARKS[state]);
    return element("li", { className: state }, mark, element("span", {}, name && element("b", {}, `${name}: `), text));
  }));
}

function fold(id, title, rows) {
  byId(id).hidden = !rows.length;
  setText(byId(id).querySelector("summary"), title);
  fill(byId(id).querySelector("ul"), rows);
}

export function showChecks({ checks, photos_live: live }) {
  const among = (...states) =>
    checks.filter(({ state }) => states.includes(state))
      .sort((a, b) => GRAVEST_FIRST.indexOf(a.state) - GRAVEST_FIRST.indexOf(b.state));
  fill(byId("findings"), among("failed", "waiting", "warning"));
  fold("changes", `Launching changes ${plural(among("change").length, "aircraft setting")}`, among("change"));
  fold("passed", `${plural(among("ok").length, "check")} passed`, among("ok"));
  byId("photo-way").hidden = !checks.some(({ name }) => name === "Photos");
  byId("photo-way").className = `note ${live ? "good" : "fair"}`;
  setText(byId("photo-way"), live ? "Photos come live." : "Photos come by card, after landing.");
}

// The step that is due, from 0, or null if no swap is under way.
export function swapStep({ phase, launches, sorties_left: left, checks, link_age_s: ageS }) {
  if (phase === "collecting") return left ? 0 : null;
  if (!launches || !left || !["preflight", "ready"].includes(phase)) return null;
  if (phase === "ready") return 3;
  return ageS > 3 || checks.some(({ name, state }) => name === "Battery" && state === "failed") ? 1 : 2;
}

export function showSwap(step) {
  byId("swap").hidden = step === null;
  for (const [number, item] of [...byId("swap").children].entries()) {
    item.ariaCurrent = number === step ? "step" : null;
  }
}
