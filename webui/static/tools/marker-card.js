// One marker: its note, and what can be done with it.
import { byId, confirmed, element, onPress, say, setText } from "../lib/dom.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { whereIs } from "./marker-list.js";
import { deleteMarker, markerById, watchMarkers } from "./marker-store.js";
import { anchorOf, boundsOf } from "./shapes.js";
import { symbolElement } from "./symbols.js";

const NEAR_ZOOM = 18, FLIGHT_MS = 600, PADDING_PX = 56;

export class MarkerCard {
  #map;
  #panels;
  #marker = null;
  #back;
  #ring = new Marker({
    element: element("div", { className: "marker-ring", "aria-hidden": "true" }),
    opacityWhenCovered: 1,
  });

  constructor(map, panels, measure, editor) {
    this.#map = map;
    this.#panels = panels;
    watchMarkers(() => this.#marker && this.#show(this.#marker.id));
    byId("marker-measure").addEventListener("click", () => {
      const { kind, points } = this.#marker;
      measure.open(kind === "area" ? "area" : "line", points);
    });
    if (!editor) return;
    byId("marker-edit").addEventListener("click", () => editor.change(this.#marker));
    onPress(byId("marker-delete"), async () => {
      const marker = this.#marker;
      if (await confirmed(`Delete ${marker.name}?`, "It goes from everyone's map.", "Delete")) {
        await deleteMarker(marker);
      }
    });
  }

  open(id, back = () => this.#panels.close()) {
    const leave = () => {
      this.#marker = null;
      this.#ring.remove();
    };
    this.#panels.open("marker", { back, leave });
    this.#back = back;
    say(byId("marker-actions"), null);
    this.#show(id);
  }

  flyTo() {
    const map = this.#map, { kind, points } = this.#marker;
    const maxZoom = kind === "point" ? Math.max(map.getZoom(), NEAR_ZOOM) : NEAR_ZOOM + 3;
    map.fire("hold").resize(); // The sheet has just changed its height.
    const padding = Math.min(PADDING_PX, map.getContainer().clientHeight / 4);
    map.fitBounds(boundsOf(points), { padding, maxZoom, bearing: map.getBearing(), duration: FLIGHT_MS });
  }

  #show(id) {
    const marker = this.#marker = markerById(id);
    if (!marker) return this.#back();
    byId("marker-symbol").replaceChildren(symbolElement(marker.colour));
    setText(byId("marker-title"), marker.name);
    setText(byId("marker-grid"), whereIs(marker));
    setText(byId("marker-text"), marker.note);
    byId("marker-text").hidden = !marker.note;
    this.#ring.setLngLat(anchorOf(marker)).addTo(this.#map);
  }
}
