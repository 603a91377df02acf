// An earlier survey on the left of a divider, and the newest on its right.
import { byId, setText } from "../lib/dom.js";
import { addRaster, layerUrl, removeTiled } from "../map/tiled.js";
import { dayOf } from "./age.js";

const KEY_STEPS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5, Home: -100, End: 100 };
const CUTS = ["cut-right", "cut-left", "cut-none"];

export class Swipe {
  #map;
  #earlier = null;
  #percent = 50;

  constructor(map) {
    this.#map = map;
    const handle = byId("divider-handle");
    handle.addEventListener("pointerdown", ({ pointerId }) => handle.setPointerCapture(pointerId));
    handle.addEventListener("pointermove", ({ pointerId, clientX }) => {
      const { left, width } = map.getContainer().getBoundingClientRect();
      if (handle.hasPointerCapture(pointerId)) this.#move(100 * (clientX - left) / width);
    });
    handle.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      this.#move(this.#percent + KEY_STEPS[event.key]);
    });
  }

  // `earlier` is one of the state's earlier surveys, or null for no divider.
  show(earlier, state) {
    if (earlier?.survey === this.#earlier?.survey) return;
    const map = this.#map;
    this.#earlier = earlier;
    byId("divider").hidden = !earlier;
    removeTiled(map, "earlier");
    for (const id of CUTS) if (map.getLayer(id)) map.removeLayer(id);
    if (!earlier) return;
    // One map draws both, so the grid, markers and measurements run across the divider.
    map.addLayer(this.#cut("cut-right", (at, width) => [at, width - at]), "top-of-pictures");
    map.addLayer(this.#cut("cut-left", (at) => [0, at]), "contour-edges");
    addRaster(map, "earlier", layerUrl("earlier", earlier.survey), "contour-edges");
    map.addLayer(this.#cut("cut-none", null), "contour-edges");
    this.label(state);
    this.#move(state.bounds ? 50 : 100);
  }

  label(newest) {
    if (!this.#earlier) return;
    const sides = [this.#earlier, newest], days = sides.map(dayOf), dated = days.every(Boolean) && days[0] !== days[1];
    ["earlier-name", "newest-name"].forEach((id, side) => {
      setText(byId(id), dated ? days[side] : `Survey ${sides[side].survey}`);
    });
  }

  // A layer that draws nothing, but confines those after it to a `span` of the screen's width.
  #cut(id, span) {
    const render = (gl) => {
      if (!span) return gl.disable(gl.SCISSOR_TEST);
      const [left, width] = span(Math.round(gl.drawingBufferWidth * this.#percent / 100), gl.drawingBufferWidth);
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(left, 0, width, gl.drawingBufferHeight);
    };
    return { id, type: "custom", render };
  }

  #move(percent) {
    this.#percent = Math.min(100, Math.max(0, percent));
    byId("divider").style.setProperty("--at", `${this.#percent}%`);
    byId("divider-handle").ariaValueNow = Math.round(this.#percent);
    this.#map.triggerRepaint();
  }
}
