// A photo that moves under a fixed cross, so that no finger hides the spot. Its pixels count from its top left corner.
import { sitePage } from "../lib/api.js";
import { COLOURS } from "../map/base.js";
import { followGestures } from "./gestures.js";
import { loadInto } from "./pictures.js";

const MOST_SCALE = 16, MOST_OPENING_SCALE = 2.5, ROOM = 2.6;
const MOST_TILES = 30;
const ARM_PX = 30, GAP_PX = 5, MARK_PX = 9;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

// It sends "change" when it has been moved, or when its photo has come or has failed to.
export class PhotoView extends EventTarget {
  photo = null;
  centre = [0, 0];
  moved = false;
  #canvas;
  #tilePx;
  #scale = 1;
  #turn = 0;
  #pieces = new Map();
  #due = false;

  constructor(canvas) {
    super();
    this.#canvas = canvas;
    this.#tilePx = Number(canvas.dataset.tile);
    new ResizeObserver(() => this.#redraw()).observe(canvas);
    followGestures(canvas, { move: (x, y) => this.#move(x, y), zoom: (factor, at) => this.zoom(factor, at) });
  }

  // True, false, or undefined while it is on its way.
  get loaded() {
    return this.#pieces.get("large")?.loaded;
  }

  open(photo) {
    if (photo.id !== this.photo?.id || !this.loaded) this.#pieces = new Map();
    const { clientWidth, clientHeight } = this.#canvas, { size, mark, guess, doubt_px: doubt } = photo;
    this.centre = (mark ?? guess ?? size.map((side) => side / 2)).map((px, axis) => clamp(px, 0, size[axis]));
    this.#turn = photo.turn_deg;
    this.moved = false;
    this.update(photo);
    const whole = Math.min(clientWidth / size[0], clientHeight / size[1]);
    const close = Math.min(clientWidth, clientHeight) / (ROOM * (doubt ?? 0.02 * size[0]));
    this.#scale = mark || guess ? clamp(close, whole, Math.max(whole, MOST_OPENING_SCALE)) : whole;
  }

  // With news of the photo that is open.
  update(photo) {
    this.photo = photo;
    this.#redraw();
  }

  zoom(factor, [x, y] = [0, 0]) {
    const least = Math.min(this.#canvas.clientWidth, this.#canvas.clientHeight) / Math.hypot(...this.photo.size);
    const scale = clamp(this.#scale * factor, least, MOST_SCALE), slid = 1 - scale / this.#scale;
    this.#scale = scale;
    if (x || y) this.#move(x * slid, y * slid);
    this.#redraw();
  }

  // From the photo's pixels to CSS pixels about the cross.
  get #matrix() {
    return new DOMMatrix().rotate(-this.#turn).scale(this.#scale).translate(-this.centre[0], -this.centre[1]);
  }

  #move(x, y) {
    const to = this.#matrix.inverse().transformPoint({ x: -x, y: -y });
    this.centre = [clamp(to.x, 0, this.photo.size[0]), clamp(to.y, 0, this.photo.size[1])];
    this.moved = true;
    this.dispatchEvent(new Event("change"));
    this.#redraw();
  }

  #redraw() {
    if (!this.#due) requestAnimationFrame(() => this.#draw());
    this.#due = true;
  }

  // The picture of that name if it has come. Otherwise it is sent for.
  #piece(name) {
    const pieces = this.#pieces;
    if (!pieces.has(name)) {
      const piece = { image: new Image() }, wanted = () => pieces === this.#pieces;
      pieces.set(name, piece);
      loadInto(piece.image, sitePage(`photos/${this.photo.id}/${name}`), { urgent: true, wanted }).then((loaded) => {
        piece.loaded = loaded;
        this.dispatchEvent(new Event("change"));
        this.#redraw();
      });
    }
    return pieces.get(name).loaded && pieces.get(name).image;
  }

  #tilesInView() {
    const { clientWidth, clientHeight } = this.#canvas, inverse = this.#matrix.inverse();
    const corners = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].map((y) => inverse.transformPoint({ x: x * clientWidth, y: y * clientHeight })));
    const [columns, rows] = ["x", "y"].map((name, axis) => {
      const indices = corners.map((corner) => Math.floor(clamp(corner[name], 0, this.photo.size[axis] - 1) / this.#tilePx));
      return Array.from({ length: Math.max(...indices) - Math.min(...indices) + 1 }, (_, step) => Math.min(...indices) + step);
    });
    return columns.length * rows.length > MOST_TILES ? [] : columns.flatMap((column) => rows.map((row) => [column, row]));
  }

  #draw() {
    this.#due = false;
    const canvas = this.#canvas, pen = canvas.getContext("2d"), ratio = devicePixelRatio;
    if (!this.photo || !canvas.clientWidth) return;
    Object.assign(canvas, { width: Math.round(canvas.clientWidth * ratio), height: Math.round(canvas.clientHeight * ratio) });
    const screen = new DOMMatrix([ratio, 0, 0, ratio, canvas.width / 2, canvas.height / 2]), whole = this.#piece("large");
    pen.setTransform(screen.multiply(this.#matrix));
    if (whole) pen.drawImage(whole, 0, 0, ...this.photo.size);
    const coarse = whole && whole.width < this.photo.size[0] * Math.min(this.#scale, 1);
    for (const [column, row] of coarse ? this.#tilesInView() : []) {
      const tile = this.#piece(`tiles/${column}/${row}`);
      if (tile) pen.drawImage(tile, column * this.#tilePx, row * this.#tilePx);
    }
    pen.setTransform(screen);
    this.#drawSigns(pen);
  }

  #drawSigns(pen) {
    const { guess, doubt_px: doubt, ray, mark } = this.photo, matrix = this.#matrix;
    const at = ([x, y]) => (({ x, y }) => [x, y])(matrix.transformPoint({ x, y }));
    const line = (points) => points.forEach((point, index) => index ? pen.lineTo(...point) : pen.moveTo(...point));
    const stroke = (colour, dash, trace) => {
      pen.beginPath();
      trace();
      pen.setLineDash(dash);
      for (const [strokeStyle, lineWidth] of [[COLOURS.ink, 4], [colour, 2]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    };
    if (ray && !mark) stroke(COLOURS.blue, [14, 10], () => line(ray.map(at)));
    else if (guess && !ray) stroke(COLOURS.blue, [8, 8], () => pen.arc(...at(guess), Math.max(doubt * this.#scale, ARM_PX / 2), 0, 2 * Math.PI));
    if (mark) stroke(COLOURS.good, [], () => pen.rect(...at(mark).map((px) => px - MARK_PX), 2 * MARK_PX, 2 * MARK_PX));
    const arms = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([x, y]) => [GAP_PX, ARM_PX].map((px) => [x * px, y * px]));
    stroke(COLOURS.fair, [], () => arms.forEach(line));
  }
}
