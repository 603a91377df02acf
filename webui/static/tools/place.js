// A tapped point: its grid reference, its height, and what can be done there.
import { byId, element, say, setText } from "../lib/dom.js";
import { toDegrees, toMgrs } from "../lib/mgrs.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";
import { Gauge } from "./gauge.js";
import { pointOf } from "./shapes.js";

export class Place {
  #map;
  #panels;
  #shape = null;
  #ring = new Marker({
    element: element("div", { className: "place-ring", "aria-hidden": "true" }),
    opacityWhenCovered: 1,
  });
  #gauge = new Gauge((result, shape) => shape === this.#shape && this.#showHeight(result));

  constructor(map, panels, editor) {
    this.#map = map;
    this.#panels = panels;
    byId("place-photos").addEventListener(
      "click",
      () => map.fire("tools:place", { lngLat: this.#ring.getLngLat().wrap() }),
    );
    byId("place-mark")?.addEventListener("click", () => editor.create(this.#shape));
  }

  open(lngLat) {
    this.#panels.open("place", { leave: () => this.#leave() });
    this.#shape = { kind: "point", points: [pointOf(lngLat)] };
    this.#ring.setLngLat(lngLat).addTo(this.#map);
    setText(byId("place-grid"), toMgrs(lngLat.lat, lngLat.lng));
    setText(byId("place-degrees"), toDegrees(lngLat.lat, lngLat.lng, 6));
    this.#showHeight({});
    this.#gauge.measure(this.#shape);
  }

  #leave() {
    this.#ring.remove();
    this.#gauge.measure(null);
  }

  #showHeight({ answer, refusal }) {
    const height = answer?.height_m;
    setText(byId("place-height"), !answer ? "…" : height === null ? "Unmapped" : `${height.toFixed(1)} m`);
    say(byId("place-height"), refusal);
  }
}
