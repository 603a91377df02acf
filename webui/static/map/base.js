// The map that every screen starts from. It is dark in both themes, so one set of colours serves over photos and none.
import { Map as MapLibre, ScaleControl, setMaxParallelImageRequests } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { showBasemaps } from "./basemaps.js";
import { showGrid } from "./grid.js";

export const COLOURS = {
  ground: "#1c252e",
  ink: "#0d1217",
  white: "#ffffff",
  good: "#4cd38a",
  fair: "#ffc247",
  poor: "#ff6b61",
  blue: "#5cc0ff",
  violet: "#d2a1ff",
};

export const PLACE_ZOOM = 16;

// From the bottom. `map.addLayer(layer, "top-of-ortho")` puts a layer in that band, whatever order modules load in.
const BANDS = ["basemaps", "pictures", "ortho", "terrain", "grid", "plan", "photos", "markers", "flight", "tools"];

export const collection = (features) => ({ type: "FeatureCollection", features });
export const feature = (type, coordinates, properties = {}) => ({ type: "Feature", properties, geometry: { type, coordinates } });

// Of a browser's six connections, two stay free for news and for an order to the aircraft.
setMaxParallelImageRequests(4);

// Where the page says to open, or null.
export const openingBounds = JSON.parse(document.getElementById("map").dataset.bounds);

// The options for `fitBounds`. A lone place is shown in the middle, with some ground round it.
export function fitting(bounds, { padding = 28, maxZoom = 20 } = {}) {
  const [west, south, east, north] = bounds.flat();
  const lone = west === east && south === north;
  return { ...(lone ? { padding: 0, maxZoom: PLACE_ZOOM } : { padding, maxZoom }), animate: false };
}

export async function createMap(options = {}) {
  const band = (name) => ({ id: `top-of-${name}`, type: "background", layout: { visibility: "none" } });
  const ground = { id: "ground", type: "background", paint: { "background-color": COLOURS.ground } };
  const map = new MapLibre({
    container: "map",
    style: { version: 8, sources: {}, layers: [ground, ...BANDS.map(band)] },
    attributionControl: false,
    maxZoom: 23,
    maxPitch: 0,
    ...options,
    ...(openingBounds && { bounds: openingBounds, fitBoundsOptions: fitting(openingBounds) }),
  });
  map.addControl(new ScaleControl());
  await map.once("load");
  showBasemaps(map);
  showGrid(map);
  map.getContainer().map = map;
  return map;
}

// Keeps some bounds in view until the user moves the map, and again after `resume`.
export class Follower {
  #map;
  #bounds = null;
  #following = true;

  constructor(map) {
    this.#map = map;
    map.on("movestart", (event) => event.originalEvent && this.stop());
    for (const type of ["wheel", "hold"]) map.on(type, () => this.stop()); // A tool fires "hold" to keep the map still.
    map.on("resize", () => this.#fit());
  }

  show(bounds) {
    if (String(bounds) === String(this.#bounds)) return;
    this.#bounds = bounds;
    this.#fit();
  }

  stop() {
    this.#following = false;
  }

  resume() {
    this.#following = true;
    this.#fit();
  }

  #fit() {
    if (this.#following && this.#bounds) this.#map.fitBounds(this.#bounds, fitting(this.#bounds));
  }
}
