// Which tool has the sheet, and so the map's taps and keys.
import { byId } from "../lib/dom.js";

const HOME = "tools-home";

export class Panels {
  #root = byId("tools");
  #map;
  #tool = {};
  #opener = null;

  // `identify` takes the taps that no tool wants.
  constructor(map, identify) {
    this.#map = map;
    const tap = (event) => {
      if (this.#root.offsetParent) (this.#tool.tap ?? identify)(event); // Not while the tools are hidden.
    };
    map.on("click", (event) => event.originalEvent.target === map.getCanvas() && tap(event));
    map.getCanvas().addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key) || event.repeat) return;
      event.preventDefault();
      tap({ lngLat: map.getCenter(), point: map.project(map.getCenter()) });
    });
    map.getCanvas().ariaLabel = "Map. Arrow keys move it, plus and minus zoom, and Enter taps its centre.";
    for (const area of [this.#root, map.getContainer()]) {
      area.addEventListener("keydown", ({ key }) => key === "Escape" && this.#back());
    }
    for (const button of this.#root.querySelectorAll("[data-close]")) {
      button.addEventListener("click", () => this.#back());
    }
  }

  // A tool may have `tap(event)`, `leave()`, which tidies up, and `back()`, in place of going home.
  open(id, tool = {}) {
    const former = this.#root.dataset.panel, focused = document.activeElement;
    const hadFocus = this.#root.contains(focused) || focused === document.body;
    if (former === HOME) this.#opener = this.#root.contains(focused) ? focused : null;
    this.#tool.leave?.();
    this.#tool = tool;
    this.#root.dataset.panel = id;
    for (const panel of this.#root.children) panel.hidden = panel.id !== id;
    if (hadFocus && id !== former) (id === HOME ? this.#opener ?? this.#map.getCanvas() : byId(id)).focus();
    if (id !== former) this.#root.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.open(HOME);
  }

  #back() {
    if (this.#tool.back) this.#tool.back();
    else this.close();
  }
}
