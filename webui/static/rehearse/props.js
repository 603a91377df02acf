// The placed objects in the scene, each where it is at the action's seconds. One on a route goes there and back.
import { BufferGeometry, CurvePath, Float32BufferAttribute, Group, LineCurve3, MathUtils, Mesh } from "three";
import { look } from "./looks.js";

const WHEELBASE_M = 1.5;

export class Props extends Group {
  #material = look("placed");
  #geometries = new Map();
  #actors = [];

  constructor(frame, terrain, floorM) {
    super();
    Object.assign(this, { frame, ground: (point) => point.setY(terrain.height(point) ?? floorM) });
  }

  set({ placed, shapes }) {
    for (const geometry of this.#geometries.values()) geometry.dispose();
    this.clear();
    this.#geometries = new Map(Object.entries(shapes).filter(([, shape]) => shape).map(([key, { faces, ...attributes }]) => {
      const geometry = new BufferGeometry().setIndex(faces);
      for (const [name, values] of Object.entries(attributes)) geometry.setAttribute(name, new Float32BufferAttribute(values, 3));
      return [key, geometry];
    }));
    this.#actors = placed.map(({ id, shape, placing }) => {
      const points = placing.points.map((place) => this.frame.point(place)), path = new CurvePath();
      points.slice(1).forEach((point, at) => point.equals(points[at]) || path.add(new LineCurve3(points[at], point)));
      const mesh = this.#geometries.has(shape) ? new Mesh(this.#geometries.get(shape), this.#material) : new Group();
      this.add(mesh);
      return { id, placing, mesh, first: points[0], path: path.curves.length ? path : null };
    });
  }

  // Returns each one's id, placing and point.
  move(seconds) {
    return this.#actors.map(({ id, placing, mesh, first, path }) => {
      mesh.rotation.y = -MathUtils.degToRad(placing.heading_deg + this.frame.northDeg);
      mesh.position.copy(first);
      if (path) {
        const lengthM = path.getLength(), goneM = seconds * placing.speed_m_s % (2 * lengthM) - lengthM;
        const [behind, here, before] = [-1, 0, 1].map((way) =>
          path.getPoint(MathUtils.clamp(1 - (Math.abs(goneM) + way * WHEELBASE_M * (goneM < 0 ? -1 : 1)) / lengthM, 0, 1))
        );
        mesh.rotation.y = Math.atan2(behind.x - before.x, behind.z - before.z);
        mesh.position.copy(here);
      }
      return { id, placing, point: this.ground(mesh.position) };
    });
  }
}
