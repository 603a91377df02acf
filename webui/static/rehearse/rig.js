// Who moves the camera: the user, over the table or on foot, or else a briefing, a leader or a flight.
import { MathUtils, Vector3 } from "three";
import { Refusal } from "../lib/api.js";
import { turned } from "../model/frame.js";
import { Steering } from "../model/steering.js";
import { STANCES, Walker } from "./walker.js";

const { degToRad, radToDeg } = MathUtils;
const BACK_M = 45, UP_M = 50, ARC_M = 40;

// Inside the page a pose is { eye, headingDeg (of the grid), pitchDeg, stance }.
export const facing = (eye, target, stance) => {
  const { x, y, z } = target.clone().sub(eye);
  return { eye, headingDeg: radToDeg(Math.atan2(x, -z)), pitchDeg: radToDeg(Math.atan2(y, Math.hypot(x, z))), stance };
};

// With `hop`, a long way between two poses on foot is taken over the roofs.
export function between(from, to, share, hop = false) {
  const eye = from.eye.clone().lerp(to.eye, share), turnDeg = turned(to.headingDeg - from.headingDeg + 180) - 180;
  const liftM = hop ? Math.sin(Math.PI * share) * Math.min(from.eye.distanceTo(to.eye) / 2, ARC_M) : 0;
  eye.y += liftM;
  const stance = hop && share < 1 && !from.eye.equals(to.eye) ? "table" : to.stance;
  return { eye, headingDeg: from.headingDeg + share * turnDeg, pitchDeg: MathUtils.lerp(from.pitchDeg, to.pitchDeg, share) - liftM / 2, stance };
}

export class Rig {
  stance = "table";
  // What has taken the camera from the user, if anything has.
  driver = null;
  onChange = () => {};
  #stage;
  #frame;
  #walker;

  constructor(stage, canvas, frame) {
    [this.#stage, this.#frame] = [stage, frame];
    this.steering = new Steering(stage.camera, canvas, stage.redraw);
    this.steering.follow(stage.world);
    this.#walker = new Walker(stage, canvas);
    stage.onResize = () => this.steering.enabled && this.steering.refit();
    stage.movers.push(() => this.steering.enabled && this.steering.confine(0));
  }

  get pose() {
    const { position, rotation } = this.#stage.camera;
    return { eye: position.clone(), headingDeg: turned(-radToDeg(rotation.y)), pitchDeg: radToDeg(rotation.x), stance: this.stance };
  }

  set pose({ eye, headingDeg, pitchDeg, stance }) {
    this.#stage.camera.position.copy(eye);
    this.#stage.camera.rotation.set(degToRad(MathUtils.clamp(pitchDeg, -90, 90)), -degToRad(headingDeg), 0);
    this.stance = stance;
    this.#handOver();
  }

  // As the appliance spells one.
  told({ eye, headingDeg, pitchDeg, stance } = this.pose) {
    const rounded = (degrees) => Number(degrees.toFixed(2));
    return { at: this.#frame.place(eye), heading_deg: rounded(turned(headingDeg - this.#frame.northDeg)), pitch_deg: rounded(pitchDeg), stance };
  }

  heard({ at, heading_deg, pitch_deg, stance }) {
    return { eye: this.#frame.point(at), headingDeg: heading_deg + this.#frame.northDeg, pitchDeg: pitch_deg, stance };
  }

  // A driver has `stop()`, which is called when another takes its place.
  take(driver) {
    const old = this.driver;
    this.driver = driver;
    if (old !== driver) old?.stop();
    this.#handOver();
  }

  release(driver) {
    if (this.driver === driver) this.take(null);
  }

  standAt(point, stance = this.stance === "table" ? "standing" : this.stance) {
    const { terrain } = this.#stage.world, { headingDeg, pitchDeg } = this.pose;
    if (!point || terrain.height(point) === null) throw new Refusal("That is off the map. Tap mapped ground.");
    if (terrain.isIndoors(point)) throw new Refusal("That is inside a building or an obstacle. Tap open ground.");
    const eye = terrain.walk(point, new Vector3());
    eye.y += STANCES[stance].eyeM;
    this.take(null);
    this.pose = { eye, headingDeg, pitchDeg: this.stance === "table" ? -3 : pitchDeg, stance };
  }

  // From the table, it stands on the open ground that is nearest to the middle of the view.
  adopt(stance) {
    const { world, camera } = this.#stage, { eye, headingDeg } = this.pose;
    if (stance === "table") {
      const back = new Vector3(0, UP_M, BACK_M).applyAxisAngle(camera.up, -degToRad(headingDeg));
      this.take(null);
      if (this.stance !== "table") this.pose = facing(back.add(eye), eye, stance);
      return;
    }
    const middle = this.stance !== "table" ? eye : world.meet(eye, camera.getWorldDirection(new Vector3())) ?? world.box.getCenter(eye);
    const spiral = Array.from({ length: 2000 }, (_, turn) => new Vector3().setFromCylindricalCoords(turn / 10, 2.4 * turn, 0).add(middle));
    this.standAt(spiral.find((point) => world.terrain.height(point) !== null && !world.terrain.isIndoors(point)), stance);
  }

  #handOver() {
    const onTable = this.stance === "table";
    this.#walker.stance = this.driver || onTable ? null : this.stance;
    this.steering.enabled = !this.driver && onTable;
    this.onChange();
    this.#stage.redraw();
  }
}
