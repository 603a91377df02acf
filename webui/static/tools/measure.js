// Measuring a line or an area.
import { byId, element, setText } from "../lib/dom.js";
import { area, distance, plural } from "../lib/format.js";
import { drawProfile } from "../lib/profile.js";
import { Gauge } from "./gauge.js";
import { FEWEST_POINTS, MOST_POINTS } from "./shapes.js";
import { aboutArea, aboutCompass, aboutProfile, bearing, volume } from "./wording.js";

const HINTS = {
  line: ["Tap where the line starts.", "Tap the next point."],
  area: ["Tap each corner of the area.", "Tap the next corner.", "Tap the next corner."],
};

export class Measure {
  #map;
  #panels;
  #sketch;
  #style = byId("bearing-style");
  #details = byId("measure-details");
  #result = {};
  #gauge = new Gauge((result, shape) => this.#show(result, shape.points !== this.#sketch.points));

  constructor(map, panels, sketch, editor) {
    this.#map = map;
    this.#panels = panels;
    this.#sketch = sketch;
    this.#style.value = localStorage.getItem("bearings");
    if (!this.#style.value) this.#style.selectedIndex = 0;
    this.#style.addEventListener("change", () => {
      localStorage.setItem("bearings", this.#style.value);
      this.#show(this.#result);
    });
    this.#details.ariaPressed = matchMedia("(width >= 760px)").matches;
    this.#details.addEventListener("click", () => {
      this.#details.ariaPressed = this.#details.ariaPressed !== "true";
      this.#show(this.#result);
      sketch.reveal();
    });
    byId("measure-add").addEventListener("click", () => sketch.add(map.getCenter()));
    byId("measure-undo").addEventListener("click", () => sketch.undo());
    byId("measure-clear").addEventListener("click", () => sketch.replace([]));
    byId("measure-keep")?.addEventListener("click", () => editor.create({ kind: sketch.kind, points: sketch.points }));
  }

  open(kind, points = []) {
    const leave = () => {
      this.#sketch.stop();
      this.#gauge.measure(null);
    };
    this.#panels.open("measure", { tap: ({ lngLat }) => this.#sketch.add(lngLat), leave });
    this.#result = {};
    this.#details.hidden = kind !== "line";
    this.#sketch.start({ kind, points }, () => this.#changed());
    this.#map.getCanvas().focus();
  }

  #changed() {
    const { kind, points, canUndo } = this.#sketch, enough = points.length >= FEWEST_POINTS[kind];
    byId("measure-undo").disabled = !canUndo;
    byId("measure-clear").disabled = !points.length;
    this.#gauge.measure(enough ? { kind, points } : null);
    this.#show(enough ? this.#result : {}, enough);
  }

  // A `stale` result is of the shape as it was a moment ago.
  #show(result, stale = false) {
    const { answer, refusal } = this.#result = result, { kind, points } = this.#sketch;
    const line = kind === "line" && answer, hint = byId("measure-hint");
    byId("measure-result").ariaBusy = stale;
    Object.assign(hint, { hidden: Boolean(answer), className: refusal ? "note poor" : "" });
    setText(hint, refusal ?? HINTS[kind][points.length] ?? "Measuring");
    byId("line-figures").hidden = !line;
    byId("area-figures").hidden = !answer || line;
    byId("line-details").hidden = !line || this.#details.ariaPressed !== "true";
    byId("measure-compass").hidden = !line || !this.#style.value.endsWith("magnetic");
    if (byId("measure-keep")) byId("measure-keep").disabled = !answer;
    const more = !answer ? "" : line ? this.#showLine(answer) : showArea(answer);
    setText(byId("measure-more"), more + (points.length >= MOST_POINTS ? ` · ${MOST_POINTS} points is the most` : ""));
    const legs = line && answer.legs.length === points.length - 1 ? answer.legs : [];
    this.#sketch.label(legs.map((leg) => this.#describe(leg, "\n")));
  }

  #describe(leg, between) {
    return `${distance(leg.length_m)}${between}${bearing(leg, this.#style.value)}`;
  }

  #showLine({ length_m, legs, magnetism, profile }) {
    setText(byId("line-length"), distance(length_m));
    setText(byId("line-ground"), profile ? distance(profile.ground_m) : "–");
    setText(byId("line-bearing-name"), legs.length > 1 ? "Last leg" : "Bearing");
    setText(byId("line-bearing"), bearing(legs.at(-1), this.#style.value));
    setText(byId("measure-compass"), aboutCompass(magnetism));
    drawProfile(byId("line-profile"), [{ kind: "ground", points: profile?.points ?? [] }]);
    const list = byId("line-legs");
    list.hidden = legs.length < 2;
    setText(list.querySelector("summary"), plural(legs.length, "leg"));
    list.querySelector("ol").replaceChildren(...legs.map((leg) => element("li", {}, this.#describe(leg, ", "))));
    return aboutProfile(profile);
  }
}

function showArea(answer) {
  setText(byId("area-size"), area(answer.area_m2));
  for (const side of ["above", "below"]) {
    setText(byId(`area-${side}`), answer.volume ? volume(answer.volume[`${side}_m3`]) : "–");
  }
  return aboutArea(answer);
}
