// A tree as cards. Where each one goes is worked out by the server, in layout.rs.

import { demand } from "../server.js";

/**
 * All that the canvas needs to know of a node. Parents come before their children.
 * @typedef {object} Outline
 * @property {number | null} parent
 * @property {number} order Among its siblings.
 * @property {string} family
 * @property {string} title
 * @property {string} detail
 * @property {{ name: string, value: string, isDefault: boolean }[]} settings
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

/** @typedef {{ UpTo: number } | { ToFit: number[] }} Stacking */
/** @typedef {{ stackUpTo: number, places: [x: number, y: number, stacks: boolean][] }} Layout */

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
 * @param {Card[]} all
 * @param {Stacking} stacking
 * @returns {Promise<Layout | string>} Or why there is none.
 */
export function askLayout(all, stacking) {
  const cards = all.map(({ width, height, children, isFolded }) => ({
    width,
    height,
    children: children.map((it) => it.id),
    isFolded,
  }));
  return demand("layout", {}, { method: "POST", body: JSON.stringify({ cards, stacking }) }).catch(
    (error) =>
      error.name === "Error" ? error.message : "This tree cannot be drawn without the game.",
  );
}

/**
 * @param {Card[]} cards
 * @returns {Card[]} Those that no fold hides, in the order of reading.
 */
export function unfolded(cards) {
  const [shown, waiting] = [/** @type {Card[]} */ ([]), cards.slice(0, 1)];
  for (let card = waiting.pop(); card; card = waiting.pop()) {
    shown.push(card);
    if (!card.isFolded) waiting.push(...card.children.toReversed());
  }
  return shown;
}
