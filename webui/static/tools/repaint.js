// Putting a wrong class right: draw round it, and say what it is.
import { api, siteApi } from "../lib/api.js";
import { byId, newId, onPress, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { refresh, watch } from "../lib/live.js";
import { collection, COLOURS, feature } from "../map/base.js";
import { FEWEST_POINTS } from "./shapes.js";

export function offerRepaint(map, panels, sketch) {
  let repaints = [], id = newId(), open = false;
  map.addSource("repaints", { type: "geojson", data: collection([]), maxzoom: 22 });
  const paint = { "line-color": COLOURS.white, "line-width": 2, "line-dasharray": [1, 1] };
  map.addLayer({ id: "repaints", type: "line", source: "repaints", paint }, "top-of-plan");

  function show() {
    const rings = open ? repaints.map(({ points }) => [...points, points[0]]) : [];
    map.getSource("repaints").setData(collection([feature("MultiLineString", rings)]));
    const enough = sketch.points.length >= FEWEST_POINTS.area, kept = repaints.length ? ` ${plural(repaints.length, "repaint")} kept.` : "";
    setText(byId("repaint-hint"), enough ? "What is it really?" : `Tap each corner of what is wrong.${kept}`);
    byId("paints").hidden = !enough;
    byId("repaint-undo").disabled = !sketch.points.length && !repaints.length;
    setText(byId("repaint-undo"), sketch.points.length ? "Undo the corner" : "Undo the last repaint");
  }
  async function read() {
    ({ repaints } = await api("GET", siteApi("repaints")));
    show();
  }
  async function change(method, name, content) {
    await api(method, siteApi(`repaints/${name}`), content);
    id = newId();
    sketch.replace([]);
    refresh();
    await read();
  }

  watch("repaints", () => open && read());
  byId("start-repaint").addEventListener("click", () => {
    const leave = () => {
      open = false;
      sketch.stop();
      show();
    };
    panels.open("repaint", { tap: ({ lngLat }) => sketch.add(lngLat), leave });
    open = true;
    sketch.start({ kind: "area", points: [] }, show);
    read();
  });
  for (const button of byId("paints").children) {
    onPress(button, () => change("PUT", id, { paint: button.dataset.paint, points: sketch.points }));
  }
  onPress(byId("repaint-undo"), () => sketch.points.length ? sketch.replace(sketch.points.slice(0, -1)) : change("DELETE", repaints.at(-1).id));
}
