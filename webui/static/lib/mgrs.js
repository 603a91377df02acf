// The Military Grid Reference System: its zones, the letters of their 100 km squares, and references.
import { ups, utm } from "./utm.js";

export const SQUARE_M = 100000;
const SLACK_M = 0.0005; // So that a square's own corner, once written in degrees, is still in that square.
const LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ";
const BANDS = "CDEFGHJKLMNPQRSTUVWX";
const POLAR_COLUMNS = "JKLPQRSTUXYZABCFGHJKLPQR"; // From 800 km east.
// West and east of the zones of Norway and Svalbard. Null is a zone that its neighbours have swallowed.
const ODD_ZONES = {
  "31V": [0, 3], "32V": [3, 12],
  "31X": [0, 9], "32X": null, "33X": [9, 21], "34X": null, "35X": [21, 33], "36X": null, "37X": [33, 42],
};

export const wrapped = (lon) => lon - 360 * Math.floor((lon + 180) / 360);

function utmZone(number, band) {
  const name = `${String(number).padStart(2, "0")}${BANDS[band]}`;
  if (ODD_ZONES[name] === null) return [];
  const [west, east] = ODD_ZONES[name] ?? [6 * number - 186, 6 * number - 180];
  const south = 8 * band - 80, north = BANDS[band] === "X" ? 84 : south + 8;
  const firstColumn = (number - 1) % 3 * 8, firstRow = number % 2 ? 0 : 5;
  const square = (column, row) => LETTERS[firstColumn + column - 1] + LETTERS[(firstRow + row) % 20];
  return { name, west, south, east, north, square, ...utm(number, south < 0) };
}

function polarZone(name, west, south, north) {
  const square = (column, row) => POLAR_COLUMNS[column - 8] + LETTERS[row - (south < 0 ? 8 : 13)];
  return { name, west, south, east: west + 180, north, square, ...ups(south < 0, west + 90) };
}

// Each has a name, bounds in degrees, a projection, and `square(column, row)`, which counts in 100 km.
export const ZONES = [
  ...Array.from({ length: 60 * BANDS.length }, (_, index) => utmZone(index % 60 + 1, Math.floor(index / 60))).flat(),
  polarZone("A", -180, -90, -80),
  polarZone("B", 0, -90, -80),
  polarZone("Y", -180, 84, 90),
  polarZone("Z", 0, 84, 90),
];

export function zoneAt(lat, lon) {
  const x = wrapped(lon), y = Math.min(lat, 89); // The pole itself is in a zone too.
  return ZONES.find(({ west, south, east, north }) => x >= west && x < east && y >= south && y < north);
}

// The leading digits of a place in its square. A reference names the square that a place is in, so it never rounds up.
export const digitsOf = (metres, count) => String(Math.floor(metres) % SQUARE_M).padStart(5, "0").slice(0, count);

// "11S PA 72349 11844"
export function toMgrs(lat, lon, digits = 5) {
  const zone = zoneAt(lat, lon);
  const [east, north] = zone.forward(wrapped(lon), lat).map((metres) => metres + SLACK_M);
  const square = zone.square(Math.floor(east / SQUARE_M), Math.floor(north / SQUARE_M));
  return `${zone.name} ${square} ${digitsOf(east, digits)} ${digitsOf(north, digits)}`;
}

// "36.23613° N, 115.08209° W"
export function toDegrees(lat, lon, decimals = 5) {
  const part = (angle, sides) => `${Math.abs(angle).toFixed(decimals)}° ${sides[Number(angle < 0)]}`;
  return `${part(lat, "NS")}, ${part(wrapped(lon), "EW")}`;
}
