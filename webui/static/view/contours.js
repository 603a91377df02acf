// Contour lines with their heights.
import { api, siteApi } from "../lib/api.js";
import { paced } from "../lib/paced.js";
import { collection, COLOURS } from "../map/base.js";
import { onMapChange } from "../map/tiled.js";
import { showNote } from "./legend.js";

const REST_MS = 5000;
const LINE = "#ffe9b8";
const ifMajor = (then, otherwise) => ["case", ["get", "major"], then, otherwise];
const LAYERS = [
  {
    id: "contour-edges",
    type: "line",
    paint: { "line-color": COLOURS.ink, "line-opacity": 0.45, "line-width": ifMajor(4, 2.5) },
  },
  { id: "contours", type: "line", paint: { "line-color": LINE, "line-width": ifMajor(2, 1) } },
  {
    id: "contour-labels",
    type: "symbol",
    layout: {
      "symbol-placement": "line",
      "symbol-spacing": 180,
      "symbol-sort-key": ifMajor(0, 1),
      "text-field": ["to-string", ["get", "height_m"]],
      "text-font": ["sans-serif"],
      "text-size": 13,
      "text-max-angle": 60,
      "text-padding": 12,
    },
    paint: { "text-color": LINE, "text-halo-color": COLOURS.ink, "text-halo-width": 2 },
  },
];

export class Contours {
  #map;
  #visible = false;
  #stale = true;
  #note = null;
  #fetch = paced(() => this.#update(), REST_MS);

  constructor(map) {
    this.#map = map;
    map.addSource("contours", { type: "geojson", data: collection([]), maxzoom: 21 });
    for (const layer of LAYERS) map.addLayer({ ...layer, source: "contours" }, "top-of-terrain");
    onMapChange(() => {
      this.#stale = true;
      this.show(this.#visible);
    });
  }

  show(visible) {
    this.#visible = visible;
    for (const { id } of LAYERS) this.#map.setLayoutProperty(id, "visibility", visible ? "visible" : "none");
    showNote("contours", visible && this.#note);
    if (visible && this.#stale) this.#fetch();
  }

  async #update() {
    const lines = await api("GET", siteApi("contours"));
    this.#stale = false;
    this.#map.getSource("contours").setData(lines);
    this.#note = lines.interval_m ? `Ground contours every ${lines.interval_m} m.` : "No contours yet.";
    showNote("contours", this.#visible && this.#note);
  }
}
