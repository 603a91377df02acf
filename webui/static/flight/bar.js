// The bar that every page shows while the aircraft is aloft: its state, Pause and Return, and its alerts.
import { Refusal, sitePage } from "../lib/api.js";
import { byId, icon, onPress, setText } from "../lib/dom.js";
import { onContact, watch } from "../lib/live.js";
import { alarm, alarmContact, dismiss, readyToRing } from "./alarm.js";
import { isAloft, isSilent, order, PHASES } from "./orders.js";

const bar = byId("flight-bar"), pause = byId("pause");
let flight = null, inContact = true, listening = false;

// A modal dialog makes the rest of the page inert, so the bar goes into it.
function stayReachable() {
  const dialog = bar.hidden ? null : [...document.querySelectorAll("dialog:modal")].at(-1);
  if (bar.parentNode === (dialog ?? document.body)) return;
  if (dialog) dialog.prepend(bar);
  else byId("alert-place").before(bar);
}
new MutationObserver(stayReachable).observe(document.body, { subtree: true, attributeFilter: ["open"] });

function show() {
  bar.hidden = !isAloft(flight);
  stayReachable();
  if (bar.hidden) return;
  const { battery } = flight.aircraft, state = byId("flight-state");
  const stale = !inContact ? "No contact" : isSilent(flight) && `No link for ${Math.round(flight.link_age_s)} s`;
  bar.classList.toggle("stale", Boolean(stale));
  state.href = sitePage("fly", flight.site);
  setText(state.firstElementChild, stale ? "Unknown" : PHASES[flight.phase]);
  const charge = battery === null ? "" : `battery ${Math.round(100 * battery)}%`;
  setText(state.lastElementChild, stale || (flight.link ? charge : "Dry run"));
  const verb = flight.phase === "paused" ? "Resume" : "Pause";
  if (pause && pause.textContent !== verb) pause.replaceChildren(icon(verb === "Pause" ? "pause" : "play"), verb);
}

// Alerts are numbered by their pilot. What this tab has told of outlasts a change of page.
function tell() {
  const last = flight.alerts.at(-1)?.number ?? 0, told = JSON.parse(sessionStorage.getItem("told"));
  const from = told?.site === flight.site && told.last <= last ? told.last : told ? 0 : last;
  sessionStorage.setItem("told", JSON.stringify({ site: flight.site, last }));
  const fresh = flight.alerts.filter(({ number }) => number > from);
  const gravest = fresh.findLast(({ urgent }) => urgent) ?? fresh.at(-1);
  if (gravest) alarm(gravest.text, gravest.urgent);
}

watch("flight", (now) => {
  if (isAloft(flight) && flight.link && !now) {
    alarm("Overflight's pilot has stopped. The aircraft will finish or return by itself. Connect again under Fly.", true);
  }
  if (isAloft(flight) && now && !isAloft(now)) dismiss();
  flight = now;
  show();
  if (!flight) return sessionStorage.setItem("told", "{}");
  if (!listening) readyToRing();
  listening = true;
  tell();
});

onContact((trouble) => {
  inContact = !trouble;
  show();
  if (isAloft(flight)) alarmContact(Boolean(trouble));
});

async function give(verb) {
  try {
    await order(flight, verb.toLowerCase());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    alarm(`${verb} failed. ${error.message}`, true);
  }
}

if (pause) {
  onPress(pause, () => give(pause.textContent));
  byId("return").addEventListener("click", () => give("Return")); // Never held back by a tap that is still on its way.
}
