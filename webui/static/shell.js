// What every page has: the theme's switch, and the warning that its news is out of date.
import { NO_CONTACT } from "./lib/api.js";
import { byId, setText } from "./lib/dom.js";
import { onContact, onFault } from "./lib/live.js";

const root = document.documentElement;
const showTheme = () => byId("theme").setAttribute("aria-pressed", root.dataset.theme === "night");
showTheme();
byId("theme").addEventListener("click", () => {
  root.dataset.theme = root.dataset.theme === "night" ? "day" : "night";
  localStorage.setItem("theme", root.dataset.theme);
  showTheme();
});

function warn(trouble) {
  byId("no-contact").hidden = !trouble;
  setText(byId("no-contact"), trouble ?? "");
}
onFault(warn);
onContact((trouble) => {
  warn(trouble);
  for (const note of trouble ? [] : document.querySelectorAll(".note[role=alert]")) {
    if (note.textContent === NO_CONTACT) setText(note, "Contact was lost, and is back. Try again.");
  }
});

// At the foot of a sheet, what a summary opens would be out of sight.
document.addEventListener("click", ({ target }) => {
  const details = target.closest("summary")?.parentElement;
  if (details && !details.open) requestAnimationFrame(() => details.scrollIntoView({ block: "nearest" }));
});
