// The scene on a canvas. Shadows take a frame of their own.
import { DepthTexture, LessEqualCompare, LinearFilter, OrthographicCamera, RedFormat, Scene, Vector3, WebGLRenderTarget } from "three";
import { byId } from "../lib/dom.js";
import { Canvas } from "../model/canvas.js";
import { shared } from "./looks.js";

const FIELD_DEG = 55, LONGEST_FRAME_S = 0.5;
const SHADOW_PX = 2048, LEAST_SHADOWED_M = 80, SHADOW_DEPTH_M = 1500;

function depthTarget(side) {
  const depthTexture = Object.assign(new DepthTexture(side, side), { compareFunction: LessEqualCompare, minFilter: LinearFilter, magFilter: LinearFilter });
  return new WebGLRenderTarget(side, side, { depthTexture, format: RedFormat });
}

export class Stage extends Canvas {
  scene = new Scene();
  world = null;
  // While a sensor's picture covers the scene, only its depth is drawn.
  covered = false;
  // Each is called before a frame, with the seconds since the last. It returns true if it wants another.
  movers = [];
  // Each is called after one.
  watchers = [];
  // The most that any frame has cost.
  most = { triangles: 0, calls: 0 };
  #sun = new OrthographicCamera();
  #shadows = depthTarget(SHADOW_PX);
  #spare = depthTarget(1);
  #shadowed = null;
  #justShadowed = false;
  #lastMs = null;

  constructor(canvas) {
    super(canvas, FIELD_DEG);
    this.camera.rotation.order = "YXZ";
    this.onResize = () => {};
    for (const change of ["webglcontextlost", "webglcontextrestored"]) {
      canvas.addEventListener(change, () => {
        byId("lost").hidden = !this.lost;
        this.relight();
      });
    }
  }

  relight() {
    this.#shadowed = null;
    this.redraw();
  }

  resized() {
    this.onResize();
    this.redraw();
  }

  meet(origin, direction) {
    return this.world.meet(origin, direction);
  }

  draw() {
    const { world, camera } = this, nowMs = performance.now();
    if (!world) return;
    const seconds = Math.min((nowMs - (this.#lastMs ?? nowMs - 16)) / 1000, LONGEST_FRAME_S);
    const moving = this.movers.filter((move) => move(seconds)).length > 0;
    this.#lastMs = moving ? nowMs : null;
    if (moving) this.redraw();
    const aboveM = camera.position.y - (world.terrain.height(camera.position) ?? world.box.min.y);
    Object.assign(camera, { near: Math.max(0.1, Math.min(aboveM - 20, 500) / 20), far: 30000 }).updateProjectionMatrix();
    camera.updateMatrixWorld();
    if (this.lost) return;
    if ((this.#justShadowed = !this.#justShadowed && this.#castShadows(aboveM))) return this.redraw();
    world.ready(camera, this.renderer);
    this.#render(this.scene, camera, null, this.covered);
    for (const watcher of this.watchers) watcher();
  }

  // They cover what is ahead and near, or from high up the whole site. Returns whether it drew them again.
  #castShadows(aboveM) {
    const { world, camera } = this, sun = this.#sun, wholeM = world.box.getSize(new Vector3()).length() / 2;
    const halfM = Math.min(Math.max(LEAST_SHADOWED_M, 2 * aboveM), Math.max(wholeM, LEAST_SHADOWED_M));
    const ahead = camera.getWorldDirection(new Vector3()).setY(0).multiplyScalar(halfM / 2).add(camera.position);
    const middle = halfM >= wholeM ? world.box.getCenter(ahead) : world.box.clampPoint(ahead.setY(camera.position.y - aboveM), ahead);
    const was = this.#shadowed;
    if (was && was.middle.distanceTo(middle) + Math.abs(was.halfM - halfM) < halfM / 3) return false;
    this.#shadowed = { middle, halfM };
    const edgeM = 1.15 * halfM;
    Object.assign(sun, { left: -edgeM, right: edgeM, top: edgeM, bottom: -edgeM, near: -SHADOW_DEPTH_M, far: SHADOW_DEPTH_M });
    sun.position.copy(middle).add(shared.towards.value);
    sun.lookAt(middle);
    sun.updateProjectionMatrix();
    sun.updateMatrixWorld();
    world.readyShadows(sun, camera.position);
    // A picture cannot be drawn into while a shader holds it.
    this.renderer.initRenderTarget(this.#spare);
    shared.shadowMap.value = this.#spare.depthTexture;
    this.#render(world, sun, this.#shadows, true);
    shared.shadowMap.value = this.#shadows.depthTexture;
    shared.shadowMatrix.value.multiplyMatrices(sun.projectionMatrix, sun.matrixWorldInverse);
    shared.shadowTexelM.value = 2 * edgeM / SHADOW_PX;
    return true;
  }

  #render(scene, camera, target, depthOnly) {
    shared.depthOnly.value = depthOnly;
    this.renderer.setRenderTarget(target);
    this.renderer.render(scene, camera);
    for (const key of Object.keys(this.most)) this.most[key] = Math.max(this.most[key], this.renderer.info.render[key]);
  }
}
