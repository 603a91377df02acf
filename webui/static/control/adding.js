// Points that are typed, pasted or loaded, and changing one afterwards.
import { Refusal } from "../lib/api.js";
import { acting, byId, confirmed, onPress, say } from "../lib/dom.js";
import { change, linkTo, opened, pointCalled } from "./store.js";

const WOULD_REPLACE = 409;

// Whether they were added.
async function add(send) {
  try {
    await send(false);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === WOULD_REPLACE)) throw error;
    if (!await confirmed("Replace them?", error.message, "Replace")) return false;
    await send(true);
  }
  location.replace("#");
  return true;
}

export function offerAdding() {
  onPress(byId("add-typed"), async () => {
    const entry = { text: byId("typed").value, surveyed: byId("surveyed").checked };
    if (await add((replace) => change("POST", "points", { ...entry, replace }))) byId("typed").value = "";
  });
  byId("load").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) acting(byId("load"), () => add((replace) => change("POST", "file", file, { replace })));
  });
}

export function offerEditing() {
  const dialog = byId("editor"), fields = dialog.querySelector("form").elements;
  const valueOf = (field) => field.type === "checkbox" ? field.checked : field.value;
  let before = {};

  byId("edit").addEventListener("click", () => {
    const { label, lat, lon, alt_m: height, check, surveyed, source } = pointCalled(opened().label);
    before = { name: label, place: `${lat.toFixed(8)}, ${lon.toFixed(8)}`, height: height?.toFixed(3) ?? "", check, surveyed };
    for (const [name, value] of Object.entries(before)) fields[name][typeof value === "boolean" ? "checked" : "value"] = value;
    fields.surveyed.parentElement.hidden = source === "basemap";
    say(byId("save"), null);
    dialog.showModal();
    byId("cancel").focus(); // Not a field, or a phone's keyboard would cover the rest.
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    acting(byId("save"), async () => {
      const now = Object.keys(before).map((name) => [name, valueOf(fields[name])]);
      const changed = Object.fromEntries(now.filter(([name, value]) => value !== before[name]));
      const { label } = await change("PATCH", "points", { label: before.name, ...changed });
      dialog.close();
      location.replace(linkTo(label));
    });
  });
  byId("cancel").addEventListener("click", () => dialog.close());
  onPress(byId("delete"), async () => {
    if (!await confirmed(`Delete ${before.name}?`, "Its marks go with it.", "Delete")) return;
    await change("DELETE", "points", undefined, { label: before.name });
    dialog.close();
    location.replace("#");
  });
}
