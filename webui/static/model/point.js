// A tapped point of the model: its grid reference and its height.
import { byId, setText } from "../lib/dom.js";
import { toDegrees, toMgrs } from "../lib/mgrs.js";
import { ups, utm } from "../lib/utm.js";
import { isUnplaced } from "./making.js";

const TAP_PX = 8, POLAR_ZONE = 61;

// `epsg` is 326zz in the north, and 327zz in the south.
function locate({ epsg, east_m, north_m }, { x, y, z }) {
  const zone = epsg % 100, south = epsg > 32700;
  const [lon, lat] = (zone === POLAR_ZONE ? ups(south) : utm(zone, south)).inverse(east_m + x, north_m - z);
  return { lat, lon, heightM: y };
}

export class TappedPoint {
  #viewer;
  #point = null;
  #state = {};

  constructor(viewer, canvas) {
    this.#viewer = viewer;
    let pressed = null;
    const strayed = ({ clientX, clientY }) => Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > TAP_PX;
    canvas.addEventListener("pointerdown", (event) => pressed = event.isPrimary && event.button === 0 ? event : null);
    canvas.addEventListener("pointermove", (event) => pressed &&= strayed(event) ? null : pressed);
    canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => pressed && this.#choose(viewer.pointAt(offsetX, offsetY)));
    canvas.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#choose(viewer.pointAt(canvas.clientWidth / 2, canvas.clientHeight / 2));
    });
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
    const unplaced = isUnplaced(this.#state), place = point && locate(this.#state.shown, point);
    const [heading, detail] = !place
      ? ["Tap the model", `for a point's ${unplaced ? "height" : "grid and height"}`]
      : unplaced
      ? ["No grid reference", "until the site is placed"]
      : [toMgrs(place.lat, place.lon), toDegrees(place.lat, place.lon, 6)];
    setText(byId("point-grid"), heading);
    setText(byId("point-degrees"), detail);
    byId("point-figures").hidden = !place;
    if (place) setText(byId("point-height"), `${place.heightM.toFixed(1)} m`);
    const relative = this.#state.report?.heights === "EGM96" ? "Height" : "Relative height";
    setText(byId("point-figures").querySelector("dt"), unplaced ? "Guessed height" : relative);
    this.placeRing();
  }
}
