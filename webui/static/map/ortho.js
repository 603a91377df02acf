// The site's orthophoto as it grows, with its photos' places and their provisional pictures.
import { sitePage } from "../lib/api.js";
import { watch } from "../lib/live.js";
import { PhotoLayers } from "./photos.js";

const RETRY_MS = 500;

export function showOrtho(map, { cameras = true } = {}) {
  const photos = new PhotoLayers(map);
  photos.showCameras(cameras);
  let shown = null, wanted = null;

  function redraw() {
    if (shown === wanted) return;
    // Asking again before the last answers are in would starve a slow link.
    if (!map.isSourceLoaded("ortho")) return setTimeout(redraw, RETRY_MS);
    map.refreshTiles("ortho");
    shown = wanted;
  }

  watch("map", (state) => {
    photos.show(state.photos);
    if (!state.bounds) return;
    wanted = state.revision;
    if (map.getSource("ortho")) return redraw();
    const tiles = [`${location.origin}${sitePage("tiles/ortho")}/{z}/{x}/{y}`];
    map.addSource("ortho", { type: "raster", tiles, tileSize: 256, minzoom: 10, maxzoom: 24 });
    map.addLayer({ id: "ortho", type: "raster", source: "ortho", paint: { "raster-fade-duration": 0 } }, "top-of-ortho");
    shown = wanted;
  });
  return photos;
}
