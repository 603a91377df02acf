// One of the site's tiled layers as a source that keeps up with the map. Its TileJSON gives its bounds and zooms.
import { siteApi } from "../lib/api.js";
import { onContact, watch } from "../lib/live.js";
import { paced, pause } from "../lib/paced.js";

const REST_MS = 1500, SCATTER_MS = 3500, RETRY_MS = 200;
const renewers = new Map();
const renew = () => renewers.forEach((renewer) => renewer());

export const layerUrl = (name, survey) => siteApi(`layers/${name}${survey ? `?survey=${survey}` : ""}`);

// Call `listener` whenever what was fetched of the map may be out of date.
export function onMapChange(listener) {
  let known;
  watch("map", (state) => {
    // What is worked out from the whole map may lag while it grows, so its coming to rest counts too.
    const now = [state.revision, state.running, state.finished, state.scene?.version].join();
    if (now !== known) listener(state);
    known = now;
  });
}

export function addTiled(map, id, url, { type = "raster", restMs = REST_MS, ...options } = {}) {
  map.addSource(id, { type, url, tileSize: 256, ...options });
  const source = map.getSource(id), present = () => map.getSource(id) === source;
  renewers.set(id, paced(async () => {
    await pause(Math.random() * SCATTER_MS); // Every phone hears of a change at once, and they would queue.
    // Asking again before the last answers are in would starve a slow link.
    while (present() && !map.isSourceLoaded(id)) await pause(RETRY_MS);
    if (present()) source.setUrl(url);
  }, restMs));
}

export function removeTiled(map, id) {
  if (map.getLayer(id)) map.removeLayer(id);
  if (map.getSource(id)) map.removeSource(id);
  renewers.delete(id);
}

export function addRaster(map, id, url, before) {
  addTiled(map, id, url);
  map.addLayer({ id, type: "raster", source: id, paint: { "raster-fade-duration": 0 } }, before);
}

onMapChange(renew);
onContact((trouble) => trouble || renew());
