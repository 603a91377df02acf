// A shape is { kind: "point" | "line" | "area", points: [[lon, lat]] }. An area's last corner joins its first.
import { wrapped } from "../lib/mgrs.js";
import { feature } from "../map/base.js";

export const FEWEST_POINTS = { point: 1, line: 2, area: 3 };
export const MOST_POINTS = 200;

export const pointOf = ({ lng, lat }) => [wrapped(lng), lat];

// With longitudes that run on past 180 degrees, so that a map draws it whole.
export const unwrapped = (points, nearLon = points[0]?.[0]) =>
  points.map(([lon, lat]) => [nearLon + wrapped(lon - nearLon), lat]);

export function boundsOf(points) {
  const whole = unwrapped(points);
  return [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(...whole.map((point) => point[axis]))));
}

export function middleOf(points) {
  const [least, most] = boundsOf(points);
  return [wrapped((least[0] + most[0]) / 2), (least[1] + most[1]) / 2];
}

// Where its symbol and its grid reference go: on a line, not beside it.
export function anchorOf({ kind, points }) {
  const half = (points.length - 1) / 2;
  return middleOf(kind === "line" ? points.slice(Math.floor(half), Math.ceil(half) + 1) : points);
}

// Its line, and an area's polygon. MapLibre would drop the rim with a polygon whose crossed halves cancel.
export function strokesOf({ kind, points }, properties) {
  const whole = unwrapped(points);
  if (kind === "area" && points.length > 2) {
    const ring = [...whole, whole[0]];
    return [feature("Polygon", [ring], properties), feature("LineString", ring, properties)];
  }
  return points.length > 1 ? [feature("LineString", whole, properties)] : [];
}
