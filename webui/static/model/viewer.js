// The model on a canvas.
import { Color, Scene } from "three";
import { Canvas } from "./canvas.js";
import { loadHorizon } from "./horizon.js";
import { SiteScenery } from "./scenery.js";
import { Steering } from "./steering.js";
import { SiteTiles } from "./tiles.js";

const FIELD_DEG = 45, GROUND = "#1c252e", SKY = "#a9c4dd";

export class Viewer extends Canvas {
  tiles = null;
  horizon = null;
  #horizonOf = null;
  #scene = new Scene();
  #onDrawn;

  constructor(canvas, onDrawn) {
    super(canvas, FIELD_DEG);
    this.#onDrawn = onDrawn;
    this.#scene.background = new Color(GROUND);
    this.steering = new Steering(this.camera, canvas, this.redraw);
    for (const change of ["webglcontextlost", "webglcontextrestored"]) canvas.addEventListener(change, this.redraw);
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

  meet(origin, direction) {
    return this.tiles?.meet(origin, direction);
  }

  resized() {
    this.steering.refit();
    this.draw(); // At once, for a canvas that has been resized is blank.
  }

  draw() {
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
