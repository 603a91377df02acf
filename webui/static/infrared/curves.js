// Each material's temperature through the day, and the hours at which two of them are hard to tell apart.
import { byId, element, setText } from "../lib/dom.js";
import { shape } from "../lib/profile.js";
import { called, clock } from "./wording.js";

const ALIKE_K = 1, STEP_MINUTES = 30, DAY_MINUTES = 1440;
const [LEFT, RIGHT, TOP, FOOT] = [30, 328, 8, 172];

// Pairs of minutes, between which the curves are within a kelvin.
export function crossovers(first, second) {
  const spans = [];
  for (let minutes = 0; minutes <= DAY_MINUTES; minutes++) {
    const index = Math.min(Math.floor(minutes / STEP_MINUTES), first.length - 2), share = minutes / STEP_MINUTES - index;
    const apart = (first[index] - second[index]) * (1 - share) + (first[index + 1] - second[index + 1]) * share;
    if (Math.abs(apart) > ALIKE_K) continue;
    if (spans.at(-1)?.[1] >= minutes - 15) spans.at(-1)[1] = minutes;
    else spans.push([minutes, minutes]);
  }
  return spans.map(([from, to]) => [10 * Math.floor(from / 10), 10 * Math.ceil(to / 10)]);
}

export class Curves {
  #pickers = [byId("first"), byId("second")];
  #day;
  #minutes;

  constructor() {
    for (const picker of this.#pickers) picker.addEventListener("change", () => this.#draw());
  }

  show({ curves, air_c, sun_up }, minutes) {
    const all = [...curves, { name: "air", celsius: air_c }], names = all.map(({ name }) => name);
    if (String(names) !== String(this.#day?.all.map(({ name }) => name))) {
      const built = all.slice(1).find(({ use }) => ["road", "roof", "wall"].includes(use));
      for (const [index, picker] of this.#pickers.entries()) {
        const chosen = names.includes(picker.value) ? picker.value : [all[0], built ?? all.at(-1)][index].name;
        picker.replaceChildren(...names.map((name) => element("option", { value: name, selected: name === chosen }, called(name))));
      }
    }
    [this.#day, this.#minutes] = [{ all, sun_up }, minutes];
    this.#draw();
  }

  #draw() {
    const { all, sun_up } = this.#day, [first, second] = this.#pickers.map(({ selectedIndex }) => all[selectedIndex]);
    const values = all.flatMap(({ celsius }) => celsius), step = Math.max(...values) - Math.min(...values) > 30 ? 10 : 5;
    const low = step * Math.floor(Math.min(...values) / step), high = step * Math.floor(Math.max(...values) / step + 1);
    const x = (minutes) => LEFT + (RIGHT - LEFT) * Math.max(0, Math.min(1, minutes / DAY_MINUTES));
    const y = (celsius) => FOOT - (FOOT - TOP) * (celsius - low) / (high - low);
    const band = (kind, from, to) => shape("rect", { class: kind, x: x(from), y: TOP, width: x(to) - x(from), height: FOOT - TOP, "shape-rendering": "crispEdges" });
    const line = (kind, { celsius }) => shape("polyline", { class: kind, points: celsius.map((each, i) => `${x(i * STEP_MINUTES)},${y(each)}`).join(" ") });
    const spans = crossovers(first.celsius, second.celsius), parts = [];
    for (const [i, up] of sun_up.entries()) if (!up) parts.push(band("night", (i - 0.5) * STEP_MINUTES, (i + 0.5) * STEP_MINUTES));
    for (let celsius = low; celsius <= high; celsius += step) {
      parts.push(shape("line", { x1: LEFT, x2: RIGHT, y1: y(celsius), y2: y(celsius) }));
      parts.push(shape("text", { x: LEFT - 4, y: y(celsius) + 3, "text-anchor": "end" }, `${celsius}°`));
    }
    for (let hour = 0; hour <= 24; hour += 3) parts.push(shape("text", { x: x(60 * hour), y: FOOT + 13, "text-anchor": "middle" }, clock(60 * hour).slice(0, 2)));
    parts.push(...spans.map((span) => band("crossing", ...span)), ...all.map((each) => line("other", each)), line("first", first), line("second", second));
    parts.push(shape("line", { class: "now", x1: x(this.#minutes), x2: x(this.#minutes), y1: TOP, y2: FOOT }));
    byId("curves").replaceChildren(...parts);
    const hours = spans.map((span) => span.map(clock).join("\u2013")).join(", ");
    setText(byId("crossover"), hours ? `Crossover, when they look alike: ${hours}.` : "They stay over 1 °C apart all day.");
  }
}
