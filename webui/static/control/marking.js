// Marking one point: photo after photo, each opened where the point should be.
import { api, Refusal } from "../lib/api.js";
import { byId, onPress, say, setText } from "../lib/dom.js";
import { PhotoView } from "./photo-view.js";
import { change, controlApi, linkTo, pointCalled, watchControl } from "./store.js";
import { showChosen, showStrip } from "./strip.js";
import { errorOf, note, standing } from "./wording.js";

const AMPLE_MARKS = 3, ZOOM_STEP = 2;
const HINTS = {
  place: "It should be near the ring. Bring it under the cross.",
  tap: "It should be near the ring. Bring it under the cross.",
  points: "The other points put it in the ring. Bring it under the cross.",
  mark: "It lies along the line. Bring it under the cross.",
  marks: "Check that the cross is exactly on it.",
};

export class Marking {
  #view = new PhotoView(byId("photo"));
  #overview = null;
  #asked = null; // The label, and what else the photos are chosen by.
  #found = { photos: [], basis: null };
  #open = null;
  #skipped = new Set();
  #turn = 0;
  #changing = false;

  constructor() {
    watchControl((overview, { label }) => this.#follow(overview, label));
    this.#view.addEventListener("change", () => this.#showState());
    onPress(byId("mark"), () => this.#save(this.#view.centre));
    onPress(byId("unmark"), () => this.#save(null));
    byId("skip").addEventListener("click", () => {
      this.#skipped.add(this.#open.id);
      const { photos } = this.#found;
      this.#show(photos[(photos.indexOf(this.#open) + 1) % photos.length]);
    });
    byId("to-map").addEventListener("click", () => this.#show(null));
    byId("closer").addEventListener("click", () => this.#view.zoom(ZOOM_STEP));
    byId("further").addEventListener("click", () => this.#view.zoom(1 / ZOOM_STEP));
    byId("photo").addEventListener("keydown", ({ key }) => key === "Enter" && byId("mark").click());
  }

  // Where someone sees the point on the map.
  lookAt({ lat, lng: lon }) {
    Object.assign(this.#asked, { lat, lon });
    this.#skipped.clear();
    this.#refresh(true);
  }

  #follow(overview, label) {
    const another = label !== (this.#asked?.label ?? null), news = overview !== this.#overview;
    this.#overview = overview;
    if (another) {
      this.#asked = label && { label };
      this.#found = { photos: [], basis: null };
      this.#skipped.clear();
      this.#turn++;
      showStrip([]);
      say(byId("mark"), null);
      this.#show(null);
    }
    if (!label) return;
    this.#showPoint();
    if (another || (news && !this.#changing)) this.#refresh(!this.#open);
  }

  #refresh(onward) {
    this.#load(onward).catch((error) => error instanceof Refusal ? say(byId("mark"), error.message) : reportError(error));
  }

  async #load(onward) {
    const turn = ++this.#turn, found = await api("GET", controlApi("marks", this.#asked));
    if (turn !== this.#turn) return;
    const { photos, basis, more } = this.#found = { ...found, known: true };
    const all = () => {
      this.#asked.every = true;
      this.#refresh(false);
    };
    showStrip(photos, (photo) => this.#show(photo), more ? all : null);
    const same = photos.find(({ id }) => id === this.#open?.id);
    if (same && !onward) return this.#show(same, true);
    const wrong = !this.#open && photos.find(({ fault }) => fault);
    const unmarked = basis && photos.find(({ id, mark, guess }) => guess && !mark && !this.#skipped.has(id));
    this.#show(wrong || unmarked || same || photos.find(({ mark }) => mark) || null);
  }

  async #save(pixel) {
    const { label } = this.#asked, { id } = this.#open;
    this.#changing = true;
    try {
      await change("PUT", "marks", { label, photo: id, pixel });
    } finally {
      this.#changing = false;
    }
    if (label !== this.#asked?.label) return;
    this.#skipped.add(id);
    await this.#load(true);
  }

  #show(photo, asItIs = false) {
    this.#open = photo;
    byId("photo").parentElement.classList.toggle("marking", Boolean(photo));
    if (photo) this.#view[asItIs ? "update" : "open"](photo);
    showChosen(photo);
    this.#showState();
  }

  #showPoint() {
    const { points, applied } = this.#overview, point = pointCalled(this.#asked.label), at = points.indexOf(point);
    const next = [...points.slice(at + 1), ...points.slice(0, at)].find(({ ready, faults }) => !ready || faults.length);
    setText(byId("label"), point.label);
    setText(byId("standing"), standing(point));
    Object.assign(byId("next"), { href: next ? linkTo(next.label) : "#", textContent: next ? "Next" : "Done" });
    byId("next").classList.toggle("primary", point.ready && point.marks >= AMPLE_MARKS && !point.faults.length);
    const error = point.error_m ? [note(errorOf(point, applied), "")] : [];
    byId("faults").replaceChildren(...point.faults.map((fault) => note(fault, "poor")), ...error);
    byId("to-map").hidden = point.marks > 0;
  }

  // A guess is not a mark: only one that rests on the point's own marks may be taken as it stands.
  #showState() {
    const photo = this.#open, { moved, loaded } = this.#view, trusted = this.#found.basis?.startsWith("mark") && photo?.guess && !photo.mark;
    byId("mark").disabled = !(photo && loaded && (moved || trusted));
    Object.assign(byId("skip"), { hidden: Boolean(photo?.mark), disabled: !photo });
    byId("unmark").hidden = !photo?.mark;
    setText(byId("hint"), this.#asked ? this.#hint(photo, loaded) : "");
  }

  #hint(photo, loaded) {
    const { basis, known } = this.#found;
    if (!this.#overview.mapped) return "It can be marked once the photos are mapped.";
    if (!photo) return known ? "Tap where it is on the map, or choose a photo." : "";
    if (!loaded) return loaded === false ? `${photo.name} did not load. Choose it again.` : `Loading ${photo.name}`;
    if (photo.mark) return `${photo.name} ${photo.fault ? "has a doubtful mark. Move it or remove it." : "is marked."}`;
    return (photo.guess && HINTS[basis]) || "Find it, and bring it under the cross.";
  }
}
