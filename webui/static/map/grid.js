// The MGRS grid, from the whole world down to one metre, with a read-out.
import { MercatorCoordinate } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { collection, COLOURS, feature } from "./base.js";
import { GridLabels } from "./grid-labels.js";
import { gridWithin, spacingFor } from "./grid-lines.js";
import { showReadOut } from "./read-out.js";

const WORLD_PX = 512;
const NOTHING = { lines: [], names: [] };
const grids = new WeakMap();

const byRank = (...values) => ["match", ["get", "rank"], 0, values[0], 1, values[1], values[2]];

export function showGrid(map) {
  showReadOut(map);
  grids.set(map, new Grid(map));
}

export const switchGrid = (map, on) => grids.get(map).switch(on);

// Lines are worked out for a square well beyond the screen, whichever way it is turned, and again only when the
// view nears that square's edge. Labels move with every frame.
class Grid {
  #map;
  #labels;
  #size;
  #on = true;
  #drawn = null;
  #content = NOTHING;

  constructor(map) {
    this.#map = map;
    this.#labels = new GridLabels(map);
    map.addSource("grid", { type: "geojson", data: collection([]), maxzoom: 22 });
    const add = (id, paint) => map.addLayer({ id, type: "line", source: "grid", paint }, "top-of-grid");
    add("grid-shadow", { "line-color": COLOURS.ink, "line-width": byRank(4, 3, 2.5), "line-opacity": 0.22 });
    add("grid", {
      "line-color": COLOURS.white,
      "line-width": byRank(2, 1.25, 1),
      "line-opacity": byRank(0.75, 0.55, 0.36),
    });
    for (const change of ["move", "idle"]) map.on(change, () => this.#update()); // Terrain that loads moves labels.
    map.on("resize", () => this.#resize());
    this.#resize();
  }

  switch(on) {
    this.#on = on;
    this.#drawn = null;
    if (!on) this.#draw(NOTHING);
    this.#update();
  }

  // Asking for the size in every frame would make the browser lay the page out twice.
  #resize() {
    const { clientWidth, clientHeight } = this.#map.getContainer();
    this.#size = [clientWidth, clientHeight];
    this.#update();
  }

  #update() {
    if (this.#on) this.#cover();
    this.#labels.show(this.#content, this.#size);
  }

  #cover() {
    const map = this.#map, worldPx = WORLD_PX * 2 ** map.getZoom();
    const { x, y } = MercatorCoordinate.fromLngLat(map.getCenter());
    const needed = (0.5 + map.getPitch() / 90) * Math.hypot(...this.#size, 1) / worldPx;
    const spacing = spacingFor(360 / worldPx, map.getCenter().lat), last = this.#drawn;
    const covered = last && Math.max(Math.abs(x - last.x), Math.abs(y - last.y)) + needed <= last.reach;
    if (covered && spacing === last.spacing && last.reach < 3 * needed) return;
    const reach = 1.5 * needed, across = Math.min(reach, 0.5);
    const corner = (east, south) =>
      new MercatorCoordinate(x + east, Math.min(Math.max(y + south, 0), 1)).toLngLat().toArray();
    this.#drawn = { x, y, reach, spacing };
    this.#draw(gridWithin([...corner(-across, reach), ...corner(across, -reach)], spacing));
  }

  #draw(content) {
    this.#content = content;
    const lines = content.lines.map(({ points, rank }) => feature("LineString", points, { rank }));
    this.#map.getSource("grid").setData(collection(lines));
  }
}
