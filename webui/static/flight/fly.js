// The fly screen.
import { api, isOperator, Refusal, site, siteApi, sitePage } from "../lib/api.js";
import { acting, byId, confirmed, onPress } from "../lib/dom.js";
import { onContact, refresh, watch } from "../lib/live.js";
import { createMap, Follower, openingBounds } from "../map/base.js";
import { showOrtho } from "../map/ortho.js";
import { showRoute } from "../map/route.js";
import { showMarkers } from "../tools/markers-layer.js";
import { AircraftLayer } from "./aircraft-layer.js";
import { onHold } from "./hold.js";
import { isAloft, isSilent, order } from "./orders.js";
import { showSheet } from "./sheet.js";

const state = { flight: undefined, flown: null, mapped: false, inContact: true, starting: false };
const here = () => state.flight?.site === site ? state.flight : null;
let aircraft = null, callOffHold = () => {};

function update(changes) {
  Object.assign(state, changes);
  showSheet(state);
  aircraft?.show(here()?.aircraft, !here() || isSilent(here()) || !state.inContact);
}

async function connect() {
  update({ starting: true });
  try {
    await api("POST", "/api/flight", { site }, { timeoutMs: 120000 });
    update({ flight: (await api("GET", "/api/flight")).flight });
  } finally {
    update({ starting: false });
  }
}

// Opening the screen starts the preflight. After that it is asked for, or two screens could fight over the link.
function takeStock(opening) {
  return acting(byId("lead"), async () => {
    const flown = await api("GET", siteApi("flown"));
    update({ flown });
    const free = !state.flight || !state.flight.link || !state.flight.busy;
    if (opening && isOperator && free && flown.sorties_left && !flown.dry_run && !(here() && !here().link)) await connect();
  });
}

watch("flight", (flight) => {
  const opening = state.flight === undefined, before = here();
  update({ flight });
  if (here()?.checklist !== before?.checklist) callOffHold();
  if (opening || (before && !here())) takeStock(opening);
});
watch("map", ({ bounds }) => update({ mapped: Boolean(bounds) }));
onContact((trouble) => {
  update({ inContact: !trouble });
  if (!trouble) takeStock(false);
});

if (isOperator) {
  callOffHold = onHold(byId("launch"), () => {
    const seen = here(); // The yes is to the list as it stood at the press.
    return () => acting(byId("launch"), () => order(seen, "launch"));
  });
  onPress(byId("connect"), connect);
  onPress(byId("take"), () => api("PUT", siteApi("holder")).then(() => refresh()));
  onPress(byId("let-go"), () => api("DELETE", siteApi("holder")).then(() => refresh()));
  onPress(byId("disconnect"), () => api("DELETE", "/api/flight", undefined, { timeoutMs: 60000 }));
  onPress(byId("land"), async () => {
    const yes = await confirmed("Land where it is?", "It comes straight down on whatever is below it.", "Land");
    if (yes && isAloft(here())) await order(here(), "land");
  });
  onPress(byId("again"), async () => {
    await api("POST", siteApi("surveys"));
    location.reload();
  });
  const form = byId("connection");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    acting(byId("save-link"), async () => {
      const texts = ["connect", "photos", "forward"].map((name) => [name, form[name].value.trim() || null]);
      await api("PUT", "/api/aircraft", { ...Object.fromEntries(texts), onboard: form.onboard.checked });
      if (state.flown?.sorties_left !== null) await connect();
      byId("more").open = false;
    });
  });
}

const map = await createMap();
const follower = new Follower(map);
follower.show(openingBounds);
aircraft = new AircraftLayer(map);
showOrtho(map, { cameras: false, underRoute: true });
showMarkers(map);
byId("fit").addEventListener("click", () => follower.resume());
watch("track", ({ line, latest_photo: photo }) => {
  aircraft.showTrack(line);
  const latest = byId("latest"), address = sitePage(`photos/${photo}/preview`);
  latest.hidden = !photo || !here()?.busy;
  if (!latest.hidden && latest.getAttribute("href") !== address) latest.href = latest.firstElementChild.src = address;
});
update({});

let asked = 0;
async function showPlan() {
  const turn = ++asked;
  try {
    const [{ route }, flown] = await Promise.all([api("GET", siteApi("plan")), api("GET", siteApi("flown"))]);
    if (turn !== asked) return;
    update({ flown });
    showRoute(map, route);
    if (route) follower.show((await map.getSource("route").getBounds()).toArray());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    setTimeout(() => turn === asked && showPlan(), 5000);
  }
}
watch("plan", showPlan);
