// The 3D screen.
import { byId, onPress, setText } from "../lib/dom.js";
import { CONTEXT } from "./canvas.js";
import { doing, isUnderWay, isUnplaced, orderModel, watchModel } from "./making.js";
import { TappedPoint } from "./point.js";
import { Viewer } from "./viewer.js";

const NO_3D = ["This browser cannot show 3D", "Try another browser, or download mesh.glb under View."];
const canDraw = Boolean(byId("scene").getContext("webgl2", CONTEXT));

function whyNoModel({ report }, job) {
  if (isUnderWay(job)) return ["Making the 3D model", doing(job)];
  if (job?.state === "failed") return ["The model could not be made", job.message];
  return ["No 3D model yet", report ? "It is made from the map's photos, and takes some minutes." : "It is made once there is a map."];
}

function showEmpty(state, job) {
  const made = state.model ?? state.scene, showing = Boolean(made && canDraw), [title, text] = made ? NO_3D : whyNoModel(state, job);
  document.querySelector(".mapped").classList.toggle("showing", showing);
  byId("empty").hidden = showing;
  setText(byId("empty-title"), title);
  setText(byId("empty-text"), text);
  Object.assign(byId("making"), { hidden: !isUnderWay(job), value: job?.share ?? 0 });
  byId("make")?.toggleAttribute("hidden", Boolean(made || !state.report || isUnderWay(job)));
  byId("unplaced").hidden = !isUnplaced(state);
}

function offerControls(steering) {
  const deeds = {
    closer: () => steering.zoom(1),
    further: () => steering.zoom(-1),
    compass: () => steering.faceNorth(),
    fit: () => steering.home(),
  };
  for (const [id, deed] of Object.entries(deeds)) byId(id).addEventListener("click", deed);
  const drags = document.querySelectorAll("[data-drag]");
  for (const button of drags) {
    button.addEventListener("click", () => {
      steering.dragTo(button.dataset.drag);
      for (const each of drags) each.ariaPressed = each === button;
    });
  }
}

function showModel(canvas) {
  const viewer = canvas.viewer = new Viewer(canvas, () => {
    const { busy, failing } = viewer.tiles;
    byId("lost").hidden = !viewer.lost;
    byId("loading").hidden = viewer.lost || !(busy || failing);
    setText(byId("loading"), failing ? "Part of the model did not arrive. Trying again." : "Loading detail");
    byId("compass").firstElementChild.style.rotate = `${-viewer.steering.bearing}deg`;
    point.placeRing();
  });
  const point = new TappedPoint(viewer, canvas);
  offerControls(viewer.steering);
  byId("reload").addEventListener("click", () => location.reload());
  let version = null, state = {}, wanted = location.hash === "#scene" ? "scene" : "model";
  const kinds = [...document.querySelectorAll("[data-show]")];
  function choose() {
    const kind = state[wanted] ? wanted : state.model ? "model" : "scene", now = state[kind]?.version ?? null;
    byId("kinds").hidden = !(state.model && state.scene);
    for (const button of kinds) button.ariaPressed = button.dataset.show === kind;
    point.follow(state, state[kind]);
    viewer.followHorizon(state.scene?.version ?? null);
    if (now !== version) viewer.show(version = now, kind === "scene");
  }
  for (const button of kinds) {
    button.addEventListener("click", () => {
      history.replaceState(null, "", `#${wanted = button.dataset.show}`);
      choose();
    });
  }
  watchModel((now) => choose(state = now));
}

watchModel(showEmpty);
if (canDraw) showModel(byId("scene"));
if (byId("make")) onPress(byId("make"), () => orderModel());
