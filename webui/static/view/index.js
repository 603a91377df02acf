// The view screen.
import { byId } from "../lib/dom.js";
import { createMap, Follower } from "../map/base.js";
import { showOrtho } from "../map/ortho.js";
import { labelUnplaced } from "../model/unplaced.js";
import { startTools } from "../tools/index.js";
import { offerGapFlight } from "./gaps.js";
import { offerHere } from "./here.js";
import { offerLayers } from "./layers.js";
import { offerModel } from "./model.js";
import { showScene } from "./scene.js";
import { offerSourcePhotos } from "./source-photos.js";
import { showStatus } from "./status.js";
import { offerCompass } from "./tilt.js";

showStatus();
offerModel();
const map = await createMap();
const follower = new Follower(map);
offerLayers(map, showOrtho(map, { cameras: false }), follower);
offerGapFlight(map);
showScene(map);
offerCompass(map);
offerHere(map);
offerSourcePhotos(map);
startTools(map);
labelUnplaced(map);
byId("fit").addEventListener("click", () => follower.resume());
