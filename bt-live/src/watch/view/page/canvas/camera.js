// Which part of the drawing is in sight.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {{ width: number, height: number }} Size */

const MARGIN = 24;
/** The widest tree of 10,000 nodes still fits. */
const MIN_SCALE = 0.0003;
const MAX_SCALE = 3;
const MAX_FIT = 1.15;
/** The least scale at which a node is read with ease. */
const READABLE = 0.75;

/**
 * @param {Box[]} boxes
 * @returns {Box} An empty one, if there are none.
 */
export function boundsOf(boxes) {
  let { x, y } = boxes[0] ?? { x: 0, y: 0 };
  let [right, bottom] = [x, y];
  for (const box of boxes) {
    x = Math.min(x, box.x);
    y = Math.min(y, box.y);
    right = Math.max(right, box.x + box.width);
    bottom = Math.max(bottom, box.y + box.height);
  }
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * @param {Size} screen
 * @returns {[number, number]} The width and the height that a fitted drawing may take.
 */
export function roomOn({ width, height }) {
  return [Math.max(1, width - 2 * MARGIN), Math.max(1, height - 2 * MARGIN)];
}

export class Camera {
  /** The point of the drawing that is in the middle of the screen. */
  x = 0;
  y = 0;
  scale = 1;
  /** Whether it shows the whole drawing, and should when that or the screen changes. */
  fits = true;
  /** @type {{ x: number, y: number, scale: number } | null} */
  #goal = null;

  /** @param {Size} screen */
  constructor(screen) {
    this.screen = screen;
  }

  /** @returns {boolean} */
  get isGliding() {
    return this.#goal !== null;
  }

  /** @returns {Box} */
  get sight() {
    const width = this.screen.width / this.scale;
    const height = this.screen.height / this.scale;
    return { x: this.x - width / 2, y: this.y - height / 2, width, height };
  }

  /**
   * The point of the drawing under a point of the screen.
   * @param {number} x
   * @param {number} y
   * @returns {{ x: number, y: number }}
   */
  locate(x, y) {
    const { sight, scale } = this;
    return { x: sight.x + x / scale, y: sight.y + y / scale };
  }

  /**
   * @param {Box[]} boxes
   * @returns {void}
   */
  fit(boxes) {
    const [{ x, y, width, height }, [across, down]] = [boundsOf(boxes), roomOn(this.screen)];
    this.#goal = null;
    this.fits = true;
    this.scale = Math.max(MIN_SCALE, Math.min(across / width, down / height, MAX_FIT));
    this.x = x + width / 2;
    this.y = y + height / 2;
  }

  /**
   * Moves the drawing by this many pixels of the screen.
   * @param {number} x
   * @param {number} y
   * @returns {void}
   */
  pan(x, y) {
    this.#goal = null;
    this.fits = false;
    this.x -= x / this.scale;
    this.y -= y / this.scale;
  }

  /**
   * Zooms, and keeps what is under this point of the screen where it is.
   * @param {number} factor
   * @param {number} [x]
   * @param {number} [y]
   * @returns {void}
   */
  zoom(factor, x = this.screen.width / 2, y = this.screen.height / 2) {
    const before = this.locate(x, y);
    this.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor));
    const after = this.locate(x, y);
    this.pan((after.x - before.x) * this.scale, (after.y - before.y) * this.scale);
  }

  /**
   * Sets off for a box, unless it can be read where it is.
   * @param {Box} box
   * @returns {void}
   */
  reveal(box) {
    const { x, y, width, height } = this.sight;
    const isAcross = box.x >= x && box.x + box.width <= x + width;
    const isDown = box.y >= y && box.y + box.height <= y + height;
    if (isAcross && isDown && this.scale >= READABLE * 0.8) return;
    this.fits = false;
    const scale = Math.max(this.scale, READABLE);
    this.#goal = { x: box.x + box.width / 2, y: box.y + box.height / 2, scale };
  }

  /**
   * Goes this share of the way to where it has set off for.
   * @param {number} share
   * @returns {void}
   */
  glide(share) {
    const goal = this.#goal;
    if (!goal) return;
    const isNear =
      Math.hypot(goal.x - this.x, goal.y - this.y, 1000 * (goal.scale - this.scale)) < 2;
    for (const axis of /** @type {const} */ (["x", "y", "scale"])) {
      this[axis] += (goal[axis] - this[axis]) * (isNear ? 1 : share);
    }
    if (isNear) this.#goal = null;
  }
}
