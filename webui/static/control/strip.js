// The row of photos in which a point may be marked, each cut down to where it should be.
import { sitePage } from "../lib/api.js";
import { byId, element, icon } from "../lib/dom.js";
import { loadInto } from "./pictures.js";

const STILL_SHOWN = 0.04; // Of a photo's side. A guess that has moved by less needs no new picture.
const cuts = new WeakMap();
let images = new Map();

const inSight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    inSight.unobserve(target);
    loadInto(target, cuts.get(target).url, { wanted: () => target.isConnected });
  }
});

function imageOf({ id, size, mark, guess, turn_deg }) {
  const [x, y] = (mark ?? guess)?.map((px, axis) => Math.min(Math.max(px / size[axis], 0), 1)) ?? [-1, -1];
  const old = images.get(id);
  if (old?.naturalWidth && Math.hypot(cuts.get(old).x - x, cuts.get(old).y - y) < STILL_SHOWN) return old;
  const image = element("img", { alt: "" }), query = new URLSearchParams({ x: x.toFixed(2), y: y.toFixed(2), turn_deg });
  cuts.set(image, { x, y, url: sitePage(`photos/${id}/${x < 0 ? "preview" : `crop?${query}`}`) });
  inSight.observe(image);
  return image;
}

// `onMore` is null when the strip holds every photo.
export function showStrip(photos, onChoose, onMore) {
  inSight.disconnect();
  images = new Map(photos.map((photo) => [photo.id, imageOf(photo)]));
  const buttons = photos.map((photo) => {
    const state = photo.fault ? "faulty" : photo.mark ? "ready" : "";
    const label = `${photo.name}${{ faulty: ", wrongly marked", ready: ", marked", "": "" }[state]}`;
    const properties = { type: "button", className: state, title: label, "aria-label": label, "data-photo": photo.id };
    const sign = state && icon(photo.fault ? "warning" : "tick");
    return element("button", { ...properties, onclick: () => onChoose(photo) }, images.get(photo.id), sign);
  });
  byId("strip").replaceChildren(...buttons, ...onMore ? [element("button", { type: "button", onclick: onMore }, "All")] : []);
}

export function showChosen(photo) {
  for (const button of byId("strip").children) {
    const chosen = Boolean(photo) && button.dataset.photo === String(photo.id);
    button.setAttribute("aria-current", chosen);
    if (chosen) button.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
