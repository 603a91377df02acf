// Drawing a new outline, corner by corner, with terra-draw.
import { TerraDraw, TerraDrawPolygonMode } from "terra-draw";
import { COLOURS } from "../map/base.js";
import { TerraDrawMapLibreGLAdapter } from "../vendor/terra-draw/terra-draw-maplibre-gl-adapter.modern.js";
import { stored } from "./shapes.js";

const FINISH_KEY = "f";
const CLOSING_PX = 22, SLIP_PX = 12; // A gloved tap slides a little.

export class Tracer {
  corners = [];
  #map;
  #draw;
  #mode;
  #colour = null; // While it is stopped.

  // `onCorners` hears of each corner that is added or undone, and `onFinish` of the outline's being closed.
  constructor(map, onCorners, onFinish) {
    this.#map = map;
    const colour = () => this.#colour ?? COLOURS.white;
    const point = (name, width) => ({
      [`${name}Width`]: width,
      [`${name}Color`]: colour,
      [`${name}OutlineWidth`]: 2,
      [`${name}OutlineColor`]: COLOURS.ink,
    });
    this.#mode = new TerraDrawPolygonMode({
      pointerDistance: CLOSING_PX,
      showCoordinatePoints: true,
      keyEvents: { cancel: null, finish: FINISH_KEY },
      styles: {
        fillColor: colour,
        fillOpacity: 0.12,
        outlineColor: colour,
        outlineWidth: 3,
        ...point("coordinatePoint", 9),
        ...point("closingPoint", 12),
      },
    });
    const slips = { minPixelDragDistance: SLIP_PX, minPixelDragDistanceDrawing: SLIP_PX };
    const adapter = new TerraDrawMapLibreGLAdapter({
      map,
      renderBelowLayerId: "top-of-tools",
      ignoreMismatchedPointerEvents: true,
      ...slips,
    });
    this.#draw = new TerraDraw({ adapter, modes: [this.#mode] });
    this.#draw.start();
    this.#draw.on("change", () => this.#colour && this.#readCorners() && onCorners());
    this.#draw.on("finish", () => queueMicrotask(onFinish));
  }

  start(colour) {
    this.stop();
    this.#colour = colour;
    this.#draw.setMode("polygon");
  }

  stop() {
    this.corners = [];
    this.#colour = null;
    this.#draw.setMode("static");
    this.#draw.clear();
  }

  markCentre() {
    const { lng, lat } = this.#map.getCenter(), { x, y } = this.#map.project([lng, lat]);
    const event = { lng, lat, containerX: x, containerY: y, button: "left", heldKeys: [], isContextMenu: false };
    this.#mode.onMouseMove(event);
    this.#mode.onClick(event);
  }

  undo() {
    this.#mode.undo();
  }

  // Whether they have changed. The outline that terra-draw keeps also has a corner under the pointer.
  #readCorners() {
    const outline = this.#draw.getSnapshot().find(({ geometry }) => geometry.type === "Polygon");
    const count = outline ? outline.properties.committedCoordinateCount ?? this.corners.length : 0;
    if (count === this.corners.length) return false;
    this.corners = outline?.geometry.coordinates[0].slice(0, count).map(stored) ?? [];
    return true;
  }
}
