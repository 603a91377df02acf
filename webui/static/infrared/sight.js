// The view from a point: a drag turns it, and a tap or the mouse reads it.
import { byId } from "../lib/dom.js";

const TAP_PX = 8, ZOOM = 1.5, [NARROWEST_DEG, WIDEST_DEG] = [3, 100];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const within = (value, least, most) => Math.min(most, Math.max(least, value));

export class Sight {
  // Null while the map is on show.
  viewpoint = null;
  #node = byId("sight");
  #changed;

  // `read` is given shares of the picture.
  constructor(changed, read) {
    this.#changed = changed;
    let drag = null;
    const point = ({ offsetX, offsetY }) => this.#mark(offsetX / this.#node.clientWidth, offsetY / this.#node.clientHeight, read);
    this.#node.addEventListener("pointerdown", (event) => {
      drag = { x: event.clientX, y: event.clientY, moved: false };
      this.#node.setPointerCapture(event.pointerId);
    });
    this.#node.addEventListener("pointermove", (event) => {
      if (!drag) return point(event);
      const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
      if (!drag.moved && Math.hypot(right, down) < TAP_PX) return;
      drag = { x: event.clientX, y: event.clientY, moved: true };
      this.#turn(-right / this.#node.clientWidth, down / this.#node.clientWidth);
    });
    this.#node.addEventListener("pointerup", (event) => {
      if (drag && !drag.moved) point(event);
      drag = null;
    });
    this.#node.addEventListener("pointercancel", () => drag = null);
    this.#node.addEventListener("wheel", ({ deltaY }) => this.#zoom(deltaY > 0 ? 1.1 : 1 / 1.1), { passive: true });
    this.#node.addEventListener("keydown", ({ key }) => {
      if (ARROWS[key]) this.#turn(...ARROWS[key].map((way) => way / 8));
      else if (key === "Enter") this.#mark(0.5, 0.5, read);
      else if ("+=-".includes(key)) this.#zoom(key === "-" ? ZOOM : 1 / ZOOM);
    });
    byId("closer").addEventListener("click", () => this.#zoom(1 / ZOOM));
    byId("further").addEventListener("click", () => this.#zoom(ZOOM));
    byId("height").addEventListener("change", ({ target }) => this.#change({ height_m: Number(target.value), pitch_deg: null }));
    byId("to-map").addEventListener("click", () => this.open(null));
  }

  open(place) {
    this.viewpoint = place && { lat: place.lat, lon: place.lng, height_m: Number(byId("height").value), field_deg: 50 };
    document.querySelector(".mapped").classList.toggle("sighting", Boolean(place));
    byId("picture").removeAttribute("src");
    byId("reticle").hidden = true;
    (place ? this.#node : byId("fit")).focus();
    this.#changed();
  }

  // Where it was not aimed, the appliance has aimed it.
  async show(url, { heading_deg, pitch_deg }) {
    this.viewpoint.heading_deg ??= heading_deg;
    this.viewpoint.pitch_deg ??= pitch_deg;
    byId("picture").src = url;
    await byId("picture").decode().catch(() => {});
  }

  #mark(x, y, read) {
    Object.assign(byId("reticle").style, { left: `${100 * x}%`, top: `${100 * y}%` });
    byId("reticle").hidden = false;
    read(() => [x, y]);
  }

  // By shares of the picture's width.
  #turn(right, up) {
    const { heading_deg, pitch_deg, field_deg } = this.viewpoint;
    if (typeof pitch_deg !== "number") return;
    this.#change({ heading_deg: (heading_deg + right * field_deg + 360) % 360, pitch_deg: within(pitch_deg + up * field_deg, -90, 90) });
  }

  #zoom(times) {
    this.#change({ field_deg: within(this.viewpoint.field_deg * times, NARROWEST_DEG, WIDEST_DEG) });
  }

  #change(values) {
    Object.assign(this.viewpoint, values);
    this.#changed();
  }
}
