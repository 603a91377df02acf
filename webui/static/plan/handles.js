// Buttons on the map that a finger drags, or the arrow keys move.
import { element, icon } from "../lib/dom.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";

const SLIP_PX = 6, STEP_PX = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// A handle is { key, point, label, className, icon }. `actions` are given it: `choose`; `grab`, then `move` with each
// new point, then `drop`; `press` for a tap; and `remove`.
export class Handles {
  #map;
  #actions;
  #shown = new Map();
  #held = null;

  constructor(map, actions) {
    this.#map = map;
    this.#actions = actions;
  }

  show(handles) {
    const keys = new Set(handles.map(({ key }) => key));
    for (const [key, { marker }] of this.#shown) {
      if (keys.has(key) || key === this.#held) continue;
      if (marker.getElement() === document.activeElement) this.#map.getCanvas().focus();
      marker.remove();
      this.#shown.delete(key);
    }
    for (const handle of handles) {
      const { marker } = Object.assign(this.#shown.get(handle.key) ?? this.#add(handle), { handle });
      marker.setLngLat(handle.point);
      marker.getElement().setAttribute("aria-label", handle.label);
      marker.getElement().classList.toggle("chosen", Boolean(handle.chosen));
    }
  }

  focus(key) {
    this.#shown.get(key)?.marker.getElement().focus({ preventScroll: true });
  }

  #add(handle) {
    const properties = { type: "button", className: `handle ${handle.className}`, "aria-describedby": "handle-keys" };
    const button = element("button", properties, handle.icon && icon(handle.icon));
    const shown = { handle, marker: new Marker({ element: button }).setLngLat(handle.point).addTo(this.#map) };
    for (const name of ["mousedown", "touchstart", "touchmove", "touchend", "click", "dblclick"]) {
      button.addEventListener(name, (event) => event.stopPropagation(), { passive: true }); // Or the map would pan.
    }
    button.addEventListener("pointerdown", (event) => event.isPrimary && this.#drag(shown.handle, button, event));
    button.addEventListener("keydown", (event) => this.#key(shown.handle, event));
    button.addEventListener("focus", () => button.matches(":focus-visible") && this.#actions.choose(shown.handle));
    this.#shown.set(handle.key, shown);
    return shown;
  }

  // The point keeps its offset from the finger, so that it does not jump.
  #drag(handle, button, down) {
    const start = this.#map.project(handle.point), ending = new AbortController();
    const listen = (name, listener) => button.addEventListener(name, listener, { signal: ending.signal });
    let grabbed = null;
    this.#held = handle.key;
    button.setPointerCapture(down.pointerId);
    listen("pointermove", ({ clientX, clientY, isPrimary }) => {
      const dx = clientX - down.clientX, dy = clientY - down.clientY;
      if (!isPrimary || (!grabbed && Math.hypot(dx, dy) < SLIP_PX)) return;
      grabbed ??= this.#actions.grab(handle);
      button.classList.toggle("spent", grabbed !== handle);
      this.#actions.move(grabbed, this.#map.unproject([start.x + dx, start.y + dy]).toArray());
    });
    listen("lostpointercapture", () => {
      ending.abort();
      this.#held = null;
      button.classList.remove("spent");
      if (grabbed) this.#actions.drop();
      else this.#actions.press(handle);
    });
  }

  #key(handle, event) {
    if (event.key in ARROWS) {
      const { x, y } = this.#map.project(handle.point), [dx, dy] = ARROWS[event.key];
      const stepPx = event.shiftKey ? 5 * STEP_PX : STEP_PX, grabbed = this.#actions.grab(handle, event.repeat);
      this.#actions.move(grabbed, this.#map.unproject([x + dx * stepPx, y + dy * stepPx]).toArray());
      this.#actions.drop();
      this.focus(grabbed.key);
    } else if (event.key === "Delete" || event.key === "Backspace") this.#actions.remove(handle, event.shiftKey);
    else if (event.key === "Enter" || event.key === " ") this.#actions.press(handle);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
