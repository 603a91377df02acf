// A draft's outlines: reading them, and changed copies of them. A shape is { outline, holes, name }, and its rings are
// counted from its outline, which is ring 0.
export const PARTS = ["areas", "zones", "targets"];
export const TITLES = { areas: "Area", zones: "No-fly zone", targets: "Target" };

export const ringsOf = (shape) => [shape.outline, ...shape.holes];
export const shapeOf = (outline) => ({ outline, holes: [], name: "" });
export const hasWork = (draft) => draft.areas.length + draft.targets.length > 0;

// The same place, with the longitude that is nearest to `lon`, so that nothing breaks at 180 degrees.
export const beside = ([x, y], lon) => [x + 360 * Math.round((lon - x) / 360), y];

// As it is stored: within 180 degrees, and to a centimetre.
export const stored = (point) => beside(point, 0).map((degrees) => Number(degrees.toFixed(7)));

export function pointsOf(draft) {
  const points = PARTS.flatMap((part) => draft[part] ?? []).flatMap((shape) => shape.outline);
  return draft.home ? [...points, draft.home] : points;
}

export function boundsOf(points) {
  const near = points.map((point) => beside(point, points[0][0]));
  const [lons, lats] = [0, 1].map((axis) => near.map((point) => point[axis]));
  return [Math.min(...lons), Math.min(...lats), Math.max(...lons), Math.max(...lats)];
}

// The change to a draft that splices one ring. An outline that would be left with under three corners goes whole.
export function spliced(draft, { part, index, ring, corner }, removed, ...added) {
  const rings = ringsOf(draft[part][index]).map((points) => [...points]);
  rings[ring].splice(corner, removed, ...added);
  if (!added.length && rings[ring].length < 3) {
    if (ring === 0) return without(draft, { part, index });
    rings.splice(ring, 1);
  }
  const shape = { ...draft[part][index], outline: rings[0], holes: rings.slice(1) };
  return { [part]: draft[part].map((each, at) => at === index ? shape : each) };
}

export function without(draft, { part, index }) {
  return part === "home" ? { home: null } : { [part]: draft[part].filter((_, at) => at !== index) };
}
