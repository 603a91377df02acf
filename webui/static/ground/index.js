// The screen of ground tiles: choose a sample, make the set, remake what stands out, and use it.
import { api, Refusal, siteApi, sitePage } from "../lib/api.js";
import { acting, byId, element, onPress, setText } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { called } from "../infrared/wording.js";
import { collection, COLOURS, createMap, feature, Follower } from "../map/base.js";
import { showOrtho } from "../map/ortho.js";

const PATIENCE = { timeoutMs: 300000 }, LARGEST_BYTES = 8 * 2 ** 20, SHRUNK_PX = 2048, METRES_A_DEGREE = 111200;
const WIDTHS_M = { map: 16, file: 2 };
const form = byId("recipe"), fields = form.elements, main = document.querySelector("main");
let at = null, draft = null, looking = "map", known = [];

const map = await createMap({ dragRotate: false }), follower = new Follower(map);
showOrtho(map, { cameras: false });
map.addSource("sample", { type: "geojson", data: collection([]) });
for (const [id, colour, width] of [["sample-edge", COLOURS.ink, 6], ["sample", COLOURS.fair, 3]]) {
  map.addLayer({ id, type: "line", source: "sample", paint: { "line-color": colour, "line-width": width } }, "top-of-tools");
}

function showSquare() {
  const north = fields.width_m.valueAsNumber / 2 / METRES_A_DEGREE, east = north / Math.cos(at?.[1] * Math.PI / 180);
  const ring = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(([x, y]) => [at?.[0] + x * east, at?.[1] + y * north]);
  map.getSource("sample").setData(collection(fields.source.value === "map" && at && north > 0 ? [feature("LineString", ring)] : []));
}

function look(name) {
  looking = name;
  for (const button of byId("looks").children) Object.assign(button, { ariaPressed: button.dataset.look === name, disabled: !draft && button.dataset.look !== "map" });
  main.classList.toggle("pictured", name !== "map");
  byId("cell").hidden = byId("remaking").hidden = name !== "atlas";
  if (name !== "map") byId("picture").src = sitePage(`ground/${name}.jpg?${draft.version}`);
}

function showTile() {
  const side = draft.colours ** 2, index = byId("tile").selectedIndex;
  Object.assign(byId("cell").style, { width: `${100 / side}%`, left: `${index % side * 100 / side}%`, top: `${Math.floor(index / side) * 100 / side}%` });
}

function show(state, shown = looking) {
  draft = state.draft;
  byId("made").hidden = !draft;
  byId("forget").hidden = !state.chosen;
  setText(byId("in-use"), draft?.in_use ? "This site uses these tiles." : state.chosen ? "This site uses tiles that were chosen earlier." : "This site uses tiles of its commonest ground, until you choose others.");
  look(draft ? shown : "map");
  if (!draft) return;
  byId("use").disabled = draft.in_use;
  setText(byId("about"), `${draft.tiles.length} tiles of ${draft.size} pixels, each ${draft.tile_m} m across.`);
  if (byId("tile").length !== draft.tiles.length) byId("tile").replaceChildren(...draft.tiles.map((value) => element("option", { value }, `Tile ${value}`)));
  showTile();
  byId("names").replaceChildren(...draft.materials.map(({ name, share, colour }) => {
    const swatch = element("i"), options = [...new Set([name, ...known])].map((value) => element("option", { value }, called(value)));
    swatch.style.background = colour;
    return element("label", { className: "check" }, swatch, `${Math.round(100 * share)}%`, element("select", {}, ...options));
  }));
}

// A phone's photo may be past what can be sent. A map of materials must keep its sample's size.
async function sendable(file, mayShrink) {
  if (file.size <= LARGEST_BYTES) return file;
  const bitmap = mayShrink && await createImageBitmap(file).catch(() => null);
  if (!bitmap) throw new Refusal(`${file.name} is over 8 MB. Crop it, or save it smaller.`);
  const scale = Math.min(1, SHRUNK_PX / Math.max(bitmap.width, bitmap.height));
  const canvas = element("canvas", { width: bitmap.width * scale, height: bitmap.height * scale });
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
}

async function make() {
  const fromMap = fields.source.value === "map", [[sample], [materials]] = [fields.sample.files, fields.materials.files];
  if (fromMap ? !at : !sample) throw new Refusal(fromMap ? "Tap some open ground on the map first." : "Choose a picture of ground first.");
  Object.assign(byId("share"), { hidden: false, value: 0 });
  try {
    for (const [name, file] of Object.entries(fromMap ? {} : { sample, materials })) {
      if (file) await api("PUT", siteApi(`ground/files/${name}`), await sendable(file, !materials), PATIENCE);
    }
    const [width_m, colours, size] = ["width_m", "colours", "size"].map((name) => Number(fields[name].value) || null);
    const recipe = { at: fromMap ? at : null, width_m, colours, size, even: fields.even.checked, mapped: Boolean(!fromMap && materials) };
    show(await api("POST", siteApi("ground/draft"), recipe, PATIENCE), "laid");
    byId("looks").scrollIntoView({ block: "nearest" });
  } finally {
    byId("share").hidden = true;
  }
}

watch("map", ({ bounds }) => follower.show(bounds));
watch("tiling", (share) => share && (byId("share").value = share));
map.on("click", ({ lngLat }) => {
  at = lngLat.wrap().toArray();
  showSquare();
});
map.getCanvas().addEventListener("keydown", ({ key }) => key === "Enter" && map.fire("click", { lngLat: map.getCenter() }));
form.addEventListener("input", ({ target }) => {
  if (target.name === "source") {
    fields.width_m.value = WIDTHS_M[target.value];
    for (const part of form.querySelectorAll("[data-source]")) part.hidden = part.dataset.source !== target.value;
  }
  if (fields.source.value === "map" && ["source", "width_m"].includes(target.name)) look("map");
  showSquare();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  acting(byId("make"), make);
});
for (const button of byId("looks").children) button.addEventListener("click", () => look(button.dataset.look));
byId("tile").addEventListener("change", showTile);
byId("picture").addEventListener("click", ({ offsetX, offsetY, target }) => {
  const side = draft.colours ** 2, [column, row] = [offsetX, offsetY].map((px) => Math.max(0, Math.min(side - 1, Math.floor(px / target.clientWidth * side))));
  if (looking === "atlas") showTile(byId("tile").selectedIndex = row * side + column);
});
byId("fit").addEventListener("click", () => follower.resume());
onPress(byId("remake"), async () => show(await api("POST", siteApi(`ground/draft/tiles/${byId("tile").value}`), {}, PATIENCE)));
onPress(byId("use"), async () => show(await api("PUT", siteApi("ground/chosen"), {}, PATIENCE)));
onPress(byId("forget"), async () => show(await api("DELETE", siteApi("ground/chosen"))));
byId("names").addEventListener("change", () =>
  acting(byId("names"), async () => {
    const names = [...byId("names").querySelectorAll("select")].map(({ value }) => value);
    show(await api("PUT", siteApi("ground/draft/materials"), { names }, PATIENCE));
  }));
acting(byId("in-use"), async () => {
  known = (await api("GET", siteApi("infrared/materials"))).materials.filter(({ uses }) => uses.includes("ground") || uses.includes("road")).map(({ name }) => name);
  show(await api("GET", siteApi("ground"), undefined, PATIENCE));
});
