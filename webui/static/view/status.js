// The map's age, accuracy and progress in two lines, and all about it one tap further.
import { api, sitePage } from "../lib/api.js";
import { acting, byId, element, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { clockS, watch } from "../lib/live.js";
import { ageOf, takenAt } from "./age.js";

const STAGES = {
  reading: "Reading the video",
  resuming: "Resuming",
  mapping: "Mapping",
  finishing: "Finishing",
  watching: "Waiting for photos",
};
const VERDICTS = { good: "Good", fair: "Fair", poor: "Poor: a picture only" };
const DUE = ["waiting", "queued", "running"];
const TICK_MS = 10000;

export function showStatus() {
  let state = null, mapState = null, jobDue = false, listed = null;
  const list = () => {
    listed = state.written_s;
    return acting(byId("about-verdict"), () => showReport(state));
  };
  const show = () => {
    if (!mapState) return;
    // Between an upload and its turn, no mapper runs and nothing is wrong.
    state = { ...mapState, queued: jobDue && !mapState.running };
    showLines(state);
    showAbout(state);
    showEmpty(state);
    if (byId("about").open && listed !== state.written_s) list();
  };
  watch("map", (now) => {
    mapState = now;
    show();
  });
  watch("jobs", ({ jobs }) => {
    jobDue = jobs.some((job) => DUE.includes(job.state));
    show();
  });
  setInterval(() => state && showLines(state), TICK_MS);
  byId("status").addEventListener("click", () => {
    byId("about").showModal();
    list();
  });
}

function accuracy({ verdict, position_m, warnings, placed }) {
  const within = placed === "unplaced" ? "not placed" : position_m && `within ${position_m} m`;
  return [VERDICTS[verdict], within, warnings && plural(warnings, "warning")].filter(Boolean).join(" · ");
}

function heightsOf({ heights, placed }) {
  if (placed === "cloud") return "The cloud's own";
  if (heights !== "EGM96" || placed === "unplaced") return "Relative only";
  return placed === "control" ? "By the control points" : "Above sea level, by GPS";
}

function counts({ progress }) {
  const { mapped = 0, expected = 0 } = progress ?? {};
  return `${mapped} of ${plural(expected, "photo")} on the map`;
}

const notBegun = ({ bounds, progress }) => !bounds && !progress?.expected;

// The two lines, and how good the news is.
function lines(state) {
  const { running, finished, progress, report } = state;
  if (finished && report) return [ageOf(state, clockS()), accuracy(report), report.verdict];
  if (state.queued) return ["Waiting to map", `${counts(state)} · unchecked`, ""];
  if (progress?.message) return ["Mapping failed", "Tap to see why", "poor"];
  if (running && progress?.strain) return [`Coarser: the computer ${progress.strain}`, `${counts(state)} · unchecked`, "fair"];
  if (running) return [STAGES[progress?.stage] ?? STAGES.mapping, `${counts(state)} · unchecked`, ""];
  if (notBegun(state)) return ["No new map yet", "This is the earlier survey", ""];
  return ["Mapping stopped early", `${counts(state)} · unchecked`, "fair"];
}

function showLines(state) {
  const [first, second, level] = lines(state);
  const { expected = 0, solved = 0, mapped = 0, skipped = 0 } = state.progress ?? {};
  setText(byId("stage"), first);
  setText(byId("counts"), second);
  byId("status").className = `note ${level}`;
  const hidden = state.finished || !state.running;
  Object.assign(byId("progress"), { max: expected || 1, value: (solved + mapped) / 2 + skipped, hidden });
}

function showAbout(state) {
  const { finished, progress } = state, running = state.running || state.queued;
  const report = finished ? state.report : null;
  const unfinished = running
    ? "The map is still being made, and may yet move by metres. Its accuracy is checked when it is finished."
    : notBegun(state)
    ? "The new survey has no photos yet."
    : "Mapping stopped before the map was finished, so its accuracy is unchecked.";
  setText(byId("about-verdict"), report?.summary ?? progress?.message ?? unfinished);
  byId("about-verdict").className = `note ${lines(state)[2]}`;
  byId("about-resume")?.toggleAttribute("hidden", running || finished);
  const facts = {
    photos: report ? report.photos && `${report.registered} of ${report.photos} on the map` : counts(state),
    pixel: report && `${(100 * report.ortho_m).toFixed(1)} cm${report.placed === "unplaced" ? " (guess)" : ""}`,
    heights: report && heightsOf(report),
    taken: takenAt(state)?.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }),
  };
  for (const [name, text] of Object.entries(facts)) {
    setText(byId(`about-${name}`), text || "");
    byId(`about-${name}`).parentElement.hidden = !text;
  }
  byId("files").hidden = !state.report;
  byId("files-old").hidden = finished;
}

async function showReport({ finished, report }) {
  const worthAsking = finished && report && report.warnings + report.skipped > 0;
  const { warnings = [], skipped = [] } = worthAsking ? await api("GET", sitePage("products/report.json")) : {};
  showList("warnings", plural(warnings.length, "warning"), warnings);
  const reasons = skipped.map(({ name, reason }) => `${name}: ${reason}`);
  showList("skipped", `${plural(skipped.length, "photo")} skipped`, reasons);
}

function showList(id, title, texts) {
  byId(id).hidden = !texts.length;
  byId(id).querySelector("summary").textContent = title;
  byId(id).querySelector("ul").replaceChildren(...texts.map((text) => element("li", {}, text)));
}

function showEmpty({ running, queued, planned, progress }) {
  const failure = queued ? null : progress?.message;
  const starting = queued || (running && progress?.expected && !failure);
  const idle = failure ? "No map could be made" : "No map yet";
  setText(byId("empty-title"), starting ? "Starting the map" : running ? "Waiting for photos" : idle);
  setText(byId("empty-text"), failure ?? "It grows here as photos arrive.");
  byId("empty-steps")?.toggleAttribute("hidden", running || queued);
  byId("empty-plan")?.toggleAttribute("hidden", planned);
  byId("empty-fly")?.toggleAttribute("hidden", !planned);
}
