// Cards and their links on a canvas, seen through a camera. Where they stand is its owner's matter.

import { Camera } from "./camera.js";
import { Minimap } from "./minimap.js";
import { measure, paintCard, paintMark, paintRing, paintText, traceLink } from "./paint.js";
import { paintSignposts } from "./signposts.js";
import { Surface, theme } from "./surface.js";

/** @typedef {import("./cards.js").Card} Card */
/** @typedef {import("./paint.js").Glow} Glow */

const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  /** The cards to draw, the last on top. @type {Card[]} */
  shown = [];
  /** @type {import("./signposts.js").Sign[]} */
  #signs = [];
  #lastDrawn = 0;
  #minimap;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} fit Called when its size changes, unless the user has moved the camera.
   */
  constructor(canvas, fit) {
    this.surface = new Surface(canvas, () => {
      if (this.camera.fits) fit();
    });
    this.camera = new Camera(this.surface);
    this.#minimap = new Minimap(canvas, this.camera);
  }

  /**
   * @param {Pick<Card, "title" | "detail">} node
   * @param {number} [width] In place of what its text needs.
   * @returns {Pick<Card, "title" | "detail" | "width" | "height">}
   */
  measure(node, width) {
    return measure(this.surface.pen, node, width);
  }

  /**
   * @param {import("./gestures.js").Point} at
   * @returns {Card | undefined} The card whose sign is there.
   */
  signAt({ x, y }) {
    const { scale } = this.camera;
    return this.#signs.find((it) => holds(it, { x: x * scale, y: y * scale }))?.card;
  }

  /**
   * Clears it, and returns a pen that counts as the drawing does.
   * @param {number} seconds Any steady clock, for the pulse and the camera.
   * @returns {import("./surface.js").Pen}
   */
  begin(seconds) {
    this.camera.glide(STILL.matches ? 1 : 1 - Math.exp((this.#lastDrawn - seconds) * 14));
    this.#lastDrawn = seconds;
    const { sight, scale } = this.camera;
    const pen = this.surface.begin();
    pen.scale(scale, scale);
    pen.translate(-sight.x, -sight.y);
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  }

  /**
   * @param {(Glow | undefined)[]} glows By the cards' ids.
   * @param {Card[]} selected
   * @param {Card[]} marked Such as the matches of a search.
   * @returns {Card[]} Those that are in sight.
   */
  draw(glows, selected, marked) {
    const [{ pen }, { sight, scale }] = [this.surface, this.camera];
    this.#drawLinks(glows);
    const pulse = STILL.matches ? 0.5 : 0.5 + 0.5 * Math.sin(this.#lastDrawn * 5);
    const seen = this.shown.filter((card) => overlap(card, card, sight));
    for (const card of marked) paintRing(pen, card, 1, scale);
    for (const card of selected) paintRing(pen, card, 2, scale);
    for (const card of seen) paintCard(pen, card, glows[card.id], pulse, scale);
    paintText(pen, seen, scale);
    for (const card of seen) {
      const glow = glows[card.id];
      if (glow) paintMark(pen, card, glow, scale);
    }
    this.#signs = paintSignposts(pen, seen, glows, this.camera);
    this.#minimap.draw(this.shown, glows, [...marked, ...selected]);
    return seen;
  }

  /**
   * Siblings share a stretch of their links, where the strongest glow must end up on top.
   * @param {(Glow | undefined)[]} glows
   * @returns {void}
   */
  #drawLinks(glows) {
    const { pen } = this.surface;
    const { sight, scale } = this.camera;
    /** @type {(card: Card) => number} */
    const rank = ({ id }) => (glows[id]?.tone === "running" ? 2 : (glows[id]?.strength ?? 0));
    const seen = this.shown.filter((card) => card.parent && overlap(card, card.parent, sight));
    pen.strokeStyle = theme.link;
    // Lines of one pixel are much quicker to draw.
    pen.lineWidth = scale < 0.5 ? 1 / scale / devicePixelRatio : 1.4;
    for (const card of seen) {
      pen.beginPath();
      traceLink(pen, card);
      pen.stroke();
    }
    for (const card of seen.filter(({ id }) => glows[id]).sort((a, b) => rank(a) - rank(b))) {
      const glow = glows[card.id];
      if (!glow) continue;
      pen.beginPath();
      traceLink(pen, card);
      pen.strokeStyle = theme[glow.tone];
      pen.globalAlpha = glow.strength;
      pen.lineWidth = Math.max(1.8, 1 / scale) * (glow.tone === "running" ? 1.6 : 1);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}

/**
 * @param {import("./camera.js").Box} box
 * @param {import("./gestures.js").Point} point
 * @returns {boolean}
 */
export function holds(box, { x, y }) {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/**
 * Whether anything between two cards, marks and all, can be in sight.
 * @param {Card} a
 * @param {Card} b
 * @param {import("./camera.js").Box} sight
 * @returns {boolean}
 */
function overlap(a, b, sight) {
  const margin = 12;
  return (
    Math.min(a.x, b.x) - margin < sight.x + sight.width &&
    Math.min(a.y, b.y) - margin < sight.y + sight.height &&
    Math.max(a.x + a.width, b.x + b.width) + margin > sight.x &&
    Math.max(a.y + a.height, b.y + b.height) + margin > sight.y
  );
}
