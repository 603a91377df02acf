// The cards that are in the appliance, each one tap from being mapped.
import { byId, element, onPress } from "../lib/dom.js";
import { plural, size } from "../lib/format.js";
import { orderMap } from "./order.js";

function line(title, detail) {
  const row = byId("album").content.firstElementChild.cloneNode(true);
  row.querySelector("strong").textContent = title;
  row.querySelector("span").textContent = detail;
  return row;
}

function albumLine(card, { id, folder, photos, videos, bytes }) {
  const holds = [photos && plural(photos, "photo"), videos && plural(videos, "video"), size(bytes)];
  const row = line(folder || card.name, holds.filter(Boolean).join(" · "));
  row.classList.toggle("part", Boolean(folder));
  const button = row.querySelector("button");
  button.setAttribute("aria-label", `Map it: ${folder || card.name}`);
  onPress(button, () => orderMap({ card: id }));
  return row;
}

function cardLines(card) {
  if (!card.albums?.length) {
    const row = line(card.name, card.albums ? "No JPEG photos or videos" : "Looking for photos…");
    row.querySelector("button").remove();
    return [row];
  }
  const [first, ...parts] = card.albums.map((album) => albumLine(card, album));
  if (!parts.length) return [first];
  const summary = element("summary", {}, "Only one of its folders");
  return [first, element("details", {}, summary, element("div", { className: "stack" }, ...parts))];
}

export function showCards({ cards }) {
  byId("cards").replaceChildren(...cards.flatMap(cardLines));
}
