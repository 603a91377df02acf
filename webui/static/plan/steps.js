// Which step the screen is at, and the steps that add to the drawing. They are "where", "trace" (an outline),
// "place" (a target or home) and "edit".
import { byId, say, setText } from "../lib/dom.js";
import { COLOURS } from "../map/base.js";
import { Editor } from "./editor.js";
import { hasWork, shapeOf, stored } from "./shapes.js";
import { Tracer } from "./tracer.js";

const NEAR_ZOOM = 12; // From further out, a tap would be kilometres wide.
const HINTS = {
  areas: "Tap the corners of the area to map",
  zones: "Tap the corners of the no-fly zone",
  targets: "Tap what the aircraft should circle",
  home: "Tap where the aircraft takes off",
};

export class Steps {
  step = "loading";
  part = null; // What is being added.
  #map;
  #session;
  #editor;
  #tracer;
  #asked = null; // What the user chose to do. Without that, the step follows from the draft and the map.
  #before = null; // The part's shapes without the one that is being traced, once that has a corner.

  constructor(map, session) {
    this.#map = map;
    this.#session = session;
    this.#editor = new Editor(map, session);
    this.#tracer = new Tracer(map, () => this.#preview(), () => this.#finish());
    for (const name of ["draft", "answer"]) session.addEventListener(name, () => this.#update());
    session.addEventListener("undone", () => this.#reset());
    map.on("moveend", () => this.#update());
    map.on("click", ({ lngLat }) => this.step === "place" && this.#place(lngLat));
    map.getCanvas().addEventListener("keydown", (event) => this.#mapKey(event));
    document.addEventListener("keydown", (event) => this.#pageKey(event));
    byId("add").addEventListener("click", () => showMenu(byId("adding").hidden));
    map.on("click", () => showMenu(false));
    for (const button of byId("adding").children) button.addEventListener("click", () => this.ask(button.dataset.part));
    byId("go-to").addEventListener("click", () => this.ask("where"));
    for (const id of ["cancel", "stay"]) byId(id).addEventListener("click", () => this.ask(null));
    byId("undo-corner").addEventListener("click", () => this.#undo());
    byId("finish").addEventListener("click", () => this.#finish());
    this.#update();
  }

  // Begin adding a part, or ask "where", or with null go back. An unfinished outline is dropped.
  ask(what) {
    const unfinished = this.#before && { [this.part]: this.#before };
    this.#reset(what);
    if (unfinished) this.#session.change(unfinished);
    (what === "where" ? byId("locate") : this.#map.getCanvas()).focus();
  }

  #reset(asked = null) {
    this.#asked = asked;
    this.#before = null;
    this.#session.held = false;
    this.step = "loading";
    this.#update();
  }

  #update() {
    const { draft, answer } = this.#session, isNear = this.#map.getZoom() >= NEAR_ZOOM;
    const isBareRoute = answer.route && !hasWork(answer.draft); // Another program's plan names no area.
    const natural = hasWork(draft) || isBareRoute ? null : isNear ? "areas" : "where";
    const doing = this.#before ? this.part : this.#asked ?? natural;
    const step = { areas: "trace", zones: "trace", targets: "place", home: "place", where: "where" }[doing] ?? "edit";
    const part = doing in HINTS ? doing : null;
    if (step !== this.step || part !== this.part) this.#enter(step, part);
    const corners = this.#tracer.corners.length;
    byId("stay").hidden = natural === "where";
    byId("cancel").disabled = !this.#asked && !corners;
    byId("undo-corner").disabled = !corners && !this.#session.canUndo;
    byId("finish").disabled = corners < 3;
    byId("import").hidden = part === "home";
  }

  #enter(step, part) {
    Object.assign(this, { step, part });
    document.querySelector("main").dataset.step = step;
    for (const node of document.querySelectorAll("[data-steps]")) node.hidden = !node.dataset.steps.includes(step);
    for (const id of ["import", "import-area", "locate", "fly", "typed"]) say(byId(id), null);
    showMenu(false);
    setText(byId("hint"), HINTS[part] ?? "");
    this.#map.getContainer().classList.toggle("placing", step === "place");
    this.#editor.enable(step === "edit");
    if (step === "trace") this.#tracer.start(part === "zones" ? COLOURS.poor : COLOURS.white);
    else this.#tracer.stop();
  }

  // From its third corner an outline is part of the draft, so that it is planned and saved as it grows.
  #preview() {
    const { corners } = this.#tracer, session = this.#session, part = this.part;
    const before = this.#before ?? session.draft[part];
    const shapes = corners.length < 3 ? before : [...before, shapeOf(corners)];
    this.#before = corners.length ? before : null;
    session.held = corners.length > 0;
    if (shapes === session.draft[part]) this.#update();
    else session.change({ [part]: shapes });
  }

  #finish() {
    if (this.#tracer.corners.length < 3) return;
    const part = this.part, index = this.#before.length;
    this.#session.remember({ ...this.#session.draft, [part]: this.#before });
    this.#reset();
    this.#editor.choose({ part, index });
    this.#map.getCanvas().focus();
  }

  #place(lngLat) {
    const point = stored(lngLat.toArray()), session = this.#session;
    session.remember();
    session.change(this.part === "home" ? { home: point } : { targets: [...session.draft.targets, shapeOf([point])] });
    this.#reset();
  }

  #undo() {
    if (this.#tracer.corners.length) this.#tracer.undo();
    else this.#editor.undo();
  }

  #mapKey(event) {
    if (event.key === "Backspace") this.#undo();
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (this.step === "trace") this.#tracer.markCentre();
    else if (this.step === "place") this.#place(this.#map.getCenter());
    event.preventDefault();
  }

  #pageKey(event) {
    if (event.key === "Escape" && (this.step !== "edit" || !byId("adding").hidden)) this.ask(null);
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input")) this.#undo();
  }
}

function showMenu(shown) {
  byId("adding").hidden = !shown;
  byId("add").setAttribute("aria-expanded", shown);
  if (shown) byId("adding").firstElementChild.focus();
}
