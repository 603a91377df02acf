// The site's points as the appliance has them, and which part of the screen is open.
import { api, siteApi } from "../lib/api.js";
import { watch } from "../lib/live.js";
import { paced } from "../lib/paced.js";

const REST_MS = 300;
const listeners = [];
let overview = null, asked = 0;

export const controlApi = (path, query = {}) => `${siteApi(`control/${path}`)}?${new URLSearchParams(query)}`;
export const pointCalled = (label) => overview?.points.find((point) => point.label === label);
export const linkTo = (label) => `#${new URLSearchParams({ point: label })}`;

// It is kept in the address, so that a phone's Back button works.
export function opened() {
  const label = new URLSearchParams(location.hash.slice(1)).get("point"), name = location.hash.slice(1);
  if (pointCalled(label)) return { view: "point", label };
  return { view: ["add", "pick"].includes(name) ? name : "list", label: null };
}

// Call `listener` with the overview and what is open, whenever either changes.
export function watchControl(listener) {
  listeners.push(listener);
  if (overview) listener(overview, opened());
}

function tell() {
  for (const listener of overview ? listeners : []) listener(overview, opened());
}

async function reload() {
  const turn = ++asked, fresh = await api("GET", siteApi("control"));
  if (overview && (turn < overview.turn || JSON.stringify({ ...fresh, turn: overview.turn }) === JSON.stringify(overview))) return;
  overview = { ...fresh, turn };
  tell();
}

export async function change(method, path, body, query) {
  const answer = await api(method, controlApi(path, query), body);
  await reload();
  return answer;
}

addEventListener("hashchange", tell);
watch("control", paced(reload, REST_MS));
