// Where each card goes. Children spread out below their parent, left to right. A tree that would be
// too wide to read has its small branches stacked instead, top to bottom, like an outline.

import { scaleToFit } from "./camera.js";

/**
 * All that the canvas needs to know of a node. Parents come before their children.
 * @typedef {object} Outline
 * @property {number | null} parent
 * @property {number} order Among its siblings.
 * @property {string} family
 * @property {string} title
 * @property {string} detail
 */

/**
 * @typedef {object} Card
 * @property {number} id
 * @property {string} family
 * @property {string} title
 * @property {string} detail
 * @property {Card | null} parent
 * @property {Card[]} children
 * @property {number} size How many nodes its branch has.
 * @property {boolean} isFolded
 * @property {boolean} stacks Whether its children stand in a column.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 */

/** @typedef {{ shown: Card[], width: number, height: number }} Layout */

export const INDENT = 30;
const ROW_GAP = 52;
const STACK_GAP = 12;
const COLUMN_GAP = 18;
/** A tree that fits at this scale is not made any more compact. */
const GOOD_SCALE = 0.7;

/**
 * @param {Outline[]} nodes
 * @param {(node: Outline) => Pick<Card, "title" | "detail" | "width" | "height">} measure
 * @returns {Card[]}
 */
export function makeCards(nodes, measure) {
  /** @type {Card[]} */
  const cards = [];
  for (const [id, node] of nodes.entries()) {
    const parent = cards[node.parent ?? -1] ?? null;
    const card = {
      id,
      parent,
      family: node.family,
      children: [],
      size: 1,
      isFolded: false,
      stacks: false,
      x: 0,
      y: 0,
      ...measure(node),
    };
    parent?.children.push(card);
    cards.push(card);
  }
  for (const card of cards.toReversed()) {
    if (card.parent) card.parent.size += card.size;
    card.children.sort((a, b) => (nodes[a.id]?.order ?? 0) - (nodes[b.id]?.order ?? 0));
  }
  return cards;
}

/**
 * Which card of an edited tree stands for which of the old one.
 * @param {Card | undefined} old
 * @param {Card | undefined} heir
 * @param {Map<Card, Card>} heirs
 * @returns {Map<Card, Card>}
 */
export function matchCards(old, heir, heirs = new Map()) {
  if (!old || !heir) return heirs;
  if (old.title !== heir.title) {
    // A decorator may have come or gone.
    if (heir.children.length === 1) return matchCards(old, heir.children[0], heirs);
    if (old.children.length === 1) return matchCards(old.children[0], heir, heirs);
  }
  heirs.set(old, heir);
  const [left, free] = [new Set(old.children), new Set(heir.children)];
  /** From the strictest to the loosest. @type {((card: Card) => string)[]} */
  const likenesses = [
    (it) => [it, ...it.children].map(({ title, detail }) => `${title}(${detail})`).join(),
    (it) => [it, ...it.children].map(({ title }) => title).join(),
    (it) => it.title,
    titleBeneathDecorators,
  ];
  for (const likeness of likenesses) {
    /** @type {Map<string, Card[]>} */
    const alike = new Map([...free].map((it) => [likeness(it), []]));
    for (const card of free) alike.get(likeness(card))?.push(card);
    for (const child of left) {
      const found = alike.get(likeness(child))?.shift();
      if (found && left.delete(child) && free.delete(found)) matchCards(child, found, heirs);
    }
  }
  return heirs;
}

/**
 * @param {Card} card
 * @returns {string}
 */
function titleBeneathDecorators({ title, children: [first, second] }) {
  return first && !second ? titleBeneathDecorators(first) : title;
}

/**
 * @param {Card} top
 * @param {number} stackUpTo The size of the largest branch to stack.
 * @returns {Layout}
 */
export function arrange(top, stackUpTo) {
  /** @type {Card[]} */
  const shown = [];
  let height = 0;

  /**
   * Places a branch with its top left corner here, and returns its right edge.
   * @param {Card} card
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  function place(card, x, y) {
    const first = shown.push(card);
    Object.assign(card, { x, y, stacks: card !== top && card.size <= stackUpTo });
    height = Math.max(height, y + card.height);
    const children = card.isFolded ? [] : card.children;
    const [eldest, youngest] = [children[0], children.at(-1)];
    if (!eldest || !youngest) return x + card.width;

    if (card.stacks) {
      const edges = children.map((child) => {
        const above = shown.at(-1) ?? card;
        return place(child, x + INDENT, above.y + above.height + STACK_GAP);
      });
      return Math.max(x + card.width, ...edges);
    }
    let right = x - COLUMN_GAP;
    for (const child of children)
      right = place(child, right + COLUMN_GAP, y + card.height + ROW_GAP);
    const middle = (eldest.x + eldest.width / 2 + youngest.x + youngest.width / 2) / 2;
    const overhang = Math.max(0, x - (middle - card.width / 2));
    if (overhang > 0) for (const below of shown.slice(first)) below.x += overhang;
    card.x = middle - card.width / 2 + overhang;
    return Math.max(right + overhang, card.x + card.width);
  }

  const width = place(top, 0, 0);
  return { shown, width, height };
}

/**
 * The least stacking that makes the tree easy to read on this screen, or else the best there is.
 * @param {Card} top
 * @param {import("./camera.js").Size} screen
 * @returns {number}
 */
export function bestStacking(top, screen) {
  let best = { stackUpTo: 0, scale: 0 };
  for (let stackUpTo = 0; stackUpTo < 2 * top.size; stackUpTo = Math.ceil(stackUpTo * 1.25) + 1) {
    const scale = scaleToFit(arrange(top, stackUpTo), screen);
    if (scale > best.scale * 1.05) best = { stackUpTo, scale };
    if (best.scale >= GOOD_SCALE) break;
  }
  return best.stackUpTo;
}
