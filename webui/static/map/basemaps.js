// The basemaps that users have loaded, over the hillshade of their DEMs.
import { watch } from "../lib/live.js";

const tileUrl = (id) => `${location.origin}/maps/${id}/tiles/{z}/{x}/{y}`;

export function showBasemaps(map) {
  let shown = [];
  watch("maps", (maps) => {
    const ready = maps.filter((each) => each.ready), wanted = ready.map(({ id }) => `basemap-${id}`);
    if (String(wanted) === String(shown)) return;
    for (const name of shown) if (!wanted.includes(name)) map.removeLayer(name).removeSource(name);
    for (const [index, { id, reach, top_zoom: maxzoom }] of ready.entries()) {
      const name = wanted[index];
      if (!shown.includes(name)) {
        const bounds = reach[0] >= -180 && reach[2] <= 180 ? reach : [-180, reach[1], 180, reach[3]];
        map.addSource(name, { type: "raster", tiles: [tileUrl(id)], tileSize: 256, maxzoom, bounds });
        // Dimmed, for a route must show on a white street map, and the squad's own map must stand out from an old one.
        map.addLayer({ id: name, type: "raster", source: name, paint: { "raster-brightness-max": 0.75 } });
      }
      map.moveLayer(name, "top-of-basemaps");
    }
    shown = wanted;
  });
}
