// The legend over the map: the look's colours, and a line for each thing laid over it.
import { byId, element, setText } from "../lib/dom.js";

export function showLegend(legend) {
  const { keys = [], smooth = false, note = null } = legend || {};
  const bar = byId("legend-bar"), labels = byId("legend-labels");
  const swatches = keys.map(({ colour, striped }) => {
    const swatch = element("span", { className: striped ? "striped" : "" });
    swatch.style.backgroundColor = colour;
    return swatch;
  });
  bar.replaceChildren(...smooth ? [] : swatches);
  bar.style.backgroundImage = smooth ? `linear-gradient(to right, ${keys.map(({ colour }) => colour)})` : "";
  labels.replaceChildren(...keys.map(({ label }) => element("span", {}, label)));
  labels.classList.toggle("stops", smooth);
  byId("legend-keys").hidden = !keys.length;
  showNote("look", note);
}

export function showNote(name, text) {
  const line = byId(`legend-${name}`);
  setText(line, text || "");
  line.hidden = !text;
}
