// The phone's own position. Browsers give it only over HTTPS, and it never leaves the phone.
import { byId, setText } from "../lib/dom.js";
import { toMgrs } from "../lib/mgrs.js";

const NOWHERE = { type: "FeatureCollection", features: [] };

export function offerHere(map) {
  const button = byId("here"), words = byId("legend-here");
  if ((button.hidden = !(isSecureContext && navigator.geolocation))) return;
  const paint = { "circle-radius": 8, "circle-color": "#1a73ff", "circle-stroke-color": "#fff", "circle-stroke-width": 3 };
  map.addSource("here", { type: "geojson", data: NOWHERE });
  let watching = null;
  const show = (data, text) => {
    if (!map.getLayer("here")) map.addLayer({ id: "here", type: "circle", source: "here", paint });
    map.getSource("here").setData(data);
    words.hidden = !text;
    setText(words, text);
  };
  button.addEventListener("click", () => {
    button.ariaPressed = watching === null;
    show(NOWHERE, watching === null ? "Finding you" : "");
    if (watching !== null) return watching = navigator.geolocation.clearWatch(watching) ?? null;
    let first = true;
    watching = navigator.geolocation.watchPosition(({ coords: { longitude, latitude, accuracy } }) => {
      show({ type: "Point", coordinates: [longitude, latitude] }, `You: ${toMgrs(latitude, longitude)}, within ${Math.ceil(accuracy)} m`);
      if (first && !map.getBounds().contains([longitude, latitude])) map.fitBounds(map.getBounds().extend([longitude, latitude]), { padding: 40 });
      first = false;
    }, () => show(NOWHERE, "No position. Allow it for this page, and stand under open sky."), { enableHighAccuracy: true });
  });
}
