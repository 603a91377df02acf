// The aircraft and its track on the map.
import { element } from "../lib/dom.js";
import { collection, COLOURS, feature } from "../map/base.js";
import { Marker } from "../vendor/maplibre-gl/maplibre-gl.mjs";

const YELLOW = "#ffe14d";

export class AircraftLayer {
  #map;
  #marker;
  #line = [];

  constructor(map) {
    this.#map = map;
    this.#marker = new Marker({ element: element("div", { id: "aircraft" }), rotationAlignment: "map" });
    Object.assign(this.#marker.getElement(), { role: "img", ariaLabel: "The aircraft" });
    map.addSource("track", { type: "geojson", data: collection([]), maxzoom: 22 });
    for (const [id, colour, width] of [["track-casing", COLOURS.ink, 5.5], ["track", YELLOW, 3]]) {
      const paint = { "line-color": colour, "line-width": width };
      map.addLayer({ id, type: "line", source: "track", paint, layout: { "line-join": "round" } }, "top-of-flight");
    }
  }

  // Null takes it off the map.
  show(aircraft, stale) {
    if ((aircraft?.lat ?? null) === null) return void this.#marker.remove();
    this.#marker.setLngLat([aircraft.lon, aircraft.lat]).setRotation(aircraft.heading_deg ?? 0);
    if (!this.#marker.getElement().isConnected) this.#marker.addTo(this.#map);
    this.#marker.getElement().classList.toggle("stale", stale || !aircraft.gps);
  }

  // The last one stays when the flight has ended.
  showTrack(line) {
    if (!line || String(line) === String(this.#line)) return;
    this.#line = line;
    // Longitudes run on across the 180th meridian.
    const whole = line.map(([lon, lat]) => [lon + 360 * Math.round((line[0][0] - lon) / 360), lat]);
    this.#map.getSource("track").setData(collection(line.length ? [feature("LineString", whole)] : []));
  }
}
