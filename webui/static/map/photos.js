// Camera positions, and the provisional picture of each photo that is not yet solved and drawn.
import { api, siteApi, sitePage } from "../lib/api.js";
import { watch } from "../lib/live.js";
import { paced } from "../lib/paced.js";
import { collection, COLOURS, feature } from "./base.js";

const FEW_OUTLINES = 8;
const REST_MS = 2000;

export class PhotoLayers {
  #map;
  #pictures = new Set();
  #waiting = "";
  #cameras = { visible: false, wanted: null, shown: null };
  #fetchCameras = paced(() => this.#updateCameras(), REST_MS);

  constructor(map) {
    this.#map = map;
    map.addSource("footprints", { type: "geojson", data: collection([]), maxzoom: 22 });
    map.addLayer({
      id: "footprints",
      type: "line",
      source: "footprints",
      paint: { "line-color": COLOURS.fair, "line-width": 1.5, "line-dasharray": [3, 3] },
    }, "top-of-pictures");
    map.addSource("cameras", { type: "geojson", data: collection([]), maxzoom: 22 });
    const ifMapped = (then, otherwise) => ["match", ["get", "state"], "mapped", then, otherwise];
    map.addLayer({
      id: "cameras",
      type: "circle",
      source: "cameras",
      paint: {
        "circle-color": ifMapped(COLOURS.white, COLOURS.ink),
        "circle-radius": 4.5,
        "circle-stroke-width": 2,
        "circle-stroke-color": ifMapped(COLOURS.ink, COLOURS.fair),
      },
    }, "top-of-photos");
    watch("map", ({ waiting, cameras }) => {
      this.#showWaiting(waiting);
      this.#cameras.wanted = cameras;
      this.showCameras(this.#cameras.visible);
    });
  }

  showCameras(visible) {
    this.#cameras.visible = visible;
    this.#map.setLayoutProperty("cameras", "visibility", visible ? "visible" : "none");
    if (visible && this.#cameras.shown !== this.#cameras.wanted) this.#fetchCameras();
  }

  async #updateCameras() {
    const { wanted, shown } = this.#cameras;
    if (wanted === shown) return;
    const rows = await api("GET", siteApi("cameras"));
    const dots = rows.map(([id, lon, lat, state]) => feature("Point", [lon, lat], { id, state }));
    this.#map.getSource("cameras").setData(collection(dots));
    this.#cameras.shown = wanted;
  }

  #showWaiting(photos) {
    const now = JSON.stringify(photos);
    if (now === this.#waiting) return;
    this.#waiting = now;
    const outlines = photos.map(({ corners }) => feature("LineString", [...corners, corners[0]]));
    this.#map.getSource("footprints").setData(collection(outlines));
    // A whole card waits at once, and so many bold outlines would hide the pictures.
    this.#map.setPaintProperty("footprints", "line-opacity", photos.length > FEW_OUTLINES ? 0.3 : 1);
    const wanted = new Map(photos.map((photo) => [`picture-${photo.id}`, photo]));
    for (const id of this.#pictures) {
      if (wanted.has(id)) continue;
      this.#map.removeLayer(id).removeSource(id);
      this.#pictures.delete(id);
    }
    for (const [id, photo] of wanted) {
      if (this.#pictures.has(id)) continue;
      const url = sitePage(`photos/${photo.id}/preview`), paint = { "raster-brightness-max": 0.7 };
      this.#map.addSource(id, { type: "image", url, coordinates: photo.corners });
      this.#map.addLayer({ id, type: "raster", source: id, paint }, "top-of-pictures");
      this.#pictures.add(id);
    }
  }
}
