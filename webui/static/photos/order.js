// Asking for a map. If the site has one, the user is first asked which survey the photos belong to.
import { api, siteApi } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { refresh } from "../lib/live.js";

const TIMEOUT_MS = 120000;

// True for a new survey, false to add to the map, and null for neither.
function askWhichSurvey() {
  const dialog = byId("which-survey");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve({ add: false, new: true }[dialog.returnValue] ?? null), {
      once: true,
    });
  });
}

// The server's answer, or null if the user thought better of it. `through` may repeat a request that fails.
export async function orderMap(source, through = (request) => request()) {
  const post = (body) => through(() => api("POST", siteApi("jobs"), body, { timeoutMs: TIMEOUT_MS }));
  let answer = await post(source);
  if (answer.ask) {
    const choice = await askWhichSurvey();
    answer = choice === null ? null : await post({ ...source, new_survey: choice });
  }
  refresh();
  return answer;
}
