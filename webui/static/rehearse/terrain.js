// What a walker stands on, and what stops one.
import { Triangle, Vector2, Vector3 } from "three";

const CELL_M = 4, BODY_M = 0.3, STRIDE_M = 0.1;

class Buckets {
  #cells = new Map();

  add(item, xs, zs, marginM = 0) {
    const [[west, east], [north, south]] = [xs, zs].map((each) =>
      [Math.min(...each) - marginM, Math.max(...each) + marginM].map((metres) => Math.floor(metres / CELL_M))
    );
    for (let column = west; column <= east; column++) {
      for (let row = north; row <= south; row++) {
        const key = column * 65536 + row;
        (this.#cells.get(key) ?? this.#cells.set(key, []).get(key)).push(item);
      }
    }
  }

  at({ x, z }) {
    return this.#cells.get(Math.floor(x / CELL_M) * 65536 + Math.floor(z / CELL_M)) ?? [];
  }
}

export class Terrain {
  #faces = new Buckets();
  #edges = new Buckets();
  #outlines = new Buckets();
  #triangle = new Triangle();

  constructor(geometries, { walls, plants }) {
    for (const { index, attributes: { position } } of geometries) {
      for (let first = 0; first < index.count; first += 3) {
        const corners = [0, 1, 2].map((corner) => index.getX(first + corner));
        this.#faces.add([position, ...corners], corners.map((at) => position.getX(at)), corners.map((at) => position.getZ(at)));
      }
    }
    const flat = ([east, north]) => new Vector2(east, -north);
    const bar = (a, b, radiusM) => {
      this.#edges.add({ a, b, reachM: radiusM + BODY_M }, [a.x, b.x], [a.y, b.y], radiusM + 2 * BODY_M);
    };
    for (const rings of walls) {
      const edges = rings.flatMap((ring) => ring.slice(1).map((corner, at) => [flat(ring[at]), flat(corner)]));
      for (const [a, b] of edges) bar(a, b, 0);
      this.#outlines.add(edges, edges.map(([a]) => a.x), edges.map(([a]) => a.y));
    }
    for (const { at, trunk } of plants) if (trunk) bar(flat(at), flat(at), trunk.radius_m);
  }

  // Null off the map.
  height(point) {
    for (const face of this.#faces.at(point)) {
      const { a, b, c } = this.#triangle.setFromAttributeAndIndices(...face);
      const cross = (p, q) => (p.x - point.x) * (q.z - point.z) - (p.z - point.z) * (q.x - point.x);
      const [u, v, w] = [cross(b, c), cross(c, a), cross(a, b)], all = u + v + w;
      if (all && Math.min(u / all, v / all, w / all) > -1e-4) return (u * a.y + v * b.y + w * c.y) / all;
    }
    return null;
  }

  isIndoors({ x, z }) {
    const crosses = ([a, b]) => (a.y > z) !== (b.y > z) && x < a.x + (z - a.y) / (b.y - a.y) * (b.x - a.x);
    return this.#outlines.at({ x, z }).some((edges) => edges.filter(crosses).length % 2);
  }

  // Where the feet end up: they slide along walls and round trunks, and stop at the map's edge.
  walk(from, shift) {
    const strides = Math.ceil(shift.length() / STRIDE_M) || 1;
    let feet = new Vector3(from.x, this.height(from) ?? from.y, from.z);
    for (let stride = 0; stride < strides; stride++) {
      const next = feet.clone().addScaledVector(shift, 1 / strides);
      for (let turn = 0; turn < 4 && this.#pushClear(next) > 0; turn++);
      const heightM = this.height(next);
      if (heightM === null || this.#pushClear(next.clone()) > STRIDE_M / 2) break;
      feet = next.setY(heightM);
    }
    return feet;
  }

  // Returns the furthest that it was pushed.
  #pushClear(point) {
    let mostM = 0;
    for (const { a, b, reachM } of this.#edges.at(point)) {
      const along = b.clone().sub(a), out = new Vector2(point.x, point.z).sub(a);
      out.addScaledVector(along, -Math.min(1, Math.max(0, out.dot(along) / (along.lengthSq() || 1))));
      const shortM = reachM - out.length();
      if (shortM < 1e-3) continue;
      (out.lengthSq() ? out : out.set(1, 0)).setLength(shortM);
      point.set(point.x + out.x, point.y, point.z + out.y);
      mostM = Math.max(mostM, shortM);
    }
    return mostM;
  }
}
