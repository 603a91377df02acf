// The height chart. A series is { points: [[metres along, height]], kind: "ground" | "line" | "limit" }, and a
// null height is a gap. The chart fills its <svg>, which CSS sizes, and follows changes of that size.
const MARGIN = { left: 46, right: 8, top: 8, bottom: 20 };
const LEAST_RANGE_M = 2; // Or a car park's bumps would look like hills.
const drawn = new WeakMap();
const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => draw(target, drawn.get(target))));

export function drawProfile(svg, series) {
  if (!drawn.has(svg)) resizes.observe(svg);
  drawn.set(svg, series);
  svg.classList.add("profile");
  svg.setAttribute("role", "img");
  draw(svg, series);
}

export function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// Round numbers from `least` to `most`, no more than about `count` of them.
function ticks(least, most, count) {
  const rough = (most - least) / Math.max(count, 2), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough), first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) => (first + index) * step);
}

function unbroken(points) {
  const runs = [[]];
  for (const point of points) {
    if (point[1] === null) runs.push([]);
    else runs.at(-1).push(point);
  }
  return runs.filter((run) => run.length);
}

function draw(svg, series) {
  const points = series.flatMap((each) => each.points);
  const heights = points.map(([, height]) => height).filter((height) => height !== null);
  const lengthM = points.reduce((most, [along]) => Math.max(most, along), 0);
  if (!heights.length || !lengthM) {
    svg.setAttribute("aria-label", "No heights are known");
    return svg.replaceChildren(shape("text", { x: "50%", y: "50%", "text-anchor": "middle" }, "No heights are known"));
  }
  const [lowest, highest] = [Math.min, Math.max].map((pick) => heights.reduce((a, b) => pick(a, b)));
  svg.setAttribute(
    "aria-label",
    `Heights from ${lowest.toFixed(0)} to ${highest.toFixed(0)} m, over ${lengthM.toFixed(0)} m`,
  );

  const { width, height } = svg.getBoundingClientRect();
  const left = MARGIN.left, right = width - MARGIN.right, top = MARGIN.top, bottom = height - MARGIN.bottom;
  if (right <= left || bottom <= top) return;
  const rangeM = 1.2 * Math.max(highest - lowest, LEAST_RANGE_M), floorM = (lowest + highest - rangeM) / 2;
  const x = (along) => (left + (right - left) * along / lengthM).toFixed(1);
  const y = (metres) => (bottom - (bottom - top) * (metres - floorM) / rangeM).toFixed(1);
  const number = (value) => String(Number(value.toFixed(3)));
  const [unit, unitM] = lengthM >= 2000 ? ["km", 1000] : ["m", 1];

  const levels = ticks(floorM, floorM + rangeM, (bottom - top) / 18).flatMap((metres) => [
    shape("path", { class: "rule", d: `M${left},${y(metres)}H${right}` }),
    shape("text", { x: left - 4, y: y(metres), dy: "0.35em", "text-anchor": "end" }, `${number(metres)} m`),
  ]);
  const distances = ticks(0, lengthM, (right - left) / 56).map((along) => {
    const anchor = x(along) > width - 24 ? "end" : "middle";
    return shape("text", { x: x(along), y: height - 5, "text-anchor": anchor }, `${number(along / unitM)} ${unit}`);
  });
  const curves = series.flatMap(({ points, kind }) =>
    unbroken(points).flatMap((run) => {
      const d = `M${run.map(([along, metres]) => `${x(along)},${y(metres)}`).join("L")}h0`;
      const earth = kind === "ground" ? [shape("path", { class: "earth", d: `${d}V${bottom}H${x(run[0][0])}Z` })] : [];
      return [...earth, shape("path", { class: kind, d })];
    })
  );
  svg.replaceChildren(...levels, ...distances, ...curves);
}
