// Progress, the verdict, and what was skipped. Everything from the server is set as text.
const STAGES = { resuming: "Resuming", mapping: "Mapping", finishing: "Finishing", watching: "Waiting for photos" };

const element = (id) => document.getElementById(id);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function showStage(text, trouble) {
  if (element("stage").textContent !== text) element("stage").textContent = text;
  element("stage").classList.toggle("trouble", trouble);
}

function showList(id, title, lines) {
  const details = element(id);
  if (details.dataset.lines === JSON.stringify(lines)) return;
  details.dataset.lines = JSON.stringify(lines);
  details.hidden = !lines.length;
  details.querySelector("summary").textContent = title;
  const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  details.querySelector("ul").replaceChildren(...items);
}

function showVerdict(text, level) {
  Object.assign(element("verdict"), { hidden: !text, textContent: text ?? "", className: level ?? "" });
}

export function showState({ running, finished, progress, report }) {
  const { stage = "mapping", expected = 0, solved = 0, mapped = 0, skipped = 0, message = null } = progress ?? {};
  const current = finished ? report : null;
  const stopped = !running && !finished && stage !== "failed";
  if (running) showStage(STAGES[stage] ?? STAGES.mapping, false);
  else showStage(finished ? "Finished" : stopped ? "Stopped" : "No map", !finished);

  Object.assign(element("progress"), { max: expected || 1, value: (solved + mapped) / 2 + skipped, hidden: finished });
  element("counts").textContent = current
    ? `${current.registered} of ${plural(current.photos, "photo")} on the map, at ${(100 * current.ortho_m).toFixed(1)} cm a pixel`
    : `${plural(expected, "photo")}: ${solved} solved, ${mapped} on the map`;

  if (stopped) showVerdict("Mapping stopped early. Run the same map command to go on.");
  else showVerdict(message ?? current?.summary, current?.verdict);
  const { warnings = [], skipped: left = [] } = current ?? {};
  showList("warnings", plural(warnings.length, "warning"), warnings);
  showList("skipped", `${left.length} skipped`, left.map(({ name, reason }) => `${name}: ${reason}`));
  element("files").hidden = !report;
}
