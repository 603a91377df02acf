// What has been drawn, on the map, with handles to change it and buttons to undo and delete.
import { byId } from "../lib/dom.js";
import { collection, COLOURS, feature } from "../map/base.js";
import { hatching } from "../map/route.js";
import { only } from "../tools/symbols.js";
import { Handles } from "./handles.js";
import { beside, PARTS, ringsOf, spliced, stored, TITLES, without } from "./shapes.js";

const MOST_HANDLES = 60; // An imported outline may have thousands of corners. Zooming in brings out their handles.
const ROOM_FOR_MIDDLE_PX = 96;

const keyOf = ({ part, index, ring, corner }) => [part, index, ring, corner].join();
const sameShape = (a, b) => a?.part === b.part && a?.index === b.index;

export class Editor {
  #map;
  #session;
  #handles;
  #enabled = false;
  #chosen = null; // A part and an index, and for one corner also its ring and number.

  constructor(map, session) {
    this.#map = map;
    this.#session = session;
    addLayers(map);
    this.#handles = new Handles(map, {
      choose: ({ at, isMiddle }) => isMiddle || this.choose(at),
      press: (handle) => this.choose(handle.isMiddle ? this.#split(handle).at : handle.at),
      grab: (handle, continuing) => this.#grab(handle, continuing),
      move: ({ at }, point) => this.#move(at, stored(point)),
      drop: () => this.#drop(),
      remove: ({ at, isMiddle }, whole) => isMiddle || this.#remove(at, whole),
    });
    session.addEventListener("draft", () => this.#show());
    session.addEventListener("answer", () => this.#showHandles());
    map.on("moveend", () => this.#showHandles());
    map.on("click", ({ point }) => this.#enabled && this.choose(this.#shapeAt(point)));
    byId("undo").addEventListener("click", () => this.undo());
    byId("delete-corner").addEventListener("click", () => this.#remove(this.#chosen, false));
    byId("delete-shape").addEventListener("click", () => this.#remove(this.#chosen, true));
    this.#show();
  }

  enable(enabled) {
    this.#enabled = enabled;
    this.#show();
  }

  choose(at) {
    this.#chosen = at;
    this.#show();
  }

  undo() {
    this.#chosen &&= { part: this.#chosen.part, index: this.#chosen.index };
    this.#session.undo();
  }

  #shapeAt(point) {
    const under = this.#map.queryRenderedFeatures(point, { layers: ["drawn-fill"] }).map((each) => each.properties);
    const { part, index } = under.find((each) => each.part !== "areas") ?? under[0] ?? {};
    return part ? { part, index } : null;
  }

  // Dragging the middle of a side makes a corner there, and drags that.
  #grab(handle, continuing) {
    this.#session.held = true;
    this.#chosen = { part: handle.at.part, index: handle.at.index };
    if (handle.isMiddle) return this.#split(handle);
    if (!continuing) this.#session.remember();
    return handle;
  }

  #split({ at, point }) {
    this.#session.remember();
    this.#session.change(spliced(this.#session.draft, at, 0, stored(point)));
    return { at, key: keyOf(at) };
  }

  #move(at, point) {
    if (at.part === "home") this.#session.change({ home: point });
    else if (this.#exists(at)) this.#session.change(spliced(this.#session.draft, at, 1, point));
  }

  #drop() {
    this.#session.held = false;
    this.#session.catchUp();
    this.#showHandles();
  }

  #remove(at, whole) {
    const { draft } = this.#session;
    this.#chosen = null;
    this.#session.remember();
    this.#session.change(whole || at.part === "home" ? without(draft, at) : spliced(draft, at, 1));
    this.#map.getCanvas().focus();
  }

  #exists({ part, index, ring = 0, corner = 0 }) {
    const shape = PARTS.includes(part) && this.#session.draft[part][index];
    return Boolean(shape && ringsOf(shape)[ring]?.[corner]);
  }

  #shapes() {
    return PARTS.flatMap((part) => this.#session.draft[part].map((shape, index) => ({ part, index, shape })));
  }

  #show() {
    const chosen = this.#enabled && this.#exists(this.#chosen ?? {}) ? this.#chosen : null;
    const outlines = this.#shapes().filter(({ shape }) => shape.outline.length > 2).flatMap(({ part, index, shape }) => {
      const rings = ringsOf(shape).map((ring) => [...ring, ring[0]].map((point) => beside(point, shape.outline[0][0])));
      const properties = { part, index, chosen: sameShape(chosen, { part, index }) };
      // MapLibre would drop the rim with a polygon whose crossed halves cancel.
      return [feature("Polygon", rings, properties), feature("MultiLineString", rings, properties)];
    });
    this.#map.getSource("drawn").setData(collection(outlines));
    byId("undo").hidden = !this.#session.canUndo;
    byId("delete-shape").hidden = !chosen;
    const ring = chosen?.ring !== undefined && ringsOf(this.#session.draft[chosen.part][chosen.index])[chosen.ring];
    byId("delete-corner").hidden = !ring || (chosen.ring === 0 && ring.length <= 3);
    if (chosen) {
      byId("delete-shape").setAttribute("aria-label", `Delete ${TITLES[chosen.part].toLowerCase()}`);
      byId("delete-shape").lastChild.textContent = TITLES[chosen.part].replace("No-fly z", "Z");
    }
    this.#showHandles();
  }

  #showHandles() {
    const { draft, answer } = this.#session;
    const planned = answer.route?.features.find((each) => each.properties.kind === "home");
    const home = draft.home ?? planned?.geometry.coordinates;
    const handles = this.#enabled ? this.#cornerHandles() : [];
    if (home) {
      const point = beside(home, this.#map.getCenter().lng);
      handles.push({ key: "home", at: { part: "home" }, point, label: "Home", className: "home", icon: "helipad" });
    }
    this.#handles.show(handles);
  }

  #cornerHandles() {
    const lon = this.#map.getCenter().lng, view = this.#map.getBounds(), corners = [], middles = [];
    const chosenKey = keyOf(this.#chosen ?? {});
    for (const { part, index, shape } of this.#shapes()) {
      const title = `${TITLES[part]} ${index + 1}`, isPoint = shape.outline.length === 1;
      for (const [ring, points] of ringsOf(shape).entries()) {
        const name = ring ? `${title}, hole ${ring}` : title, near = points.map((point) => beside(point, lon));
        for (const [corner, point] of near.entries()) {
          const at = { part, index, ring, corner }, key = keyOf(at), next = near[(corner + 1) % near.length];
          const look = isPoint
            ? { label: title, className: "point", icon: "orbit" }
            : { label: `${name}, corner ${corner + 1}`, className: part };
          if (view.contains(point)) corners.push({ key, at, point, ...look, chosen: key === chosenKey });
          if (sameShape(this.#chosen, at)) middles.push(...this.#middle(at, name, point, next, view));
        }
      }
    }
    if (corners.length <= MOST_HANDLES) return [...corners, ...middles];
    const own = corners.filter(({ at, className }) => sameShape(this.#chosen, at) || className === "point");
    return own.length <= MOST_HANDLES ? [...own, ...middles] : own.filter(({ className }) => className === "point");
  }

  #middle(at, name, from, to, view) {
    const point = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    if (!view.contains(point) || this.#map.project(from).dist(this.#map.project(to)) < ROOM_FOR_MIDDLE_PX) return [];
    const label = `${name}, add a corner after ${at.corner + 1}`, look = { className: "middle", icon: "plus" };
    return [{ key: `${keyOf(at)}+`, at: { ...at, corner: at.corner + 1 }, isMiddle: true, point, label, ...look }];
  }
}

function addLayers(map) {
  const colour = ["match", ["get", "part"], "zones", COLOURS.poor, "targets", COLOURS.fair, COLOURS.white];
  const add = (id, type, paint, ...conditions) => {
    const filter = ["all", only(type === "fill" ? "Polygon" : "LineString"), ...conditions];
    map.addLayer({ id, type, source: "drawn", paint, filter }, "top-of-markers");
  };
  const widthPx = ["case", ["get", "chosen"], 3.5, 2];
  map.addSource("drawn", { type: "geojson", data: collection([]), maxzoom: 22 });
  add("drawn-fill", "fill", { "fill-color": colour, "fill-opacity": 0.08 });
  add("drawn-hatching", "fill", { "fill-pattern": hatching(map), "fill-opacity": 0.6 }, ["==", ["get", "part"], "zones"]);
  add("drawn-casing", "line", { "line-color": COLOURS.ink, "line-width": ["+", widthPx, 2], "line-opacity": 0.6 });
  add("drawn-line", "line", { "line-color": colour, "line-width": widthPx });
}
