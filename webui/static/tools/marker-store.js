// The site's markers, fetched again whenever the news says that they have changed.
import { api, Refusal, siteApi } from "../lib/api.js";
import { watch } from "../lib/live.js";

const RETRY_MS = 1000;
const listeners = [];
let markers = [], asked = 0, shown = 0;

export const allMarkers = () => markers;
export const markerById = (id) => markers.find((marker) => marker.id === id);

export function watchMarkers(listener) {
  if (listeners.push(listener) === 1) watch("markers", keepUp);
  listener(markers);
}

export async function fetchMarkers() {
  const turn = ++asked, answer = await api("GET", siteApi("markers"));
  if (turn > shown) tell(answer.markers, turn);
}

export async function saveMarker({ id, ...rest }) {
  const saved = await api("PUT", siteApi(`markers/${id}`), rest, { timeoutMs: 10000 });
  const index = markers.findIndex((marker) => marker.id === id);
  if (index < 0) tell([...markers, saved]);
  else if (markers[index].version < saved.version) tell(markers.with(index, saved));
}

export async function deleteMarker({ id, version }) {
  await api("DELETE", siteApi(`markers/${id}?version=${version}`), undefined, { timeoutMs: 10000 });
  tell(markers.filter((marker) => marker.id !== id));
}

function tell(now, turn = shown) {
  [markers, shown] = [now, turn];
  for (const listener of listeners) listener(markers);
}

async function keepUp() {
  const turn = asked + 1;
  try {
    await fetchMarkers();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    setTimeout(() => turn === asked && keepUp(), RETRY_MS);
  }
}
