// The map of a site with no GPS and no control points lies at a made-up place, so it must offer no grid or basemap.
import { byId } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { COLOURS } from "../map/base.js";
import { switchGrid } from "../map/grid.js";
import { isUnplaced } from "./making.js";

const COVER = { id: "nowhere", type: "background", paint: { "background-color": COLOURS.ground } };

export function labelUnplaced(map) {
  let was = false;
  watch("map", (state) => {
    const unplaced = isUnplaced(state);
    if (unplaced === was) return;
    was = unplaced;
    byId("unplaced").hidden = !unplaced;
    document.querySelector(".mapped").classList.toggle("unplaced", unplaced);
    switchGrid(map, !unplaced && byId("switch-grid")?.ariaPressed !== "false");
    const layers = map.getLayersOrder();
    if (unplaced) map.addLayer(COVER, layers[layers.indexOf("top-of-basemaps") + 1]);
    else map.removeLayer(COVER.id);
  });
}
