// The view screen's tools: a tapped point, measuring, markers and the grid's switch.
import { isOperator } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { switchGrid } from "../map/grid.js";
import { BuildingCard } from "../view/scene.js";
import { Editor } from "./editor.js";
import { MarkerCard } from "./marker-card.js";
import { MarkerList } from "./marker-list.js";
import { markerAt, showMarkers } from "./markers-layer.js";
import { Measure } from "./measure.js";
import { Panels } from "./panels.js";
import { Place } from "./place.js";
import { offerRepaint } from "./repaint.js";
import { Sketch } from "./sketch.js";

export function startTools(map) {
  showMarkers(map);
  const panels = new Panels(map, ({ point, lngLat }) => {
    const id = markerAt(map, point);
    if (id) card.open(id);
    else if (!building.openAt(point)) place.open(lngLat);
  });
  const sketch = new Sketch(map);
  const editor = isOperator ? new Editor(panels, sketch) : null;
  const place = new Place(map, panels, editor);
  const measure = new Measure(map, panels, sketch, editor);
  const card = new MarkerCard(map, panels, measure, editor);
  const building = new BuildingCard(map, panels);
  if (isOperator) offerRepaint(map, panels, sketch);
  const list = new MarkerList(panels, card);
  byId("measure-line").addEventListener("click", () => measure.open("line"));
  byId("measure-area").addEventListener("click", () => measure.open("area"));
  byId("list-markers").addEventListener("click", () => list.open());
  offerGridSwitch(map);
  editor?.resume();
}

function offerGridSwitch(map) {
  const button = byId("switch-grid");
  const set = (on) => {
    button.ariaPressed = on;
    localStorage.setItem("grid", on);
    switchGrid(map, on);
  };
  set(localStorage.getItem("grid") !== "false");
  button.addEventListener("click", () => set(button.ariaPressed !== "true"));
}
