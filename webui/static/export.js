// The export screen: one tap makes a format and saves it.
import { api, siteApi } from "./lib/api.js";
import { byId, element, onPress } from "./lib/dom.js";
import { size } from "./lib/format.js";

const MAKING_MS = 1900000;
const models = [...document.querySelectorAll("#models button")];

for (const chosen of models) {
  chosen.addEventListener("click", () => models.forEach((each) => each.ariaPressed = each === chosen));
}

for (const button of document.querySelectorAll("[data-format]")) {
  const note = button.nextElementSibling;
  onPress(button, async () => {
    Object.assign(note, { hidden: false, className: "note", textContent: "Making it. This may take a minute." });
    try {
      const choice = { mesh: byId("mesh")?.ariaPressed === "true" };
      const made = await api("POST", siteApi(`exports/${button.dataset.format}`), choice, { timeoutMs: MAKING_MS });
      // A browser may not save a file so long after the tap, so the link stays.
      const link = element("a", { href: made.url, download: "" }, "Save it again");
      note.className = "note good";
      note.replaceChildren([`Ready: ${size(made.bytes)}.`, ...made.notes].join(" "), link);
      link.click();
    } catch (error) {
      note.hidden = true;
      throw error;
    }
  });
}
