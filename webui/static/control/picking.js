// Picking points on a loaded basemap.
import { byId, onPress, setText } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { wrapped } from "../lib/mgrs.js";
import { fitting } from "../map/base.js";
import { change, opened, pointCalled, watchControl } from "./store.js";
import { length } from "./wording.js";

const ADVICE = "Put the cross on a sharp corner on the ground that your photos show too.";
const NO_DEM = " With no DEM loaded, it will have no height.";

const covers = ({ bounds: [west, south, east, north] }, { lng, lat }) =>
  lat >= south && lat <= north && (lng - west + 720) % 360 <= east - west;

export function offerPicking(map, follower) {
  let maps = [], picking = false, lastPicked = null;

  function begin() {
    const basemaps = maps.filter(({ kind }) => kind === "basemap"), hasDem = maps.length > basemaps.length;
    setText(byId("picking"), basemaps.length ? ADVICE + (hasDem ? "" : NO_DEM) : "No basemap is loaded.");
    byId("to-maps").hidden = Boolean(basemaps.length && hasDem);
    byId("add-picked").disabled = !basemaps.length;
    if (!picking || !basemaps.length) return;
    follower.stop();
    // An unplaced map lies nowhere near its basemap, though one of the whole world would cover it.
    const finest = basemaps.at(-1), placed = byId("map").dataset.placed === "true";
    if (placed && basemaps.some((each) => covers(each, map.getCenter()))) return;
    if (lastPicked) map.jumpTo(lastPicked);
    else map.fitBounds(finest.bounds, fitting(finest.bounds));
  }

  watch("maps", (all) => {
    maps = all.filter(({ ready }) => ready);
    begin();
  });
  watchControl(() => {
    if (picking === (opened().view === "pick")) return;
    picking = !picking;
    if (picking) begin();
    else follower.resume();
  });
  map.on("click", ({ lngLat }) => picking && map.easeTo({ center: lngLat, duration: 150 }));
  onPress(byId("add-picked"), async () => {
    const center = map.getCenter(), { x, y } = map.project(center);
    const picked = { lat: center.lat, lon: wrapped(center.lng), screen_pixel_m: center.distanceTo(map.unproject([x + 1, y])) };
    const { labels: [label] } = await change("POST", "points", { picked });
    lastPicked = { center, zoom: map.getZoom() };
    const { alt_m: metres, sigmas_m: sigmas } = pointCalled(label), height = metres === null ? "with no height" : `${metres.toFixed(1)} m high`;
    setText(byId("picking"), `Added ${label}, ${height}, to ±${length(sigmas?.[0] ?? 0)}. Pick another, or go back to mark it.`);
  });
}
