// A marker's colours. Each has a shape and a dash of its own, for at night there is only red.
import { COLOURS } from "../map/base.js";

const SIDE = 24;

// For text on the map. MapLibre takes the weight from the first font's name.
export const LETTERING = {
  layout: { "text-font": ["Bold", "sans-serif"], "text-size": 14 },
  paint: { "text-color": COLOURS.white, "text-halo-color": COLOURS.ink, "text-halo-width": 2 },
};

export const only = (type) => ["==", ["geometry-type"], type];

export const SYMBOLS = {
  red: { colour: COLOURS.poor, shape: "triangle", path: "M12 2 23 21H1z", dash: [1, 0] },
  yellow: { colour: COLOURS.fair, shape: "diamond", path: "M12 1l10 11-10 11L2 12z", dash: [4, 1.5] },
  green: { colour: COLOURS.good, shape: "circle", path: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z", dash: [1, 1] },
  blue: { colour: COLOURS.blue, shape: "square", path: "M3.5 3.5h17v17h-17z", dash: [2, 3] },
  violet: { colour: COLOURS.violet, shape: "cross", path: "M8 2h8v6h6v8h-6v6H8v-6H2V8h6z", dash: [5, 1, 1, 1] },
};

export function symbolElement(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const { colour, shape, path: d } = SYMBOLS[name];
  const attributes = {
    class: "symbol",
    viewBox: `0 0 ${SIDE} ${SIDE}`,
    fill: colour,
    role: "img",
    "aria-label": `${name} ${shape}`,
  };
  for (const [key, value] of Object.entries(attributes)) svg.setAttribute(key, value);
  path.setAttribute("d", d);
  svg.append(path);
  return svg;
}

export function symbolImage(name, colour, pixelRatio) {
  const margin = 2, size = (SIDE + 2 * margin) * pixelRatio, outline = new Path2D(SYMBOLS[name].path);
  const pen = Object.assign(document.createElement("canvas"), { width: size, height: size }).getContext("2d");
  pen.scale(pixelRatio, pixelRatio);
  pen.translate(margin, margin);
  Object.assign(pen, { fillStyle: colour, strokeStyle: COLOURS.ink, lineWidth: 5, lineJoin: "round" });
  pen.stroke(outline);
  pen.fill(outline);
  return pen.getImageData(0, 0, size, size);
}
