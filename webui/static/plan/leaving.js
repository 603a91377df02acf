// The ways on from the plan. Each first makes sure that the saved plan is the one on screen.
import { api, site, sitePage } from "../lib/api.js";
import { byId, element, onPress } from "../lib/dom.js";
import { notice } from "./notice.js";

export function startLeaving(session) {
  const downloads = [...byId("downloads").querySelectorAll("button")];
  const buttons = [...["fly", "dry-run", "for-dji"].map(byId), ...downloads];
  const withPlan = (button, work) => onPress(button, () => session.requireFlyable().then(work));
  const download = (suffix) => element("a", { href: sitePage(`plan.${suffix}`), download: "" }).click();

  withPlan(byId("fly"), () => location.assign(sitePage("fly")));
  withPlan(byId("dry-run"), async () => {
    const dryRun = await api("POST", "/api/flight", { site, simulate: true }, { timeoutMs: 120000 });
    location.assign(sitePage("fly", dryRun.site));
  });
  withPlan(byId("for-dji"), () => {
    download("kmz");
    notice("Import it in DJI Pilot 2, and take off from home. Afterwards, add the card under Photos.", "good");
  });
  for (const button of downloads) withPlan(button, () => download(button.value));

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    if (!link || session.isSaved || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    await session.save();
    location.assign(link.href);
  });
  addEventListener("beforeunload", (event) => session.isSaved || event.preventDefault());

  function show() {
    for (const button of buttons) button.disabled = !session.isFlyable;
    if (!session.isFlyable) return;
    byId("fly").hidden = session.answer.by_dji;
    byId("for-dji").hidden = !session.answer.by_dji;
  }
  session.addEventListener("answer", show);
  show();
}
