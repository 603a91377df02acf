// The Route tab: a way through tapped points, with its legs, its profile and where it can be seen.
import { api, Refusal, siteApi } from "../lib/api.js";
import { acting, byId, download, element, newId, setText } from "../lib/dom.js";
import { distance, duration } from "../lib/format.js";
import { drawProfile } from "../lib/profile.js";
import { allMarkers, saveMarker, watchMarkers } from "../tools/marker-store.js";
import { bearing } from "../tools/wording.js";
import { OF_VERDICT } from "./marks.js";
import { ask, change, keptUp, onChange, show } from "./show.js";

const EXPOSURES = { seen: "In sight", foliage: "Behind foliage", unknown: "Unknown" };
const walked = (seconds) => seconds < 60 || seconds > 600 ? duration(seconds) : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;

function tell({ length_m, seconds, climb_m, profile, legs, exposed, barred }) {
  const inSightS = exposed.filter(({ verdict }) => verdict !== "foliage").reduce((sum, each) => sum + each.seconds, 0);
  const figures = { length: distance(length_m), time: walked(seconds), climb: distance(climb_m), exposed: show.watchers.length ? walked(inSightS) : "–" };
  for (const [name, text] of Object.entries(figures)) setText(byId(`route-${name}`), text);
  const stretch = ({ from_m, to_m }) => `from ${from_m.toFixed(0)} to ${to_m.toFixed(0)} m`;
  byId("barred").hidden = !barred.length;
  setText(byId("barred"), `It crosses ${barred.slice(0, 4).map((each) => `${each.by} ${stretch(each)}`).join(", ")}${barred.length > 4 ? ", and more" : ""}.`);
  drawProfile(byId("route-profile"), [{ points: profile, kind: "ground" }]);
  const row = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  byId("legs").replaceChildren(...legs.map((leg, at) =>
    row(`${at + 1}`, distance(leg.length_m), bearing(leg, "degrees magnetic"), bearing(leg, "mils grid"), walked(leg.seconds))
  ));
  byId("stretches").replaceChildren(...exposed.map((each) => element("li", {}, `${EXPOSURES[each.verdict]} ${stretch(each)}: ${walked(each.seconds)}`)));
}

export function routeTool({ stage, frame, marks }) {
  const [hint, way, kept, name] = ["route-hint", "way", "kept-routes", "route-name"].map(byId);
  let stops = [], found = null, brought = [], last = null;
  const conditions = () => ({ watchers: show.watchers, target_m: show.target_m });
  const pin = (place, text) => ({ point: marks.onGround(frame.point(place)), text, colour: "green" });

  // The answer that finds a way also describes it, so that is not asked for again.
  async function search(points) {
    const given = conditions(), answer = await ask("route", { points, way: way.value, ...given, gpx: false });
    last = { answer, given: JSON.stringify(given) };
    return answer.points;
  }

  function about(points) {
    const known = last?.answer.points === points && last.given === JSON.stringify(conditions());
    return known ? last.answer : ask("route", { points, ...conditions(), gpx: false });
  }

  const find = keptUp(way, async () => {
    marks.set("stops", [], way.value === "drawn" && stops.length > 1 ? [] : stops.map((place, at) => pin(place, at ? "" : "Start")));
    const asked = stops;
    let points = null;
    try {
      if (asked.length > 1) points = way.value === "drawn" ? asked : await search(asked);
    } finally {
      if (stops === asked) change({ route: found = points });
    }
  });

  const describe = keptUp(hint, async () => {
    const points = show.route, answer = points && await about(points);
    byId("route-about").hidden = !answer;
    if (!answer) return marks.set("route");
    tell(answer);
    const piece = ({ from_m, to_m }, colour, widthM) => ({ points: marks.draped(points, from_m, to_m), colour, widthM });
    marks.set("route", [
      piece({}, "green", 0.2),
      ...answer.exposed.map((each) => piece(each, OF_VERDICT[each.verdict], 0.2)),
      ...answer.barred.map((each) => piece(each, "violet", 0.6)),
    ], [pin(points[0], "Start"), pin(points.at(-1), "End")]);
  }, () => {
    byId("route-about").hidden = true;
    marks.set("route");
  });

  function offer() {
    const lines = [...brought, ...allMarkers().filter(({ kind }) => kind === "line")];
    kept.replaceChildren(element("option", { value: "" }, "Open a route"), ...lines.map((line) => element("option", { line }, line.name)));
    kept.hidden = !lines.length;
  }

  function open(line) {
    [stops, way.value, name.value, kept.value] = [line.points, "drawn", line.name, ""];
    find();
  }

  onChange(["route"], () => {
    if (show.route === found) return;
    // A briefing or the leader has put it there.
    [stops, found, way.value] = [show.route ?? [], show.route, show.route ? "drawn" : way.value];
    marks.set("stops");
  });
  onChange(["route", "watchers", "target_m"], describe);
  onChange(["watchers", "target_m"], () => way.value === "hidden" && stops.length && find());
  way.addEventListener("change", find);
  kept.addEventListener("change", () => kept.value && open(kept.selectedOptions[0].line));
  watchMarkers(offer);
  byId("gpx-file").addEventListener("change", ({ target }) =>
    acting(byId("gpx-in"), async () => {
      const [file] = target.files, bytes = file && new Blob([await file.arrayBuffer()]);
      target.value = "";
      if (!file) return;
      brought = (await api("POST", siteApi("rehearsal/gpx"), bytes)).routes;
      offer();
      open(brought[0]);
    }));
  const called = () => name.value.trim() || "Route";
  const setStops = (places) => {
    stops = places;
    find();
  };
  return {
    hint,
    buttons: {
      "route-undo": () => setStops(stops.slice(0, -1)),
      "route-clear": () => setStops([]),
      "gpx-in": () => byId("gpx-file").click(),
      async "gpx-out"() {
        download(new Blob([(await ask("route", { points: show.route, name: called() })).gpx], { type: "application/gpx+xml" }), `${called()}.gpx`);
      },
      "keep-route": () => saveMarker({ id: newId(), version: 0, kind: "line", points: show.route, name: called(), colour: "green" }),
    },
    tap(point) {
      if (!point) throw new Refusal("That is off the map. Tap mapped ground.");
      if (way.value !== "drawn" && stage.world.terrain.isIndoors(point)) throw new Refusal("That is inside a building or an obstacle. Tap open ground.");
      setStops([...stops, frame.place(point).slice(0, 2)]);
    },
  };
}
