// The site's markers, lines and areas on any map.
import { collection, COLOURS, feature } from "../map/base.js";
import { watchMarkers } from "./marker-store.js";
import { anchorOf, strokesOf } from "./shapes.js";
import { symbolImage, SYMBOLS } from "./symbols.js";

const FINGER_PX = 12;
const PIXEL_RATIO = 3;

export function showMarkers(map) {
  for (const name in SYMBOLS) map.addImage(`marker-${name}`, symbolImage(name, PIXEL_RATIO), { pixelRatio: PIXEL_RATIO });
  map.addSource("markers", { type: "geojson", data: collection([]), maxzoom: 22 });
  const add = (id, type, more) => map.addLayer({ id: `markers-${id}`, type, source: "markers", ...more }, "top-of-markers");
  const only = (type) => ["==", ["geometry-type"], type], layout = { "line-join": "round" };
  const by = (pick) => ["match", ["get", "colour"], ...Object.entries(SYMBOLS).flatMap(([name, each]) => [name, pick(each)]), pick(SYMBOLS.red)];
  const colour = by((symbol) => symbol.colour), dash = by((symbol) => ["literal", symbol.dash]);
  add("fill", "fill", { filter: only("Polygon"), paint: { "fill-color": colour, "fill-opacity": 0.18 } });
  add("casing", "line", { layout, paint: { "line-color": COLOURS.ink, "line-width": 6, "line-opacity": 0.8 } });
  add("lines", "line", { layout, paint: { "line-color": colour, "line-width": 3, "line-dasharray": dash } });
  add("symbols", "symbol", {
    filter: only("Point"),
    layout: {
      "icon-image": ["concat", "marker-", ["get", "colour"]],
      "icon-size": ["match", ["get", "kind"], "point", 1, 0.7],
      "icon-allow-overlap": true,
      "text-field": ["get", "name"],
      "text-font": ["sans-serif Bold", "sans-serif"],
      "text-size": 14,
      "text-anchor": "top",
      "text-offset": [0, 1.1],
      "text-optional": true,
    },
    paint: { "text-color": COLOURS.white, "text-halo-color": COLOURS.ink, "text-halo-width": 2.5 },
  });
  watchMarkers((markers) => map.getSource("markers").setData(collection(markers.flatMap(featuresOf))));
}

function featuresOf(marker) {
  const { id, kind, name, colour } = marker, properties = { id, kind, name, colour };
  return [...strokesOf(marker, properties), feature("Point", anchorOf(marker), properties)];
}

// The id of the marker under a finger. The inside of an area does not count, so that points there can be tapped.
export function markerAt(map, { x, y }) {
  const reach = [[x - FINGER_PX, y - FINGER_PX], [x + FINGER_PX, y + FINGER_PX]];
  const off = ({ geometry }) => geometry.type === "Point" ? map.project(geometry.coordinates).dist({ x, y }) : 1e6;
  const found = map.queryRenderedFeatures(reach, { layers: ["markers-symbols", "markers-casing"] });
  return found.sort((a, b) => off(a) - off(b))[0]?.properties.id;
}
