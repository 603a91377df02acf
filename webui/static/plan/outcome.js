// The planner's answer: the route, the figures, the profile and what it warns of, or why there is no plan.
import { byId, element, setText } from "../lib/dom.js";
import { area, duration, plural } from "../lib/format.js";
import { drawProfile } from "../lib/profile.js";
import { collection } from "../map/base.js";
import { showRoute } from "../map/route.js";

const PASSES = { high: "Overview", nadir: "Map", oblique: "Walls", orbit: "Orbit" };
const EDITED = ["area", "zone", "home"]; // The editor draws these, without waiting for an answer.

export function showOutcome(map, { answer, draft, trouble, isFlyable }) {
  const { route, figures, profile } = isFlyable ? answer : {}, warnings = isFlyable ? answer.warnings : [];
  const refusal = trouble ?? answer.refusal;
  showRoute(map, route && collection(route.features.filter((each) => !EDITED.includes(each.properties.kind))));
  showRefusal(refusal);
  showWarnings(warnings);
  byId("outcome").hidden = !isFlyable;
  byId("waiting").hidden = isFlyable || Boolean(refusal);
  byId("passes").replaceChildren(...(figures?.passes ?? []).map(passRow));
  if (!isFlyable) return;

  setText(byId("time"), duration(figures.seconds));
  setText(byId("batteries"), String(figures.batteries));
  setText(byId("photos"), figures.photos.toLocaleString("en"));
  setText(byId("gsd"), figures.gsd_cm ? `${figures.gsd_cm.toFixed(1)} cm` : "–");
  const ground = answer.dem ? `Ground from ${answer.dem}` : "Level ground assumed";
  const facts = [ground, figures.area_m2 && area(figures.area_m2), draft.camera];
  setText(byId("ground"), facts.filter(Boolean).join(" · "));
  drawProfile(byId("profile"), [
    { points: profile.ground, kind: "ground" },
    { points: profile.ceiling, kind: "limit" },
    { points: profile.flight, kind: "line" },
  ]);
}

// The first sentence says what is wrong, and the rest what to do.
function showRefusal(refusal) {
  const [, fault, remedy] = /^(.*?(?:\.(?= )|$))(.*)$/s.exec(refusal ?? "");
  byId("refusal").hidden = !refusal;
  setText(byId("refusal").firstElementChild, fault);
  setText(byId("refusal").lastElementChild, remedy.trim());
}

function showWarnings(warnings) {
  byId("warnings").replaceChildren(...warnings.map((text) => element("p", { className: "note fair" }, text)));
  byId("first-warning").hidden = !warnings.length;
  const others = warnings.length > 1 ? ` +${warnings.length - 1} under More` : "";
  setText(byId("first-warning"), (warnings[0] ?? "") + others);
}

function passRow({ name, height_m: heightM, photos, seconds }) {
  const figures = `${heightM.toFixed(0)} m up · ${plural(photos, "photo")} · ${duration(seconds)}`;
  const parts = [["i", { className: name }], ["strong", {}, PASSES[name]], ["span", { className: "quiet" }, figures]];
  return element("li", {}, ...parts.map((part) => element(...part)));
}
