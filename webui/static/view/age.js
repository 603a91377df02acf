// How old a map is. The camera's clock has no time zone, and it, the appliance's or the phone's may be years out.
import { duration } from "../lib/format.js";

const FIRST_DRONE_MS = Date.UTC(2010, 0), FIRST_OVERFLIGHT_MS = Date.UTC(2025, 0);
const ZONES_MS = 26 * 3600e3, SLACK_MS = 300e3, YEAR_S = 365.25 * 86400;

function ago(seconds) {
  if (seconds < 60) return "just now";
  return `${seconds > 2 * YEAR_S ? `${Math.floor(seconds / YEAR_S)} years` : duration(seconds)} ago`;
}

// When the last photo was taken, if the camera's clock can be believed.
export function takenAt({ taken }, nowMs = Date.now()) {
  const date = new Date(taken ?? NaN);
  return date > FIRST_DRONE_MS && date < nowMs + ZONES_MS ? date : null;
}

export const dayOf = (survey) => takenAt(survey)?.toLocaleDateString("en-GB", { dateStyle: "medium" });

// `clockS` is the appliance's steady clock, which needs no setting but knows only what it saw happen.
export function ageOf(state, clockS, nowMs = Date.now()) {
  const writtenMs = 1000 * state.written_s;
  const believable = state.finished && writtenMs > FIRST_OVERFLIGHT_MS && writtenMs < nowMs + SLACK_MS;
  const writtenS = believable ? Math.max(0, nowMs - writtenMs) / 1000 : null;
  const mappedS = state.changed_s ? clockS - state.changed_s : writtenS;
  const taken = takenAt(state, nowMs), flownS = taken && (nowMs - taken) / 1000;
  // Photos that seem newer than their map, or than now, show that the camera keeps another zone's time.
  if (taken && flownS > (mappedS ?? 0) - SLACK_MS / 1000) return `Flown ${ago(flownS)}`;
  return mappedS === null ? "Age unknown" : `Mapped ${ago(mappedS)}`;
}
