// The Brief tab: steps on a timeline. Each is a view, with all that was on show and a few words.
import { CurvePath, LineCurve3, MathUtils } from "three";
import { api, isOperator, Refusal, siteApi } from "../lib/api.js";
import { acting, byId, confirmed, element, icon, say } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { between, facing } from "./rig.js";
import { ask, change, keptUp, replace, show } from "./show.js";
import { Timeline } from "./timeline.js";
import { record } from "./video.js";
import { STANCES } from "./walker.js";

const GLIDE_S = 2, LOOK_AHEAD_M = 8, CONFLICT = 409;
const RECORDED_STEP_S = 0.2; // A slow device makes a longer video, and skips nothing.

export function briefingTool({ stage, rig, marks, squad }) {
  const list = byId("steps"), form = byId("step");
  let briefing = { version: 0, steps: [] }, scenes = [], current = -1, endRecording = null;

  // A step's pose at each share of its time.
  function posing({ pose, walk, show: { route } }) {
    const still = rig.heard(pose), points = walk && route ? marks.draped(route) : [], path = new CurvePath();
    if (points.length < 2) return () => still;
    points.slice(1).forEach((point, at) => path.add(new LineCurve3(points[at], point)));
    const stance = still.stance === "table" ? "standing" : still.stance, reach = Math.min(LOOK_AHEAD_M / path.getLength(), 1);
    const eye = (share) => path.getPoint(MathUtils.clamp(share, 0, 0.99999)).addScaledVector(stage.camera.up, STANCES[stance].eyeM);
    return (share) => ({ ...facing(eye(share - reach / 3), eye(share + reach), stance), eye: eye(share) });
  }

  const player = { stop: () => timeline.play(false) };
  const timeline = new Timeline(stage, byId("briefing-timeline"), (seconds) => {
    const index = Math.max(0, scenes.findLastIndex(({ startS }) => startS <= seconds)), { startS, glideS, step, poseAt } = scenes[index];
    const intoS = seconds - startS - glideS;
    if (!timeline.playing) rig.take(null);
    rig.pose = intoS < 0 ? between(scenes[index - 1].poseAt(1), poseAt(0), MathUtils.smoothstep(intoS, -glideS, 0), true) : poseAt(intoS / step.seconds);
    if (index !== current || !timeline.playing) choose(index);
    if (timeline.playing && stage.world.props.children.length) change({ seconds: Math.round(10 * (step.show.seconds + Math.max(intoS, 0))) / 10 });
  }, (playing) => {
    if (playing) current = -1;
    if (playing && isOperator && !endRecording) squad.lead(true);
    if (playing) return rig.take(player);
    rig.release(player);
    const finished = timeline.atS >= Number(timeline.slider.max);
    if (endRecording && !finished) say(byId("video"), "The video was not saved, for the briefing was stopped before its end.");
    endRecording?.(finished);
    [endRecording, timeline.longestStepS] = [null, Infinity];
    byId("recording").hidden = true;
  });

  function choose(index) {
    const { show: shown, seconds, walk } = briefing.steps[current = index];
    replace(shown);
    [...list.children].forEach((row, at) => row.firstChild.ariaPressed = at === index);
    for (const [name, value] of Object.entries({ title: shown.title, note: shown.note, seconds })) if (form) form.elements[name].value = value;
    if (form) [form.elements.walk.checked, byId("step-update").disabled] = [walk, false];
  }

  function take(fresh) {
    if (fresh.version !== briefing.version) current = -1;
    briefing = fresh;
    let endS = 0;
    scenes = briefing.steps.map((step, index) => {
      const glideS = index ? GLIDE_S : 0, startS = endS;
      endS += glideS + step.seconds;
      return { step, startS, glideS, poseAt: posing(step) };
    });
    timeline.lengthS = endS;
    byId("video").disabled = !endS;
    byId("no-steps").hidden = endS > 0;
    if (form) byId("step-update").disabled = current < 0;
    list.replaceChildren(...scenes.map(row));
  }

  function row({ step, startS, glideS }, index) {
    const { steps } = briefing, title = step.show.title || "Untitled";
    const tool = (label, picture, work, disabled = false) => {
      const onclick = () => acting(list, work);
      return isOperator && element("button", { type: "button", className: `snug ${picture}`, ariaLabel: `${label}: ${title}`, disabled, onclick }, icon(picture));
    };
    const go = { type: "button", ariaPressed: index === current, onclick: () => timeline.go(startS + glideS) };
    return element(
      "li",
      { className: "row" },
      element("button", go, `${index + 1}. ${title}`),
      tool("Earlier", "back", () => save(steps.toSpliced(index - 1, 2, step, steps[index - 1])), !index),
      tool("Delete", "bin", async () => await confirmed("Delete this step?", title, "Delete") && save(steps.toSpliced(index, 1))),
    );
  }

  const load = keptUp(list, async () => take(await ask("briefing")));

  async function save(steps) {
    try {
      take(await api("PUT", siteApi("rehearsal/briefing"), { version: briefing.version, steps }));
    } catch (refusal) {
      if (refusal.status === CONFLICT) take(await ask("briefing"));
      throw refusal;
    }
  }

  // The view as it is now, in place of `count` steps at `index`.
  async function put(index, count) {
    const { title, note, seconds, walk } = form.elements;
    if (!form.reportValidity()) return;
    if (walk.checked && !show.route) throw new Refusal("There is no route to go along. Make one under Route.");
    change({ title: title.value.trim() || `Step ${index + 1}`, note: note.value.trim() });
    await save(briefing.steps.toSpliced(index, count, { pose: rig.told(), show: { ...show }, seconds: seconds.valueAsNumber, walk: walk.checked }));
    if (count) return choose(index);
    change({ title: "", note: "" });
    form.reset();
  }

  watch("briefing", load);
  form?.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("visibilitychange", () => document.hidden && timeline.play(false));
  return {
    buttons: {
      "step-add": () => put(briefing.steps.length, 0),
      "step-update": () => put(current, 1),
      video() {
        timeline.play(false);
        timeline.go(0);
        [endRecording, timeline.longestStepS] = [record(stage), RECORDED_STEP_S];
        byId("recording").hidden = false;
        timeline.play(true);
      },
    },
  };
}
