// The fly screen's sheet: what is happening, and the one thing to do next.
import { isOperator, site, sitePage } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { distance, plural } from "../lib/format.js";
import { you } from "../lib/live.js";
import { fill, showChecks, showSwap, swapStep } from "./checklist.js";
import { isAloft, isSilent, PHASES } from "./orders.js";

const ACTIONS = ["launch", "take", "connect", "to-plan", "to-card", "again", "to-flight", "to-view"];
const EXTRAS = ["land", "let-go", "disconnect", "connection"];
const ADVICE = {
  checking: "The low passes are being checked against the map so far.",
  yielded: "The safety pilot or a failsafe is flying it.",
  collecting: "Leave the battery in until the photos are in.",
};

function offer(headline, advice, shown) {
  byId("lead").hidden = !headline && !advice;
  setText(byId("headline"), headline);
  byId("headline").hidden = !headline;
  setText(byId("advice"), advice ?? "");
  for (const id of [...ACTIONS, ...EXTRAS]) if (byId(id)) byId(id).hidden = !shown.includes(id);
}

function showTelemetry(flight, inContact) {
  const { battery, height_m: height, from_home_m: range } = flight.aircraft;
  const known = (value, spell) => value === null ? "–" : spell(value);
  byId("telemetry").classList.toggle("stale", isSilent(flight) || !inContact);
  setText(byId("battery-figure"), known(battery, (share) => `${Math.round(100 * share)}%`));
  setText(byId("height-figure"), known(height, (m) => `${Math.round(m) || 0} m`));
  setText(byId("range-figure"), known(range, (m) => m < 1000 ? `${Math.round(m)} m` : distance(m)));
  setText(byId("photos-figure"), String(flight.photos));
  setText(byId("link-figure"), known(inContact ? flight.link_age_s : null, (s) => `${s.toFixed(s < 10 ? 1 : 0)} s`));
}

function showFlown({ dry_run: dry }, mapped, connected) {
  const next = mapped ? ["to-view"] : ["to-card"];
  let advice = dry ? "Its village is made up. For a real flight, go back to Sites and open your own site." : "";
  if (!mapped) advice = "The photos are on the camera's card.";
  offer(dry ? "The dry run is flown" : PHASES.done, advice, [...next, !dry && !connected && "again"]);
}

function showIdle({ flown, other, mapped, starting, outdated }) {
  if (isAloft(other) && other.link) {
    byId("to-flight").href = sitePage("fly", other.site);
    offer("The aircraft is in use", `It is flying at ${other.site_name}.`, ["to-flight"]);
  } else if (!flown || starting) offer("Connecting", "", []);
  else if (flown.sorties_left === null) offer("No plan yet", "", ["to-plan", "connection"]);
  else if (!flown.sorties_left) showFlown(flown, mapped, false);
  else {
    const left = `${plural(flown.sorties_left, "battery", "batteries")} to fly.`;
    if (isOperator) setText(byId("connect"), flown.dry_run ? "Go on with the dry run" : "Connect");
    offer(outdated ? "The plan has changed" : "Not connected", left, ["connect", !flown.dry_run && "connection"]);
  }
}

function showConnected(flight, mapped, step) {
  const mine = flight.holder === you(), aloft = isAloft(flight), free = !flight.holder;
  if (flight.phase === "done") return showFlown({ dry_run: !flight.link }, mapped || flight.photos_live, true);
  let headline = aloft ? "" : PHASES[flight.phase], advice = ADVICE[flight.phase];
  if (flight.phase === "connecting" || (!flight.busy && isSilent(flight))) {
    headline = PHASES.connecting;
    advice = flight.link && `Switch it on. Trying ${flight.link}${flight.trouble ? ` (${flight.trouble})` : ""}; change that under More.`;
  } else if (flight.checks.some(({ state }) => state === "failed")) headline = "Cannot launch yet";
  if (step !== null) [headline, advice] = [step < 3 ? "Change the battery" : PHASES.ready, ""];
  if (flight.holder && !mine && isOperator) advice = `${flight.holder} holds the aircraft.`;
  const launchable = !flight.busy && (flight.link || flight.cut_short);
  offer(headline, advice, [
    free ? "take" : mine && launchable && "launch",
    mine && "let-go",
    mine && aloft && "land",
    (!flight.busy || !flight.link) && "disconnect",
    !flight.busy && flight.link && "connection",
  ]);
  if (isOperator) setText(byId("disconnect"), flight.link ? "Disconnect" : "End the dry run");
}

export function showSheet({ flight: any, flown, mapped, inContact, starting }) {
  const outdated = any?.site === site && any.plan_changed && !any.busy;
  const flight = any?.site === site && !outdated ? any : null;
  const step = flight?.link ? swapStep(flight) : null;
  byId("telemetry").hidden = !flight?.busy;
  byId("preflight").hidden = !flight?.checks.length || flight.busy;
  byId("cut-short").hidden = !flight?.cut_short;
  byId("holder").hidden = !flight?.holder;
  byId("more").hidden = !isOperator && !flight?.holder && !flight?.alerts.length;
  if (isOperator) setText(byId("save-link"), flown?.sorties_left === null ? "Save" : "Save and connect");
  showSwap(step);
  if (!flight) return showIdle({ flown, other: any, mapped, starting, outdated });
  showConnected(flight, mapped, step);
  showTelemetry(flight, inContact);
  showChecks(flight);
  setText(byId("cut-short"), flight.cut_short ?? "");
  setText(byId("holder"), flight.holder === you() ? "You hold the aircraft." : `${flight.holder} holds the aircraft.`);
  fill(byId("told"), flight.alerts.map(({ text, urgent }) => ({ text, state: urgent ? "warning" : "ok" })).reverse());
  if (isOperator) byId("launch").disabled = flight.phase !== "ready" || !inContact;
}
