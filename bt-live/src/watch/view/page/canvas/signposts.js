// From afar, the names of the top branches, in letters that do not shrink with the drawing.

import { colorOf } from "./paint.js";
import { theme } from "./surface.js";

/** @typedef {import("./cards.js").Card} Card */
/** @typedef {import("./camera.js").Box & { card: Card }} Sign It counts in pixels of the screen, from the drawing's origin. */

/** Below this scale, the cards' own titles are hard to read. */
const FAR = 0.42;
const HEIGHT = 19;
const MAX_WIDTH = 170;
const MAX_SIGNS = 60;
/** A card with no name of its own gets a sign only this near the top. */
const TOP_LEVELS = 2;

/**
 * @param {Card} card
 * @returns {string | undefined} What its author called it: its name, its file or its state.
 */
function nameOf({ title, detail, family }) {
  if (title.startsWith('"')) return title.replace(/^"|"$/g, "");
  if (title !== "subtree" && title !== "state") return family === "subtree" ? title : undefined;
  return detail.match(/([^/\\"]+?)(\.tbt|"|$)/)?.[1];
}

/**
 * Names come first, and then the higher cards. A sign that would cover an earlier one is left out,
 * and so are the names at all lower levels, which would only bury the drawing.
 * @param {import("./surface.js").Pen} pen It counts as the drawing does.
 * @param {Card[]} cards
 * @param {(import("./paint.js").Glow | undefined)[]} glows
 * @param {import("./camera.js").Camera} camera
 * @returns {Sign[]}
 */
export function paintSignposts(pen, cards, glows, { sight, scale }) {
  if (scale >= FAR) return [];
  const signs = cards.flatMap((card) => {
    const name = nameOf(card);
    let depth = 0;
    for (let above = card.parent; above && depth < 99; above = above.parent) depth++;
    if (!name && depth > TOP_LEVELS) return [];
    const text = `${name ?? card.title}${card.isFolded ? ` +${card.size - 1}` : ""}`;
    return [{ card, text, rank: name ? depth : 100 + depth }];
  });
  /** @type {Sign[]} */
  const placed = [];
  let lowest = Infinity;
  pen.save();
  pen.scale(1 / scale, 1 / scale);
  Object.assign(pen, { textAlign: "left", lineWidth: 1, font: `600 12px ${theme.sans}` });
  for (const { card, text, rank } of signs
    .sort((a, b) => a.rank - b.rank)
    .slice(0, 5 * MAX_SIGNS)) {
    if (rank > lowest && rank < 100) continue;
    const width = Math.min(MAX_WIDTH, pen.measureText(text).width) + 12;
    const centered = (card.x + card.width / 2) * scale - width / 2;
    const [left, right] = [sight.x * scale + 2, (sight.x + sight.width) * scale - 2];
    const x = Math.max(left, Math.min(centered, right - width));
    const level = (card.y + card.height / 2) * scale - HEIGHT / 2;
    /** @type {(y: number) => boolean} */
    const isFree = (y) =>
      placed.every(
        (it) => Math.abs(it.y - y) > HEIGHT || it.x > x + width + 2 || x > it.x + it.width + 2,
      );
    // A name would rather stand a little lower than not at all.
    const y = (rank < 100 ? [0, 1, 2] : [0]).map((row) => level + row * (HEIGHT + 2)).find(isFree);
    if (y === undefined) {
      lowest = Math.min(lowest, rank);
      continue;
    }
    if (placed.length === MAX_SIGNS) break;
    placed.push({ card, x, y, width, height: HEIGHT });
    pen.beginPath();
    pen.roundRect(x, y, width, HEIGHT, 5);
    pen.fillStyle = theme.ground;
    pen.fill();
    pen.strokeStyle = glows[card.id]?.tone === "running" ? theme.running : colorOf(card);
    pen.stroke();
    pen.fillStyle = rank < 100 ? theme.text : theme.muted;
    pen.fillText(text, x + 6, y + 13.5, MAX_WIDTH);
  }
  pen.restore();
  return placed;
}
