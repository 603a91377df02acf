// Building and changing the page. Text only ever goes in as text.
import { Refusal } from "./api.js";

const TAP_PX = 8;

export const byId = (id) => document.getElementById(id);

// A property with a hyphen, or "role", is set as an attribute. Children that are false or null are left out.
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `/static/icons/${name}.svg#i`);
  svg.append(use);
  return svg;
}

// A screen reader reads a live region out again whenever it is written to.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Call `listener` now and at each change of theme, with whether it is night.
export function watchNight(listener) {
  const root = document.documentElement, tell = () => listener(root.dataset.theme === "night");
  new MutationObserver(tell).observe(root, { attributeFilter: ["data-theme"] });
  tell();
}

const messages = new WeakMap();

// Show a message beside a control, below its row if it is in one. Null takes the message away.
export function say(control, text) {
  const anchor = control.closest(".row, label") ?? control;
  messages.get(anchor)?.remove();
  if (!text) return;
  messages.set(anchor, element("p", { className: "note poor", role: "alert" }, text));
  anchor.after(messages.get(anchor));
  messages.get(anchor).scrollIntoView({ block: "nearest" });
}

// Do a control's work once at a time, and show a refusal beside it.
export async function acting(control, work) {
  if (control.getAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  say(control, null);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(control, error.message);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

export const onPress = (control, work) => control.addEventListener("click", () => acting(control, work));

// A press that does not become a drag, or Enter for the middle. `listener` is given its pixel.
export function onTap(node, listener) {
  let pressed = null;
  const strayed = ({ clientX, clientY }) => Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > TAP_PX;
  node.addEventListener("pointerdown", (event) => pressed = event.isPrimary && event.button === 0 ? event : null);
  node.addEventListener("pointermove", (event) => pressed &&= strayed(event) ? null : pressed);
  node.addEventListener("pointerup", ({ offsetX, offsetY }) => pressed && listener(offsetX, offsetY));
  node.addEventListener("keydown", ({ key }) => key === "Enter" && listener(node.clientWidth / 2, node.clientHeight / 2));
}

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function confirmed(question, consequence, verb) {
  const dialog = byId("confirm");
  dialog.querySelector("h2").textContent = question;
  dialog.querySelector("p").textContent = consequence;
  dialog.querySelector(".danger").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}
