// A canvas and its camera. A frame is drawn only when something has changed, to spare the battery.
import { PerspectiveCamera, Vector3, WebGLRenderer } from "three";

const MOST_PIXEL_RATIO = 2;
// Dense screens need no smoothing, which costs memory.
export const CONTEXT = { antialias: devicePixelRatio < MOST_PIXEL_RATIO, alpha: false };

// A subclass has `draw()`, `resized()`, and `meet(origin, direction)` for where a ray first meets what it shows.
export class Canvas {
  #due = false;

  constructor(canvas, fieldDeg) {
    this.camera = new PerspectiveCamera(fieldDeg);
    this.renderer = new WebGLRenderer({ canvas, context: canvas.getContext("webgl2", CONTEXT) });
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  // A phone takes the graphics away when it is short of memory, and may not give them back.
  get lost() {
    return this.renderer.getContext().isContextLost();
  }

  redraw = () => {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.draw();
    });
  };

  resize() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (!clientWidth || !clientHeight) return;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, MOST_PIXEL_RATIO));
    this.camera.aspect = clientWidth / clientHeight;
    this.resized();
  }

  // The point that is seen at a pixel, if there is one.
  pointAt(x, y) {
    const { clientWidth, clientHeight } = this.renderer.domElement, { position } = this.camera;
    const along = new Vector3(2 * x / clientWidth - 1, 1 - 2 * y / clientHeight, 0).unproject(this.camera).sub(position);
    return this.meet(position, along.normalize());
  }

  // Null if it is behind the camera.
  pixelOf(point) {
    const { clientWidth, clientHeight } = this.renderer.domElement, { x, y, z } = point.clone().project(this.camera);
    return Math.abs(z) < 1 ? [(1 + x) * clientWidth / 2, (1 - y) * clientHeight / 2] : null;
  }
}
