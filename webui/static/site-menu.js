// What an operator can do to a site from the home page: rename it, survey it again, delete it.
import { api, siteApi, sitePage } from "./lib/api.js";
import { acting, byId, confirmed, onPress, say } from "./lib/dom.js";
import { plural, size } from "./lib/format.js";
import { refresh } from "./lib/live.js";

function deletion({ name, linked, photos, surveys, bytes }) {
  if (linked) return [`Take “${name}” off the list?`, "Its folder is elsewhere, and is left as it is.", "Take off"];
  const own = surveys > 1 ? `All ${surveys} surveys` : photos ? `Its ${plural(photos, "photo")}` : "Its photos";
  const freed = bytes >= 1e6 ? ` That frees ${size(bytes)}.` : "";
  return [`Delete “${name}”?`, `${own}, maps, plan and markers are gone for good.${freed}`, "Delete"];
}

// Returns the function that opens the menu for a site.
export function siteMenu() {
  const dialog = byId("site-menu");
  let site;

  async function change(method, body) {
    await api(method, `/api/sites/${encodeURIComponent(site.id)}`, body);
    dialog.close();
    refresh();
  }

  byId("renaming").addEventListener("submit", (event) => {
    event.preventDefault();
    acting(byId("rename"), () => change("PATCH", { name: byId("name").value }));
  });
  onPress(byId("delete"), async () => await confirmed(...deletion(site)) && change("DELETE"));
  onPress(byId("survey-again"), async () => {
    const effect = "The present map is kept to compare with. The new one starts empty, with the same plan.";
    if (!await confirmed(`Survey “${site.name}” again?`, effect, "Start")) return;
    await api("POST", siteApi("surveys", site.id));
    location.assign(sitePage("plan", site.id));
  });

  return (chosen) => {
    site = chosen;
    byId("menu-title").textContent = byId("name").value = site.name;
    byId("renaming").hidden = Boolean(site.trouble);
    Object.assign(byId("export"), { href: sitePage("export", site.id), hidden: Boolean(site.trouble) });
    byId("survey-again").hidden = !site.verdict;
    byId("delete").textContent = site.linked ? "Take off the list" : "Delete";
    for (const button of dialog.querySelectorAll("button")) say(button, null);
    dialog.showModal();
  };
}
