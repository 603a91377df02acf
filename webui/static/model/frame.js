// The site's grid. The scene is in metres from its origin: x east, y up and z south. A place is [lon, lat, height].
import { MathUtils, Vector3 } from "three";
import { ups, utm } from "../lib/utm.js";

const POLAR_ZONE = 61;
export const turned = (degrees) => MathUtils.euclideanModulo(degrees, 360);

export class Frame {
  #grid;

  // `epsg` is 326zz in the north, and 327zz in the south. `north_deg` is the grid bearing of true north.
  constructor({ epsg, east_m, north_m, north_deg = 0 }) {
    const zone = epsg % 100, south = epsg > 32700;
    this.#grid = zone === POLAR_ZONE ? ups(south) : utm(zone, south);
    Object.assign(this, { eastM: east_m, northM: north_m, northDeg: north_deg });
  }

  point([lon, lat, heightM = 0]) {
    const [east, north] = this.#grid.forward(lon, lat);
    return new Vector3(east - this.eastM, heightM, this.northM - north);
  }

  place({ x, y, z }) {
    const [lon, lat] = this.#grid.inverse(this.eastM + x, this.northM - z);
    return [Number((turned(lon + 180) - 180).toFixed(8)), Number(lat.toFixed(8)), Number(y.toFixed(2))];
  }
}
