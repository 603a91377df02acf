// The site's jobs that are under way or have stopped, each with what can be done about it.
import { api, siteApi } from "../lib/api.js";
import { byId, confirmed, onPress } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { refresh } from "../lib/live.js";
import { showNote, showWork } from "./work.js";

export const isOpen = ({ state }) => ["queued", "running", "waiting"].includes(state);

function noteOfModel({ kind, state, message }) {
  const what = kind === "scene" ? "The scene" : "The finished model";
  if (state === "failed") return { text: `${what} could not be made. ${message}`, tone: "poor" };
  return state === "cancelled" && { text: `${what} was cancelled.${kind === "scene" ? "" : " Retry goes on from where it stopped."}` };
}

function noteOf(job, cutOff, followed) {
  if (job.kind !== "map") return noteOfModel(job);
  if (job.state === "failed") return { text: `${followed ? "An earlier job failed: " : ""}${job.message}`, tone: "poor" };
  if (job.state === "cancelled") return { text: "Mapping was cancelled. Retry goes on from where it stopped." };
  const missing = `${plural(job.missing, "file has", "files have")} not arrived.`;
  return cutOff && { text: `${missing} Choose the same photos again: only the rest is sent.`, tone: "fair" };
}

export class JobList {
  #rows = new Map();
  #sender;

  constructor(sender) {
    this.#sender = sender;
  }

  show(jobs) {
    const shown = new Map(jobs.filter(({ state }) => state !== "done").map((job) => [job.id, job]));
    for (const [id, row] of this.#rows) {
      if (!shown.has(id) && this.#rows.delete(id)) row.node.remove();
    }
    for (const job of shown.values()) {
      this.#fill(Object.assign(this.#rows.get(job.id) ?? this.#add(job), { job }), job !== jobs.findLast(({ kind }) => kind === job.kind));
    }
  }

  #add({ id }) {
    const row = { node: byId("job").content.firstElementChild.cloneNode(true) };
    for (const button of row.node.querySelectorAll("button")) {
      onPress(button, () => this.#act(row.job, button.dataset.action));
    }
    byId("jobs").append(row.node);
    this.#rows.set(id, row);
    return row;
  }

  #fill({ node, job }, followed) {
    const open = isOpen(job), cutOff = open && job.missing > 0 && !this.#sender.sends(job.id);
    const idle = { queued: "Waiting its turn", running: "Starting", waiting: "Waiting for photos" }[job.state];
    node.querySelector(".work").hidden = !open;
    const doing = `${{ model: "3D model: ", scene: "Scene: " }[job.kind] ?? ""}${job.stage ?? idle}`;
    if (open) showWork(node.querySelector(".work"), doing, job.share ?? 0, cutOff ? null : job.left_s);
    showNote(node.querySelector("[role=status]"), noteOf(job, cutOff, followed));
    const offered = { proceed: cutOff && job.arrived > 0, retry: !open, dismiss: !open };
    for (const [action, shown] of Object.entries(offered)) {
      node.querySelector(`[data-action=${action}]`).hidden = !shown;
    }
    node.querySelector(".row").hidden = !Object.values(offered).includes(true);
  }

  async #act(job, action) {
    const path = siteApi(`jobs/${job.id}`);
    if (action === "dismiss") {
      const effect = "Photos that it had not taken in yet would have to be sent again.";
      if (job.arrived && !await confirmed("Dismiss this job?", effect, "Dismiss")) return;
      this.#sender.hold(job.id, true);
      await api("DELETE", path);
    } else {
      await api("POST", `${path}/${action}`);
      this.#sender.hold(job.id, action === "cancel");
    }
    refresh();
  }
}
