// Making or changing a marker. The draft outlives a failed save and a reload.
import { Refusal, site } from "../lib/api.js";
import { acting, byId, confirmed, element, newId, say } from "../lib/dom.js";
import { allMarkers, fetchMarkers, markerById, saveMarker } from "./marker-store.js";
import { merge } from "./merge.js";
import { symbolElement, SYMBOLS } from "./symbols.js";

const DRAFT = `marker-draft-${site}`;
const CONFLICT = 409;
const NAMES = { point: "Marker", line: "Line", area: "Area" };
const THEIRS = {
  name: ({ name }) => `named it “${name}”`,
  note: () => "changed the note, so both are now in it",
  colour: ({ colour }) => `made it ${colour}`,
  points: () => "moved it",
};

export class Editor {
  #panels;
  #sketch;
  #form = byId("editor");
  #name = byId("editor-name");
  #note = byId("editor-note");
  #save = byId("editor-save");
  #colour = "red";
  #base = null; // The marker as it was when last seen.
  #sent = [];

  constructor(panels, sketch) {
    this.#panels = panels;
    this.#sketch = sketch;
    byId("editor-colours").append(
      ...Object.keys(SYMBOLS).map((value) => {
        return element("button", { type: "button", value, onclick: () => this.#choose(value) }, symbolElement(value));
      }),
    );
    this.#form.addEventListener("input", () => this.#remember());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      acting(this.#save, () => this.#submit());
    });
    this.#name.addEventListener("focus", () => {
      if (!this.#base.version && this.#name.value === this.#base.name) this.#name.select(); // To be typed over.
    });
    byId("editor-undo").addEventListener("click", () => sketch.undo());
    byId("editor-cancel").addEventListener("click", () => this.#cancel());
  }

  // It starts with a name, so that gloves need not type.
  create({ kind, points }) {
    const numbers = allMarkers().map(({ name }) => Number(name.match(`^${NAMES[kind]} (\\d{1,6})$`)?.[1] ?? 0));
    const name = `${NAMES[kind]} ${Math.max(0, ...numbers) + 1}`;
    this.change({ id: newId(), version: 0, kind, points, name, note: "", colour: this.#colour });
  }

  change(base, mine = base, sent = []) {
    this.#panels.open("editor", {
      tap: (event) => this.#sketch.insert(event),
      back: () => this.#cancel(),
      leave: () => this.#leave(),
    });
    [this.#base, this.#sent] = [base, sent];
    say(this.#save, null);
    this.#sketch.start(mine, () => this.#remember(), { movable: true });
    this.#fill(mine);
  }

  resume() {
    const draft = JSON.parse(sessionStorage.getItem(DRAFT));
    if (draft) this.change(...draft);
  }

  get #mine() {
    const name = this.#name.value.trim();
    return { ...this.#base, name, note: this.#note.value, colour: this.#colour, points: this.#sketch.points };
  }

  #fill({ name, note, colour, points }) {
    [this.#name.value, this.#note.value] = [name, note];
    if (points !== this.#sketch.points) this.#sketch.replace(points);
    this.#choose(colour);
  }

  #choose(colour) {
    this.#colour = colour;
    for (const button of byId("editor-colours").children) button.ariaPressed = button.value === colour;
    this.#remember();
  }

  #remember() {
    byId("editor-undo").disabled = !this.#sketch.canUndo;
    sessionStorage.setItem(DRAFT, JSON.stringify([this.#base, this.#mine, this.#sent]));
  }

  #leave() {
    this.#base = null;
    this.#sketch.stop();
    sessionStorage.removeItem(DRAFT);
  }

  async #cancel() {
    const typed = this.#note.value !== this.#base.note;
    if (!typed || await confirmed("Discard the note?", "What you typed is not saved.", "Discard")) this.#panels.close();
  }

  // It goes on until what is saved is what the form holds, for the user may type while a slow request is out.
  async #submit() {
    const { id } = this.#base, editing = () => this.#base?.id === id;
    while (editing()) {
      const mine = this.#mine;
      this.#sent = [...this.#sent.slice(-9), mine];
      this.#remember();
      try {
        await saveMarker(mine);
        if (editing() && JSON.stringify(mine) === JSON.stringify(this.#mine)) this.#panels.close();
      } catch (error) {
        if (error.status !== CONFLICT) throw error;
        await fetchMarkers();
        if (editing()) this.#join(markerById(id));
      }
    }
  }

  // Takes in another operator's change, and refuses if it clashes. The next save is then made knowingly.
  #join(theirs) {
    if (!theirs) {
      [this.#base, this.#sent] = [{ ...this.#base, id: newId(), version: 0 }, []];
      this.#remember();
      throw new Refusal("Someone else has deleted this marker. Save again to bring it back.");
    }
    const { merged, clashes } = merge(this.#base, this.#mine, theirs, this.#sent);
    if (clashes.includes("note")) merged.note = `${theirs.note}\n${merged.note}`.trim();
    [this.#base, this.#sent] = [theirs, []];
    this.#fill(merged);
    const said = clashes.map((field) => THEIRS[field](theirs)).join(", and ");
    if (said) throw new Refusal(`Someone else has just ${said}. Check it, and save again.`);
  }
}
