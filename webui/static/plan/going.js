// Getting the map to the site: by the aircraft, a typed place, a loaded map, or a file of outlines.
import { api, Refusal } from "../lib/api.js";
import { acting, byId, element, onPress } from "../lib/dom.js";
import { size } from "../lib/format.js";
import { watch } from "../lib/live.js";
import { upload } from "../lib/upload.js";
import { fitting } from "../map/base.js";
import { notice } from "./notice.js";
import { TIMEOUT_MS } from "./session.js";
import { boundsOf, hasWork, pointsOf, stored } from "./shapes.js";

const LARGEST_FILE = 20e6;
const CLOSEST_ZOOM = 18.5;
const SMALL_MAP_PX = 280;
const PADDING = { top: 72, right: 84, bottom: 56, left: 36 }; // Clear of the buttons over the map.

export function showBounds(map, bounds) {
  map.resize();
  const { clientWidth, clientHeight } = map.getContainer();
  const padding = Math.min(clientWidth, clientHeight) < SMALL_MAP_PX ? 20 : PADDING;
  map.fitBounds(bounds, fitting(bounds, { padding, maxZoom: CLOSEST_ZOOM }));
}

// An airfield's zone may be far larger than the flight, so zones count only when there is nothing else.
export function showPlan(map, { draft, answer }) {
  const [west, south, east, north] = answer.route?.bbox ?? [];
  const points = pointsOf(hasWork(draft) ? { ...draft, zones: [] } : draft);
  if (answer.route) points.push([west, south], [east, north]);
  if (points.length) showBounds(map, boundsOf(points));
  return points.length > 0;
}

export function startGoing(map, session, steps) {
  function go(bounds) {
    steps.ask(null);
    showBounds(map, bounds);
  }

  async function toAircraft() {
    notice("Looking for the aircraft", "fair");
    const { lat, lon } = await api("POST", "/api/aircraft/locate", {}).finally(() => notice(null));
    session.remember();
    session.change({ home: stored([lon, lat]) });
    go(boundsOf([[lon, lat], ...pointsOf({ areas: session.draft.areas, targets: session.draft.targets })]));
  }

  async function importFile(file, part) {
    if (file.size > LARGEST_FILE) {
      throw new Refusal(`${file.name} is over the limit of ${size(LARGEST_FILE)}. Save only what this flight needs.`);
    }
    const asked = { upload: await upload(file), part };
    const { drawn, warnings } = await api("POST", "/api/outlines", asked, { timeoutMs: TIMEOUT_MS });
    steps.ask(null);
    session.remember();
    // A plan's file brings a whole drawing. Any other adds to this one.
    session.change("home" in drawn ? drawn : { [part]: [...session.draft[part], ...drawn[part]] });
    showBounds(map, boundsOf(pointsOf(session.draft)));
    notice(warnings.join(" "), "fair");
  }

  onPress(byId("locate"), toAircraft);
  onPress(byId("locate-tool"), () => toAircraft().catch((refusal) => notice(refusal.message)));
  byId("fit").addEventListener("click", () => showPlan(map, session));
  byId("typed").addEventListener("submit", (event) => {
    event.preventDefault();
    acting(event.target, async () => {
      const { lat, lon } = await api("POST", "/api/places", { text: event.target.elements.text.value });
      go([lon, lat, lon, lat]);
    });
  });

  for (const id of ["import", "import-area"]) byId(id).addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = ""; // So that the same file can be chosen again once it is mended.
    if (file) acting(byId(steps.part ? "import" : "import-area"), () => importFile(file, steps.part ?? "areas"));
  });

  watch("maps", (maps) => {
    const button = ({ name, bounds }) =>
      element("button", { type: "button", onclick: () => go(bounds) }, `Go to ${name}`);
    byId("loaded-maps").replaceChildren(...maps.filter(({ ready }) => ready).reverse().map(button));
  });
}
