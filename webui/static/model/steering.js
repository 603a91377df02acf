// Moving the camera so that nobody gets lost: it looks at the model, from above it, and never from far.
import { MathUtils, MOUSE, Spherical, TOUCH, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const HOME_TILT = MathUtils.degToRad(50), MOST_TILT = MathUtils.degToRad(85);
const NEAREST_M = 2, CLEARANCE_M = 1, FURTHEST = 1.5;
const ZOOM_STEP = 0.6, KEY_PX = 40, KEY_TURN = MathUtils.degToRad(10);
const DOWN = new Vector3(0, -1, 0);
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Steering {
  #camera;
  #controls;
  #tiles = null;
  #box = null;
  #turning = true;
  #atHome = true;

  constructor(camera, canvas, onChange) {
    this.#camera = camera;
    this.#controls = Object.assign(new OrbitControls(camera, canvas), {
      screenSpacePanning: false,
      maxPolarAngle: MOST_TILT,
      minDistance: NEAREST_M,
      rotateSpeed: 0.6,
      zoomToCursor: true,
    });
    this.#controls.addEventListener("change", onChange);
    this.#controls.addEventListener("start", () => this.#takeHold());
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
  }

  // Clockwise from north, in degrees.
  get bearing() {
    return -MathUtils.radToDeg(this.#controls.getAzimuthalAngle());
  }

  get enabled() {
    return this.#controls.enabled;
  }

  // Once enabled, it carries on from wherever something else has left the camera.
  set enabled(enabled) {
    const { position } = this.#camera, ahead = this.#camera.getWorldDirection(new Vector3());
    [this.#controls.enabled, this.#atHome] = [enabled, false];
    if (!enabled) return;
    const seen = this.#tiles.meet(position, ahead), middleM = position.distanceTo(this.#box.getCenter(new Vector3()));
    this.#controls.target.copy(seen ?? ahead.multiplyScalar(middleM).add(position));
  }

  // A model that lies where the last one did is seen from the same place.
  follow(tiles) {
    [this.#tiles, this.#box] = [tiles, tiles.box];
    if (this.#box.distanceToPoint(this.#controls.target) > this.#box.getSize(new Vector3()).length() / 10) this.home();
    this.refit();
  }

  refit() {
    if (!this.#box) return;
    this.#controls.maxDistance = FURTHEST * this.#homeDistance();
    if (this.#atHome) this.home();
  }

  dragTo(deed) {
    this.#turning = deed === "turn";
    const [first, second] = this.#turning ? ["ROTATE", "PAN"] : ["PAN", "ROTATE"];
    this.#controls.mouseButtons = { LEFT: MOUSE[first], MIDDLE: MOUSE.DOLLY, RIGHT: MOUSE[second] };
    this.#controls.touches = { ONE: TOUCH[first], TWO: TOUCH[`DOLLY_${second}`] };
  }

  home() {
    if (!this.#box) return;
    this.#box.getCenter(this.#controls.target);
    this.#stand(this.#homeDistance(), HOME_TILT);
    this.#atHome = true;
  }

  faceNorth() {
    this.#stand(this.#controls.getDistance(), this.#controls.getPolarAngle());
  }

  zoom(steps) {
    this.#takeHold();
    this.#controls.dollyIn(ZOOM_STEP ** steps);
  }

  // Before each frame.
  confine(beyondM) {
    if (!this.#box) return;
    const { target } = this.#controls, camera = this.#camera, { position } = camera, top = this.#box.max.y + CLEARANCE_M;
    this.#carry(this.#box.clampPoint(target, new Vector3()).sub(target));
    const under = position.y < top && this.#tiles.meet(position.clone().setY(top), DOWN);
    if (under) position.y = Math.max(position.y, under.y + CLEARANCE_M);
    camera.lookAt(target);
    const distance = position.distanceTo(target);
    camera.near = distance / 50;
    camera.far = distance + beyondM + 2 * this.#box.getSize(new Vector3()).length();
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  // The pivot slides along the line of sight onto the surface, which shows no jump.
  #takeHold() {
    this.#atHome = false;
    const { position } = this.#camera, seen = this.#tiles?.meet(position, this.#camera.getWorldDirection(new Vector3()));
    const distance = seen?.distanceTo(position);
    if (distance > NEAREST_M && distance < this.#controls.maxDistance) this.#controls.target.copy(seen);
  }

  #carry(shift) {
    this.#controls.target.add(shift);
    this.#camera.position.add(shift);
  }

  #stand(distance, tilt) {
    this.#camera.position.setFromSpherical(new Spherical(distance, tilt, 0)).add(this.#controls.target);
    this.#controls.update();
  }

  #homeDistance() {
    const { x, y, z } = this.#box.getSize(new Vector3()).divideScalar(2), [sin, cos] = [Math.sin(HOME_TILT), Math.cos(HOME_TILT)];
    const upward = Math.tan(MathUtils.degToRad(this.#camera.fov / 2)), across = upward * this.#camera.aspect;
    return Math.max(x / across, (z * cos + y * sin) / upward, NEAREST_M) + z * sin / 2;
  }

  #onKey(event) {
    const arrow = ARROWS[event.key], steps = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (!this.enabled || event.ctrlKey || event.metaKey || event.altKey || !(arrow || steps)) return;
    event.preventDefault();
    if (steps) return this.zoom(steps);
    this.#takeHold();
    if (this.#turning === event.shiftKey) return this.#controls.pan(arrow[0] * KEY_PX, arrow[1] * KEY_PX);
    this.#controls.rotateLeft(arrow[0] * KEY_TURN);
    this.#controls.rotateUp(arrow[1] * KEY_TURN);
  }
}
