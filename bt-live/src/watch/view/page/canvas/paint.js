// How cards and links look.

import { theme } from "./surface.js";

/** @typedef {import("./cards.js").Card} Card */
/** @typedef {import("./surface.js").Pen} Pen */
/** @typedef {"running" | "paused" | "succeeded" | "failed" | "aborted"} Tone */
/** @typedef {{ tone: Tone, strength: number }} Glow A color and its mark, at a strength up to 1. */

const HEIGHT = 44;
const TEXT_LEFT = 34;
const TEXT_RIGHT = 14;
const MAX_TEXT = 190;
const KNOB = 8;
/** Where the links of a stack run down, from the left of their parent. */
const SPINE = 15;
/** Below this scale a card has only its title, in larger letters. */
const DETAILED = 0.5;
/** Below this scale even that would be specks. */
export const LEGIBLE = 0.25;

/** @type {Record<string, Path2D>} */
const ICONS = {
  sequence: new Path2D("M-6 0H6M2-4L6 0L2 4"),
  selector: new Path2D("M-3.5-3A3.5 3.5 0 1 1 1.5 0Q0 1 0 2.5M0 6v.1"),
  parallel: new Path2D("M-6-3.5H6M3.5-6L6-3.5L3.5-1M-6 3.5H6M3.5 1L6 3.5L3.5 6"),
  decorator: new Path2D("M0-6L6 0L0 6L-6 0Z"),
  subtree: new Path2D("M-2-6h4v4h-4zM0-2V1M-5 6V1H5V6"),
  leaf: new Path2D("M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"),
  code: new Path2D("M-2.5-4L-6.5 0L-2.5 4M2.5-4L6.5 0L2.5 4"),
};

/** @type {Record<Tone, Path2D>} */
const MARKS = {
  running: new Path2D("M-2-3L3.2 0L-2 3ZM-1-1L1 0L-1 1"),
  paused: new Path2D("M-2-3V3M2-3V3"),
  succeeded: new Path2D("M-3.5 0L-1 2.8L3.5-2.5"),
  failed: new Path2D("M-3-3L3 3M3-3L-3 3"),
  aborted: new Path2D("M-2.5-2.5h5v5h-5zM-1-1h2v2h-2z"),
};

const TITLE_FONT = `600 13px ${theme.sans}`;
const DETAIL_FONT = `11px ${theme.mono}`;

/**
 * @param {Pick<Card, "family">} card
 * @returns {string} The color of its sort. Leaves have none, which keeps a large tree calm.
 */
export function colorOf({ family }) {
  return family in theme ? theme[/** @type {keyof typeof theme} */ (family)] : theme.muted;
}

/**
 * Settings as a card shows them. Each has its name, but a first one that is text speaks for itself.
 * @param {{ name: string, value: string }[]} settings
 * @returns {string}
 */
export function labeled(settings) {
  const texts = settings.map(({ name, value }, place) => {
    const isPlain = place === 0 && !/^(-?[\d.]+|true|false)$/.test(value);
    // A kind with no manifest has only stand-ins for names, such as "setting 0" or "1".
    return isPlain || !/^\D\S*$/.test(name) ? value : `${name} ${value}`;
  });
  return texts.join(", ");
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {string} font
 * @param {number} room
 * @returns {[string, number]} The text, cut short if need be, and its width.
 */
function fitted(pen, text, font, room) {
  pen.font = font;
  const { width } = pen.measureText(text);
  if (width <= room) return [text, width];
  const characters = [...text];
  const kept = characters.slice(0, Math.floor((characters.length * room) / width) - 1);
  return [`${kept.join("")}…`, room];
}

/**
 * @param {Pen} pen
 * @param {Pick<Card, "title" | "detail">} node
 * @param {number} [fixed] Its width, if that is given.
 * @returns {Pick<Card, "title" | "detail" | "width" | "height">}
 */
export function measure(pen, node, fixed) {
  const room = fixed ? fixed - TEXT_LEFT - TEXT_RIGHT : MAX_TEXT;
  const [title, titleWidth] = fitted(pen, node.title, TITLE_FONT, room);
  const [detail, detailWidth] = fitted(pen, node.detail, DETAIL_FONT, room);
  const width = fixed ?? Math.ceil(TEXT_LEFT + Math.max(titleWidth, detailWidth) + TEXT_RIGHT);
  return { title, detail, width, height: HEIGHT };
}

/**
 * @param {Card} card
 * @param {number} scale
 * @returns {boolean}
 */
export function hasKnob(card, scale) {
  return card.size > 1 && scale >= (card.isFolded ? LEGIBLE : DETAILED);
}

/**
 * Where a card's links leave it, and where it is clicked to fold.
 * @param {Card} card
 * @returns {{ x: number, y: number }}
 */
export function knobOf(card) {
  return { x: card.x + (card.stacks ? SPINE : card.width / 2), y: card.y + card.height };
}

/**
 * Adds the link from a card's parent to the pen's path.
 * @param {Pen} pen
 * @param {Card} card
 * @returns {void}
 */
export function traceLink(pen, card) {
  if (!card.parent) return;
  const from = knobOf(card.parent);
  pen.moveTo(from.x, from.y);
  if (card.parent.stacks) {
    const y = card.y + card.height / 2;
    pen.arcTo(from.x, y, card.x, y, 7);
    pen.lineTo(card.x, y);
    return;
  }
  const [x, y] = [card.x + card.width / 2, (from.y + card.y) / 2];
  const radius = Math.min(9, Math.abs(x - from.x) / 2, Math.abs(y - from.y));
  pen.arcTo(from.x, y, x, y, radius);
  pen.arcTo(x, y, x, card.y, radius);
  pen.lineTo(x, card.y);
}

/**
 * @param {Pen} pen
 * @param {Path2D | undefined} shape
 * @param {number} x
 * @param {number} y
 * @param {string} color
 * @returns {void}
 */
function stamp(pen, shape, x, y, color) {
  if (!shape) return;
  pen.translate(x, y);
  pen.strokeStyle = color;
  pen.lineWidth = 1.7;
  pen.stroke(shape);
  pen.translate(-x, -y);
}

/**
 * @param {Pen} pen
 * @param {import("./camera.js").Box} card
 * @param {number} margin
 * @param {number} scale
 * @returns {void}
 */
function traceCard(pen, { x, y, width, height }, margin, scale) {
  // From afar, corners cannot be seen and cost the most.
  const radius = scale < DETAILED ? 0 : 8 + margin;
  pen.beginPath();
  pen.roundRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin, radius);
}

/**
 * @param {Pen} pen
 * @param {Card} card
 * @param {Glow | undefined} glow
 * @param {number} pulse From 0 to 1.
 * @param {number} scale
 * @returns {void}
 */
export function paintCard(pen, card, glow, pulse, scale) {
  const color = colorOf(card);
  if (scale < LEGIBLE && !glow) {
    Object.assign(pen, { fillStyle: color, globalAlpha: 0.55 });
    pen.fillRect(card.x, card.y, card.width, card.height);
    pen.globalAlpha = 1;
    return;
  }
  if (glow?.tone === "running") {
    pen.fillStyle = theme.running;
    pen.globalAlpha = 0.1 + 0.2 * pulse;
    traceCard(pen, card, (2 + 3 * pulse) / Math.min(scale, 1), scale);
    pen.fill();
    pen.globalAlpha = 1;
  }
  traceCard(pen, card, 0, scale);
  pen.fillStyle = scale < LEGIBLE ? theme.link : theme.card;
  pen.fill();
  const hasColor = color !== theme.muted;
  if (hasColor && !glow) {
    Object.assign(pen, { fillStyle: color, globalAlpha: scale < DETAILED ? 0.35 : 0.12 });
    pen.fill();
    pen.globalAlpha = 1;
  }
  if (scale >= DETAILED) {
    pen.strokeStyle = theme.link;
    pen.lineWidth = 1;
    pen.stroke();
  }
  if (glow) {
    pen.fillStyle = pen.strokeStyle = theme[glow.tone];
    pen.globalAlpha = glow.strength * (scale < LEGIBLE ? 0.9 : 0.15);
    pen.fill();
    pen.globalAlpha = glow.strength;
    pen.lineWidth = Math.max(1.6, 1 / scale);
    pen.stroke();
    pen.globalAlpha = 1;
  }
  if (scale >= DETAILED) {
    const [x, y] = [card.x + 18, card.y + HEIGHT / 2];
    if (hasColor) {
      pen.beginPath();
      pen.roundRect(x - 11, y - 11, 22, 22, 5);
      pen.fillStyle = color;
      pen.fill();
    }
    stamp(pen, ICONS[card.family], x, y, hasColor ? theme.ground : color);
  }
  if (hasKnob(card, scale)) paintKnob(pen, card);
}

/**
 * @param {Pen} pen
 * @param {Card} card
 * @param {Glow} glow
 * @param {number} scale
 * @returns {void}
 */
export function paintMark(pen, card, glow, scale) {
  // It stops shrinking while its shape can still be told.
  const size = Math.min(Math.max(1, 0.6 / scale), 5);
  pen.save();
  pen.translate(card.x + card.width - 4, card.y + 3);
  pen.scale(size, size);
  pen.globalAlpha = Math.min(1, 2 * glow.strength);
  pen.fillStyle = theme[glow.tone];
  pen.beginPath();
  pen.arc(0, 0, 8, 0, 2 * Math.PI);
  pen.fill();
  stamp(pen, MARKS[glow.tone], 0, 0, theme.ground);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Card} card
 * @returns {void}
 */
function paintKnob(pen, card) {
  const { x, y } = knobOf(card);
  const text = `+${card.size - 1}`;
  const [across, down] = card.isFolded ? [5 + 3.5 * text.length, KNOB] : [6, 6];
  pen.beginPath();
  pen.roundRect(x - across, y - down, 2 * across, 2 * down, down);
  pen.fillStyle = card.isFolded ? theme.accent : theme.card;
  pen.fill();
  if (card.isFolded) {
    pen.fillStyle = theme.ground;
    pen.font = `bold ${DETAIL_FONT}`;
    pen.textAlign = "center";
    pen.fillText(text, x, y + 4);
  } else {
    pen.moveTo(x - 2.5, y);
    pen.lineTo(x + 2.5, y);
    pen.strokeStyle = theme.link;
    pen.lineWidth = 1.2;
    pen.stroke();
  }
}

/**
 * All at once, since changing the font is slow.
 * @param {Pen} pen
 * @param {Card[]} cards
 * @param {number} scale
 * @returns {void}
 */
export function paintText(pen, cards, scale) {
  if (scale < LEGIBLE) return;
  pen.textAlign = "left";
  pen.fillStyle = theme.text;
  if (scale < DETAILED) {
    pen.font = `22px ${theme.sans}`;
    for (const { title, x, y, width } of cards) pen.fillText(title, x + 8, y + 29, width - 16);
    return;
  }
  pen.font = TITLE_FONT;
  for (const { title, detail, x, y } of cards) {
    pen.fillText(title, x + TEXT_LEFT, y + (detail ? 19 : 26.5), MAX_TEXT);
  }
  pen.font = DETAIL_FONT;
  pen.fillStyle = theme.muted;
  for (const { detail, x, y } of cards) pen.fillText(detail, x + TEXT_LEFT, y + 34, MAX_TEXT);
}

/**
 * @param {Pen} pen
 * @param {import("./camera.js").Box} card
 * @param {number} thickness In pixels of the screen.
 * @param {number} scale
 * @returns {void}
 */
export function paintRing(pen, card, thickness, scale) {
  traceCard(pen, card, 4, scale);
  pen.strokeStyle = theme.accent;
  pen.lineWidth = thickness / scale;
  pen.stroke();
}

/**
 * A small disk, with a sign or a number on it.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {string} color
 * @returns {void}
 */
export function paintBadge(pen, x, y, text, color) {
  pen.beginPath();
  pen.arc(x, y, text ? KNOB : 5, 0, 2 * Math.PI);
  pen.fillStyle = color;
  pen.fill();
  if (!text) return;
  Object.assign(pen, { fillStyle: theme.ground, font: `bold ${DETAIL_FONT}`, textAlign: "center" });
  pen.fillText(text, x, y + 4);
}
