// The finished map's holes and thin overlap, outlined, and the one tap that plans a flight over them.
import { api, Refusal, siteApi, sitePage } from "../lib/api.js";
import { byId, onPress, setText } from "../lib/dom.js";
import { area, duration, plural } from "../lib/format.js";
import { watch } from "../lib/live.js";
import { collection, COLOURS, feature } from "../map/base.js";

const NONE = { outlines: [] };
const TIMEOUT_MS = 60000, RETRY_MS = 10000;

function advice({ flight, refusal, unfinished }) {
  if (unfinished) return "The survey is not flown to its end: go on with it on Fly.";
  if (flight) return `A flight of ${duration(flight.seconds)} fills them, with ${plural(flight.photos, "photo")}.`;
  return refusal ?? "They are outlined on the map.";
}

function show(map, gaps) {
  map.getSource("gaps").setData(collection([feature("MultiPolygon", gaps.outlines)]));
  byId("gaps").hidden = !gaps.outlines.length;
  if (!gaps.outlines.length) return;
  setText(byId("gaps-size"), `${plural(gaps.outlines.length, "gap")} · ${area(gaps.area_m2)}`);
  setText(byId("gaps-advice"), advice(gaps));
  byId("fill-gaps")?.toggleAttribute("hidden", !gaps.flight);
}

export function offerGapFlight(map) {
  let gaps = NONE, wanted = null;
  map.addSource("gaps", { type: "geojson", data: collection([]), maxzoom: 22 });
  const paint = { "line-color": COLOURS.fair, "line-width": 2, "line-dasharray": [2, 1] };
  map.addLayer({ id: "gaps", type: "line", source: "gaps", paint }, "top-of-plan");

  async function ask(written) {
    try {
      const answer = await api("GET", siteApi("gaps"), undefined, { timeoutMs: TIMEOUT_MS, priority: "low" });
      if (written === wanted) show(map, gaps = answer);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!error.status) setTimeout(() => written === wanted && ask(written), RETRY_MS);
    }
  }
  watch("map", ({ finished, report, written_s }) => {
    const written = finished && report ? written_s : null;
    if (written === wanted) return;
    wanted = written;
    show(map, gaps = NONE);
    if (written !== null) ask(written);
  });
  if (!byId("fill-gaps")) return;
  onPress(byId("fill-gaps"), async () => {
    await api("POST", siteApi("gaps"), {}, { timeoutMs: TIMEOUT_MS });
    location.assign(sitePage(gaps.flight?.by_dji ? "plan" : "fly")); // DJI's own app flies a file from Plan.
  });
}
