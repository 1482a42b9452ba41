// The whole drawing in small, while only a part of it is in sight. Pressing it moves the camera.

import { boundsOf } from "./camera.js";
import { colorOf } from "./paint.js";
import { Surface, theme } from "./surface.js";

/** @typedef {import("./camera.js").Box} Box */
/** @typedef {import("./cards.js").Card} Card */

const MARGIN = 6;
const MAX_SCALE = 0.12;
/** Nobody gets lost in a drawing with fewer cards. */
const FEWEST_CARDS = 16;

export class Minimap {
  /** The point of the drawing at its top left corner, and its scales. */
  #view = { x: 0, y: 0, across: 1, down: 1 };
  #surface;
  #camera;

  /**
   * @param {HTMLCanvasElement} large
   * @param {import("./camera.js").Camera} camera
   */
  constructor(large, camera) {
    const canvas = Object.assign(document.createElement("canvas"), { id: "minimap", hidden: true });
    canvas.ariaHidden = "true";
    large.after(canvas);
    this.#surface = new Surface(canvas);
    this.#camera = camera;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#go(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.#go(event);
    });
    // The keys go on working on the drawing.
    canvas.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /**
   * @param {Card[]} cards
   * @param {(import("./paint.js").Glow | undefined)[]} glows
   * @param {Card[]} marked
   * @returns {void}
   */
  draw(cards, glows, marked) {
    const [all, { sight }, { canvas, width, height }] = [
      boundsOf(cards),
      this.#camera,
      this.#surface,
    ];
    const both = boundsOf([all, sight]);
    const isInSight = both.width < sight.width + 1 && both.height < sight.height + 1;
    const isHidden = isInSight || cards.length < FEWEST_CARDS;
    if (canvas.hidden !== isHidden) canvas.hidden = isHidden;
    if (isHidden || width === 0) return;

    // Each direction has its own scale, or a wide tree would be a mere line.
    const across = Math.min((width - 2 * MARGIN) / all.width, MAX_SCALE);
    const down = Math.min((height - 2 * MARGIN) / all.height, MAX_SCALE);
    const x = all.x + (all.width - width / across) / 2;
    const y = all.y + (all.height - height / down) / 2;
    this.#view = { x, y, across, down };
    const pen = this.#surface.begin();
    /** @type {(box: Box, least: number) => [number, number, number, number]} */
    const place = (box, least) => [
      (box.x - x) * across,
      (box.y - y) * down,
      Math.max(least, box.width * across),
      Math.max(least, box.height * down),
    ];
    pen.globalAlpha = 0.6;
    for (const card of cards) {
      pen.fillStyle = colorOf(card);
      pen.fillRect(...place(card, 1));
    }
    Object.assign(pen, { globalAlpha: 1, fillStyle: theme.running });
    for (const card of cards)
      if (glows[card.id]?.tone === "running") pen.fillRect(...place(card, 3));
    pen.fillStyle = theme.accent;
    for (const card of marked) pen.fillRect(...place(card, 3));
    pen.strokeStyle = theme.text;
    pen.strokeRect(...place(sight, 4));
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  #go({ offsetX, offsetY }) {
    const [{ x, y, across, down }, camera, { width, height }] = [
      this.#view,
      this.#camera,
      this.#surface,
    ];
    const goalX = x + Math.max(0, Math.min(width, offsetX)) / across;
    const goalY = y + Math.max(0, Math.min(height, offsetY)) / down;
    camera.pan((camera.x - goalX) * camera.scale, (camera.y - goalY) * camera.scale);
  }
}
