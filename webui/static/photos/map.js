// The Photos screen's map. It loads apart, so that the buttons do not wait for it.
import { byId } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { createMap, Follower } from "../map/base.js";
import { showOrtho } from "../map/ortho.js";
import { labelUnplaced } from "../model/unplaced.js";

const map = await createMap();
const follower = new Follower(map);
showOrtho(map);
labelUnplaced(map);
watch("map", ({ bounds }) => follower.show(bounds));
byId("fit").addEventListener("click", () => follower.resume());
