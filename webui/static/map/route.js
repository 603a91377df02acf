// A plan on the map: its route by pass, its area, zones, fence and home, and what it leaves uncovered.
import { collection, COLOURS } from "./base.js";

// At night there is no colour, so each kind of line also has its own width or dashes.
const LINES = {
  fence: { "line-color": COLOURS.fair, "line-width": 1, "line-opacity": 0.7, "line-dasharray": [6, 6] },
  transit: { "line-color": COLOURS.white, "line-width": 1.5, "line-opacity": 0.8, "line-dasharray": [1, 2] },
  high: { "line-color": COLOURS.blue, "line-width": 2, "line-dasharray": [4, 2] },
  oblique: { "line-color": COLOURS.violet, "line-width": 1.5 },
  nadir: { "line-color": COLOURS.good, "line-width": 2.5 },
  orbit: { "line-color": COLOURS.fair, "line-width": 2.5, "line-dasharray": [2, 1] },
  area: { "line-color": COLOURS.white, "line-width": 2 },
  zone: { "line-color": COLOURS.poor, "line-width": 2.5 },
};
const HATCH_PX = 12;

const of = (...kinds) => ["in", ["get", "kind"], ["literal", kinds]];

// The name of an image of diagonal lines, which tells a no-fly zone from an area in any light.
export function hatching(map) {
  if (!map.hasImage("hatching")) {
    const pen = Object.assign(document.createElement("canvas"), { width: HATCH_PX, height: HATCH_PX }).getContext("2d");
    pen.fillStyle = COLOURS.poor;
    for (let x = 0; x < HATCH_PX; x++) for (const y of [x, x + 1, x + 2]) pen.fillRect(x, y % HATCH_PX, 1, 1);
    map.addImage("hatching", pen.getImageData(0, 0, HATCH_PX, HATCH_PX));
  }
  return "hatching";
}

// `route` is that of GET /api/sites/{id}/plan, or null for none. Call it again with each new one.
export function showRoute(map, route) {
  if (!map.getSource("route")) addLayers(map);
  map.getSource("route").setData(route ?? collection([]));
}

function addLayers(map) {
  map.addSource("route", { type: "geojson", data: collection([]), maxzoom: 22 });
  const add = (id, type, filter, paint) =>
    map.addLayer({ id: `route-${id}`, type, source: "route", filter, paint }, "top-of-plan");
  add("hatching", "fill", of("zone"), { "fill-pattern": hatching(map), "fill-opacity": 0.6 });
  add("uncovered", "fill", of("uncovered", "gap"), { "fill-color": COLOURS.fair, "fill-opacity": 0.45 });
  const casing = { "line-color": COLOURS.ink, "line-width": 4.5, "line-opacity": 0.5 };
  add("casing", "line", of("high", "nadir", "oblique", "orbit"), casing);
  for (const [kind, paint] of Object.entries(LINES)) add(kind, "line", of(kind), paint);
  add("home", "circle", of("home"), {
    "circle-color": COLOURS.ink,
    "circle-radius": 5,
    "circle-stroke-color": COLOURS.white,
    "circle-stroke-width": 3,
  });
}
