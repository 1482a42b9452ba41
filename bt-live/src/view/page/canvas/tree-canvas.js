// A tree to look around in: pan, zoom, fold and select. It knows nothing of games or of time; whoever
// owns it gives it nodes, and on each frame a glow for each.

import { Camera } from "./camera.js";
import { arrange, bestStacking, makeCards } from "./layout.js";
import {
  hasKnob,
  knobOf,
  measure,
  paintCard,
  paintMark,
  paintRing,
  paintText,
  traceLink,
} from "./paint.js";
import { Surface, theme } from "./surface.js";

/** @typedef {import("./layout.js").Card} Card */
/** @typedef {import("./paint.js").Glow} Glow */

/** How many pixels a click may slip before it is a drag. */
const SLIP = 4;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class TreeCanvas {
  /** @type {Card | undefined} */
  selected;
  /** The ids of the nodes to single out, such as the matches of a search. @type {number[]} */
  marked = [];
  /** @type {Card[]} */
  #cards = [];
  /** @type {import("./layout.js").Layout} */
  #layout = { shown: [], width: 1, height: 1 };
  #isCompact = true;
  #stackUpTo = 0;
  #lastDrawn = 0;
  #surface;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#surface = new Surface(canvas, () => {
      if (this.camera.fits) this.fit();
    });
    this.camera = new Camera(this.#surface);
    this.#listen(canvas);
  }

  /**
   * Shows another tree. Folds and the selection stay on the nodes that are still in their places.
   * @param {import("./layout.js").Outline[]} nodes
   * @returns {void}
   */
  setTree(nodes) {
    const folded = new Set(this.#cards.filter((card) => card.isFolded).map((card) => card.path));
    this.#cards = makeCards(nodes, (node) => measure(this.#surface.pen, node));
    for (const card of this.#cards) card.isFolded = folded.has(card.path) && card.size > 1;
    this.selected = this.#cards.find((card) => card.path === this.selected?.path);
    if (this.camera.fits) this.fit();
    else this.#arrange();
  }

  /**
   * @param {boolean} isCompact
   * @returns {void}
   */
  setCompact(isCompact) {
    this.#isCompact = isCompact;
    this.fit();
  }

  /** @returns {void} */
  fit() {
    const top = this.#cards[0];
    this.#stackUpTo = top && this.#isCompact ? bestStacking(top, this.#surface) : 0;
    this.#arrange();
    this.camera.fit(this.#layout);
  }

  /** @returns {void} */
  unfoldAll() {
    for (const card of this.#cards) card.isFolded = false;
    this.fit();
  }

  /**
   * Selects a node, unfolds what hides it, and brings it into sight.
   * @param {number} id
   * @returns {void}
   */
  select(id) {
    this.selected = this.#cards[id];
    for (let above = this.selected?.parent; above; above = above.parent) {
      if (above.isFolded) this.#toggle(above);
    }
    this.reveal(id);
  }

  /**
   * Brings a node into sight, or the fold that hides it.
   * @param {number} id
   * @returns {void}
   */
  reveal(id) {
    const card = this.#cards[id];
    if (card) this.camera.reveal(standIn(card));
  }

  /**
   * @param {(Glow | undefined)[]} glows One for each node.
   * @param {number} seconds Any steady clock, for the pulse and the camera.
   * @returns {void}
   */
  draw(glows, seconds) {
    this.camera.glide(STILL.matches ? 1 : 1 - Math.exp((this.#lastDrawn - seconds) * 14));
    this.#lastDrawn = seconds;
    const { sight, scale } = this.camera;
    const pen = this.#surface.begin();
    pen.scale(scale, scale);
    pen.translate(-sight.x, -sight.y);
    pen.lineCap = pen.lineJoin = "round";
    this.#drawLinks(glows);

    const pulse = STILL.matches ? 0.5 : 0.5 + 0.5 * Math.sin(seconds * 5);
    const seen = this.#layout.shown.filter((card) => overlap(card, card, sight));
    for (const card of this.marked.map((id) => this.#cards[id])) {
      if (card) paintRing(pen, standIn(card), 1, scale);
    }
    if (this.selected) paintRing(pen, standIn(this.selected), 2, scale);
    for (const card of seen) paintCard(pen, card, glows[card.id], pulse, scale);
    paintText(pen, seen, scale);
    for (const card of seen) {
      const glow = glows[card.id];
      if (glow) paintMark(pen, card, glow, scale);
    }
  }

  /**
   * Siblings share a stretch of their links, where the strongest glow must end up on top.
   * @param {(Glow | undefined)[]} glows
   * @returns {void}
   */
  #drawLinks(glows) {
    const { pen } = this.#surface;
    const { sight, scale } = this.camera;
    /** @type {(card: Card) => number} */
    const rank = ({ id }) => (glows[id]?.tone === "running" ? 2 : (glows[id]?.strength ?? 0));
    const seen = this.#layout.shown.filter(
      (card) => card.parent && overlap(card, card.parent, sight),
    );
    for (const card of seen) {
      pen.beginPath();
      traceLink(pen, card);
      pen.strokeStyle = theme.link;
      pen.lineWidth = Math.max(1.4, 0.8 / scale);
      pen.stroke();
    }
    for (const card of seen.sort((a, b) => rank(a) - rank(b))) {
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

  /** @returns {void} */
  #arrange() {
    const top = this.#cards[0];
    this.#layout = top ? arrange(top, this.#stackUpTo) : { shown: [], width: 1, height: 1 };
  }

  /**
   * Folds or unfolds a card, which stays where it is on the screen.
   * @param {Card} card
   * @returns {void}
   */
  #toggle(card) {
    if (card.children.length === 0) return;
    const { x, y } = card;
    card.isFolded = !card.isFolded;
    this.#arrange();
    this.camera.pan((x - card.x) * this.camera.scale, (y - card.y) * this.camera.scale);
  }

  /**
   * @param {MouseEvent} event
   * @returns {{ card: Card | undefined, isKnob: boolean }}
   */
  #under(event) {
    const { x, y } = this.camera.locate(event.offsetX, event.offsetY);
    const { shown } = this.#layout;
    const knob = shown.find(
      (it) => hasKnob(it, this.camera.scale) && Math.hypot(knobOf(it).x - x, knobOf(it).y - y) < 12,
    );
    const card = shown.find(
      (it) => x >= it.x && x <= it.x + it.width && y >= it.y && y <= it.y + it.height,
    );
    return { card: knob ?? card, isKnob: knob !== undefined };
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @returns {void}
   */
  #listen(canvas) {
    /** @type {{ x: number, y: number, isDrag: boolean } | null} */
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button === 2) return;
      press = { x: event.clientX, y: event.clientY, isDrag: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (press && event.isPrimary) {
        const [x, y] = [event.clientX - press.x, event.clientY - press.y];
        if (!press.isDrag && Math.hypot(x, y) < SLIP) return;
        press = { x: event.clientX, y: event.clientY, isDrag: true };
        this.camera.pan(x, y);
      }
      const card = press ? undefined : this.#under(event).card;
      canvas.style.cursor = press ? "grabbing" : card ? "pointer" : "grab";
      canvas.title = card ? `${card.title} ${card.detail}` : "";
    });
    canvas.addEventListener("pointerup", (event) => {
      if (press?.isDrag !== false) return;
      const { card, isKnob } = this.#under(event);
      if (card && isKnob) this.#toggle(card);
      else this.selected = card;
    });
    canvas.addEventListener("lostpointercapture", () => {
      press = null;
    });
    canvas.addEventListener("dblclick", (event) => {
      const { card, isKnob } = this.#under(event);
      if (card && !isKnob) this.#toggle(card);
    });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * @param {WheelEvent} event
   * @returns {void}
   */
  #wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.camera.pan(-event.deltaX * unit, 0);
      return;
    }
    // A pinch comes as small steps with the control key.
    const steps = event.deltaY * unit * (event.ctrlKey ? 0.01 : 0.002);
    this.camera.zoom(Math.exp(-Math.max(-0.4, Math.min(0.4, steps))), event.offsetX, event.offsetY);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #key(event) {
    const card = this.selected;
    if (event.key === "Escape") this.selected = undefined;
    if (event.key === "Enter" && card) this.#toggle(card);
    if (!event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    const next = card ? neighbor(card, event.key, this.#layout.shown) : this.#cards[0];
    if (next) this.select(next.id);
  }
}

/**
 * The card that an arrow key leads to.
 * @param {Card} card
 * @param {string} key
 * @param {Card[]} shown
 * @returns {Card | null | undefined}
 */
function neighbor(card, key, shown) {
  const step = key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    let head = card;
    while (head.parent?.stacks) head = head.parent;
    return head.parent?.children[head.parent.children.indexOf(head) + step];
  }
  if (!card.parent?.stacks) return step < 0 ? card.parent : card.children[0];
  const next = shown[shown.indexOf(card) + step];
  return step < 0 || next?.parent?.stacks ? next : null;
}

/**
 * The card itself, or the outermost fold that hides it.
 * @param {Card} card
 * @returns {Card}
 */
function standIn(card) {
  let shown = card;
  for (let above = card.parent; above; above = above.parent) {
    if (above.isFolded) shown = above;
  }
  return shown;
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
