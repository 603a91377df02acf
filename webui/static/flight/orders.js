// Orders to the aircraft, and how a flight's state is put into words.
import { api, siteApi } from "../lib/api.js";
import { clockS, refresh } from "../lib/live.js";

const STALE_S = 3;

export const PHASES = {
  connecting: "Looking for the aircraft",
  preflight: "Checking",
  ready: "Ready to launch",
  launching: "Launching",
  flying: "Flying",
  paused: "Paused",
  checking: "Holding",
  returning: "Returning",
  landing: "Landing",
  yielded: "Taken over",
  collecting: "Landed",
  done: "The plan is flown",
};

export const isAloft = (flight) => Boolean(flight?.busy && flight.phase !== "collecting");
export const isSilent = (flight) => flight.link_age_s > STALE_S;

// It carries the moment of the tap, so that one which is held up on the way is dropped.
export async function order(flight, name) {
  const command = { order: name, clock_s: clockS(), checklist: flight.checklist };
  await api("POST", siteApi("orders", flight.site), command, { priority: "high" });
  refresh();
}
