// One site in the home page's list: how it stands, and the next step.
import { isOperator, sitePage } from "./lib/api.js";
import { byId, icon, setText } from "./lib/dom.js";
import { duration, plural, size } from "./lib/format.js";

const STATES = {
  new: { says: "Not planned yet", picture: "map", next: ["plan", "Draw the area"] },
  planned: { says: "Planned", picture: "survey-lines", next: ["fly", "Fly it"] },
  flying: { says: "Aircraft connected", tone: "good", picture: "survey-lines", next: ["fly", "Go to the flight"] },
  flown: { says: "Flown, no photos yet", tone: "fair", picture: "card", next: ["photos", "Add the photos"] },
  receiving: { says: "Waiting for photos", tone: "fair", picture: "pictures", next: ["photos", "Send the rest"] },
  queued: { says: "Waiting its turn", picture: "pictures", next: ["photos", "See progress"] },
  mapping: { says: "Mapping", picture: "pictures", next: ["photos", "See progress"] },
  unfinished: { says: "Map not finished", tone: "fair", picture: "pictures", next: ["photos", "Finish the map"] },
  failed: { says: "Mapping failed", tone: "poor", picture: "warning", next: ["photos", "See why"] },
  mapped: { says: "Mapped", tone: "good", picture: "map", next: ["view", "View the map"] },
  trouble: { says: "Cannot be opened", tone: "poor", picture: "warning", next: [] },
};

function nextStep({ state, photos, thumbnail }) {
  if (isOperator || ["flying", "mapped", "trouble"].includes(state)) return STATES[state].next;
  return photos || thumbnail ? ["view", "View the map"] : ["fly", "Wait for the flight"];
}

function standing({ state, share, verdict, photos }) {
  const { says, tone = "" } = STATES[state];
  if (state === "mapped" && share !== null) return [`${says}, making the 3D model`, verdict];
  if (state === "mapped") {
    return [`${says}, ${verdict === "good" ? plural(photos, "photo") : `${verdict} quality`}`, verdict];
  }
  return [share === null ? says : `${says}, ${Math.round(share * 100)}%`, tone];
}

function ago(seconds) {
  if (seconds < 60) return "just now";
  return `${seconds < 3600 || seconds >= 172800 ? duration(seconds) : `${Math.round(seconds / 3600)} h`} ago`;
}

const facts = (site) =>
  [
    site.age_s !== null && ago(site.age_s),
    site.surveys > 1 && `survey ${site.surveys}`,
    site.bytes !== null && size(site.bytes),
  ].filter(Boolean).map((fact) => fact.replaceAll(" ", "\xa0")).join(" · ");

export class SiteCard {
  node = byId("site-card").content.firstElementChild.cloneNode(true);
  #icon = null;

  constructor(onMenu) {
    this.#part("button")?.addEventListener("click", () => onMenu(this.site));
    this.#part("img").addEventListener("error", () => this.#part("img").hidden = true);
  }

  show(site) {
    this.site = site;
    const [screen, step] = nextStep(site), [says, tone] = standing(site);
    const link = this.#part("a");
    setText(link, site.name);
    if (screen) link.href = sitePage(screen, site.id);
    else link.removeAttribute("href");
    setText(this.#part(".site-state"), says);
    this.#part(".site-state").className = `site-state ${tone}`;
    Object.assign(this.#part("progress"), { hidden: site.share === null, value: site.share ?? 0 });
    setText(this.#part(".site-facts"), site.trouble ?? facts(site));
    this.#part(".site-next").hidden = !step;
    setText(this.#part(".site-next span"), step ?? "");
    this.#part("button")?.setAttribute("aria-label", `Rename or delete ${site.name}`);
    this.#showPicture(site);
  }

  #showPicture({ id, state, thumbnail }) {
    const image = this.#part("img"), source = thumbnail && `${sitePage("thumbnail", id)}?v=${thumbnail}`;
    if (source !== image.getAttribute("src")) {
      image.hidden = !source;
      if (source) image.src = source;
      else image.removeAttribute("src");
    }
    const name = source ? null : STATES[state].picture;
    if (name === this.#icon) return;
    this.#part(".site-picture .icon")?.remove();
    if (name) image.before(icon(name));
    this.#icon = name;
  }

  #part(selector) {
    return this.node.querySelector(selector);
  }
}
