// Which quality is on show, how the next is getting on, and what can be asked for.
import { api, isOperator, siteApi } from "../lib/api.js";
import { byId, onPress, setText } from "../lib/dom.js";
import { refresh } from "../lib/live.js";
import { doing, isUnderWay, orderModel, watchModel } from "../model/making.js";

const ON_SHOW = { live: "Live map", standard: "Standard model", high: "High-quality model", cloud: "Point cloud" };
const ABOUT = {
  live: "The live map is on show. The finished model is more exact, and has walls, true 3D and a report.",
  standard: "The standard model is on show. High quality has finer detail, and takes several times as long.",
  high: "The high-quality model is on show.",
  cloud: "This site was made from a point cloud, so it has a scene but no model from photos.",
};

function headline(quality, job) {
  if (isUnderWay(job)) return [`${ON_SHOW[quality]} · refining`, doing(job), ""];
  if (job?.state === "failed") return [ON_SHOW[quality], "Refining failed: tap to see why", "poor"];
  if (quality === "cloud") return [ON_SHOW.cloud, "Tap for its scene", ""];
  if (quality !== "live") return [ON_SHOW[quality], "Tap for its report", ""];
  return [ON_SHOW.live, isOperator ? "Tap to make it 3D" : "No finished model yet", ""];
}

function news(job) {
  if (isUnderWay(job)) return [`Making the model at ${job.quality} quality. ${doing(job)}. The map can be used meanwhile.`, ""];
  if (job?.state === "failed") return [`The model could not be made, so the map is as it was. ${job.message}`, "poor"];
  return [job?.state === "cancelled" ? "The model was cancelled. Asked for again, it goes on from where it stopped." : "", ""];
}

function showRow(state, quality, job) {
  const [first, second, tone] = headline(quality, job);
  byId("model").hidden = !state.report || !(state.finished || job);
  setText(byId("model-quality"), first);
  setText(byId("model-doing"), second);
  byId("model-status").className = `note ${tone}`;
  byId("to-model").hidden = !(state.model || state.scene);
}

function showDialog({ files, finished }, quality, job) {
  const [text, tone] = news(job), busy = isUnderWay(job), current = finished && job?.state !== "failed";
  setText(byId("model-about"), ABOUT[quality]);
  setText(byId("model-news"), text);
  Object.assign(byId("model-news"), { hidden: !text, className: `note ${tone}` });
  Object.assign(byId("model-progress"), { hidden: !busy, value: job?.share ?? 0 });
  const offered = {
    "make-standard": !busy && (quality === "live" || !current),
    "make-high": busy ? job.quality !== "high" : !["high", "cloud"].includes(quality) || !current,
    "cancel-model": busy,
  };
  for (const [id, shown] of Object.entries(offered)) byId(id)?.toggleAttribute("hidden", !shown);
  for (const link of document.querySelectorAll("[data-file]")) link.hidden = !files.includes(link.dataset.file);
}

export function offerModel() {
  let job;
  watchModel((state, latest) => {
    const quality = state.finished && state.report?.quality || "live";
    job = latest;
    showRow(state, quality, job);
    showDialog(state, quality, job);
  });
  byId("model-status").addEventListener("click", () => byId("finished").showModal());
  if (!isOperator) return;
  for (const quality of ["standard", "high"]) onPress(byId(`make-${quality}`), () => orderModel(quality));
  onPress(byId("cancel-model"), async () => {
    await api("POST", siteApi(`jobs/${job.id}/cancel`));
    refresh();
  });
}
