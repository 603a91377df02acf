// The points on the map. A ready one is filled, so that it shows at night too.
import { collection, COLOURS, feature } from "../map/base.js";
import { LETTERING } from "../tools/symbols.js";
import { watchControl } from "./store.js";

const FINGER_PX = 20;

export function showPoints(map) {
  map.addSource("control", { type: "geojson", data: collection([]), maxzoom: 22 });
  const add = (id, type, more) => map.addLayer({ id, type, source: "control", ...more }, "top-of-markers");
  const colour = ["case", ["get", "faulty"], COLOURS.poor, ["get", "ready"], COLOURS.good, COLOURS.fair];
  const ring = (radius, width, stroke) => ({ "circle-radius": radius, "circle-stroke-width": width, "circle-stroke-color": stroke });
  add("control-casing", "circle", { paint: { ...ring(5, 6, COLOURS.ink), "circle-opacity": 0 } });
  add("control", "circle", {
    paint: { ...ring(6.5, 3, colour), "circle-color": colour, "circle-opacity": ["case", ["get", "ready"], 1, 0] },
  });
  const lettering = { ...LETTERING.layout, "text-field": ["get", "label"], "text-anchor": "top", "text-offset": [0, 0.9] };
  add("control-labels", "symbol", { layout: lettering, paint: LETTERING.paint });
  watchControl(({ points }, { view }) => {
    const features = points.flatMap(({ label, ready, faults, lon, lat, shown_at: shown }) => {
      const at = view === "pick" ? [lon, lat] : shown;
      return at ? [feature("Point", at, { label, ready, faulty: faults.length > 0 })] : [];
    });
    map.getSource("control").setData(collection(features));
  });
}

export function labelAt(map, { x, y }) {
  const reach = [[x - FINGER_PX, y - FINGER_PX], [x + FINGER_PX, y + FINGER_PX]];
  const off = ({ geometry }) => map.project(geometry.coordinates).dist({ x, y });
  return map.queryRenderedFeatures(reach, { layers: ["control"] }).sort((a, b) => off(a) - off(b))[0]?.properties.label;
}
