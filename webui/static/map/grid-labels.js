// The grid's labels: a line's where it leaves the screen, as in a paper map's margin, and a square's in its middle.
import { element, setText } from "../lib/dom.js";
import { MercatorCoordinate } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { clip } from "./grid-lines.js";

const LETTER_PX = 7, HEIGHT_PX = 16, GAP_PX = 4;
const FOOT_PX = 56; // Left to the scale and the read-out.
const WORLD_PX = 512;

const widthOf = (label) => label.length * LETTER_PX + 6;

export class GridLabels {
  #map;
  #pane = element("div", { className: "grid-labels", "aria-hidden": "true" });

  constructor(map) {
    this.#map = map;
    map.getCanvas().after(this.#pane);
  }

  show({ lines, names }, [width, height]) {
    const project = this.#projector(height), placed = [];
    const place = (label, [x, y]) => {
      const clear = (other) =>
        Math.abs(other.y - y) > HEIGHT_PX + GAP_PX ||
        Math.abs(other.x - x) > (widthOf(other.label) + widthOf(label)) / 2 + GAP_PX;
      if (placed.every(clear)) placed.push({ label, x, y });
    };
    const frame = (
      label,
    ) => [widthOf(label) / 2 + 2, HEIGHT_PX / 2 + 2, width - widthOf(label) / 2 - 2, height - FOOT_PX];
    for (const { points, label } of lines.filter((line) => line.label).sort((a, b) => a.rank - b.rank)) {
      const at = exit(points.map(project).filter(Boolean), frame(label));
      if (at) place(label, at);
    }
    for (const name of names) {
      const at = project(name.place), [left, top, right, bottom] = frame(name.label);
      if (at && at[0] > left && at[0] < right && at[1] > top && at[1] < bottom) place(name.label, at);
    }
    while (this.#pane.childElementCount < placed.length) this.#pane.append(element("span"));
    for (const [index, node] of [...this.#pane.children].entries()) {
      node.hidden = index >= placed.length;
      if (node.hidden) continue;
      const { label, x, y } = placed[index];
      setText(node, label);
      node.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) translate(-50%, -50%)`;
    }
  }

  // Gives null for a place so far below a tilted screen that it may be behind the camera.
  #projector(height) {
    const map = this.#map, centre = MercatorCoordinate.fromLngLat(map.getCenter());
    const bearing = map.getBearing() * Math.PI / 180, worldPx = WORLD_PX * 2 ** map.getZoom();
    const nearestPx = map.getPitch() ? -1.2 * height : -Infinity;
    return (place) => {
      const { x, y } = MercatorCoordinate.fromLngLat(place);
      if (((x - centre.x) * Math.sin(bearing) - (y - centre.y) * Math.cos(bearing)) * worldPx < nearestPx) return null;
      const point = map.project(place);
      return [point.x, point.y];
    };
  }
}

// Where a line crosses the frame: at the top or left if it can.
function exit(points, frame) {
  const ends = clip(points, frame).flatMap((part) => [part[0], part.at(-1)]);
  const on = (side) => ends.find((end) => Math.abs(end[side % 2] - frame[side]) < 0.01);
  return on(1) ?? on(0) ?? on(3) ?? on(2);
}
