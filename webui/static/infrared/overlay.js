// The prediction as a layer on the map, drawn afresh for the part that is on screen.
import { element } from "../lib/dom.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";

export class Overlay {
  // What was last tapped.
  place = null;
  #map;
  #corners;
  #ring = new Marker({ element: element("div", { className: "reticle", "aria-hidden": "true" }) });

  constructor(map) {
    this.#map = map;
  }

  get bounds() {
    return this.#map.getBounds().toArray().flat().map((degrees, index) => index % 2 ? degrees : Math.max(-720, Math.min(720, degrees)));
  }

  show(url, { corners }) {
    this.#corners = corners;
    const source = this.#map.getSource("infrared");
    if (source) return source.updateImage({ url, coordinates: corners });
    this.#map.addSource("infrared", { type: "image", url, coordinates: corners });
    this.#map.addLayer({ id: "infrared", type: "raster", source: "infrared", paint: { "raster-fade-duration": 0 } }, "top-of-terrain");
  }

  // Returns a function that gives the place as shares of whichever picture is then on show.
  mark(place) {
    this.place = place;
    this.#ring.setLngLat(place).addTo(this.#map);
    return () => {
      if (!this.#corners) return [-1, -1];
      const [[x, y], [rightX, rightY], , [downX, downY]] = this.#corners;
      const [a, b, c, d, east, north] = [rightX - x, downX - x, rightY - y, downY - y, place.lng - x, place.lat - y];
      return [(d * east - b * north) / (a * d - b * c), (a * north - c * east) / (a * d - b * c)];
    };
  }
}
