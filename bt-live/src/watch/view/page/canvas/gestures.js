// Turns pointers and wheels into panning and zooming, and hands the rest to a tool.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ move: (to: Point) => void, drop: (at: Point) => void, cancel: () => void }} Drag */

/**
 * What the owner of a canvas does with a pointer. Points are the drawing's.
 * @typedef {object} Tool
 * @property {(at: Point, event: MouseEvent) => void} click
 * @property {(at: Point, event: MouseEvent) => void} doubleClick
 * @property {(at: Point) => { cursor: string, title: string }} hover
 * @property {(from: Point, event: PointerEvent) => Drag | undefined} [drag] With none, it pans.
 */

/** How many pixels a click may slip before it is a drag. */
const SLIP = 4;
/** A drag scrolls once it has stayed this near the edge, in pixels, for this many milliseconds. */
const EDGE = 20;
const EDGE_DELAY = 250;

export class Gestures {
  /** Where each pointer that is down was last, on the screen. @type {Map<number, Point>} */
  #pointers = new Map();
  /** The press that may yet be a click. @type {PointerEvent | undefined} */
  #press;
  /** @type {Drag | undefined} */
  #drag;
  #lastClickMovedCamera = false;
  /** Whether this press is the second half of such a click, and so hits whatever is passing by. */
  #isStray = false;
  #canvas;
  #camera;
  #tool;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./camera.js").Camera} camera
   * @param {Tool} tool
   */
  constructor(canvas, camera, tool) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#tool = tool;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("lostpointercapture", (event) => {
      this.#pointers.delete(event.pointerId);
      this.cancel();
    });
    // Pointer events do not count clicks.
    canvas.addEventListener("mousedown", ({ detail }) => {
      this.#isStray = detail > 1 && this.#lastClickMovedCamera;
    });
    canvas.addEventListener("dblclick", (event) => {
      if (!this.#isStray) tool.doubleClick(this.locate(event), event);
    });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  locate(event) {
    const { x, y } = this.#onScreen(event);
    return this.#camera.locate(x, y);
  }

  /** @returns {void} */
  cancel() {
    this.#drag?.cancel();
    this.#press = this.#drag = undefined;
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #onScreen({ clientX, clientY }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #down(event) {
    if (event.button === 2) return;
    this.cancel();
    this.#isStray = false;
    this.#pointers.set(event.pointerId, this.#onScreen(event));
    this.#canvas.setPointerCapture(event.pointerId);
    if (this.#pointers.size === 1 && event.button === 0) this.#press = event;
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), this.#onScreen(event)];
    if (!from) {
      const { cursor, title } = this.#tool.hover(this.locate(event));
      Object.assign(this.#canvas, { title }).style.cursor = cursor;
      return;
    }
    if (this.#press) {
      if (Math.hypot(to.x - from.x, to.y - from.y) < SLIP) return;
      this.#drag = this.#tool.drag?.(this.locate(this.#press), this.#press);
      this.#press = undefined;
      if (this.#drag) this.#scrollAtEdge(this.#drag, event.pointerId);
    }
    this.#pointers.set(event.pointerId, to);
    if (this.#drag) {
      this.#drag.move(this.locate(event));
      return;
    }
    const { size } = this.#pointers;
    this.#canvas.style.cursor = "grabbing";
    this.#camera.pan((to.x - from.x) / size, (to.y - from.y) / size);
    const other = [...this.#pointers.values()].find((it) => it !== to);
    if (!other) return;
    const [before = 1, after = 1] = [from, to].map(
      (it) => Math.hypot(it.x - other.x, it.y - other.y) || 1,
    );
    this.#camera.zoom(after / before, (to.x + other.x) / 2, (to.y + other.y) / 2);
  }

  /**
   * For as long as a drag lasts, it scrolls while its pointer is at the edge, and faster beyond that.
   * @param {Drag} drag
   * @param {number} pointer
   * @returns {void}
   */
  #scrollAtEdge(drag, pointer) {
    let [last, lastInside] = [performance.now(), performance.now()];
    /** @type {(place: number, size: number) => number} */
    const push = (place, size) =>
      Math.max(-60, Math.min(60, Math.max(0, EDGE - place) - Math.max(0, place - size + EDGE)));
    /** @type {(now: number) => void} */
    const scroll = (now) => {
      const [at, { width, height }] = [this.#pointers.get(pointer), this.#camera.screen];
      if (this.#drag !== drag || !at) return;
      const [x, y] = [push(at.x, width), push(at.y, height)];
      if (x === 0 && y === 0) lastInside = now;
      if (now - lastInside > EDGE_DELAY) {
        const share = Math.min(now - last, 50) / 40;
        this.#camera.pan(x * share, y * share);
        drag.move(this.#camera.locate(at.x, at.y));
      }
      last = now;
      requestAnimationFrame(scroll);
    };
    requestAnimationFrame(scroll);
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #up(event) {
    const [press, drag] = [this.#press, this.#drag];
    this.#press = this.#drag = undefined;
    drag?.drop(this.locate(event));
    if (!press || this.#isStray) return;
    const wasGliding = this.#camera.isGliding;
    this.#tool.click(this.locate(event), event);
    this.#lastClickMovedCamera = this.#camera.isGliding && !wasGliding;
  }

  /**
   * A mouse's wheel zooms, and two fingers on a trackpad pan. A pinch comes with the control key.
   * @param {WheelEvent & { wheelDeltaY?: number }} event
   * @returns {void}
   */
  #wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const isNotch = event.deltaX === 0 && (unit > 1 || (event.wheelDeltaY ?? 0) % 120 === 0);
    if (!isNotch && !event.ctrlKey) {
      this.#camera.pan(-event.deltaX * unit, -event.deltaY * unit);
      return;
    }
    const steps = event.deltaY * unit * (event.ctrlKey ? 0.01 : 0.002);
    const { x, y } = this.#onScreen(event);
    this.#camera.zoom(Math.exp(-Math.max(-0.4, Math.min(0.4, steps))), x, y);
  }
}
