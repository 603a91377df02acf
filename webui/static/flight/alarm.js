// An alert's banner, sound and vibration. A browser allows the last two only once the page has been touched.
import { byId } from "../lib/dom.js";

const REPEAT_MS = 8000, REPEATS = 4, QUIET_SHOWN_MS = 6000;
const banner = byId("alert");
let audio = null, timer = null, unread = null;

function ring(urgent) {
  if (!navigator.userActivation?.hasBeenActive && !audio) return;
  navigator.vibrate?.(urgent ? [300, 100, 300, 100, 300] : 100);
  audio ??= new AudioContext();
  for (let beep = 0; beep < (urgent ? 3 : 1); beep++) {
    const tone = new OscillatorNode(audio, { type: "square", frequency: urgent ? 880 : 587 });
    tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
    tone.start(audio.currentTime + 0.3 * beep);
    tone.stop(audio.currentTime + 0.3 * beep + 0.18);
  }
}

export function dismiss() {
  banner.hidden = true;
  unread = null;
  clearTimeout(timer);
}

// Safari starts audio only within a touch itself.
export function readyToRing() {
  addEventListener("pointerup", () => (audio ??= new AudioContext()).resume(), { once: true });
}

// An urgent one rings a few times, and stays until it is tapped. Quiet news is added to it.
export function alarm(text, urgent) {
  if (urgent) unread = text;
  show(unread && !urgent ? `${unread} Since then: ${text}` : text, urgent);
}

// Lost contact needs no tap: it ends when contact is back.
export function alarmContact(lost) {
  if (lost) show("This device is out of contact. The flight goes on.", true);
  else alarm("Contact is back.", false);
}

function show(text, urgent, repeats = REPEATS) {
  clearTimeout(timer);
  Object.assign(banner, { hidden: false, className: urgent || unread ? "urgent" : "" });
  banner.firstElementChild.textContent = text;
  ring(urgent);
  if (urgent && repeats) timer = setTimeout(() => show(text, urgent, repeats - 1), REPEAT_MS);
  else if (!urgent && !unread) timer = setTimeout(dismiss, QUIET_SHOWN_MS);
}

banner.addEventListener("click", dismiss);
