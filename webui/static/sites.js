// The home page.
import { api, isOperator, sitePage } from "./lib/api.js";
import { acting, byId, onPress, setText } from "./lib/dom.js";
import { size } from "./lib/format.js";
import { watch } from "./lib/live.js";
import { upload } from "./lib/upload.js";
import { SiteCard } from "./site-card.js";
import { siteMenu } from "./site-menu.js";

const LOW_BYTES = 2e9, UNPACKING_MS = 1800000;
const cards = new Map();
const openMenu = isOperator ? siteMenu() : null;

// A card keeps its place for as long as the page is open, or a finger would land on the wrong one.
function showSites({ sites, free_bytes }) {
  const listed = new Set(sites.map(({ id }) => id));
  for (const [id, card] of cards) {
    if (!listed.has(id) && cards.delete(id)) card.node.remove();
  }
  for (const site of sites.toReversed()) {
    if (!cards.has(site.id)) {
      cards.set(site.id, new SiteCard(openMenu));
      byId("sites").prepend(cards.get(site.id).node);
    }
    cards.get(site.id).show(site);
  }
  byId("no-sites").hidden = sites.length > 0;
  byId("low-disk").hidden = free_bytes >= LOW_BYTES;
  setText(byId("free"), `${size(free_bytes)} free`);
}

function startsSiteAt(button, screen) {
  onPress(button, async () => {
    const { id } = await api("POST", "/api/sites", {});
    location.assign(sitePage(screen, id));
    // Stay busy while the next page loads, so that a second tap makes no second site.
    await new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
  });
}

async function importSite(file) {
  const progress = byId("importing").querySelector("progress");
  progress.hidden = false;
  try {
    const sent = await upload(file, (share) => progress.value = share);
    progress.removeAttribute("value");
    const { id } = await api("POST", "/api/imports", { upload: sent }, { timeoutMs: UNPACKING_MS });
    location.assign(sitePage("view", id));
  } finally {
    progress.hidden = true;
  }
}

watch("sites", showSites);
if (isOperator) {
  startsSiteAt(byId("new-site"), "plan");
  startsSiteAt(byId("from-photos"), "photos");
  byId("import").addEventListener("click", () => byId("archive").click());
  byId("archive").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) acting(byId("import"), () => importSite(file));
  });
}
