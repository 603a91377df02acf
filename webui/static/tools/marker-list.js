// The list of markers, newest first.
import { byId } from "../lib/dom.js";
import { toMgrs } from "../lib/mgrs.js";
import { allMarkers, watchMarkers } from "./marker-store.js";
import { anchorOf } from "./shapes.js";
import { symbolElement } from "./symbols.js";

export function whereIs(marker) {
  const [lon, lat] = anchorOf(marker);
  return `${{ point: "", line: "Line at ", area: "Area at " }[marker.kind]}${toMgrs(lat, lon)}`;
}

export class MarkerList {
  #panels;
  #card;
  #list = byId("markers-list");

  constructor(panels, card) {
    this.#panels = panels;
    this.#card = card;
    watchMarkers(() => byId("markers").hidden || this.#show());
  }

  open() {
    this.#panels.open("markers");
    this.#show();
  }

  #show() {
    const markers = allMarkers(), focused = this.#list.querySelector(":focus")?.value;
    byId("markers-none").hidden = markers.length > 0;
    byId("markers-download").hidden = this.#list.hidden = !markers.length;
    this.#list.replaceChildren(...markers.toReversed().map((marker) => this.#row(marker)));
    if (focused) this.#list.querySelector(`[value="${focused}"]`)?.focus();
  }

  #row(marker) {
    const row = byId("marker-row").content.cloneNode(true), button = row.querySelector("button");
    button.value = marker.id;
    button.prepend(symbolElement(marker.colour));
    button.querySelector("strong").textContent = marker.name;
    button.querySelector(".small").textContent = marker.note || whereIs(marker);
    button.addEventListener("click", () => {
      this.#card.open(marker.id, () => this.open());
      this.#card.flyTo();
    });
    return row;
  }
}
