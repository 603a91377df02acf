// Lines and labelled pins in the scene, in named sets. A line shows faintly through whatever hides it.
import { BufferGeometry, Color, DoubleSide, Float32BufferAttribute, GreaterDepth, Group, LessEqualDepth, LinearSRGBColorSpace, Mesh, ShaderMaterial } from "three";
import { shaders } from "./shaders.js";

export const COLOURS = { red: "#ff6b61", yellow: "#ffc247", green: "#4cd38a", blue: "#5cc0ff", violet: "#d2a1ff", grey: "#b8b8b8", white: "#ffffff" };
export const OF_VERDICT = { seen: "red", foliage: "yellow", hidden: "blue", unknown: "grey" };
const LIFT_M = 0.12, MOST_DRAPED = 1500;

const ribbon = (opacity, depthFunc) =>
  new ShaderMaterial({
    vertexShader: shaders["ribbon.vert"],
    fragmentShader: shaders["ribbon.frag"],
    defines: { opacity },
    ...{ side: DoubleSide, forceSinglePass: true, transparent: true, depthWrite: false, depthFunc },
  });

export class Marks extends Group {
  sets = new Map();
  #materials = [ribbon(0.95, LessEqualDepth), ribbon(0.22, GreaterDepth)];

  constructor(stage, frame) {
    super();
    Object.assign(this, { stage, frame });
  }

  // A line is { points, colour, widthM } and a pin { point, text, colour }.
  set(name, lines = [], pins = []) {
    const old = this.sets.get(name)?.meshes ?? [], values = { position: [], along: [], paint: [], side: [] }, faces = [];
    for (const mesh of old) mesh.removeFromParent().geometry.dispose();
    for (const { points, colour, widthM = 0.12 } of lines) {
      const paint = new Color().setStyle(COLOURS[colour], LinearSRGBColorSpace);
      for (let end = 1; end < points.length; end++) {
        const along = points[end].clone().sub(points[end - 1]), first = values.side.length;
        faces.push(...[0, 1, 2, 2, 1, 3].map((corner) => first + corner));
        for (let corner = 0; corner < 4; corner++) {
          values.position.push(...points[end - (corner < 2)]);
          values.along.push(...along);
          values.paint.push(...paint);
          values.side.push((corner % 2 - 0.5) * widthM);
        }
      }
    }
    const geometry = new BufferGeometry().setIndex(faces);
    for (const [key, list] of Object.entries(values)) geometry.setAttribute(key, new Float32BufferAttribute(list, key === "side" ? 1 : 3));
    const meshes = faces.length ? this.#materials.map((each) => Object.assign(new Mesh(geometry, each), { frustumCulled: false })) : [];
    for (const mesh of meshes) this.add(mesh);
    this.sets.set(name, { lines, pins, meshes });
    this.stage.redraw();
  }

  onGround(point) {
    const { terrain, box } = this.stage.world;
    return point.clone().setY((terrain.height(point) ?? box.min.y) + LIFT_M);
  }

  // Points on the ground along a line through places, between two distances along it.
  draped(places, fromM = 0, toM = Infinity) {
    const corners = places.map(([lon, lat]) => this.frame.point([lon, lat])), points = [];
    const lengths = corners.slice(1).map((corner, leg) => corner.distanceTo(corners[leg]));
    const stepM = Math.max(1, lengths.reduce((a, b) => a + b, 0) / MOST_DRAPED);
    let startM = 0;
    lengths.forEach((lengthM, leg) => {
      const [a, b] = [Math.max(fromM - startM, 0), Math.min(toM - startM, lengthM)], steps = Math.ceil((b - a) / stepM);
      for (let step = points.length ? 1 : 0; b > a && step <= steps; step++) {
        points.push(this.onGround(corners[leg].clone().lerp(corners[leg + 1], (a + (b - a) * step / steps) / lengthM)));
      }
      startM += lengthM;
    });
    return points;
  }
}
