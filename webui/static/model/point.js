// A tapped point of the model: its grid reference and its height.
import { byId, onTap, setText } from "../lib/dom.js";
import { toDegrees, toMgrs } from "../lib/mgrs.js";
import { Frame } from "./frame.js";
import { isUnplaced } from "./making.js";

export class TappedPoint {
  #viewer;
  #point = null;
  #state = {};

  constructor(viewer, canvas) {
    this.#viewer = viewer;
    onTap(canvas, (x, y) => this.#choose(viewer.pointAt(x, y)));
  }

  // A new model may have moved the ground from under the point.
  follow(state, shown) {
    const same = shown?.version === this.#state.shown?.version;
    this.#state = { ...state, shown };
    this.#choose(same ? this.#point : null);
  }

  placeRing() {
    const pixel = this.#point && this.#viewer.pixelOf(this.#point);
    byId("ring").hidden = !pixel;
    if (pixel) byId("ring").style.translate = `${pixel[0]}px ${pixel[1]}px`;
  }

  #choose(point) {
    this.#point = point;
    const unplaced = isUnplaced(this.#state), place = point && new Frame(this.#state.shown).place(point);
    const [heading, detail] = !place
      ? ["Tap the model", `for a point's ${unplaced ? "height" : "grid and height"}`]
      : unplaced
      ? ["No grid reference", "until the site is placed"]
      : [toMgrs(place[1], place[0]), toDegrees(place[1], place[0], 6)];
    setText(byId("point-grid"), heading);
    setText(byId("point-degrees"), detail);
    byId("point-figures").hidden = !place;
    if (place) setText(byId("point-height"), `${point.y.toFixed(1)} m`);
    const relative = this.#state.report?.heights === "EGM96" ? "Height" : "Relative height";
    setText(byId("point-figures").querySelector("dt"), unplaced ? "Guessed height" : relative);
    this.placeRing();
  }
}
