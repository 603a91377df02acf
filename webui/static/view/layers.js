// What the map shows: one look, and what is laid over it.
import { api } from "../lib/api.js";
import { byId, element } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { paced } from "../lib/paced.js";
import { addRaster, layerUrl, onMapChange, removeTiled } from "../map/tiled.js";
import { watchMarkers } from "../tools/marker-store.js";
import { boundsOf } from "../tools/shapes.js";
import { dayOf } from "./age.js";
import { Contours } from "./contours.js";
import { showLegend, showNote } from "./legend.js";
import { Swipe } from "./swipe.js";
import { tilt } from "./tilt.js";

const OPAQUE = ["hillshade", "elevation", "thermal"];
const NOTHING = {
  change: "These two surveys have no measured ground in common.",
  other: "No heights yet. They come once photos overlap.",
};
const REST_MS = 2000;

export function offerLayers(map, photos, follower) {
  const chosen = { look: "ortho", contours: false, cameras: false, swipe: false, tilted: false, survey: null };
  const contours = new Contours(map), swipe = new Swipe(map);
  const looks = [...document.querySelectorAll("[data-look]")], switches = document.querySelectorAll("[data-switch]");
  let state = null, lookUrl = null, widerBounds = null, markedBounds = null;
  const follow = () => follower.show(widerBounds ?? state?.bounds ?? markedBounds);

  async function explain() {
    const { look, survey, swipe: swiping } = chosen, url = lookUrl;
    const [ofLook, ofEarlier] = await Promise.all([
      url && api("GET", url),
      swiping && api("GET", layerUrl("earlier", survey)),
    ]);
    if (url !== lookUrl || survey !== chosen.survey || swiping !== chosen.swipe) return;
    showLegend(ofLook && (ofLook.legend ?? { keys: [], note: NOTHING[look] ?? NOTHING.other }));
    showNote("swipe", ofEarlier && look !== "change" && ofEarlier.legend?.note);
    // The planned area's holes, and an earlier survey, may lie where the newest map does not.
    const wider = look === "coverage" && ofLook?.legend ? ofLook : !state?.bounds && ofEarlier;
    widerBounds = wider && wider.bounds[0] > -180 ? wider.bounds : null;
    follow();
  }
  const explainSoon = paced(explain, REST_MS);

  function choose(changes) {
    Object.assign(chosen, changes);
    const url = chosen.look === "ortho" ? null : layerUrl(chosen.look, chosen.look === "change" && chosen.survey);
    if (url !== lookUrl) {
      removeTiled(map, "look");
      showLegend(null);
      if (url) addRaster(map, "look", url, "top-of-ortho");
      lookUrl = url;
    }
    map.setLayoutProperty("ortho", "visibility", OPAQUE.includes(chosen.look) ? "none" : "visible");
    map.fire("look", { look: chosen.look });
    contours.show(chosen.contours);
    photos.showCameras(chosen.cameras);
    showNote("cameras", chosen.cameras && "Dot: a mapped photo. Ring: not mapped.");
    tilt(map, chosen.tilted);
    swipe.show(chosen.swipe ? state.earlier.find(({ survey }) => survey === chosen.survey) : null, state);
    for (const button of looks) button.ariaPressed = button.dataset.look === chosen.look;
    for (const button of switches) button.ariaPressed = chosen[button.dataset.switch];
    showSurveys();
    explain().catch(explainSoon);
  }

  function showSurveys() {
    const { earlier = [], bounds } = state ?? {};
    for (const control of document.querySelectorAll(".of-surveys")) control.hidden = !earlier.length;
    byId("survey-choice").hidden = earlier.length < 2 || !(chosen.swipe || chosen.look === "change");
    if (state) layOut(bounds || chosen.swipe ? "some" : markedBounds ? "markers" : "none");
  }

  for (const button of looks) button.addEventListener("click", () => choose({ look: button.dataset.look }));
  for (const button of switches) {
    const name = button.dataset.switch;
    // The divider cuts the screen, which a map draped over terrain is not drawn straight onto.
    const clash = { swipe: { tilted: false }, tilted: { swipe: false } }[name];
    button.addEventListener("click", () => choose({ ...clash, [name]: !chosen[name] }));
  }
  byId("survey").addEventListener("change", ({ target }) => choose({ survey: Number(target.value) }));
  offerPanel(map);
  onMapChange(() => explainSoon());
  watchMarkers((markers) => {
    // Kept when the last one goes, or the tools would vanish from under a finger.
    if (markers.length) markedBounds = boundsOf(markers.flatMap(({ points }) => points));
    showSurveys();
    follow();
  });
  watch("map", (now) => {
    const surveys = (each) => JSON.stringify([each?.earlier, each?.survey]);
    const same = surveys(now) === surveys(state);
    state = now;
    swipe.label(now);
    for (const look of ["thermal", "classes"]) {
      byId(look).hidden = !now.files.includes(`${look}.tif`);
      if (byId(look).hidden && chosen.look === look) choose({ look: "ortho" });
    }
    follow();
    if (same) return showSurveys();
    const options = now.earlier.toReversed().map((each) => {
      const name = [`Survey ${each.survey}`, dayOf(each)].filter(Boolean).join(", ");
      return element("option", { value: each.survey }, name);
    });
    byId("survey").replaceChildren(...options);
    const survey = now.earlier.at(-1)?.survey;
    choose(survey ? { survey } : { swipe: false, look: chosen.look === "change" ? "ortho" : chosen.look });
  });
}

// The card that says why there is no map lies over the grid, or in the sheet if it would cover markers.
function layOut(shown) {
  document.querySelector(".mapped").dataset.map = shown;
  const place = document.querySelector(shown === "markers" ? ".sheet-body" : ".stage");
  if (byId("empty").parentNode !== place) place.prepend(byId("empty"));
}

// On a phone, the choices take the place of the sheet's other controls until the map is tapped.
function offerPanel(map) {
  const button = byId("open-layers"), panel = byId("layers");
  const open = (on) => {
    button.ariaExpanded = on;
    panel.classList.toggle("open", on);
  };
  const close = () => {
    open(false);
    button.focus();
  };
  button.addEventListener("click", () => {
    open(button.ariaExpanded !== "true");
    panel.querySelector("[aria-pressed=true]").focus();
  });
  byId("close-layers").addEventListener("click", close);
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  map.on("click", () => open(false));
}
