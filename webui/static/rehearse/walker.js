// On foot: a drag looks about, and the stick or the keys walk.
import { MathUtils, Vector2, Vector3 } from "three";
import { byId } from "../lib/dom.js";

export const STANCES = { standing: { eyeM: 1.7, pace: 1 }, kneeling: { eyeM: 1, pace: 0.5 }, prone: { eyeM: 0.3, pace: 0.25 } };
const WALK_M_S = 1.5, RUN_M_S = 5, TURN_RAD_S = 1.6, MOST_PITCH = 1.45;
// Rightward, ahead, turning right and looking up. They go by where a key is, whatever the keyboard's language.
const KEYS = {
  KeyW: [0, 1, 0, 0],
  KeyS: [0, -1, 0, 0],
  KeyA: [-1, 0, 0, 0],
  KeyD: [1, 0, 0, 0],
  ArrowUp: [0, 1, 0, 0],
  ArrowDown: [0, -1, 0, 0],
  ArrowLeft: [0, 0, -1, 0],
  ArrowRight: [0, 0, 1, 0],
  PageUp: [0, 0, 0, 1],
  PageDown: [0, 0, 0, -1],
};
const UP = new Vector3(0, 1, 0);

export class Walker {
  // Null while it is not walking.
  stance = null;
  #stage;
  #held = new Set();
  #running = false;
  #stick = new Vector2();

  constructor(stage, canvas) {
    this.#stage = stage;
    stage.movers.push((seconds) => this.#move(seconds));
    let drag = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.stance) return;
      drag = event;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!this.stance || event.pointerId !== drag?.pointerId) return;
      const perPixel = 1.5 * MathUtils.degToRad(stage.camera.fov) / canvas.clientHeight;
      this.#turn((event.clientX - drag.clientX) * perPixel, (drag.clientY - event.clientY) * perPixel);
      drag = event;
      stage.redraw();
    });
    canvas.addEventListener("lostpointercapture", () => drag = null);
    for (const type of ["keydown", "keyup"]) canvas.addEventListener(type, (event) => this.#onKey(event));
    canvas.addEventListener("blur", () => this.#held.clear());
    this.#offerStick(byId("stick"));
  }

  #onKey(event) {
    this.#running = event.shiftKey;
    if (event.type === "keyup") this.#held.delete(event.code);
    if (event.type === "keyup" || !(this.stance && KEYS[event.code]) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#held.add(event.code);
    this.#stage.redraw();
  }

  #offerStick(pad) {
    const push = (event) => {
      const { left, top, width } = pad.getBoundingClientRect(), half = width / 2;
      if (pad.hasPointerCapture(event.pointerId)) this.#stick.set(event.clientX - left - half, top + half - event.clientY);
      else this.#stick.set(0, 0);
      this.#stick.divideScalar(half || 1).clampLength(0, 1);
      pad.firstElementChild.style.translate = `${this.#stick.x * half / 2}px ${-this.#stick.y * half / 2}px`;
      this.#stage.redraw();
    };
    pad.addEventListener("pointerdown", (event) => pad.setPointerCapture(event.pointerId));
    for (const type of ["pointerdown", "pointermove", "lostpointercapture"]) pad.addEventListener(type, push);
  }

  #turn(right, up) {
    const { rotation } = this.#stage.camera;
    rotation.set(MathUtils.clamp(rotation.x + up, -MOST_PITCH, MOST_PITCH), rotation.y - right, 0);
  }

  #move(seconds) {
    if (!this.stance) return false;
    const { camera: { position, rotation }, world: { terrain } } = this.#stage, { eyeM, pace } = STANCES[this.stance];
    const [right, ahead, turn, up] = [0, 1, 2, 3].map((axis) => [...this.#held].reduce((sum, key) => sum + KEYS[key][axis], 0));
    this.#turn(turn * TURN_RAD_S * seconds, up * TURN_RAD_S * seconds / 2);
    const velocity = new Vector2(right, ahead).setLength(this.#running ? RUN_M_S : WALK_M_S);
    velocity.addScaledVector(this.#stick, RUN_M_S * this.#stick.length()).multiplyScalar(pace * seconds);
    const shift = new Vector3(velocity.x, 0, -velocity.y).applyAxisAngle(UP, rotation.y);
    position.copy(terrain.walk(position.clone().addScaledVector(UP, -eyeM), shift)).addScaledVector(UP, eyeM);
    return this.#held.size > 0 || this.#stick.length() > 0;
  }
}
