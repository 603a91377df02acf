// The row of photos in which a point may be marked, each cut down to where it should be.
import { sitePage } from "../lib/api.js";
import { byId, element, icon } from "../lib/dom.js";
import { loadInto } from "./pictures.js";

const urls = new WeakMap();
let images = new Map();

const inSight = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    inSight.unobserve(target);
    loadInto(target, urls.get(target), { wanted: () => target.isConnected });
  }
});

// Coarsely placed, so that a slightly better guess needs no new picture.
function urlOf({ id, size, mark, guess, turn_deg }) {
  const [x, y] = (mark ?? guess)?.map((px, axis) => Math.min(Math.max(px / size[axis], 0), 1).toFixed(2)) ?? [];
  return sitePage(`photos/${id}/${x ? `crop?${new URLSearchParams({ x, y, turn_deg })}` : "preview"}`);
}

function imageAt(url) {
  if (images.get(url)?.naturalWidth) return images.get(url);
  const image = element("img", { alt: "" });
  urls.set(image, url);
  inSight.observe(image);
  return image;
}

// `onMore` is null when the strip holds every photo.
export function showStrip(photos, onChoose, onMore) {
  inSight.disconnect();
  images = new Map(photos.map(urlOf).map((url) => [url, imageAt(url)]));
  const buttons = photos.map((photo) => {
    const state = photo.fault ? "faulty" : photo.mark ? "ready" : "";
    const label = `${photo.name}${{ faulty: ", wrongly marked", ready: ", marked", "": "" }[state]}`;
    const properties = { type: "button", className: state, title: label, "aria-label": label, "data-photo": photo.id };
    const sign = state && icon(photo.fault ? "warning" : "tick");
    return element("button", { ...properties, onclick: () => onChoose(photo) }, images.get(urlOf(photo)), sign);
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
