// The Flight tab: the planned flight, played over what has been mapped.
import { MathUtils } from "three";
import { byId, setText } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { drawProfile } from "../lib/profile.js";
import { facing } from "./rig.js";
import { ask, keptUp } from "./show.js";
import { Timeline } from "./timeline.js";

const RIDING_PITCH_DEG = -35, LOOK_AHEAD_S = 2;

export function flightTool({ stage, frame, marks, rig }) {
  const ride = byId("ride"), rider = { stop: () => ride.checked = false };
  let flight = null, points = [], headingDeg = 0;

  function at(seconds) {
    const times = flight.seconds, next = Math.max(1, times.findLastIndex((time) => time < Math.min(seconds, times.at(-1))) + 1);
    const share = MathUtils.clamp((seconds - times[next - 1]) / (times[next] - times[next - 1] || 1), 0, 1);
    return [points[next - 1].clone().lerp(points[next], share), next];
  }

  const timeline = new Timeline(stage, byId("flight-timeline"), (seconds) => {
    if (!flight) return;
    const [point, index] = at(seconds), [clearM, surfaceM] = [flight.clearance_m[index], flight.surface_m[index]];
    const text = clearM !== null ? `${clearM.toFixed(0)} m clear` : surfaceM === null ? "Over unmapped ground" : "Taking off or landing";
    const colour = clearM === null ? "grey" : clearM < flight.wanted_m ? "red" : "white";
    setText(byId("clearance"), text);
    marks.set("aircraft", surfaceM === null ? [] : [{ points: [point, point.clone().setY(surfaceM)], colour }], [{ point, text, colour }]);
    if (!ride.checked) return;
    const [behind, ahead] = [-1, 1].map((way) => at(seconds + way * LOOK_AHEAD_S)[0].setY(0));
    if (ahead.distanceTo(behind) > 0.5) headingDeg = facing(behind, ahead).headingDeg;
    rig.pose = { eye: point.clone().setY(point.y + 1), headingDeg, pitchDeg: RIDING_PITCH_DEG, stance: "table" };
  }, () => {});

  function draw() {
    const { clearance_m, surface_m, wanted_m, seconds, unmapped, home_off_map_m } = flight, lines = [];
    let alongM = 0;
    const flownM = points.map((point, index) => alongM += index && point.distanceTo(points[index - 1]));
    points.slice(1).forEach((point, index) => {
      const clearM = clearance_m[index + 1], colour = clearM === null ? "grey" : clearM < wanted_m ? "red" : "yellow";
      if (lines.at(-1)?.colour !== colour) lines.push({ points: [points[index]], colour });
      lines.at(-1).points.push(point);
    });
    marks.set("flight", lines);
    const leastM = Math.min(...clearance_m.filter((each) => each !== null)), when = duration(seconds[clearance_m.indexOf(leastM)] ?? 0);
    const least = leastM <= 0 ? `It would hit something, ${when} in.` : `The least clearance is ${leastM.toFixed(0)} m, ${when} in; the plan asks for ${wanted_m} m.`;
    setText(byId("flight-verdict"), [
      Number.isFinite(leastM) ? least : "",
      unmapped > 0 ? `${Math.ceil(100 * unmapped)}% is over unmapped ground.` : "",
      home_off_map_m > 5 ? `Home is ${home_off_map_m} m off the map, so its height is a guess.` : "",
      "Wires are not mapped.",
    ].join(" "));
    byId("flight-verdict").className = `note ${leastM < wanted_m ? "poor" : unmapped > 0 ? "fair" : "good"}`;
    const series = (kind, heights) => ({ kind, points: heights.map((heightM, index) => [flownM[index], heightM]) });
    drawProfile(byId("flight-profile"), [series("ground", surface_m), series("line", points.map(({ y }) => y))]);
  }

  const load = keptUp(byId("flight-hint"), async () => {
    const answer = await ask("flight");
    if (byId("tab-flight").hidden) return;
    [flight, points] = [answer, answer.points.map((place) => frame.point(place))];
    byId("flight-about").hidden = false;
    timeline.lengthS = flight.seconds.at(-1);
    draw();
    timeline.go(timeline.atS);
  });
  const takeSpeed = () => timeline.speed = Number(byId("flight-speed").value);
  byId("flight-speed").addEventListener("change", takeSpeed);
  takeSpeed();
  ride.addEventListener("change", () => {
    if (ride.checked) rig.take(rider);
    else rig.release(rider);
    timeline.go(timeline.atS);
  });
  return {
    open: load,
    close() {
      timeline.play(false);
      rig.release(rider);
      for (const name of ["flight", "aircraft"]) marks.set(name);
    },
  };
}
