// The grid reference of the place under the mouse, or else under the cross at the map's centre.
import { element, setText } from "../lib/dom.js";
import { toDegrees, toMgrs } from "../lib/mgrs.js";

export function showReadOut(map) {
  const grid = element("strong"), degrees = element("span");
  const box = element("div", { className: "maplibregl-ctrl read-out" }, grid, degrees);
  const cross = element("div", { className: "centre-cross" });
  let pointer = null, due = false;

  function show() {
    due = false;
    const { lat, lng } = pointer ? map.unproject(pointer) : map.getCenter();
    setText(grid, toMgrs(lat, lng));
    setText(degrees, toDegrees(lat, lng));
    cross.hidden = Boolean(pointer);
  }

  function point(at) {
    pointer = at;
    if (!due) requestAnimationFrame(show);
    due = true;
  }

  const surface = map.getCanvasContainer();
  surface.addEventListener("pointermove", ({ pointerType, clientX, clientY }) => {
    const { left, top } = map.getContainer().getBoundingClientRect();
    point(pointerType === "mouse" ? [clientX - left, clientY - top] : null);
  });
  for (const type of ["pointerleave", "keydown"]) surface.addEventListener(type, () => point(null));
  map.on("move", () => point(pointer));
  map.addControl({ onAdd: () => box, onRemove: () => box.remove() }, "bottom-right");
  map.getCanvas().after(cross);
  show();
}
