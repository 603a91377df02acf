// The infrared screen. It has one picture on order at a time, and then asks for the newest that is wanted.
import { api, isOperator, Refusal, siteApi, sitePage } from "../lib/api.js";
import { byId, element, setText } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { paced, pause } from "../lib/paced.js";
import { createMap, Follower } from "../map/base.js";
import { switchGrid } from "../map/grid.js";
import { Conditions } from "./conditions.js";
import { Curves } from "./curves.js";
import { Overlay } from "./overlay.js";
import { Repaint } from "./repaint.js";
import { Sight } from "./sight.js";
import { called, degrees } from "./wording.js";

const PIXELS = 640 * 512, POLL_MS = 500, PLAYING_MS = 250, TIMEOUT_MS = 150000, NO_OPENGL = 503;
const THERMAL = ["lwir", "mwir"];
let engine = "fast", frame = null, spot = null, hasMap = false;
const playing = () => byId("play-day").ariaPressed === "true";

const map = await createMap({ dragRotate: false });
const draw = paced(order, 0), read = paced(readSpot, 60);
const follower = new Follower(map), overlay = new Overlay(map), curves = new Curves(), conditions = new Conditions(draw);
const repaint = isOperator ? new Repaint(map, draw) : null;
const sight = new Sight(() => {
  showControls();
  draw();
}, point);

function point(where) {
  spot = { where, sighting: Boolean(sight.viewpoint) };
  read();
}

function showControls() {
  const band = byId("band").value, painting = band === "materials" && !sight.viewpoint;
  byId("palette").hidden = !THERMAL.includes(band);
  byId("look").hidden = Boolean(sight.viewpoint) || !overlay.place;
  byId("start-repaint")?.toggleAttribute("hidden", !painting);
  if (!painting) repaint?.close();
}

function wait(text, { share, status } = {}) {
  byId("waiting").hidden = !text;
  setText(byId("doing"), text ?? "");
  byId("share").hidden = share === undefined;
  byId("share").value = share ?? 0;
  byId("slowly").hidden = status !== NO_OPENGL;
  byId("again").hidden = !status || status === NO_OPENGL;
}

function wanted() {
  const { clientWidth, clientHeight } = byId("map"), band = byId("band").value;
  const side = (own, other) => Math.max(32, Math.min(1280, Math.round(Math.sqrt(PIXELS * own / Math.max(other, 1)))));
  const from = sight.viewpoint ? { viewpoint: { ...sight.viewpoint } } : { bounds: overlay.bounds };
  const palette = THERMAL.includes(band) ? byId("palette").value : null;
  return { ...conditions.ask, ...from, band, palette, engine, width: side(clientWidth, clientHeight), height: side(clientHeight, clientWidth) };
}

async function order() {
  if (!hasMap) return;
  const ask = wanted(), minutes = conditions.minutes;
  let answer;
  try {
    answer = await api("POST", siteApi("infrared/frames"), ask, { timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    wait(error.message, error);
    await pause(error.status ? 0 : 4 * POLL_MS);
    throw error;
  }
  if (!answer.frame) {
    wait(`${answer.doing}\u2026`, answer);
    await pause(POLL_MS);
    return void draw();
  }
  if (Boolean(ask.viewpoint) !== Boolean(sight.viewpoint)) return;
  await (ask.viewpoint ? sight : overlay).show(sitePage(`infrared/frames/${answer.frame}`), answer);
  wait(null);
  frame = answer.frame;
  caption(ask, answer);
  conditions.show(answer);
  curves.show(answer.day, minutes);
  read();
  if (playing()) await pause(PLAYING_MS);
  if (!playing()) return; // It may have been stopped in that pause, on the picture that was wanted.
  byId("hour").value = (byId("hour").valueAsNumber + 1) % 48;
  byId("hour").dispatchEvent(new Event("input"));
}

function caption({ time, viewpoint }, { legend, air_c, heading_deg }) {
  const facing = viewpoint ? `, facing ${Math.round(heading_deg) % 360}° true` : "";
  setText(byId("aim"), `for ${time.slice(11, 16)}, air ${degrees(air_c)}${facing}`);
  const [low, bar, high] = byId("scale").children;
  byId("scale").hidden = !legend?.span_c;
  if (legend?.span_c) {
    [low.textContent, high.textContent] = legend.span_c.map(degrees);
    bar.style.background = `linear-gradient(to right, ${legend.colours.join(", ")})`;
  }
  byId("keys").replaceChildren(...(legend?.keys ?? []).map(({ name, colour }) => {
    const swatch = element("i");
    swatch.style.background = colour;
    return element("li", {}, swatch, called(name));
  }));
}

async function readSpot() {
  const [main, more] = byId("reading").children, sighting = Boolean(sight.viewpoint);
  const [x, y] = frame && spot?.sighting === sighting ? spot.where() : [-1, -1];
  if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) {
    setText(main, "");
    return setText(more, sighting ? "Drag to turn. Tap for a temperature." : "Tap the picture for a temperature.");
  }
  const found = await api("GET", siteApi(`infrared/frames/${frame}/spot?x=${x}&y=${y}`)).catch((error) => {
    if (error.status !== 404) throw error;
    draw(); // Other viewers' pictures have pushed it out.
  });
  if (!found) return;
  const { apparent_c, surface_c, material, range_m } = found;
  setText(main, material ? `${called(material)}, ${degrees(surface_c)}` : "Sky");
  const facts = [apparent_c !== null && `Looks like ${degrees(apparent_c)}`, sighting && material && `${Math.round(range_m)} m away`];
  setText(more, facts.filter(Boolean).join(", "));
}

switchGrid(map, localStorage.getItem("grid") !== "false");
let scene;
watch("map", (state) => {
  follower.show(state.bounds);
  conditions.longitude = state.bounds?.[0] ?? 0;
  if (hasMap && scene === state.scene?.version) return;
  [hasMap, scene] = [true, state.scene?.version];
  draw();
});
watch("placed", draw);
byId("play-day").addEventListener("click", ({ currentTarget }) => {
  currentTarget.ariaPressed = !playing();
  draw();
});
map.on("moveend", draw);
map.on("click", ({ lngLat }) => {
  if (repaint?.takes(lngLat)) return;
  point(overlay.mark(lngLat));
  showControls();
});
map.getCanvas().addEventListener("keydown", ({ key }) => key === "Enter" && map.fire("click", { lngLat: map.getCenter() }));
for (const id of ["band", "palette"]) {
  byId(id).addEventListener("change", () => {
    showControls();
    draw();
  });
}
byId("look").addEventListener("click", () => sight.open(overlay.place));
byId("fit").addEventListener("click", () => follower.resume());
byId("again").addEventListener("click", draw);
byId("slowly").addEventListener("click", () => {
  engine = "reference";
  wait("Drawing slowly\u2026");
  draw();
});
showControls();
