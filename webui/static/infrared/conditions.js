// The date, the hour and the weather. The weather is kept for the next visit.
import { site } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { clock, zone } from "./wording.js";

const NUMBERS = ["low_c", "high_c", "cloud", "wind_m_s", "humidity", "wind_from_deg", "cloud_base_m"];
const AIRS = { clear: {}, haze: { visibility_km: 5 }, fog: { visibility_km: 0.3 }, rain: { rain_mm_h: 3 } };
const FURTHEST_ZONE_MINUTES = 200;
const KEY = `weather:${site}`;

export class Conditions {
  longitude = 0;
  #form = byId("weather");
  #chosen;

  // `changed` is given true if it was more than the hour.
  constructor(changed) {
    const fields = this.#form.elements, now = new Date();
    fields.date.value = new Date(now - 60000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
    for (const [name, value] of Object.entries(JSON.parse(sessionStorage.getItem(KEY) ?? "{}"))) {
      fields[name][name === "heated" ? "checked" : "value"] = value;
    }
    this.#take();
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#take();
      sessionStorage.setItem(KEY, JSON.stringify(this.#chosen));
      byId("conditions").open = false;
      changed(true);
    });
    byId("hour").addEventListener("input", () => {
      this.#showHour();
      changed();
    });
    this.#showHour();
  }

  get minutes() {
    return 30 * byId("hour").value;
  }

  get ask() {
    const given = NUMBERS.filter((name) => this.#chosen[name] !== "").map((name) => [name, Number(this.#chosen[name])]);
    const weather = { ...Object.fromEntries(given), ...AIRS[this.#chosen.air], heated: this.#chosen.heated };
    return { time: `${this.#chosen.date}T${clock(this.minutes)}${this.#zone}`, weather };
  }

  // The hour and the date that something else has chosen.
  follow({ time }) {
    this.#chosen.date = this.#form.elements.date.value = time.slice(0, 10);
    byId("hour").value = 2 * time.slice(11, 13) + time.slice(14, 16) / 30;
    this.#showHour();
    setText(byId("outlook"), `${this.#chosen.date}, UTC${time.slice(16)}`);
  }

  show({ low_c, high_c }) {
    for (const [name, value] of Object.entries({ low_c, high_c })) this.#form.elements[name].placeholder = value;
    const guessed = this.#chosen.low_c === "" || this.#chosen.high_c === "" ? ", guessed" : "";
    setText(byId("outlook"), `${this.#chosen.date}, UTC${this.#zone}, ${low_c} to ${high_c} °C${guessed}`);
  }

  // The phone's, unless that is plainly not the site's.
  get #zone() {
    const own = -new Date(`${this.#chosen.date}T12:00`).getTimezoneOffset();
    const apart = Math.abs((own - 4 * this.longitude + 2160) % 1440 - 720);
    return zone(apart > FURTHEST_ZONE_MINUTES ? 60 * Math.round(this.longitude / 15) : own);
  }

  #take() {
    this.#chosen = { ...Object.fromEntries(new FormData(this.#form)), heated: this.#form.elements.heated.checked };
  }

  #showHour() {
    setText(byId("clock"), byId("hour").ariaValueText = clock(this.minutes));
  }
}
