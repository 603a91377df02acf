// A button that acts only after it has been held down, by a finger, a mouse, Space or Enter.
const HOLD_MS = 1500;
const KEYS = [" ", "Enter"];

// `begin` is called at the press, and returns what to do at the end. Returns a function that calls a hold off.
export function onHold(button, begin) {
  let timer = null;
  button.style.setProperty("--hold", `${HOLD_MS}ms`);

  function release() {
    clearTimeout(timer);
    timer = null;
    button.classList.remove("held");
  }

  function press() {
    if (timer || button.disabled) return;
    const finish = begin();
    button.classList.add("held");
    timer = setTimeout(() => {
      release();
      finish();
    }, HOLD_MS);
  }

  button.addEventListener("pointerdown", (event) => {
    button.releasePointerCapture(event.pointerId); // So that sliding off the button calls it off.
    if (event.button === 0) press();
  });
  button.addEventListener("keydown", (event) => KEYS.includes(event.key) && !event.repeat && press());
  for (const name of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur"]) button.addEventListener(name, release);
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  return release;
}
