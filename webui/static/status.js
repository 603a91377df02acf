// The status page.
import { api } from "./lib/api.js";
import { acting, byId, element } from "./lib/dom.js";
import { pause } from "./lib/paced.js";

const EVERY_MS = 3000, PATIENCE_MS = 150000;
const WORDS = { good: "good", fair: "take care", poor: "act now", unknown: "not known" };

while (true) {
  await acting(byId("checks"), async () => {
    const { checks } = await api("GET", "/api/status", undefined, { timeoutMs: PATIENCE_MS });
    byId("checks").replaceChildren(...checks.map(({ name, state, text, remedy }) =>
      element("div", { className: `note ${state}` }, element("strong", {}, `${name}: ${WORDS[state]}`), element("p", {}, `${text} ${remedy}`))
    ));
  });
  await pause(EVERY_MS);
}
