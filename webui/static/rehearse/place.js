// The Place tab: vehicles, generators, tents, fires, lights, smoke and dust, standing or on a route.
import { api, Refusal, siteApi } from "../lib/api.js";
import { acting, byId, element, newId, setText } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { Props } from "./props.js";
import { change, keptUp, onChange, show } from "./show.js";
import { Timeline } from "./timeline.js";

const LENGTH_S = 600, ROOF_M = 1;
// What its switch means, and what it is called when that is on and off.
const STATES = {
  vehicle: ["Engine running", "running", "cold"],
  generator: ["Running", "running", "cold"],
  tent: ["Heated", "heated", "unheated"],
  fire: ["Burning", "burning", "out"],
};
const statesOf = (kind) => STATES[kind] ?? ["On", "on", "off"];
const title = (text) => text[0].toUpperCase() + text.slice(1);
const LIGHT = ["diagram", "spectrum", "candelas", "height_m"];

function readForm({ elements }) {
  const value = ({ type, value, checked }) => type === "checkbox" ? checked : value === "" ? null : type === "number" ? Number(value) : value;
  return Object.fromEntries([...elements].filter(({ name }) => name).map((field) => [field.name, value(field)]));
}

function fillForm({ elements }, values) {
  for (const [name, value] of Object.entries(values)) {
    if (elements[name]) elements[name][elements[name].type === "checkbox" ? "checked" : "value"] = value ?? "";
  }
}

export function placeTool({ stage, frame, marks }) {
  const { world } = stage, props = new Props(frame, world.terrain, world.box.min.y), form = byId("placing");
  let placed = [], chosen = null, labelled = false, filled = null;
  const timeline = new Timeline(stage, byId("action-timeline"), (seconds) => change({ seconds: Number(seconds.toFixed(2)) }), () => {});
  const current = () => placed.find(({ id }) => id === chosen);
  const called = (entry) => `${title(entry.placing.kind)} ${placed.filter(({ placing }) => placing.kind === entry.placing.kind).findIndex(({ id }) => id === entry.id) + 1}`;

  function move() {
    const found = props.move(show.seconds), route = labelled && current()?.placing.points;
    const pins = labelled ? found.map((each) => ({ point: each.point, text: called(each), colour: each.id === chosen ? "white" : "yellow" })) : [];
    marks.set("placed", route?.length > 1 ? [{ points: marks.draped(route), colour: "yellow" }] : [], pins);
  }

  function choose(id) {
    chosen = placed.some((each) => each.id === id) ? id : null;
    byId("placed").replaceChildren(...placed.map((entry) => {
      const { kind, on, points } = entry.placing, text = `${called(entry)}, ${points.length > 1 ? "on a route" : statesOf(kind)[on ? 1 : 2]}`;
      return element("button", { type: "button", ariaPressed: entry.id === chosen, onclick: () => choose(entry.id === chosen ? null : entry.id) }, text);
    }));
    move();
    if (!form) return;
    const stored = JSON.stringify(current());
    if (chosen && stored !== filled) fillForm(form, current().placing); // News of the others must not undo what is being typed.
    filled = stored;
    const kind = form.elements.kind.value;
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(kind);
    setText(byId("on-means"), statesOf(kind)[0]);
    setText(byId("place-hint"), chosen ? `Tap the ground to move ${called(current())}.` : "Tap the ground to place it.");
    setText(byId("send"), current()?.placing.points.length > 1 ? "Stand still" : "Take the route");
    byId("chosen").hidden = !chosen;
  }

  function take(listing, id = chosen) {
    props.set(listing);
    placed = listing.placed;
    for (const [name, names] of Object.entries(form ? { diagram: listing.diagrams, spectrum: listing.spectra } : {})) {
      const select = form.elements[name], was = select.value;
      select.replaceChildren(element("option", { value: "" }, "Usual"), ...names.map((value) => element("option", { value }, title(value))));
      select.value = was;
    }
    choose(id);
    stage.relight();
  }

  async function save(changes, id = chosen) {
    if (!form.reportValidity()) return;
    take(await api("PUT", siteApi(`placed/${id}`), { ...current()?.placing, ...readForm(form), ...changes }), id);
  }

  world.add(world.props = props);
  timeline.lengthS = LENGTH_S;
  watch("placed", keptUp(byId("placed-hint"), async () => take(await api("GET", siteApi("placed")))));
  onChange(["seconds"], () => {
    if (Math.abs(timeline.atS - Math.min(show.seconds, LENGTH_S)) > 0.01) timeline.go(show.seconds); // A briefing or the leader has set it.
    move();
    if (placed.some(({ placing }) => placing.points.length > 1)) stage.relight();
  });
  const tool = { hint: byId("placed-hint"), open: () => move(labelled = true), close: () => move(labelled = false) };
  if (!form) return tool;

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    if (target.name === "kind") {
      fillForm(form, { ...Object.fromEntries(LIGHT.map((name) => [name, null])), on: true, tilt_deg: 0 });
      choose(null);
    } else if (target.name && chosen) acting(target, () => save({}));
  });
  byId("light-file").addEventListener("change", ({ target }) =>
    acting(byId("light-in"), async () => {
      const [file] = target.files, bytes = file && new Blob([await file.arrayBuffer()]);
      target.value = "";
      if (!file) return;
      const listing = await api("POST", siteApi(`lights?${new URLSearchParams({ name: file.name })}`), bytes);
      take(listing);
      fillForm(form, { [listing.added.endsWith(".ies") ? "diagram" : "spectrum"]: listing.added });
      if (chosen) await save({});
    }));
  return {
    ...tool,
    hint: byId("place-hint"),
    buttons: {
      "light-in": () => byId("light-file").click(),
      "placed-done": () => choose(null),
      unplace: async () => take(await api("DELETE", siteApi(`placed/${chosen}`))),
      send() {
        const { points } = current().placing;
        if (points.length === 1 && !show.route) throw new Refusal("There is no route yet. Make one under Route.");
        return save({ points: points.length > 1 ? points.slice(0, 1) : show.route });
      },
    },
    tap(point) {
      if (!point) throw new Refusal("That is off the map. Tap mapped ground.");
      const aboveM = point.y - (world.terrain.height(point) ?? point.y), carried = ["beacon", "lamp"].includes(form.elements.kind.value);
      if (aboveM > ROOF_M && !carried) throw new Refusal("That is on a building or an object. Tap open ground.");
      return save({ points: [frame.place(point).slice(0, 2)], ...(aboveM > ROOF_M && { height_m: Number((aboveM + ROOF_M).toFixed(1)) }) }, chosen ?? newId());
    },
  };
}
