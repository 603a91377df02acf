// The rehearsal screen.
import { Conditions } from "../infrared/conditions.js";
import { api, NO_CONTACT, Refusal, site, siteApi } from "../lib/api.js";
import { acting, byId, onPress, onTap, setText } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { pause } from "../lib/paced.js";
import { CONTEXT } from "../model/canvas.js";
import { Frame } from "../model/frame.js";
import { watchMarkers } from "../tools/marker-store.js";
import { briefingTool } from "./briefing.js";
import { flightTool } from "./flight.js";
import { Hud } from "./hud.js";
import { landingTool } from "./landing.js";
import { Marks } from "./marks.js";
import { placeTool } from "./place.js";
import { Rig } from "./rig.js";
import { routeTool } from "./route.js";
import { sensorOf } from "./sensor.js";
import { loadShaders } from "./shaders.js";
import { change, onChange, replace, show } from "./show.js";
import { sightTool } from "./sight.js";
import { skyOf } from "./sky.js";
import { Squad } from "./squad.js";
import { Stage } from "./stage.js";
import { World } from "./world.js";

const RETRY_MS = 2000, PACKING_MS = 600000, KEY = `rehearsal:${site}`;
const canvas = byId("scene"), main = document.querySelector("main");

async function arrival(stage) {
  while (true) {
    try {
      const [index] = await Promise.all([api("GET", siteApi("rehearsal"), undefined, { timeoutMs: PACKING_MS }), loadShaders()]);
      if (index.version) return [index, await World.load(index, stage.redraw)];
    } catch (error) {
      setText(byId("empty-text"), error instanceof Refusal ? error.message : NO_CONTACT);
    }
    await pause(RETRY_MS);
  }
}

function viewTool({ stage, frame, rig }) {
  const conditions = new Conditions((weatherToo) => change(weatherToo ? conditions.ask : { time: conditions.ask.time }));
  const stances = [...document.querySelectorAll("[data-stance]")];
  conditions.longitude = frame.place(stage.world.box.min)[0];
  onChange(["time", "weather"], () => conditions.follow(show));
  change(conditions.ask);
  byId("band").addEventListener("change", ({ target }) => change({ band: target.value }));
  for (const button of stances) onPress(button, () => rig.adopt(button.dataset.stance));
  rig.onChange = () => {
    for (const button of stances) button.ariaPressed = button.dataset.stance === rig.stance;
    byId("on-foot").ariaPressed = rig.stance !== "table";
    main.classList.toggle("walking", rig.stance !== "table" && !rig.driver);
  };
  let scene = null, model = null;
  watch("map", (state) => {
    if (state.scene && (scene ??= state.scene.version) !== state.scene.version) location.reload();
    byId("surface").hidden = !(model = state.model?.version);
  });
  byId("surface").addEventListener("change", ({ target }) => {
    stage.world.showPhotos(target.value === "photos" ? model : null, stage.camera);
    stage.redraw();
  });
  return {
    hint: byId("view-hint"),
    tap: (point) => rig.driver || rig.standAt(point),
    buttons: {
      "on-foot": () => rig.adopt(rig.stance === "table" ? "standing" : "table"),
      fit() {
        rig.adopt("table");
        rig.steering.home();
      },
    },
  };
}

function offerTabs(stage, tools) {
  const tabs = [...document.querySelectorAll("[data-tab]")];
  let open = tools.view;
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      for (const each of tabs) {
        each.ariaPressed = each === tab;
        byId(`tab-${each.dataset.tab}`).hidden = each !== tab;
      }
      open.close?.();
      (open = tools[tab.dataset.tab]).open?.();
    });
  }
  for (const [id, work] of Object.values(tools).flatMap(({ buttons }) => Object.entries(buttons ?? {}))) if (byId(id)) onPress(byId(id), work);
  tabs.find(({ dataset }) => location.hash === `#${dataset.tab}`)?.click();
  onTap(canvas, (x, y) => open.tap && acting(open.hint, () => open.tap(stage.pointAt(x, y))));
}

function showMarkers(marks, markers) {
  const lines = markers.filter(({ kind }) => kind === "area").slice(-20).map(({ points, colour }) => ({ points: marks.draped([...points, points[0]]), colour }));
  const pins = markers.filter(({ kind }) => kind !== "line").map(({ points, name, colour }) => ({ point: marks.onGround(marks.frame.point(points[0])), text: name, colour }));
  marks.set("markers", lines, pins);
}

async function start() {
  const stage = new Stage(canvas), [index, world] = await arrival(stage), frame = new Frame(index);
  main.classList.add("showing");
  stage.world = world;
  stage.resize();
  const rig = new Rig(stage, canvas, frame), marks = new Marks(stage, frame), hud = new Hud(stage, rig, marks, index);
  stage.scene.add(world, marks, skyOf(stage), sensorOf(stage, rig));
  const parts = canvas.parts = { stage, frame, rig, marks, show };
  parts.squad = new Squad(parts);
  const makers = { sight: sightTool, route: routeTool, land: landingTool, place: placeTool, brief: briefingTool, flight: flightTool, view: viewTool };
  offerTabs(stage, Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, make(parts)])));
  watchMarkers((markers) => showMarkers(marks, markers));
  onChange(["title", "note"], () => {
    byId("words").hidden = !(show.title || show.note);
    for (const key of ["title", "note"]) setText(byId(`words-${key}`), show[key]);
  });
  byId("close-words").addEventListener("click", () => byId("words").hidden = true);
  byId("large-map").addEventListener("click", ({ currentTarget }) => {
    currentTarget.ariaPressed = hud.large = !hud.large;
    stage.redraw();
  });
  byId("whole-screen").addEventListener("click", ({ currentTarget }) => currentTarget.ariaPressed = main.classList.toggle("whole"));
  // It comes back as it was after a reload, as when the graphics are lost for good.
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  if (kept) {
    replace(kept.show);
    rig.pose = rig.heard(kept.pose);
  }
  addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify({ show, pose: rig.told() })));
}

byId("reload").addEventListener("click", () => location.reload());
if (canvas.getContext("webgl2", CONTEXT)) start();
else setText(byId("empty-text"), "This browser cannot show 3D. Try another.");
