// Camera positions, and the provisional picture of each photo that is not yet solved and drawn.
import { sitePage } from "../lib/api.js";
import { Popup } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { collection, COLOURS, feature } from "./base.js";

const MOST_PICTURES = 40;
const FEW_OUTLINES = 8;
const FINGER_PX = 14;

// Keeps a footprint whole across the 180th meridian.
const unwrapped = ({ lon, corners }) => corners.map(([x, y]) => [x + 360 * Math.round((lon - x) / 360), y]);

export class PhotoLayers {
  #map;
  #pictures = new Set();
  #last = "";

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
    map.addLayer({
      id: "cameras",
      type: "circle",
      source: "cameras",
      paint: {
        "circle-color": ["match", ["get", "state"], "mapped", COLOURS.good, "waiting", COLOURS.fair, COLOURS.poor],
        "circle-radius": 4,
        "circle-stroke-width": 1.5,
        "circle-stroke-color": COLOURS.ground,
      },
    }, "top-of-photos");
    map.on("click", ({ point }) => this.#describe(point));
  }

  show(photos) {
    const now = JSON.stringify(photos);
    if (now === this.#last) return;
    this.#last = now;
    const waiting = photos.filter((photo) => photo.corners);
    const outlines = waiting.map(unwrapped).map((corners) => feature("LineString", [...corners, corners[0]]));
    const cameras = photos.map(({ lon, lat, id, name, state }) => feature("Point", [lon, lat], { id, name, state }));
    this.#map.getSource("footprints").setData(collection(outlines));
    // A whole card waits at once, and so many bold outlines would hide the pictures.
    this.#map.setPaintProperty("footprints", "line-opacity", waiting.length > FEW_OUTLINES ? 0.3 : 1);
    this.#map.getSource("cameras").setData(collection(cameras));
    this.#showPictures(waiting.slice(0, MOST_PICTURES));
  }

  showCameras(visible) {
    this.#map.setLayoutProperty("cameras", "visibility", visible ? "visible" : "none");
  }

  #showPictures(photos) {
    const wanted = new Map(photos.map((photo) => [`picture-${photo.id}`, photo]));
    for (const id of this.#pictures) {
      if (wanted.has(id)) continue;
      this.#map.removeLayer(id).removeSource(id);
      this.#pictures.delete(id);
    }
    for (const [id, photo] of wanted) {
      if (this.#pictures.has(id)) continue;
      this.#map.addSource(id, { type: "image", url: sitePage(`photos/${photo.id}/preview`), coordinates: unwrapped(photo) });
      this.#map.addLayer({ id, type: "raster", source: id, paint: { "raster-brightness-max": 0.7 } }, "top-of-pictures");
      this.#pictures.add(id);
    }
  }

  #describe({ x, y }) {
    const reach = [[x - FINGER_PX, y - FINGER_PX], [x + FINGER_PX, y + FINGER_PX]];
    const [camera] = this.#map.queryRenderedFeatures(reach, { layers: ["cameras"] });
    if (!camera) return;
    const { id, name } = camera.properties;
    const content = document.createElement("div");
    content.append(name, Object.assign(new Image(), { src: sitePage(`photos/${id}/preview`), alt: "" }));
    new Popup({ closeButton: false }).setLngLat(camera.geometry.coordinates).setDOMContent(content).addTo(this.#map);
  }
}
