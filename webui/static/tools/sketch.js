// The shape that is being drawn or changed: its lines, a handle on each point, and what can be undone.
import { element, icon } from "../lib/dom.js";
import { wrapped } from "../lib/mgrs.js";
import { collection, COLOURS, feature } from "../map/base.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { FEWEST_POINTS, middleOf, MOST_POINTS, pointOf, strokesOf, unwrapped } from "./shapes.js";

const MERGE_PX = 10, ON_LINE_PX = 16;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Sketch {
  kind = "line";
  points = [];
  #map;
  #history = [];
  #handles = [];
  #grip = null;
  #labels = [];
  #changed = () => {};

  constructor(map) {
    this.#map = map;
    map.addSource("sketch", { type: "geojson", data: collection([]), maxzoom: 22 });
    const add = (id, type, more) => map.addLayer({ id: `sketch-${id}`, type, source: "sketch", ...more }, "top-of-tools");
    const only = (type) => ["==", ["geometry-type"], type], layout = { "line-join": "round" };
    add("fill", "fill", { filter: only("Polygon"), paint: { "fill-color": COLOURS.white, "fill-opacity": 0.2 } });
    add("casing", "line", { layout, paint: { "line-color": COLOURS.ink, "line-width": 6 } });
    add("line", "line", { layout, paint: { "line-color": COLOURS.white, "line-width": 3 } });
    add("labels", "symbol", {
      filter: only("Point"),
      layout: { "text-field": ["get", "label"], "text-size": 14, "text-font": ["sans-serif Bold", "sans-serif"] },
      paint: { "text-color": COLOURS.white, "text-halo-color": COLOURS.ink, "text-halo-width": 2.5 },
    });
    map.getContainer().addEventListener("keydown", (event) => {
      if (event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey))) this.undo();
    });
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  // A `movable` shape has a grip that moves the whole of it.
  start({ kind, points }, changed, { movable = false } = {}) {
    this.kind = kind;
    this.#changed = changed;
    this.#map.doubleClickZoom.disable(); // Two quick taps are two points.
    this.#map.getCanvas().style.cursor = "crosshair";
    if (movable && kind !== "point") this.#grip = this.#handle("Move the whole shape", (to) => this.#shift(to), icon("move"));
    this.#set(points);
  }

  stop() {
    this.#grip?.remove();
    this.#grip = null;
    this.#changed = () => {};
    this.#history = [];
    this.#map.doubleClickZoom.enable();
    this.#map.getCanvas().style.cursor = "";
    this.#set([]);
  }

  replace(points) {
    this.#history.push(this.points);
    this.#set(points);
  }

  add(lngLat, index = this.points.length) {
    const point = pointOf(lngLat);
    if (this.kind === "point") return this.replace([point]);
    if (this.points.length >= MOST_POINTS || String(point) === String(this.points[index - 1])) return;
    this.replace(this.points.toSpliced(index, 0, point));
  }

  // Into the side that a tap is on. A tap elsewhere adds nothing.
  insert({ point, lngLat }) {
    if (this.kind === "point") return this.add(lngLat);
    const corners = unwrapped(this.points, lngLat.lng).map((each) => this.#map.project(each));
    const ends = this.kind === "area" ? [...corners.slice(1), corners[0]] : corners.slice(1);
    const side = ends.findIndex((end, index) => distanceToSide(point, corners[index], end) < ON_LINE_PX);
    if (side >= 0) this.add(lngLat, side + 1);
  }

  undo() {
    if (this.canUndo) this.#set(this.#history.pop());
  }

  // One for each leg.
  label(labels) {
    this.#labels = labels;
    this.#drawLines();
  }

  #set(points, dragged = null) {
    if (points.length !== this.points.length) this.#labels = [];
    this.points = points;
    for (const handle of this.#handles.splice(points.length)) {
      if (handle.getElement() === document.activeElement) this.#map.getCanvas().focus();
      handle.remove();
    }
    while (this.#handles.length < points.length) this.#handles.push(this.#corner(this.#handles.length));
    const place = (handle, point) => handle !== dragged && handle.setLngLat(point);
    this.#handles.forEach((handle, index) => place(handle, points[index]));
    if (this.#grip) place(this.#grip, middleOf(points));
    this.#drawLines();
    this.#changed();
  }

  #drawLines() {
    const labels = this.#labels.map((label, leg) => feature("Point", middleOf(this.points.slice(leg, leg + 2)), { label }));
    this.#map.getSource("sketch").setData(collection([...strokesOf(this), ...labels]));
  }

  #corner(index) {
    const handle = this.#handle(`Point ${index + 1}`, (to) => this.points.with(index, to));
    const spare = () => this.points.length > FEWEST_POINTS[this.kind];
    const near = (other) => other && this.#map.project(other.getLngLat()).dist(this.#map.project(handle.getLngLat())) < MERGE_PX;
    handle.on("dragend", () => {
      const merged = [index - 1, index + 1].some((other) => near(this.#handles[other]));
      if (merged && spare()) this.#set(this.points.toSpliced(index, 1));
    });
    handle.getElement().addEventListener("keydown", ({ key }) => {
      if (key === "Delete" && spare()) this.replace(this.points.toSpliced(index, 1));
    });
    return handle;
  }

  // `moved` gives the points when the handle is at a place.
  #handle(name, moved, ...children) {
    const node = element("div", { className: "handle", role: "button", tabIndex: 0, "aria-label": name }, ...children);
    const handle = new Marker({ element: node, draggable: true, opacityWhenCovered: 1 }).setLngLat([0, 0]).addTo(this.#map);
    handle.on("dragstart", () => this.#history.push(this.points));
    handle.on("drag", () => this.#set(moved(pointOf(handle.getLngLat())), handle));
    node.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      event.stopPropagation(); // Or the map would pan.
      const { x, y } = this.#map.project(handle.getLngLat());
      const [right, down] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 20 : 2));
      if (!event.repeat) this.#history.push(this.points);
      this.#set(moved(pointOf(this.#map.unproject([x + right, y + down]))));
    });
    return handle;
  }

  #shift([lon, lat]) {
    const [fromLon, fromLat] = middleOf(this.points);
    return this.points.map(([x, y]) => [wrapped(x + lon - fromLon), Math.min(Math.max(y + lat - fromLat, -90), 90)]);
  }
}

function distanceToSide(point, from, to) {
  const side = to.sub(from), { x, y } = point.sub(from);
  const share = Math.min(Math.max((x * side.x + y * side.y) / from.distSqr(to), 0), 1);
  return point.dist(from.add(side.mult(share)));
}
