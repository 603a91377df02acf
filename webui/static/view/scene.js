// The clean scene on the map: its outlines over the classes, a tapped building, and what it is made of.
import { api, isOperator, siteApi, sitePage } from "../lib/api.js";
import { byId, onPress, setText } from "../lib/dom.js";
import { area, plural } from "../lib/format.js";
import { collection, COLOURS } from "../map/base.js";
import { doing, isUnderWay, orderScene, watchModel } from "../model/making.js";

const FILES = ["buildings", "trees", "roads", "objects"];
const ROOFS = { flat: "flat roof", pitched: "pitched roof", mesh: "roof as measured" };
const TIMEOUT_MS = 60000;

function addLayers(map) {
  for (const name of FILES) map.addSource(name, { type: "geojson", data: collection([]), maxzoom: 22 });
  const line = (colour, width) => ({ type: "line", paint: { "line-color": colour, "line-width": width } });
  const poor = ["get", "poorly_seen"];
  const layers = {
    "scene-roads": { source: "roads", filter: ["==", ["get", "kind"], "centre"], ...line(COLOURS.white, 1.5) },
    "scene-objects": { source: "objects", ...line(COLOURS.ink, 1.5) },
    "scene-trees": {
      source: "trees",
      type: "circle",
      paint: { "circle-radius": ["match", ["get", "form"], "shrub", 1.5, 3], "circle-color": COLOURS.white },
    },
    "scene-roofs": { source: "buildings", type: "fill", paint: { "fill-opacity": 0 } },
    "scene-buildings": { source: "buildings", ...line(["case", poor, COLOURS.fair, COLOURS.white], ["case", poor, 4, 2]) },
  };
  for (const [id, layer] of Object.entries(layers)) map.addLayer({ id, ...layer }, "top-of-plan");
}

function describe({ scene }, job) {
  if (isUnderWay(job)) return `Making the scene. ${doing(job)}.`;
  if (job?.state === "failed") return `The scene could not be made. ${job.message}`;
  if (!scene) return "The clean scene rebuilds the ground, buildings, trees and roads one by one.";
  const poor = scene.poorly_seen ? ` ${plural(scene.poorly_seen, "building has", "buildings have")} poorly seen walls.` : "";
  return `The clean scene has ${plural(scene.buildings, "building")} and ${plural(scene.trees, "tree")}.${poor}`;
}

// The outlines are fetched only while the classes are on show.
export function showScene(map) {
  let version = null, wanted = false, drawn = null;
  addLayers(map);
  function draw() {
    const now = wanted ? version : null;
    byId("scene-tools").hidden = !now;
    if (now === drawn) return;
    drawn = now;
    for (const name of FILES) map.getSource(name).setData(now ? sitePage(`products/${name}.geojson?v=${now}`) : collection([]));
  }
  map.on("look", ({ look }) => {
    wanted = look === "classes";
    draw();
  });
  watchModel((state, job) => {
    version = state.scene?.version ?? null;
    draw();
    setText(byId("scene-about"), describe(state, job));
    const poor = state.scene?.poorly_seen ? "Amber buildings have poorly seen walls: tap one." : "Tap a building for its size.";
    setText(byId("scene-hint"), isUnderWay(job) || job?.state === "failed" ? describe(state, job) : poor);
    byId("make-scene")?.toggleAttribute("hidden", isUnderWay(job) || Boolean(state.scene && job?.state !== "failed"));
  }, "scene");
  if (isOperator) onPress(byId("make-scene"), orderScene);
}

export class BuildingCard {
  #map;
  #panels;
  #number = null;

  constructor(map, panels) {
    [this.#map, this.#panels] = [map, panels];
    if (!isOperator) return;
    onPress(byId("orbit-building"), async () => {
      const { by_dji } = await api("POST", siteApi(`buildings/${this.#number}/orbit`), {}, { timeoutMs: TIMEOUT_MS });
      location.assign(sitePage(by_dji ? "plan" : "fly"));
    });
  }

  // False if no building is on show there.
  openAt(point) {
    const [found] = this.#map.queryRenderedFeatures(point, { layers: ["scene-roofs"] });
    if (!found) return false;
    const { id, roof, area_m2, eaves_m, height_m, walls_seen, poorly_seen } = found.properties;
    this.#number = id;
    setText(byId("building-title"), `Building ${id}`);
    setText(byId("building-about"), `${area(area_m2)}, ${ROOFS[roof]}`);
    setText(byId("building-eaves"), `${eaves_m.toFixed(1)} m`);
    setText(byId("building-top"), `${height_m.toFixed(1)} m`);
    setText(byId("building-seen"), typeof walls_seen === "number" ? `${Math.round(100 * walls_seen)}%` : "–");
    byId("orbit-building")?.toggleAttribute("hidden", !poorly_seen);
    this.#panels.open("building");
    return true;
  }
}
