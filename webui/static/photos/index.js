// The Photos screen.
import { Refusal } from "../lib/api.js";
import { byId, element, onPress, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { watch } from "../lib/live.js";
import { checksum, patiently, Unreadable } from "../lib/upload.js";
import { showCards } from "./cards.js";
import { isOpen, JobList } from "./jobs.js";
import { orderMap } from "./order.js";
import { onPick } from "./picking.js";
import { Sender } from "./sender.js";
import { showNote, showWork } from "./work.js";

const MOST_FILES = Number(byId("files").dataset.most), MOST_LISTED = 100;
const page = { work: null, map: null, cards: [], checking: null, told: null, skipped: new Map() };
const sender = new Sender({ onChange: show, onSkip: skip });
const jobList = new JobList(sender);
let taking = Promise.resolve(), listed = "";

const mapJobs = ({ jobs }) => jobs.filter(({ kind }) => kind === "map");

function tell(text, tone = "") {
  page.told = text && { text, tone };
  show();
}

function skip(name, reason) {
  page.skipped.set(name, reason);
  const others = page.skipped.size > 1
    ? ` ${plural(page.skipped.size - 1, "other was", "others were")} left out too.`
    : "";
  tell(`${name.split("/").at(-1)} was left out: ${reason.replace(/\.$/, "")}.${others}`, "poor");
}

async function describe(picked) {
  const readable = [];
  for (const [index, { file, path }] of picked.entries()) {
    page.checking = index / picked.length;
    showSending();
    try {
      readable.push({ file, path, checksum: await checksum(file) });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      skip(path, error.reason);
    }
  }
  return readable;
}

async function take(picked) {
  page.skipped.clear();
  tell(null);
  try {
    if (picked.length > MOST_FILES) {
      throw new Refusal(`That is over ${plural(MOST_FILES, "file")}. Choose a smaller folder.`);
    }
    const readable = await describe(picked);
    const files = readable.map(({ file, path, checksum }) => ({ path, size: file.size, checksum }));
    const answer = await orderMap({ files }, patiently);
    if (!answer) return;
    sender.add(answer.wanted.map(({ index, file }) => ({ ...readable[index], job: answer.job, id: file })));
    if (answer.already) tell(`${plural(answer.already, "file is", "files are")} here already, and not sent again.`);
    else if (!answer.job && !page.told) tell("There are no photos there. Choose the camera's JPEG files.", "poor");
    for (const { name, reason } of answer.refused) skip(name, reason);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message, "poor");
  } finally {
    page.checking = null;
    show();
  }
}

function showSending() {
  const progress = sender.progress, node = byId("sending");
  node.hidden = !progress && page.checking === null;
  if (page.checking !== null) showWork(node, "Looking at the files", page.checking);
  else if (progress) showWork(node, `Sending: ${progress.done} of ${progress.count}`, progress.share, progress.leftS);
}

function showSkipped() {
  const reported = [...page.work.skipped, ...page.work.jobs.flatMap(({ refused }) => refused)];
  const skipped = new Map([...reported.map(({ name, reason }) => [name, reason]), ...page.skipped]);
  const lines = [...skipped].slice(0, MOST_LISTED).map(([name, reason]) => `${name}: ${reason}`);
  const count = skipped.size + Math.max((page.map.report?.skipped ?? 0) - page.work.skipped.length, 0);
  byId("skipped").hidden = !count;
  setText(byId("skipped").querySelector("summary"), `${plural(count, "file")} left out`);
  if (listed === lines.join("\n")) return;
  listed = lines.join("\n");
  byId("skipped").querySelector("ul").replaceChildren(...lines.map((line) => element("li", {}, line)));
}

function outcome({ running, finished, report }) {
  if (running) return { text: "The map is being made, from a flight or in a terminal." };
  if (!(finished && report)) return null;
  const counted = report.photos ? `${report.registered} of ${plural(report.photos, "photo")} are on the map. ` : "";
  return { text: counted + report.summary, tone: report.verdict };
}

function show() {
  showSending();
  showNote(byId("told"), sender.trouble ? { text: sender.trouble, tone: "poor" } : page.told);
  byId("send-again").hidden = !sender.trouble;
  if (!page.work || !page.map) return;
  jobList.show(page.work.jobs);
  // A model or a scene is made in the background: it keeps nobody from the map, or from adding photos.
  const jobs = mapJobs(page.work), refining = page.work.jobs.some((job) => job.kind !== "map" && isOpen(job));
  const { has_photos } = page.work, { report, finished, bounds } = page.map, running = page.map.running && !refining;
  showSkipped();
  const busy = jobs.some(isOpen) || Boolean(sender.progress), mapped = Boolean(report && finished);
  const settled = !busy && (jobs.at(-1)?.state ?? "done") === "done";
  showNote(byId("outcome"), settled && outcome({ running, finished, report }));
  byId("unfinished").hidden = !settled || running || refining || mapped || !has_photos;
  byId("view").hidden = busy || !mapped;
  const missing = jobs.some((job) => isOpen(job) && job.missing && !sender.sends(job.id));
  byId("choose").classList.toggle("primary", missing || (settled && !has_photos));
  byId("cards").hidden = busy;
  byId("limits").hidden = !settled;
  byId("no-card").hidden = !settled || page.cards.length > 0;
  byId("no-map").hidden = Boolean(bounds);
  byId("fit").hidden = !bounds;
  const waiting = sender.progress ? "Keep this page open while it sends" : "The map is on its way";
  setText(byId("no-map-title"), busy ? waiting : "Add the flight's photos");
}

function update(news) {
  Object.assign(page, news);
  show();
}

onPick(MOST_FILES, (picked) => taking = taking.then(() => take(picked)));
onPress(byId("finish"), () => orderMap({}));
byId("send-again").addEventListener("click", () => sender.resume());
addEventListener("beforeunload", (event) => sender.progress && event.preventDefault());
watch("cards", showCards);
watch("cards", update);
watch("map", (map) => update({ map }));
watch("jobs", (work) => {
  const ended = page.work && mapJobs(page.work).some(isOpen) && !mapJobs(work).some(isOpen);
  update(ended && page.told?.tone === "" ? { work, told: null } : { work });
});
