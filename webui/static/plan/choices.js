// The purpose, and the settings under More.
import { byId } from "../lib/dom.js";

const RIVALS = { height_m: "gsd_cm", gsd_cm: "height_m" };
const TYPING_MS = 400; // "1" and "12" on the way to "120" are not worth a refusal.

export function startChoices(session) {
  const form = byId("settings"), fields = form.elements, purposes = [...byId("purposes").children];
  let typing = null, unread = null;

  function read() {
    const field = unread;
    clearTimeout(typing);
    unread = null;
    if (!field) return;
    const value = valueOf(field);
    if (value === session.draft[field.name]) return;
    const changes = { [field.name]: value };
    if (field.name in RIVALS) changes[RIVALS[field.name]] = null;
    if (field.name === "aircraft") {
      changes.endurance_min = null;
      if (offers(fields.camera, value)) changes.camera = value; // It has a camera of its own.
    }
    session.change(changes);
  }

  function showDraft() {
    for (const button of purposes) button.setAttribute("aria-pressed", button.value === session.draft.purpose);
    for (const field of fields) {
      const value = session.draft[field.name];
      if (field.options && !offers(field, value)) field.add(new Option(value));
      if (field !== unread && valueOf(field) !== value) field.value = value ?? "";
    }
    fields.target_height_m.closest("label").hidden = !session.draft.targets.length;
  }

  function showUsual() {
    const passes = session.answer.figures?.passes ?? [];
    const pass = passes.find(({ name }) => name === "nadir") ?? passes[0];
    fields.height_m.placeholder = pass?.height_m.toFixed(0) ?? "";
    fields.gsd_cm.placeholder = pass?.gsd_cm.toFixed(1) ?? "";
  }

  form.addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    unread = target;
    typing = setTimeout(read, TYPING_MS);
  });
  for (const name of ["change", "focusout"]) form.addEventListener(name, read);
  for (const button of purposes) {
    button.addEventListener("click", () => session.change({ purpose: button.value, height_m: null, gsd_cm: null }));
  }
  session.addEventListener("draft", showDraft);
  session.addEventListener("answer", showUsual);
  showDraft();
  showUsual();
}

const valueOf = (field) => field.options ? field.value : field.value === "" ? null : field.valueAsNumber;
const offers = (select, value) => [...select.options].some((option) => option.value === value);
