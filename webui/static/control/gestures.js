// Dragging, pinching, tapping, the wheel and the keys, over a picture. Places are CSS pixels from its middle.
const TAP_PX = 6, KEY_PX = 2, SHIFTED = 20, KEY_ZOOM = 1.5, WHEEL_PX = 300, LINE_PX = 30;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function followGestures(node, { move, zoom }) {
  const pointers = new Map();
  let travelled = 0;

  function placeOf({ clientX, clientY }) {
    const { left, top, width, height } = node.getBoundingClientRect();
    return [clientX - left - width / 2, clientY - top - height / 2];
  }

  function span() {
    const [first, second] = pointers.values();
    return Math.hypot(first[0] - second[0], first[1] - second[1], 1);
  }

  node.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId), now = placeOf(event);
    if (!before) return;
    const spanBefore = pointers.size > 1 && span();
    pointers.set(event.pointerId, now);
    travelled += Math.hypot(now[0] - before[0], now[1] - before[1]);
    // A pinch keeps the cross where it is, for that is what it is made to see better.
    if (spanBefore) zoom(span() / spanBefore, [0, 0]);
    else move(now[0] - before[0], now[1] - before[1]);
  });
  node.addEventListener("pointerup", (event) => {
    const [x, y] = placeOf(event);
    if (pointers.delete(event.pointerId) && travelled < TAP_PX) move(-x, -y);
  });
  node.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));
  node.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(2 ** (-event.deltaY * (event.deltaMode ? LINE_PX : 1) / WHEEL_PX), placeOf(event));
  }, { passive: false });
  node.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key], factor = { "+": KEY_ZOOM, "=": KEY_ZOOM, "-": 1 / KEY_ZOOM }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || factor)) return;
    event.preventDefault();
    if (arrow) move(...arrow.map((step) => step * KEY_PX * (event.shiftKey ? SHIFTED : 1)));
    else zoom(factor, [0, 0]);
  });
}
