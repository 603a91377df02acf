// The three ways to choose files. Each gives a list of { file, path }.
import { byId } from "../lib/dom.js";

async function* filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    if (file) yield { file, path: entry.fullPath.slice(1) };
    return;
  }
  const reader = entry.createReader();
  for (let some; (some = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])))).length;) {
    for (const child of some) yield* filesUnder(child);
  }
}

// It stops one past `most`, for a whole disk may be dropped by mistake.
async function dropped(transfer, most) {
  // The items are gone after the first await.
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const found = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    for await (const each of entry?.isDirectory ? filesUnder(entry) : [{ file, path: file.name }]) {
      if (found.push(each) > most) return found;
    }
  }
  return found;
}

export function onPick(most, take) {
  for (const [button, input] of [["choose", "files"], ["choose-folder", "folder"]].map((ids) => ids.map(byId))) {
    button.addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      take([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
      input.value = ""; // Or choosing the same files again would be no change.
    });
  }
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").hidden = false;
  });
  addEventListener("dragleave", (event) => byId("drop").hidden ||= !event.relatedTarget);
  addEventListener("drop", async (event) => {
    event.preventDefault();
    byId("drop").hidden = true;
    if (event.dataTransfer.types.includes("Files")) take(await dropped(event.dataTransfer, most));
  });
}
