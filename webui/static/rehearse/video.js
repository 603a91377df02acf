// Recording the view, with its labels and the step's words, as it plays.
import { Refusal, site } from "../lib/api.js";
import { byId, download } from "../lib/dom.js";
import { show } from "./show.js";

const TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm"], LONGEST_PX = 1280, BITS_A_SECOND = 4e6;

function wrapped(pen, text, width) {
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    if (lines.length && pen.measureText(`${lines.at(-1)} ${word}`).width < width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// Returns what ends it, and saves the file if it is given true.
export function record(stage) {
  const mimeType = TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
  if (!mimeType) throw new Refusal("This browser cannot record video. Use another, or the phone's screen recorder.");
  const scene = stage.renderer.domElement, scale = Math.min(1, LONGEST_PX / Math.max(scene.width, scene.height));
  const [width, height] = [scene.width, scene.height].map((side) => 2 * Math.round(side * scale / 2));
  const canvas = Object.assign(document.createElement("canvas"), { width, height }), pen = canvas.getContext("2d");
  const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: BITS_A_SECOND }), pieces = [];
  const linePx = Math.max(16, Math.min(width, height) / 24);

  function copy() {
    for (const layer of [scene, byId("hud")]) pen.drawImage(layer, 0, 0, width, height);
    const about = [byId("whereabouts").textContent, show.time.slice(0, 16).replace("T", " "), show.band !== "eye" && "Prediction"];
    pen.font = `${0.75 * linePx}px system-ui, sans-serif`;
    const lines = [show.title, show.note, about.filter(Boolean).join(" · ")].flatMap((text) => wrapped(pen, text, width - linePx));
    const top = height - (lines.length + 0.5) * linePx;
    Object.assign(pen, { fillStyle: "#0d1217c0" }).fillRect(0, top, width, height);
    pen.fillStyle = "#fff";
    lines.forEach((line, number) => pen.fillText(line, linePx / 2, top + (number + 1) * linePx, width - linePx));
  }

  stage.watchers.push(copy);
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  recorder.start(1000);
  return (saving) => {
    stage.watchers = stage.watchers.filter((each) => each !== copy);
    const [type] = mimeType.split(";");
    recorder.onstop = () => saving && download(new Blob(pieces, { type }), `${site}-briefing.${type.split("/")[1]}`);
    recorder.stop();
  };
}
