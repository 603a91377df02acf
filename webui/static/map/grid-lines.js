// The lines and names of the grid within a box, [west, south, east, north], whose longitudes may run past 180.
import { digitsOf, SQUARE_M, wrapped, ZONES } from "../lib/mgrs.js";

const SPACINGS_M = [1, 5, 10, 50, 100, 500, 1000, 5000, 10000, 50000, SQUARE_M];
const CLOSEST_LINES_PX = 48, NARROWEST_ZONE_PX = 40;
const NAMED_FROM_M = 10000;
const METRES_A_DEGREE = 111320;
const GRATICULE_DEG = 30;
const SEGMENTS = 16;

const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));
const along = (a, b, count = SEGMENTS) => Array.from({ length: count + 1 }, (_, step) => between(a, b, step / count));
const inside = ([x, y], [left, low, right, high]) => x >= left && x <= right && y >= low && y <= high;

function multiples(step, least, most) {
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) => (first + index) * step);
}

// The parts of a line that lie in a box, by Liang and Barsky's method.
export function clip(points, box) {
  const parts = [];
  let open = false;
  for (let index = 1; index < points.length; index++) {
    const a = points[index - 1], b = points[index];
    let enter = 0, leave = 1;
    for (const axis of [0, 1]) {
      const run = b[axis] - a[axis], low = box[axis] - a[axis], high = box[axis + 2] - a[axis];
      if (run === 0 && (low > 0 || high < 0)) leave = -1;
      if (run === 0) continue;
      enter = Math.max(enter, Math.min(low / run, high / run));
      leave = Math.min(leave, Math.max(low / run, high / run));
    }
    if (enter < leave && !open) parts.push([between(a, b, enter)]);
    if (enter < leave) parts.at(-1).push(between(a, b, leave));
    open = enter < leave && leave === 1;
  }
  return parts;
}

// What suits a map's scale at a latitude: "world", "zones", or metres between lines.
export function spacingFor(degreesAPixel, lat) {
  if (6 / degreesAPixel < NARROWEST_ZONE_PX) return "world";
  const leastM = CLOSEST_LINES_PX * degreesAPixel * METRES_A_DEGREE * Math.cos(lat * Math.PI / 180);
  return SPACINGS_M.find((spacing) => spacing >= leastM) ?? "zones";
}

// Lines are { points, rank, label }, where rank 0 is the boldest. Names are { place, label }.
export function gridWithin(box, spacing) {
  if (spacing === "world") return { lines: graticule(box), names: [] };
  const lines = [], names = [];
  for (const turn of multiples(360, box[0] - 180, box[2] + 180)) {
    const turned = ([lon, lat]) => [lon + turn, lat];
    for (const zone of ZONES) {
      const part = [
        Math.max(zone.west, box[0] - turn),
        Math.max(zone.south, box[1]),
        Math.min(zone.east, box[2] - turn),
        Math.min(zone.north, box[3]),
      ];
      if (part[0] >= part[2] || part[1] >= part[3]) continue;
      const found = spacing === "zones" ? zoneName(zone) : squares(zone, part, spacing);
      lines.push(
        ...[...borders(zone, part, spacing), ...found.lines].map((line) => ({
          ...line,
          points: line.points.map(turned),
        })),
      );
      names.push(...found.names.map((name) => ({ ...name, place: turned(name.place) })));
    }
  }
  return { lines, names };
}

function graticule([west, south, east, north]) {
  const label = (angle, sides) => `${Math.abs(angle)}°${angle % 180 ? ` ${sides[Number(angle < 0)]}` : ""}`;
  const line = (from, to, angle, sides) => ({
    points: along(from, to),
    rank: angle ? 2 : 1,
    label: label(angle, sides),
  });
  return [
    ...multiples(GRATICULE_DEG, west, east).map((lon) => line([lon, south], [lon, north], wrapped(lon), "EW")),
    ...multiples(GRATICULE_DEG, south, north).map((lat) => line([west, lat], [east, lat], lat, "NS")),
  ];
}

// A zone draws its west and south sides, and its neighbours the others.
function borders(zone, [west, south, east, north], spacing) {
  const sides = [west === zone.west && [west, north], south === zone.south && [east, south]].filter(Boolean);
  return sides.map((end) => ({ points: [[west, south], end], rank: spacing === "zones" ? 2 : 0 }));
}

function zoneName({ name, west, south, east, north }) {
  const lat = (Math.max(south, -85) + Math.min(north, 85)) / 2;
  return { lines: [], names: [{ place: [(west + east) / 2, lat], label: name }] };
}

function squares(zone, part, spacing) {
  const [west, south, east, north] = part;
  // Eastings and northings have their extremes on the part's north and south sides.
  const rim = [south, north].flatMap((lat) => along([west, lat], [east, lat])).map((place) => zone.forward(...place));
  const [least, most] = [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(...rim.map((xy) => xy[axis]))));
  const power = Math.floor(Math.log10(spacing)), digits = Math.max(2, 5 - power);
  const lines = [0, 1].flatMap((axis) =>
    multiples(spacing, least[axis], most[axis]).flatMap((metres) => {
      const ends = [least.map((value) => value - spacing), most.map((value) => value + spacing)];
      for (const end of ends) end[axis] = metres;
      const rank = metres % Math.min(10 ** (power + 1), SQUARE_M) || spacing === SQUARE_M ? 2 : 1;
      const label = spacing < SQUARE_M ? `${digitsOf(metres, digits)} ${"EN"[axis]}` : undefined;
      return clip(along(...ends).map((xy) => zone.inverse(...xy)), part).map((points) => ({ points, rank, label }));
    })
  );
  return { lines, names: spacing >= NAMED_FROM_M ? squareNames(zone, least, most) : [] };
}

// In the middle of as much of each square as its zone has. A sliver gets none.
function squareNames(zone, least, most) {
  const [eastings, northings] = [0, 1].map((axis) => multiples(SQUARE_M, least[axis] - SQUARE_M + 1, most[axis]));
  const shares = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => share * SQUARE_M);
  return eastings.flatMap((east) =>
    northings.flatMap((north) => {
      const places = shares.flatMap((x) => shares.map((y) => zone.inverse(east + x, north + y)))
        .filter((place) => inside(place, [zone.west, zone.south, zone.east, zone.north]));
      if (places.length < 2 * shares.length) return [];
      const place = [0, 1].map((axis) => places.reduce((sum, each) => sum + each[axis], 0) / places.length);
      return { place, label: `${zone.name} ${zone.square(east / SQUARE_M, north / SQUARE_M)}` };
    })
  );
}
