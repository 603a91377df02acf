// The view through a sight. Every pixel is the appliance's physical renderer's; between its frames, the last is turned.
import { MathUtils, Matrix3, Matrix4, TextureLoader, Vector2 } from "three";
import { api, NO_CONTACT, Refusal, siteApi, sitePage } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { watch } from "../lib/live.js";
import { pause } from "../lib/paced.js";
import { asStored } from "./looks.js";
import { shaders } from "./shaders.js";
import { keptUp, onChange, show } from "./show.js";
import { backdrop } from "./sky.js";

const PIXELS = 640 * 512, MARGIN = 1.12, WAIT_MS = 700, PATIENCE_MS = 150000, WIDEST_DEG = 140;

export function sensorOf(stage, rig) {
  const uniforms = { picture: { value: null }, aim: { value: new Matrix3() }, reach: { value: new Vector2(1, 1) } };
  const pane = Object.assign(backdrop(shaders["pane.frag"], uniforms, { depthTest: false }), { renderOrder: 2, visible: false });
  const status = byId("sensing");
  let engine = "fast", drawn = null;

  function order() {
    const { at: [lon, lat, alt_m], heading_deg, pitch_deg } = rig.told(), { fov, aspect } = stage.camera;
    const [width, height] = [aspect, 1 / aspect].map((ratio) => MathUtils.clamp(Math.round(Math.sqrt(PIXELS * ratio)), 32, 1280));
    const field_deg = Math.min(WIDEST_DEG, MathUtils.radToDeg(2 * Math.atan(MARGIN * aspect * Math.tan(MathUtils.degToRad(fov / 2)))));
    const { time, seconds, weather, band } = show;
    return { time, seconds, weather, band, engine, width, height, viewpoint: { lat, lon, alt_m, heading_deg, pitch_deg, field_deg } };
  }

  const update = keptUp(byId("band"), async () => {
    const wanted = order(), key = JSON.stringify(wanted), aim = new Matrix4().makeRotationFromEuler(stage.camera.rotation);
    if (show.band === "eye" || key === drawn) return;
    let answer;
    try {
      answer = await api("POST", siteApi("infrared/frames"), wanted, { timeoutMs: PATIENCE_MS });
    } catch (refusal) {
      if (refusal.status === 503 && engine === "fast") {
        engine = "reference";
        return update();
      }
      if (refusal.status) drawn = key;
      setText(status, refusal.message);
      throw refusal;
    }
    if (!answer.frame) {
      setText(status, `${answer.doing}: ${Math.floor(100 * answer.share)}%`);
      await pause(WAIT_MS);
      return update();
    }
    const picture = await new TextureLoader().loadAsync(sitePage(`infrared/frames/${answer.frame}`)).catch(() => null);
    if (!picture) throw new Refusal(NO_CONTACT);
    const across = Math.tan(MathUtils.degToRad(wanted.viewpoint.field_deg / 2)), span = answer.legend?.span_c;
    uniforms.picture.value?.dispose();
    uniforms.picture.value = asStored(picture);
    uniforms.aim.value.setFromMatrix4(aim).transpose();
    uniforms.reach.value.set(across, across * wanted.height / wanted.width);
    const slowly = engine === "fast" ? "" : ". Slow, for the appliance has no OpenGL";
    setText(status, `Prediction${span ? `: black ${span[0]} °C, white ${span[1]} °C` : ""}${slowly}`);
    drawn = key;
    stage.redraw();
  });

  onChange(["band"], () => {
    status.hidden = !(pane.visible = stage.covered = show.band !== "eye");
    uniforms.picture.value?.dispose();
    [uniforms.picture.value, drawn, byId("band").value] = [null, null, show.band];
    setText(status, "Starting the sight");
    stage.redraw();
  });
  onChange(["seconds"], stage.redraw);
  watch("placed", () => {
    drawn = null;
    stage.redraw();
  });
  stage.watchers.push(() => pane.visible && update());
  return pane;
}
