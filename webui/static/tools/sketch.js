// The shape that is being drawn or changed: its lines, a handle on each point, and what can be undone.
import { element, icon } from "../lib/dom.js";
import { wrapped } from "../lib/mgrs.js";
import { collection, COLOURS, feature } from "../map/base.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { boundsOf, FEWEST_POINTS, middleOf, MOST_POINTS, pointOf, strokesOf, unwrapped } from "./shapes.js";
import { LETTERING, only } from "./symbols.js";

const MERGE_PX = 10, ON_LINE_PX = 16, MARGIN_PX = 64;
const BESIDE = ["bottom", "bottom-left", "left", "bottom-right"]; // Of a leg that runs right, down and right, down...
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
    const add = (id, type, more) =>
      map.addLayer({ id: `sketch-${id}`, type, source: "sketch", ...more }, "top-of-tools");
    const filter = only("LineString");
    const layout = { "line-join": "round" };
    add("fill", "fill", { filter: only("Polygon"), paint: { "fill-color": COLOURS.white, "fill-opacity": 0.2 } });
    add("casing", "line", { filter, layout, paint: { "line-color": COLOURS.ink, "line-width": 6 } });
    add("line", "line", { filter, layout, paint: { "line-color": COLOURS.white, "line-width": 3 } });
    add("labels", "symbol", {
      filter: only("Point"),
      layout: {
        ...LETTERING.layout,
        "text-field": ["get", "label"],
        "text-anchor": ["get", "anchor"],
        "text-radial-offset": 0.5,
      },
      paint: LETTERING.paint,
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
    if (movable && kind !== "point") {
      this.#grip = this.#handle("Move the whole shape", (to) => this.#shift(to), icon("move"));
    }
    this.#map.fire("hold");
    this.#set(points);
    this.reveal();
  }

  // For when the sheet has grown over some of it.
  reveal() {
    const map = this.#map.resize(), { clientWidth, clientHeight } = map.getContainer();
    const seen = ({ x, y }) => x > 0 && x < clientWidth && y > 0 && y < clientHeight;
    if (unwrapped(this.points, map.getCenter().lng).every((point) => seen(map.project(point)))) return;
    const padding = Math.min(MARGIN_PX, clientHeight / 5);
    map.fitBounds(boundsOf(this.points), {
      padding,
      maxZoom: map.getZoom(),
      bearing: map.getBearing(),
      animate: false,
    });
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
    const labels = this.#labels.map((label, leg) => {
      const ends = unwrapped(this.points.slice(leg, leg + 2)), [from, to] = ends.map((end) => this.#map.project(end));
      const anchor = BESIDE[Math.round(to.angleTo(from) / (Math.PI / 4) + 4) % 4];
      return feature("Point", middleOf(ends), { label, anchor });
    });
    this.#map.getSource("sketch").setData(collection([...strokesOf(this), ...labels]));
  }

  #corner(index) {
    const handle = this.#handle(`Point ${index + 1}`, (to) => this.points.with(index, to));
    const spare = () => this.points.length > FEWEST_POINTS[this.kind];
    const near = (other) =>
      other && this.#map.project(other.getLngLat()).dist(this.#map.project(handle.getLngLat())) < MERGE_PX;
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
    const handle = new Marker({ element: node, draggable: true, opacityWhenCovered: 1 }).setLngLat([0, 0]).addTo(
      this.#map,
    );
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
