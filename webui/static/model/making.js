// How the finished model stands, in words. View and the 3D screen both tell of it.
import { api, siteApi } from "../lib/api.js";
import { refresh, watch } from "../lib/live.js";

export const isUnderWay = (job) => ["queued", "running"].includes(job?.state);
export const isUnplaced = ({ report }) => report?.placed === "unplaced";

// Call `listener` with the map's state and its job of that kind, if it has one, whenever either changes.
export function watchModel(listener, wanted = "model") {
  const news = {};
  const tell = (fresh) => {
    const { map, work } = Object.assign(news, fresh);
    if (map && work) listener(map, work.jobs.findLast(({ kind }) => kind === wanted));
  };
  watch("map", (map) => tell({ map }));
  watch("jobs", (work) => tell({ work }));
}

export function doing({ state, stage, share }) {
  if (state === "queued") return stage ?? "Waiting its turn";
  return stage ? `${stage}: ${Math.floor(100 * (share ?? 0))}%` : "Starting";
}

export async function orderModel(quality) {
  await api("POST", siteApi("jobs"), { kind: "model", quality });
  refresh();
}

export async function orderScene() {
  await api("POST", siteApi("jobs"), { kind: "scene" });
  refresh();
}
