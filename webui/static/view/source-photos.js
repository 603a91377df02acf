// The photos that show a point: each cropped round it, and whole one tap further.
import { api, siteApi, sitePage } from "../lib/api.js";
import { acting, byId, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";

const AT_FIRST = 6;
const OVERHEAD_DEG = 12;

export function offerSourcePhotos(map) {
  map.on("tools:place", ({ lngLat }) => {
    byId("crops").replaceChildren();
    byId("more-crops").hidden = true;
    setText(byId("sources-title"), "Photos of this point");
    setText(byId("sources-note"), "");
    byId("sources").showModal();
    acting(byId("crops"), () => list(lngLat));
  });
  byId("whole-zoom").addEventListener("click", () => zoom(byId("whole-zoom").ariaPressed !== "true"));
}

async function list({ lat, lng }) {
  const { count, photos, height_guessed } = await api("GET", siteApi(`sightings?lat=${lat}&lon=${lng}`));
  setText(byId("sources-title"), count ? `${plural(count, "photo")} of this point` : "No photo shows this point");
  const doubt = height_guessed ? " Its height is not known, so the mark may be off." : "";
  setText(byId("sources-note"), count ? `Best first.${doubt}` : "The Coverage layer shows where the photos reach.");
  byId("crops").replaceChildren(...photos.slice(0, AT_FIRST).map(cropOf));
  byId("more-crops").hidden = photos.length <= AT_FIRST;
  byId("more-crops").onclick = () => {
    byId("crops").append(...photos.slice(AT_FIRST).map(cropOf));
    byId("crops").children[AT_FIRST].querySelector("button").focus();
    byId("more-crops").hidden = true;
  };
}

function cropOf(seen) {
  const { photo, name, x, y, turn_deg, tilt_deg } = seen;
  const row = byId("crop").content.cloneNode(true);
  row.querySelector("img").src = sitePage(`photos/${photo}/crop?${new URLSearchParams({ x, y, turn_deg })}`);
  row.querySelector("strong").textContent = name;
  const angle = tilt_deg < OVERHEAD_DEG ? "Overhead" : `${Math.round(tilt_deg)}° from overhead`;
  row.querySelector(".quiet").textContent = angle;
  row.querySelector("button").addEventListener("click", () => showWhole(seen));
  return row;
}

function showWhole({ photo, name, x, y }) {
  setText(byId("whole-title"), name);
  byId("whole-picture").removeAttribute("src"); // Or the last photo would show under this one's mark.
  byId("whole-picture").src = sitePage(`photos/${photo}/large`);
  byId("whole-original").href = sitePage(`photos/${photo}`);
  Object.assign(byId("whole-mark").style, { left: `${100 * x}%`, top: `${100 * y}%` });
  byId("whole").showModal();
  zoom(false);
}

function zoom(on) {
  byId("whole-zoom").ariaPressed = on;
  byId("whole-frame").classList.toggle("zoomed", on);
  if (on) byId("whole-mark").scrollIntoView({ block: "center", inline: "center" });
}
