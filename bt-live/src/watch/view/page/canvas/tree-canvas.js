// A tree to look around in: pan, zoom, fold and select. It knows nothing of games or of time; whoever
// owns it gives it nodes, and on each frame a glow for each.

import { Board, holds } from "./board.js";
import { roomOn } from "./camera.js";
import { askLayout, makeCards, matchCards, unfolded } from "./cards.js";
import { Gestures } from "./gestures.js";
import { hasKnob, knobOf, labeled, paintBadge } from "./paint.js";
import { theme } from "./surface.js";

/** @typedef {import("./cards.js").Card} Card */
/** @typedef {import("./cards.js").Layout} Layout */
/** @typedef {import("./cards.js").Outline} Outline */

/** After this many milliseconds without a layout, as when a debugger holds the game, it makes do. */
const PATIENCE = 600;

export class TreeCanvas {
  /** @type {Card | undefined} */
  selected;
  /** The ids of the nodes to single out, such as the matches of a search. @type {number[]} */
  marked = [];
  /** Those that have a dot, as for a breakpoint. @type {number[]} */
  flagged = [];
  /** Why the tree is not drawn, if it is not. */
  trouble = "";
  /** @type {Outline[]} */
  #nodes = [];
  /** @type {Card[]} */
  #cards = [];
  /** Each tree's layout with nothing folded. @type {WeakMap<Outline[], Layout>} */
  #wholes = new WeakMap();
  /** The latest layout, and the cards that have a place in it. @type {{ layout?: Layout, placed: Set<Card> }} */
  #last = { placed: new Set() };
  /** The card that is to stay where it is on the screen, when the layout comes. @type {Card | undefined} */
  #anchor;
  /** The one to bring into sight then. @type {Card | undefined} */
  #wanted;
  /** Set from a change until the cards have their places. @type {number | undefined} */
  #timer;
  #isAsking = false;
  #isStale = false;
  #isCompact = true;
  #board;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#board = new Board(canvas, () => this.fit());
    this.camera = this.#board.camera;
    new Gestures(canvas, this.camera, {
      click: (at) => {
        const [{ card, isKnob }, signed] = [this.#under(at), this.#board.signAt(at)];
        if (signed) this.select(signed.id);
        else if (card && isKnob) this.#toggle(card);
        else this.selected = card;
      },
      doubleClick: (at) => {
        const { card, isKnob } = this.#under(at);
        if (card && !isKnob) this.#toggle(card);
      },
      hover: (at) => {
        const card = this.#board.signAt(at) ?? this.#under(at).card;
        return {
          cursor: card ? "pointer" : "grab",
          title: card ? `${card.title} ${card.detail}` : "",
        };
      },
    });
    canvas.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * Gets a tree's layout ahead of its showing, since the server may be gone by then.
   * @param {Outline[]} nodes
   * @returns {Promise<void>}
   */
  async prepare(nodes) {
    const layout = await askLayout(this.#cardsOf(nodes), this.#stacking);
    if (typeof layout !== "string") this.#wholes.set(nodes, layout);
  }

  /**
   * Shows another tree. Folds and the selection stay on the nodes that are still there.
   * @param {Outline[]} nodes
   * @returns {void}
   */
  setTree(nodes) {
    const [top] = this.#cards;
    [this.#nodes, this.#cards] = [nodes, this.#cardsOf(nodes)];
    const heirs = matchCards(top, this.#cards[0]);
    for (const [{ isFolded, stacks, x, y }, heir] of heirs)
      Object.assign(heir, { isFolded: isFolded && heir.size > 1, stacks, x, y });
    // Until the layout comes, the cards that were there stand where they did.
    const kept = new Set(this.#board.shown.flatMap((it) => heirs.get(it) ?? []));
    this.#board.shown = [...kept].filter((it) => !it.parent || kept.has(it.parent));
    [this.selected, this.#anchor, this.#wanted] = [this.selected, this.#anchor, this.#wanted].map(
      (it) => it && heirs.get(it),
    );
    void this.#arrange();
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
    this.#wanted = undefined;
    this.camera.fit(this.#board.shown);
    void this.#arrange();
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
    if (this.#timer !== undefined) this.#wanted = card;
    else if (card) this.camera.reveal(standIn(card));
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

  /**
   * @param {Outline[]} nodes
   * @returns {Card[]}
   */
  #cardsOf(nodes) {
    return makeCards(nodes, ({ title, detail, settings }) => {
      const given = labeled(settings.filter((it) => !it.isDefault));
      return this.#board.measure({ title, detail: title.startsWith('"') ? detail : given });
    });
  }

  /** @returns {import("./cards.js").Stacking} It changes only while the whole tree is in sight. */
  get #stacking() {
    if (!this.#isCompact) return { UpTo: 0 };
    const { layout } = this.#last;
    if (layout && !this.camera.fits) return { UpTo: layout.stackUpTo };
    // A tab in the background has not told the surface its size.
    return { ToFit: roomOn(this.#board.surface.canvas.getBoundingClientRect()) };
  }

  /** @returns {Layout | undefined} One that needs no server. Folds leave their gaps in it. */
  get #makeshift() {
    const { layout, placed } = this.#last;
    return unfolded(this.#cards).every((it) => placed.has(it))
      ? layout
      : this.#wholes.get(this.#nodes);
  }

  /**
   * Asks for the cards' places. Changes that come before the answer share the next request.
   * @returns {Promise<void>}
   */
  async #arrange() {
    if (this.#cards.length === 0) return;
    this.#timer ??= setTimeout(() => this.#place(this.#makeshift), PATIENCE);
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    /** @type {Layout | string} */
    let answer = "";
    while (this.#isStale) {
      this.#isStale = false;
      answer = await askLayout(this.#cards, this.#stacking);
    }
    this.#isAsking = false;
    const layout = typeof answer === "string" ? this.#makeshift : answer;
    if (layout && !this.#cards.some((it) => it.isFolded)) this.#wholes.set(this.#nodes, layout);
    this.trouble = layout ? "" : `${answer}`;
    this.#place(layout);
  }

  /**
   * @param {Layout | undefined} layout With none, nothing is shown.
   * @returns {void}
   */
  #place(layout) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#board.shown = layout ? unfolded(this.#cards) : [];
    if (!layout) return;
    const [{ camera }, anchor, wanted] = [this, this.#anchor, this.#wanted];
    const before = anchor && { ...anchor };
    for (const card of this.#board.shown)
      [card.x, card.y, card.stacks] = layout.places[card.id] ?? [0, 0, false];
    if (layout !== this.#last.layout) this.#last = { layout, placed: new Set(this.#board.shown) };
    if (camera.fits) camera.fit(this.#board.shown);
    else if (before)
      camera.pan((before.x - anchor.x) * camera.scale, (before.y - anchor.y) * camera.scale);
    if (wanted) camera.reveal(standIn(wanted));
    // A late answer will move the cards once more.
    if (!this.#isAsking) this.#anchor = this.#wanted = undefined;
  }

  /**
   * Folds or unfolds a card, which stays where it is on the screen.
   * @param {Card} card
   * @returns {void}
   */
  #toggle(card) {
    if (card.children.length === 0) return;
    card.isFolded = !card.isFolded;
    this.#anchor = standIn(card);
    this.camera.fits = false;
    void this.#arrange();
  }

  /**
   * @param {import("./gestures.js").Point} at
   * @returns {{ card: Card | undefined, isKnob: boolean }}
   */
  #under(at) {
    const { shown } = this.#board;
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
    const next = card ? neighbor(card, event.key, unfolded(this.#cards)) : this.#cards[0];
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
