// The screen on which control points are entered and marked.
import { byId } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { createMap, Follower } from "../map/base.js";
import { switchGrid } from "../map/grid.js";
import { addRaster, layerUrl } from "../map/tiled.js";
import { offerAdding, offerEditing } from "./adding.js";
import { showList } from "./list.js";
import { Marking } from "./marking.js";
import { offerPicking } from "./picking.js";
import { labelAt, showPoints } from "./points-layer.js";
import { linkTo, opened, watchControl } from "./store.js";

const screen = document.querySelector(".mapped");
watchControl(({ mapped, placed }, { view }) => {
  for (const part of screen.querySelectorAll(".sheet [data-view]")) part.hidden = part.dataset.view !== view;
  screen.dataset.open = view;
  byId("map").dataset.placed = placed || !mapped;
  screen.classList.toggle("made-up", mapped && !placed && view !== "pick");
});
showList();
offerAdding();
offerEditing();
const marking = new Marking();

const map = await createMap();
const follower = new Follower(map);
addRaster(map, "ortho", layerUrl("ortho"), "top-of-ortho");
showPoints(map);
offerPicking(map, follower);
watch("map", ({ bounds }) => follower.show(bounds));
watchControl((_, { view }) => {
  switchGrid(map, !screen.classList.contains("made-up"));
  // A point that was picked on the site's own map could not correct it.
  map.setLayoutProperty("ortho", "visibility", view === "pick" ? "none" : "visible");
});
map.on("click", ({ point, lngLat }) => {
  const { view } = opened(), label = view === "list" && labelAt(map, point);
  if (label) location.assign(linkTo(label));
  else if (view === "point") marking.lookAt(lngLat.wrap());
});
