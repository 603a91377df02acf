// The Sight tab: watchers, what they see, and a line of sight from each.
import { NearestFilter, Texture } from "three";
import { Refusal } from "../lib/api.js";
import { byId, element, setText } from "../lib/dom.js";
import { distance } from "../lib/format.js";
import { shared } from "./looks.js";
import { OF_VERDICT } from "./marks.js";
import { ask, change, keptUp, onChange, show } from "./show.js";

const MOST_WATCHERS = 8;
const LINES = {
  seen: () => "in sight",
  hidden: (cause) => `hidden by the ground or something solid, ${cause} out`,
  foliage: (cause) => `behind foliage or a fence, from ${cause} out`,
  unknown: (cause) => `unknown: it crosses unmapped ground, ${cause} out`,
};

export function sightTool({ stage, frame, marks, rig }) {
  const [eye, target] = [byId("eye-height"), byId("target-height")];
  let to = null;
  const update = keptUp(byId("sight-hint"), async () => {
    const { watchers, target_m } = show, answer = watchers.length ? await ask("sight", { watchers, target_m, to }) : null;
    byId("shares").hidden = !answer;
    byId("lines").replaceChildren(...(answer?.lines ?? []).map(({ verdict, length_m, cause_m }, number) =>
      element("li", {}, `From W${number + 1}, ${distance(length_m)}: ${LINES[verdict](distance(cause_m ?? 0))}.`)
    ));
    if (answer) {
      for (const [verdict, share] of Object.entries(answer.shares)) setText(byId(`share-${verdict}`), `${Math.round(100 * share)}%`);
      const image = Object.assign(new Image(), { src: answer.picture }), [west, south, east, north] = answer.box;
      await image.decode();
      if (shared.shedShown.value) shared.shed.value.dispose();
      shared.shed.value = Object.assign(new Texture(image), { flipY: false, magFilter: NearestFilter, needsUpdate: true });
      shared.shedBox.value.set(west, -north, east - west, north - south);
    }
    shared.shedShown.value = Boolean(answer) && byId("shade").checked;
    const eyes = (answer?.eyes ?? []).map((place) => frame.point(place));
    const lines = (answer?.lines ?? []).map(({ ends, verdict }) => ({ points: ends.map((end) => frame.point(end)), colour: OF_VERDICT[verdict] }));
    const masts = eyes.map((point) => ({ points: [marks.onGround(point), point], colour: "white" }));
    marks.set("sight", [...lines, ...masts], eyes.map((point, number) => ({ point, text: `W${number + 1}`, colour: "red" })));
  }, ({ status }) => {
    if (status) to = null;
    shared.shedShown.value = !(byId("shares").hidden = true);
    byId("lines").replaceChildren();
    marks.set("sight");
  });

  function watchFrom(point, height_m) {
    if (show.watchers.length >= MOST_WATCHERS) throw new Refusal(`There are ${MOST_WATCHERS} watchers already. Take one away.`);
    if (!point || stage.world.terrain.height(point) === null) throw new Refusal("That is off the map. Choose mapped ground.");
    change({ watchers: [...show.watchers, { at: frame.place(point).slice(0, 2), height_m }] });
  }

  onChange(["watchers", "target_m"], () => {
    if (!show.watchers.length) to = null;
    target.value = show.target_m;
    byId("unwatch").disabled = !show.watchers.length;
    update();
  });
  byId("shade").addEventListener("change", update);
  byId("unwatch").addEventListener("click", () => change({ watchers: show.watchers.slice(0, -1) }));
  target.addEventListener("change", () => target.reportValidity() && change({ target_m: target.valueAsNumber }));
  eye.addEventListener("change", () => {
    const last = show.watchers.at(-1);
    if (eye.reportValidity() && last) change({ watchers: show.watchers.with(-1, { ...last, height_m: eye.valueAsNumber }) });
  });
  return {
    hint: byId("sight-hint"),
    buttons: {
      "watch-here"() {
        const point = rig.pose.eye, floor = stage.world.meet(point, stage.camera.up.clone().negate());
        watchFrom(floor, Number((point.y - floor?.y).toFixed(2)));
      },
    },
    tap(point) {
      if (byId("sight-tap").value === "watcher" || !show.watchers.length) return eye.reportValidity() && watchFrom(point, eye.valueAsNumber);
      if (!point) throw new Refusal("That is off the map. Choose mapped ground.");
      to = frame.place(point).slice(0, 2);
      update();
    },
  };
}
