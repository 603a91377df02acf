// What every page has: the theme's switch, and the warning that Overflight is out of reach.
import { byId, setText } from "./lib/dom.js";
import { onContact } from "./lib/live.js";

const root = document.documentElement;
const showTheme = () => byId("theme").setAttribute("aria-pressed", root.dataset.theme === "night");
showTheme();
byId("theme").addEventListener("click", () => {
  root.dataset.theme = root.dataset.theme === "night" ? "day" : "night";
  localStorage.setItem("theme", root.dataset.theme);
  showTheme();
});

onContact((trouble) => {
  byId("no-contact").hidden = !trouble;
  setText(byId("no-contact"), trouble ?? "");
});
