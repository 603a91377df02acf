// The plan screen.
import { byId, setText } from "../lib/dom.js";
import { patiently } from "../lib/upload.js";
import { createMap, openingBounds } from "../map/base.js";
import { showOrtho } from "../map/ortho.js";
import { showMarkers } from "../tools/markers-layer.js";
import { startChoices } from "./choices.js";
import { showBounds, showPlan, startGoing } from "./going.js";
import { startLeaving } from "./leaving.js";
import { notice } from "./notice.js";
import { showOutcome } from "./outcome.js";
import { Session } from "./session.js";
import { Steps } from "./steps.js";

const opening = patiently(() => Session.open()).catch((refusal) => setText(byId("loading"), refusal.message));
const [map, session] = await Promise.all([createMap({ center: [0, 25], zoom: 0 }), opening]);
showOrtho(map, { cameras: false, underRoute: true });
showMarkers(map);

if (session) {
  if (!showPlan(map, session) && openingBounds) showBounds(map, openingBounds);
  startGoing(map, session, new Steps(map, session));
  startChoices(session);
  startLeaving(session);
  session.addEventListener("answer", () => showOutcome(map, session));
  session.addEventListener("undone", ({ detail }) => notice(detail));
  showOutcome(map, session);
  byId("more").addEventListener("click", () => {
    const heightPx = byId("map").clientHeight;
    byId("more").setAttribute("aria-expanded", document.querySelector("main").classList.toggle("more"));
    if (byId("map").clientHeight !== heightPx) showPlan(map, session);
  });
}
