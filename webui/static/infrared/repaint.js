// Putting a wrong material right: draw round it, and say what it is.
import { api, siteApi } from "../lib/api.js";
import { byId, element, newId, onPress, setText } from "../lib/dom.js";
import { FEWEST_POINTS } from "../tools/shapes.js";
import { Sketch } from "../tools/sketch.js";
import { called } from "./wording.js";

const GROUPS = { Ground: ["ground", "road", "water"], Roofs: ["roof"], Walls: ["wall", "window"], Plants: ["leaves", "needles", "twigs", "bark"], Objects: ["pole", "fence", "box"] };

export class Repaint {
  #sketch;
  #repaints = [];

  constructor(map, changed) {
    this.#sketch = new Sketch(map);
    const change = async (method, id, content) => {
      await api(method, siteApi(`infrared/repaints/${id}`), content);
      this.#sketch.replace([]);
      await this.#read();
      changed();
    };
    onPress(byId("start-repaint"), async () => {
      await this.#read();
      byId("repaint").hidden = false;
      this.#sketch.start({ kind: "area", points: [] }, () => this.#show());
      this.#show();
    });
    onPress(byId("apply-paint"), () => change("PUT", newId(), { paint: byId("paint").value, points: this.#sketch.points }));
    onPress(byId("repaint-undo"), () => {
      const { points } = this.#sketch;
      return points.length ? this.#sketch.replace(points.slice(0, -1)) : change("DELETE", this.#repaints.at(-1).id);
    });
    byId("end-repaint").addEventListener("click", () => this.close());
  }

  // False unless it is open.
  takes(place) {
    if (!byId("repaint").hidden) this.#sketch.add(place);
    return !byId("repaint").hidden;
  }

  close() {
    if (!byId("repaint").hidden) this.#sketch.stop();
    byId("repaint").hidden = true;
  }

  async #read() {
    const { materials, repaints } = await api("GET", siteApi("infrared/materials")), chosen = byId("paint").value;
    const option = ({ name }) => element("option", { value: name, selected: name === chosen }, called(name));
    const group = ([label, uses]) => element("optgroup", { label }, ...materials.filter((each) => uses.includes(each.uses[0])).map(option));
    byId("paint").replaceChildren(...Object.entries(GROUPS).map(group));
    this.#repaints = repaints;
    this.#show();
  }

  #show() {
    const corners = this.#sketch.points.length, enough = corners >= FEWEST_POINTS.area;
    setText(byId("repaint-hint"), enough ? "What is it really made of?" : "Tap each corner of what is wrong. Draw round the whole of a building.");
    byId("apply-paint").disabled = !enough;
    byId("repaint-undo").disabled = !corners && !this.#repaints.length;
    setText(byId("repaint-undo"), corners ? "Undo the corner" : "Undo the last repaint");
  }
}
