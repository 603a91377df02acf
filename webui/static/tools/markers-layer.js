// The site's markers, lines and areas on any map.
import { watchNight } from "../lib/dom.js";
import { collection, COLOURS, feature } from "../map/base.js";
import { watchMarkers } from "./marker-store.js";
import { anchorOf, strokesOf } from "./shapes.js";
import { LETTERING, only, symbolImage, SYMBOLS } from "./symbols.js";

const FINGER_PX = 12;
const PIXEL_RATIO = 3;
const LONGEST_LABEL = 24;

export function showMarkers(map) {
  map.addSource("markers", { type: "geojson", data: collection([]), maxzoom: 22 });
  const add = (id, type, more) =>
    map.addLayer({ id: `markers-${id}`, type, source: "markers", ...more }, "top-of-markers");
  const line = { filter: only("LineString"), layout: { "line-join": "round" } };
  add("fill", "fill", { filter: only("Polygon"), paint: { "fill-opacity": 0.18 } });
  add("casing", "line", { ...line, paint: { "line-color": COLOURS.ink, "line-width": 6, "line-opacity": 0.8 } });
  add("lines", "line", {
    ...line,
    paint: { "line-width": 3, "line-dasharray": bySymbol(({ dash }) => ["literal", dash]) },
  });
  add("symbols", "symbol", {
    filter: only("Point"),
    layout: {
      ...LETTERING.layout,
      "icon-image": ["concat", "marker-", ["get", "colour"]],
      "icon-size": ["match", ["get", "kind"], "point", 1, 0.7],
      "icon-allow-overlap": true,
      "text-field": ["get", "name"],
      "text-anchor": "top",
      "text-offset": [0, 1.1],
      "text-optional": true,
    },
    paint: LETTERING.paint,
  });
  watchNight((night) => colourIn(map, night));
  watchMarkers((markers) => map.getSource("markers").setData(collection(markers.flatMap(featuresOf))));
}

function bySymbol(pick) {
  const cases = Object.entries(SYMBOLS).flatMap(([name, symbol]) => [name, pick(symbol)]);
  return ["match", ["get", "colour"], ...cases, cases[1]];
}

// At night the map is grey under red glass, and only white stands out.
function colourIn(map, night) {
  const colourOf = ({ colour }) => night ? COLOURS.white : colour;
  for (const [name, symbol] of Object.entries(SYMBOLS)) {
    const id = `marker-${name}`, image = symbolImage(name, colourOf(symbol), PIXEL_RATIO);
    if (map.hasImage(id)) map.updateImage(id, image);
    else map.addImage(id, image, { pixelRatio: PIXEL_RATIO });
  }
  map.setPaintProperty("markers-fill", "fill-color", bySymbol(colourOf));
  map.setPaintProperty("markers-lines", "line-color", bySymbol(colourOf));
}

function featuresOf(marker) {
  const { id, kind, colour } = marker, letters = [...marker.name];
  const name = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : marker.name;
  const properties = { id, kind, name, colour };
  return [...strokesOf(marker, properties), feature("Point", anchorOf(marker), properties)];
}

// The id of the marker under a finger. The inside of an area does not count, so that points there can be tapped.
export function markerAt(map, { x, y }) {
  const reach = [[x - FINGER_PX, y - FINGER_PX], [x + FINGER_PX, y + FINGER_PX]];
  const off = ({ geometry }) => geometry.type === "Point" ? map.project(geometry.coordinates).dist({ x, y }) : 1e6;
  const found = map.queryRenderedFeatures(reach, { layers: ["markers-symbols", "markers-casing"] });
  return found.sort((a, b) => off(a) - off(b))[0]?.properties.id;
}
