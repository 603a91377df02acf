// The Land tab: clear circles, and what stands round each.
import { Vector3 } from "three";
import { byId, element } from "../lib/dom.js";
import { distance, WINDS } from "../lib/format.js";
import { toMgrs } from "../lib/mgrs.js";
import { ask, change, keptUp, onChange, show } from "./show.js";

const AROUND_M = 100, SIDES = 48;
const letter = (number) => String.fromCharCode(65 + number);

function card({ at: [lon, lat], clear_m, slope_deg, sectors }, number) {
  const rows = sectors.map(({ true_deg, height_m, distance_m, angle_deg, mapped_m }) => {
    const obstacle = distance_m === null ? "nothing mapped stands" : `${height_m} m high at ${distance(distance_m)}, ${angle_deg.toFixed(0)}° up`;
    return element("li", {}, `${WINDS[true_deg / 45]}: ${obstacle}${mapped_m < AROUND_M ? `; unknown past ${mapped_m} m` : ""}`);
  });
  const heading = `${letter(number)}: ${toMgrs(lat, lon)}, ${clear_m.toFixed(0)} m clear, ${slope_deg.toFixed(0)}° slope`;
  return element("details", { open: !number }, element("summary", {}, heading), element("ul", { className: "small" }, ...rows));
}

export function landingTool({ frame, marks }) {
  const form = byId("landing");
  onChange(["landing"], keptUp(form, async () => {
    const wanted = show.landing, areas = wanted ? (await ask("landing", wanted)).areas : [];
    for (const [name, value] of Object.entries(wanted ?? {})) form.elements[name].value = value;
    const none = wanted && element("p", { className: "note" }, `No mapped ground is clear for ${wanted.diameter_m} m within ${wanted.slope_deg}°.`);
    byId("areas").replaceChildren(...areas.length ? areas.map(card) : none ? [none] : []);
    byId("landing-clear").disabled = !wanted;
    const pins = areas.map(({ at }, number) => ({ point: frame.point(at), text: letter(number), colour: "blue" }));
    const rim = (middle, side) => marks.onGround(new Vector3().setFromCylindricalCoords(wanted.diameter_m / 2, 2 * Math.PI * side / SIDES, 0).add(middle));
    marks.set("landing", pins.map(({ point }) => ({ points: Array.from({ length: SIDES + 1 }, (_, side) => rim(point, side)), colour: "blue", widthM: 0.3 })), pins);
  }, () => {
    byId("areas").replaceChildren();
    marks.set("landing");
  }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    change({ landing: Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, Number(value)])) });
  });
  return { buttons: { "landing-clear": () => change({ landing: null }) } };
}
