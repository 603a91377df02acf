// The map screen: asks for the site's state once a second, and passes it to the map and the panel.
import { Map as MapLibre, NavigationControl, ScaleControl } from "./vendor/maplibre-gl/maplibre-gl.mjs";
import { showNoContact, showState } from "./panel.js";
import { PhotoLayers } from "./photos.js";

const POLL_MS = 1000;
const TIMEOUT_MS = 10000;

const map = new MapLibre({
  container: "map",
  style: { version: 8, sources: {}, layers: [] },
  attributionControl: false,
  maxZoom: 24,
  maxPitch: 0,
});
map.addControl(new NavigationControl());
map.addControl(new ScaleControl());

let photos = null;
const shown = { bounds: null, revision: null };
let following = true;

function fit() {
  if (!shown.bounds) return;
  const panel = document.getElementById("panel").getBoundingClientRect();
  const across = panel.width >= innerWidth;
  const padding = { top: across ? panel.bottom + 10 : 20, left: across ? 10 : panel.right + 20, right: 10, bottom: 70 };
  map.fitBounds(shown.bounds, { padding, animate: false });
}

function showOrtho(state) {
  if (!map.getSource("ortho")) {
    const tiles = [`${location.origin}/tiles/ortho/{z}/{x}/{y}`];
    map.addSource("ortho", { type: "raster", tiles, tileSize: 256, minzoom: 10, maxzoom: 24 });
    map.addLayer({ id: "ortho", type: "raster", source: "ortho", paint: { "raster-fade-duration": 0 } }, photos.lowestMark);
  } else if (state.revision !== shown.revision) {
    // Asking again before the last answers are in would starve a slow link. The next poll catches up.
    if (!map.isSourceLoaded("ortho")) return;
    map.refreshTiles("ortho");
  }
  shown.revision = state.revision;
}

function showMap(state) {
  photos.show(state.photos);
  const moved = String(state.bounds) !== String(shown.bounds);
  shown.bounds = state.bounds;
  if (following && moved) fit();
  if (state.bounds) showOrtho(state);
}

async function poll() {
  let state = null;
  if (!document.hidden) {
    try {
      const response = await fetch("/api/state", { signal: AbortSignal.timeout(TIMEOUT_MS) });
      state = await response.json();
    } catch {
      showNoContact();
      shown.revision = null;
    }
  }
  setTimeout(poll, POLL_MS);
  if (state) {
    showState(state);
    showMap(state);
  }
}

map.on("movestart", (event) => {
  if (event.originalEvent) following = false;
});
map.on("wheel", () => {
  following = false;
});
map.on("resize", () => {
  if (following) fit();
});
map.once("load", () => {
  photos = new PhotoLayers(map);
  poll();
});

document.getElementById("fit").addEventListener("click", () => {
  following = true;
  fit();
});
document.getElementById("cameras").addEventListener("click", ({ currentTarget: button }) => {
  const visible = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", visible);
  photos?.showCameras(visible);
});
