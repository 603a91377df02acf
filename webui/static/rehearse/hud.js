// What is drawn over the scene: labels, the compass, and the small map with its grid.
import { MathUtils } from "three";
import { byId, setText } from "../lib/dom.js";
import { WINDS } from "../lib/format.js";
import { digitsOf, toMgrs } from "../lib/mgrs.js";
import { turned } from "../model/frame.js";
import { COLOURS } from "./marks.js";

const INK = "#0d1217", TAPE_PX = 28, PX_A_DEGREE = 2.4, EDGE_PX = 8, SHOWN_ON_FOOT_M = 130;

export class Hud {
  large = false;
  #overview = new Image();

  constructor(stage, rig, marks, index) {
    Object.assign(this, { stage, rig, marks, index, frame: marks.frame, canvas: byId("hud") });
    this.pen = this.canvas.getContext("2d");
    this.#overview.onload = stage.redraw;
    this.#overview.src = stage.world.address("overview.jpg");
    stage.watchers.push(() => this.#draw());
  }

  #draw() {
    const { canvas, pen, rig: { pose }, frame } = this, { width, height } = this.stage.renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.scale(width / canvas.clientWidth, height / canvas.clientHeight);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    for (const { point, text, colour } of [...this.marks.sets.values()].flatMap(({ pins }) => pins)) {
      const pixel = this.stage.pixelOf(point);
      if (!pixel) continue;
      this.#dot(...pixel, 5, colour);
      this.#write(text, pixel[0], pixel[1] - 15, colour);
    }
    const magneticDeg = turned(pose.headingDeg - frame.northDeg - this.index.magnetism.declination_deg), [lon, lat] = frame.place(pose.eye);
    this.#tape(magneticDeg);
    this.#map(pose);
    setText(byId("whereabouts"), `${toMgrs(lat, lon)} · ${String(Math.round(magneticDeg) % 360).padStart(3, "0")}° M`);
  }

  #write(text, x, y, colour = "white") {
    Object.assign(this.pen, { strokeStyle: INK, lineWidth: 3, fillStyle: COLOURS[colour] });
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }

  #dot(x, y, radius, colour) {
    const pen = Object.assign(this.pen, { strokeStyle: INK, lineWidth: 1.5, fillStyle: COLOURS[colour] });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  #stroke(pixels, style, lineWidth) {
    const pen = Object.assign(this.pen, { strokeStyle: style, lineWidth });
    pen.beginPath();
    for (const pixel of pixels) pen.lineTo(...pixel);
    pen.stroke();
  }

  #tape(magneticDeg) {
    const middle = this.canvas.clientWidth / 2, reachDeg = Math.min(60, (middle - 80) / PX_A_DEGREE);
    for (let degrees = 15 * Math.ceil((magneticDeg - reachDeg) / 15); degrees < magneticDeg + reachDeg; degrees += 15) {
      const wind = WINDS[turned(degrees) / 45];
      this.#write(wind ?? String(turned(degrees)), middle + (degrees - magneticDeg) * PX_A_DEGREE, TAPE_PX / 2, wind ? "yellow" : "white");
    }
    for (const [style, width] of [[INK, 4], ["#fff", 2]]) this.#stroke([[middle, TAPE_PX - 7], [middle, TAPE_PX]], style, width);
  }

  // Grid north is up. On foot it is centred on the walker.
  #map({ eye, headingDeg, stance }) {
    const { pen, frame, canvas: { clientWidth, clientHeight } } = this, [west, south, east, north] = this.index.overview;
    const side = Math.min(clientWidth, clientHeight - 2 * TAPE_PX) * (this.large ? 0.8 : 0.3), top = TAPE_PX + 4;
    const whole = this.large || stance === "table", spanM = whole ? east - west : SHOWN_ON_FOOT_M;
    const [middleX, middleZ] = whole ? [(west + east) / 2, -(south + north) / 2] : [eye.x, eye.z];
    const pixel = ({ x, z }) => [EDGE_PX + side * (0.5 + (x - middleX) / spanM), top + side * (0.5 + (z - middleZ) / spanM)];
    pen.save();
    pen.beginPath();
    pen.roundRect(EDGE_PX, top, side, side, 8);
    Object.assign(pen, { strokeStyle: INK, lineWidth: 3, fillStyle: "#39424b", font: "600 10px system-ui, sans-serif" }).stroke();
    pen.fill();
    pen.clip();
    const sizePx = side * (east - west) / spanM;
    if (this.#overview.naturalWidth) pen.drawImage(this.#overview, ...pixel({ x: west, z: -north }), sizePx, sizePx);
    const everyM = spanM > 100 * side / 24 ? 1000 : 100;
    const lines = (middleM) => {
      const first = Math.ceil((middleM - spanM / 2) / everyM), last = Math.floor((middleM + spanM / 2) / everyM);
      return Array.from({ length: last - first + 1 }, (_, line) => (first + line) * everyM);
    };
    for (const metres of lines(frame.eastM + middleX)) {
      const [x] = pixel({ x: metres - frame.eastM, z: 0 });
      this.#stroke([[x, top], [x, top + side]], "#ffffff90", 1);
      this.#write(digitsOf(metres, 3), x, top + side - 7);
    }
    for (const metres of lines(frame.northM - middleZ)) {
      const [, y] = pixel({ x: 0, z: frame.northM - metres });
      this.#stroke([[EDGE_PX, y], [EDGE_PX + side, y]], "#ffffff90", 1);
      this.#write(digitsOf(metres, 3), EDGE_PX + 13, y);
    }
    for (const { lines, pins } of this.marks.sets.values()) {
      for (const { points, colour } of lines) this.#stroke(points.map(pixel), COLOURS[colour], 2);
      for (const { point, colour } of pins) this.#dot(...pixel(point), 3, colour);
    }
    const [x, y] = pixel(eye).map((each, axis) => MathUtils.clamp(each, [EDGE_PX, top][axis] + 4, [EDGE_PX, top][axis] + side - 4));
    const ahead = MathUtils.degToRad(headingDeg - 90), half = Math.atan(Math.tan(MathUtils.degToRad(this.stage.camera.fov / 2)) * this.stage.camera.aspect);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, 28, ahead - half, ahead + half);
    Object.assign(pen, { fillStyle: "#ffffff80" }).fill();
    this.#dot(x, y, 4, "white");
    pen.restore();
  }
}
