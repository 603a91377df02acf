// The map tilted over its terrain, and the compass that turns it back to north.
import { byId } from "../lib/dom.js";
import { addTiled, layerUrl, removeTiled } from "../map/tiled.js";

const PITCH = 55, MOST_PITCH = 75;
const REST_MS = 5000;

export function tilt(map, on) {
  if (on === Boolean(map.getTerrain())) return;
  if (on) {
    addTiled(map, "terrain", layerUrl("terrain"), { type: "raster-dem", encoding: "terrarium", restMs: REST_MS });
    map.setTerrain({ source: "terrain" }).setMaxPitch(MOST_PITCH).easeTo({ pitch: PITCH });
  } else {
    map.stop().setTerrain(null).setMaxPitch(0);
    removeTiled(map, "terrain");
  }
}

export function offerCompass(map) {
  const button = byId("compass");
  map.on("rotate", () => button.firstElementChild.style.rotate = `${-map.getBearing()}deg`);
  button.addEventListener("click", () => map.resetNorth());
}
