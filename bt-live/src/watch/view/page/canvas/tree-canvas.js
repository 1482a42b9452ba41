// A tree to look around in: pan, zoom, fold and select. It knows nothing of games or of time; whoever
// owns it gives it nodes, and on each frame a glow for each.

import { Board, holds } from "./board.js";
import { Gestures } from "./gestures.js";
import { arrange, bestStacking, makeCards, matchCards } from "./layout.js";
import { hasKnob, knobOf, paintBadge } from "./paint.js";
import { theme } from "./surface.js";

/** @typedef {import("./layout.js").Card} Card */

export class TreeCanvas {
  /** @type {Card | undefined} */
  selected;
  /** The ids of the nodes to single out, such as the matches of a search. @type {number[]} */
  marked = [];
  /** Those that have a dot, as for a breakpoint. @type {number[]} */
  flagged = [];
  /** @type {Card[]} */
  #cards = [];
  /** @type {import("./layout.js").Layout} */
  #layout = { shown: [], width: 1, height: 1 };
  #isCompact = true;
  #stackUpTo = 0;
  #board;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#board = new Board(canvas, () => this.fit());
    this.camera = this.#board.camera;
    new Gestures(canvas, this.camera, {
      click: (at) => {
        const { card, isKnob } = this.#under(at);
        if (card && isKnob) this.#toggle(card);
        else this.selected = card;
      },
      doubleClick: (at) => {
        const { card, isKnob } = this.#under(at);
        if (card && !isKnob) this.#toggle(card);
      },
      hover: (at) => {
        const { card } = this.#under(at);
        return {
          cursor: card ? "pointer" : "grab",
          title: card ? `${card.title} ${card.detail}` : "",
        };
      },
    });
    canvas.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * Shows another tree. Folds and the selection stay on the nodes that are still there.
   * @param {import("./layout.js").Outline[]} nodes
   * @returns {void}
   */
  setTree(nodes) {
    const old = this.#cards;
    this.#cards = makeCards(nodes, (node) => this.#board.measure(node));
    const heirs = matchCards(old[0], this.#cards[0]);
    for (const [card, heir] of heirs) heir.isFolded = card.isFolded && heir.size > 1;
    this.selected = this.selected && heirs.get(this.selected);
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
    this.#stackUpTo = top && this.#isCompact ? bestStacking(top, this.#board.surface) : 0;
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
   * @param {(import("./paint.js").Glow | undefined)[]} glows One for each node.
   * @param {number} seconds Any steady clock, for the pulse and the camera.
   * @returns {void}
   */
  draw(glows, seconds) {
    /** @type {(ids: number[]) => Card[]} */
    const shown = (ids) => ids.flatMap((id) => this.#cards[id] ?? []).map(standIn);
    const pen = this.#board.begin(seconds);
    this.#board.draw(glows, shown([this.selected?.id ?? -1]), shown(this.marked));
    for (const card of shown(this.flagged))
      paintBadge(pen, card.x + 4, card.y + 3, "", theme.failed);
  }

  /** @returns {void} */
  #arrange() {
    const top = this.#cards[0];
    this.#layout = top ? arrange(top, this.#stackUpTo) : { shown: [], width: 1, height: 1 };
    this.#board.shown = this.#layout.shown;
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
   * @param {import("./gestures.js").Point} at
   * @returns {{ card: Card | undefined, isKnob: boolean }}
   */
  #under(at) {
    const { shown } = this.#layout;
    const knob = shown.find(
      (it) =>
        hasKnob(it, this.camera.scale) && Math.hypot(knobOf(it).x - at.x, knobOf(it).y - at.y) < 12,
    );
    return { card: knob ?? shown.find((it) => holds(it, at)), isKnob: knob !== undefined };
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
