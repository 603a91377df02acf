// The Photos screen.
import { Refusal } from "../lib/api.js";
import { byId, element, onPress, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { watch } from "../lib/live.js";
import { checksum, patiently, Unreadable } from "../lib/upload.js";
import { createMap, Follower } from "../map/base.js";
import { showOrtho } from "../map/ortho.js";
import { showCards } from "./cards.js";
import { isOpen, JobList } from "./jobs.js";
import { orderMap } from "./order.js";
import { onPick } from "./picking.js";
import { Sender } from "./sender.js";
import { showWork } from "./work.js";

const MOST_FILES = Number(byId("files").dataset.most), MOST_LISTED = 100;
const page = { jobs: null, map: null, cards: [], checking: null, told: null, skipped: new Map() };
const sender = new Sender({ onChange: show, onSkip: skip });
const jobList = new JobList(sender);
let taking = Promise.resolve(), listed = "";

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
  const lists = [page.map.report?.skipped ?? [], ...page.jobs.map(({ refused }) => refused)];
  const skipped = new Map([...lists.flat().map(({ name, reason }) => [name, reason]), ...page.skipped]);
  const lines = [...skipped].slice(0, MOST_LISTED).map(([name, reason]) => `${name}: ${reason}`);
  byId("skipped").hidden = !skipped.size;
  setText(byId("skipped").querySelector("summary"), `${plural(skipped.size, "file")} left out`);
  if (listed === (listed = lines.join("\n"))) return;
  byId("skipped").querySelector("ul").replaceChildren(...lines.map((line) => element("li", {}, line)));
}

function show() {
  showSending();
  const told = sender.trouble ? { text: sender.trouble, tone: "poor" } : page.told;
  setText(byId("told"), told?.text ?? "");
  Object.assign(byId("told"), { hidden: !told, className: `note ${told?.tone}` });
  byId("send-again").hidden = !sender.trouble;
  if (!page.jobs || !page.map) return;
  jobList.show(page.jobs);
  showSkipped();
  const { report, finished, running, bounds, progress } = page.map;
  const busy = page.jobs.some(isOpen) || !byId("sending").hidden;
  const settled = !busy && page.jobs.every(({ state }) => state === "done"), mapped = Boolean(report && finished);
  const outcome = running ? "The map is being made from a flight's photos, or in a terminal." : mapped &&
    `${report.registered} of ${plural(report.photos, "photo")} are on the map. ${report.summary}`;
  setText(byId("outcome"), outcome || "");
  Object.assign(byId("outcome"), { hidden: !settled || !outcome, className: `note ${running ? "" : report?.verdict}` });
  byId("unfinished").hidden = !settled || running || mapped || !progress?.arrived;
  byId("view").hidden = busy || !mapped;
  byId("choose").classList.toggle("primary", byId("view").hidden && byId("unfinished").hidden && !sender.progress);
  byId("limits").hidden = busy || !settled;
  byId("no-card").hidden = byId("limits").hidden || page.cards.length > 0;
  byId("no-map").hidden = Boolean(bounds);
  byId("fit").hidden = !bounds;
  const waiting = sender.progress ? "Keep this page open while it sends" : "The map is on its way";
  setText(byId("no-map-title"), busy ? waiting : "Add the flight's photos");
}

onPick(MOST_FILES, (picked) => taking = taking.then(() => take(picked)));
onPress(byId("finish"), () => orderMap({}));
byId("send-again").addEventListener("click", () => sender.resume());
addEventListener("beforeunload", (event) => sender.progress && event.preventDefault());
watch("cards", showCards);
for (
  const [name, pick] of Object.entries({
    jobs: ({ jobs }) => jobs,
    cards: ({ cards }) => cards,
    map: (map) => map,
  })
) {
  watch(name, (value) => {
    page[name] = pick(value);
    show();
  });
}

const map = await createMap();
const follower = new Follower(map);
showOrtho(map);
watch("map", ({ bounds }) => follower.show(bounds));
byId("fit").addEventListener("click", () => follower.resume());
