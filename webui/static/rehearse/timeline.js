// A play button and a slider, in seconds. It keeps to the clock, up to `longestStepS` a frame.
import { setText } from "../lib/dom.js";

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class Timeline {
  speed = 1;
  longestStepS = Infinity;
  atS = 0;
  #lengthS = 0;
  #lastMs = null;

  // `seek` is given each moment, and `onPlaying` whether it now plays.
  constructor(stage, row, seek, onPlaying) {
    const [button, slider, output] = ["button", "input", "output"].map((tag) => row.querySelector(tag));
    Object.assign(this, { stage, button, slider, output, seek, onPlaying });
    button.addEventListener("click", () => this.play(!this.playing));
    slider.addEventListener("input", () => this.go(slider.valueAsNumber));
    stage.movers.push(() => {
      if (!this.playing) return false;
      const passedS = (performance.now() - this.#lastMs) / 1000;
      this.#lastMs = performance.now();
      this.go(this.atS + this.speed * Math.min(passedS, this.longestStepS));
      if (this.atS >= this.#lengthS) this.play(false);
      return true;
    });
  }

  get playing() {
    return this.#lastMs !== null;
  }

  set lengthS(seconds) {
    this.slider.max = this.#lengthS = seconds;
    this.button.disabled = this.slider.disabled = !seconds;
    if (!seconds) this.play(false);
    this.#tell(this.atS);
  }

  play(playing) {
    if (playing === this.playing) return;
    this.#lastMs = playing ? performance.now() : null;
    if (playing && this.atS >= this.#lengthS) this.#tell(0);
    this.button.ariaLabel = playing ? "Pause" : "Play";
    this.button.querySelector("use").setAttribute("href", `/static/icons/${playing ? "pause" : "play"}.svg#i`);
    this.onPlaying(playing);
    this.stage.redraw();
  }

  go(seconds) {
    this.#tell(seconds);
    this.seek(this.atS);
  }

  #tell(seconds) {
    this.slider.value = this.atS = Math.min(seconds, this.#lengthS);
    setText(this.output, this.slider.ariaValueText = `${clock(this.atS)} / ${clock(this.#lengthS)}`);
  }
}
