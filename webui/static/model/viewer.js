// The model on a canvas. A frame is drawn only when something has changed, to spare the battery.
import { Color, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { loadHorizon } from "./horizon.js";
import { SiteScenery } from "./scenery.js";
import { Steering } from "./steering.js";
import { SiteTiles } from "./tiles.js";

const FIELD_DEG = 45, MOST_PIXEL_RATIO = 2, GROUND = "#1c252e", SKY = "#a9c4dd";
// Dense screens need no smoothing, which costs memory.
export const CONTEXT = { antialias: devicePixelRatio < MOST_PIXEL_RATIO, alpha: false };

export class Viewer {
  camera = new PerspectiveCamera(FIELD_DEG);
  tiles = null;
  horizon = null;
  #horizonOf = null;
  #scene = new Scene();
  #due = false;
  #onDrawn;

  constructor(canvas, onDrawn) {
    this.#onDrawn = onDrawn;
    this.#scene.background = new Color(GROUND);
    this.renderer = new WebGLRenderer({ canvas, context: canvas.getContext("webgl2") });
    this.steering = new Steering(this.camera, canvas, this.redraw);
    new ResizeObserver(() => this.#resize()).observe(canvas);
    for (const change of ["webglcontextlost", "webglcontextrestored"]) canvas.addEventListener(change, this.redraw);
  }

  // A phone takes the graphics away when it is short of memory, and may not give them back.
  get lost() {
    return this.renderer.getContext().isContextLost();
  }

  // Null shows nothing, and frees the memory.
  show(version, clean) {
    this.tiles?.dispose();
    const tiles = this.tiles = version && new (clean ? SiteScenery : SiteTiles)(version, this.redraw);
    if (!tiles) return;
    tiles.setCamera?.(this.camera);
    tiles.addEventListener("ready", () => tiles === this.tiles && this.steering.follow(tiles));
    this.#scene.add(tiles.group);
    this.redraw();
  }

  // `version` is the scene's, of whose ground the horizon is made.
  async followHorizon(version) {
    if (version === this.#horizonOf) return;
    this.#horizonOf = version;
    const horizon = version && await loadHorizon();
    if (version !== this.#horizonOf) return;
    const old = this.horizon?.removeFromParent();
    for (const each of [old?.geometry, old?.material, old?.material.map]) each?.dispose();
    this.horizon = horizon;
    if (horizon) this.#scene.add(horizon);
    this.#scene.background.set(horizon ? SKY : GROUND);
    this.redraw();
  }

  // The point of the model at a pixel of the canvas, if there is one.
  pointAt(x, y) {
    const { clientWidth, clientHeight } = this.renderer.domElement, { position } = this.camera;
    const along = new Vector3(2 * x / clientWidth - 1, 1 - 2 * y / clientHeight, 0).unproject(this.camera).sub(position);
    return this.tiles?.meet(position, along.normalize());
  }

  // Null if it is behind the camera.
  pixelOf(point) {
    const { clientWidth, clientHeight } = this.renderer.domElement, { x, y, z } = point.clone().project(this.camera);
    return Math.abs(z) < 1 ? [(1 + x) * clientWidth / 2, (1 - y) * clientHeight / 2] : null;
  }

  redraw = () => {
    if (!this.#due) requestAnimationFrame(() => this.#draw());
    this.#due = true;
  };

  #resize() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (!clientWidth || !clientHeight) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, MOST_PIXEL_RATIO));
    this.camera.aspect = clientWidth / clientHeight;
    this.steering.refit();
    this.#draw(); // At once, for a canvas that has been resized is blank.
  }

  #draw() {
    this.#due = false;
    const { tiles } = this;
    if (!tiles) return;
    this.steering.confine(this.horizon?.reachM ?? 0);
    tiles.setResolutionFromRenderer?.(this.camera, this.renderer);
    tiles.update?.();
    this.renderer.render(this.#scene, this.camera);
    this.#onDrawn();
    requestAnimationFrame(() => tiles.hasRoomAgain && this.redraw());
  }
}
