// The maps screen: loading, listing and deleting basemaps and DEMs.
import { api, Refusal } from "./lib/api.js";
import { acting, byId, confirmed, element, onPress, setText } from "./lib/dom.js";
import { distance, size } from "./lib/format.js";
import { refresh, watch } from "./lib/live.js";
import { toMgrs } from "./lib/mgrs.js";
import { upload } from "./lib/upload.js";

const KINDS = { basemap: "Basemap", dem: "DEM" };
const MOVING_MS = 600000; // The appliance may have to copy gigabytes.
const rows = new Map();
let stopping = null;

async function load(files) {
  const sending = byId("sending");
  stopping = new AbortController();
  byId("refusals").replaceChildren();
  sending.hidden = false;
  for (const file of files) {
    setText(sending.querySelector("span"), `Sending ${file.name}`);
    try {
      const id = await upload(file, (share) => sending.querySelector("progress").value = share, stopping);
      await api("POST", "/api/maps", { upload: id }, { timeoutMs: MOVING_MS });
      refresh();
    } catch (error) {
      if (stopping.signal.aborted) break;
      if (!(error instanceof Refusal)) throw error;
      byId("refusals").append(element("p", { className: "note poor", role: "alert" }, error.message));
    }
  }
  sending.hidden = true;
}

// Up to four of its own tiles, placed so that the map fills the square.
function thumbnail({ id, bounds: [west, south, east, north], top_zoom: topZoom }) {
  const down = (lat) => 0.5 - Math.asinh(Math.tan(lat * Math.PI / 180)) / (2 * Math.PI);
  const side = Math.max((east - west) / 360, down(south) - down(north));
  const zoom = Math.max(Math.min(Math.floor(-Math.log2(side)), topZoom), 0), count = 2 ** zoom, span = side * count;
  const left = ((west + east) / 720 + 0.5) * count - span / 2, top = (down(south) + down(north)) / 2 * count - span / 2;
  const across = (start) => [...new Set([Math.floor(start), Math.floor(start + span)])];
  return across(top).filter((y) => y >= 0 && y < count).flatMap((y) => across(left).map((x) => {
    const image = element("img", { src: `/maps/${id}/tiles/${zoom}/${(x + count) % count}/${y}`, alt: "" });
    const percent = (tiles) => `${100 * tiles / span}%`;
    Object.assign(image.style, { left: percent(x - left), top: percent(y - top), width: percent(1.005) });
    return image;
  }));
}

function newRow({ id, name, kind }) {
  const row = byId("loaded-map").content.firstElementChild.cloneNode(true), button = row.querySelector("button");
  row.querySelector("h2").textContent = name;
  button.setAttribute("aria-label", `Delete ${name}`);
  onPress(button, async () => {
    const consequence = kind === "dem" ? "New plans will not follow its ground." : "It will go from under every site.";
    if (await confirmed(`Delete ${name}?`, consequence, "Delete")) await api("DELETE", `/api/maps/${id}`);
    refresh();
  });
  return row;
}

function showRow(row, map) {
  const [west, south, east, north] = map.bounds, pixelM = map.pixel_m;
  const place = toMgrs((south + north) / 2, (west + east) / 2, 2);
  const facts = [KINDS[map.kind], `${pixelM < 1 ? `${(100 * pixelM).toFixed(0)} cm` : distance(pixelM)} pixels`];
  const state = map.ready ? `${place} · ${size(map.bytes)}` : map.error ? "" : "Preparing";
  setText(row.querySelector(".about p"), `${facts.join(" · ")}\n${state}`);
  Object.assign(row.querySelector("progress"), { hidden: map.ready || Boolean(map.error), value: map.progress });
  Object.assign(row.querySelector(".note"), { hidden: !map.error, textContent: map.error });
  if (map.ready && !row.querySelector("img")) row.querySelector(".thumbnail").append(...thumbnail(map));
}

watch("maps", (maps) => {
  byId("none").hidden = maps.length > 0;
  for (const [id, row] of rows) if (!maps.some((map) => map.id === id) && rows.delete(id)) row.remove();
  for (const map of maps) {
    if (!rows.has(map.id)) byId("maps").prepend(rows.set(map.id, newRow(map)).get(map.id));
    showRow(rows.get(map.id), map);
  }
});

byId("load").addEventListener("click", () => byId("sending").hidden && byId("files").click());
byId("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  acting(byId("load"), () => load(files));
});
byId("sending").querySelector("button").addEventListener("click", () => stopping.abort());
if (document.referrer.endsWith("/plan")) byId("back").href = document.referrer;
