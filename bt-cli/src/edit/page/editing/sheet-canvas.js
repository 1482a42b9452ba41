// A file on the board: its nodes where the file puts them, their pins and order, notes, and the selection.

import { Board, holds } from "../canvas/board.js";
import { LEGIBLE, paintBadge, paintRing } from "../canvas/paint.js";
import { theme } from "../canvas/surface.js";

/** @typedef {import("../canvas/gestures.js").Point} Point */
/** @typedef {import("../canvas/surface.js").Pen} Pen */
/** @typedef {import("./store.js").Item} Item */

/**
 * A node, or a note. It has no knob, so its size is 1.
 * @typedef {import("../canvas/layout.js").Card & {
 *   item: Item,
 *   node?: import("./store.js").Node,
 *   kind?: import("./store.js").Kind,
 *   above?: Piece,
 *   below: Piece[],
 *   lines: string[],
 *   alarm?: "failed" | "running",
 * }} Piece
 */

/** A little less than the engine's, so that nodes which touch there stand apart. */
export const WIDTH = 188;
const LINE = 17;
const GRID = 160;
const BLANK = { parent: null, children: [], size: 1, isFolded: false, stacks: false };

export class SheetCanvas {
  /** The nodes, and then the notes. @type {Piece[]} */
  pieces = [];
  /** The last is the one that the keyboard acts on. @type {Piece[]} */
  selected = [];
  /** @type {Piece[]} */
  marked = [];
  /** A link or a box that is being drawn. @type {{ from: Point, to: Point, isBox: boolean } | undefined} */
  sketch;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.board = new Board(canvas, () => this.fit());
    this.camera = this.board.camera;
  }

  /** @returns {Piece | undefined} */
  get current() {
    return this.selected.at(-1);
  }

  /**
   * @param {import("./store.js").State} state
   * @param {Item[]} selection
   * @returns {void}
   */
  show({ sheet, kinds = [] }, selection) {
    const kindOf = new Map(kinds.map((it) => [it.key, it]));
    /** @type {Piece[]} */
    const nodes = (sheet?.nodes ?? []).map((node, id) => {
      const kind = kindOf.get(node.key);
      const words = [node.key, ...node.values.map((it) => it.text || '""')];
      const [title = "", ...rest] = node.name ? [`"${node.name}"`, ...words] : words;
      const box = {
        x: node.x,
        y: node.y,
        ...this.board.measure({ title, detail: rest.join(" ") }, WIDTH),
      };
      return {
        ...BLANK,
        ...box,
        id,
        family: kind?.icon ?? "code",
        item: { Node: node.id },
        node,
        kind,
        below: [],
        lines: [],
      };
    });
    const byId = new Map(nodes.map((it) => [it.node?.id, it]));
    for (const piece of nodes) {
      piece.above = byId.get(piece.node?.parent ?? undefined);
      piece.above?.below.push(piece);
      piece.parent = piece.node?.isOff ? null : (piece.above ?? null);
      if (piece.node?.values.some((it) => it.fault)) piece.alarm = "failed";
    }
    for (const { node, isError } of sheet?.problems ?? []) {
      const piece = byId.get(node ?? undefined);
      if (piece) piece.alarm = isError ? "failed" : (piece.alarm ?? "running");
    }
    const notes = (sheet?.notes ?? []).map(({ x, y, text }, place) => {
      const lines = wrap(this.board.surface.pen, text);
      const box = { x, y, width: WIDTH, height: 14 + LINE * lines.length };
      return {
        ...BLANK,
        ...box,
        id: -1,
        family: "",
        title: text,
        detail: "",
        item: { Note: place },
        below: [],
        lines,
      };
    });
    this.board.shown = nodes;
    this.pieces = [...nodes, ...notes];
    const byItem = new Map(this.pieces.map((it) => [JSON.stringify(it.item), it]));
    this.selected = selection.flatMap((item) => byItem.get(JSON.stringify(item)) ?? []);
    this.order(nodes);
  }

  /**
   * @param {Piece[]} parents
   * @returns {void}
   */
  order(parents) {
    for (const { below } of parents) below.sort((a, b) => a.x - b.x);
  }

  /**
   * @param {Piece | undefined} piece
   * @param {boolean} [adds]
   * @returns {void}
   */
  select(piece, adds = false) {
    if (!piece) return;
    this.selected = [...(adds ? this.selected.filter((it) => it !== piece) : []), piece];
    this.camera.reveal(piece);
  }

  /** @returns {void} */
  fit() {
    const [xs, ys] = [this.pieces.map((it) => it.x), this.pieces.map((it) => it.y)];
    const [x, y] = this.pieces.length > 0 ? [Math.min(...xs), Math.min(...ys)] : [0, 0];
    const bottom = Math.max(y + 1, ...this.pieces.map((it) => it.y + it.height));
    this.camera.fit({ x, y, width: Math.max(x, ...xs) + WIDTH - x, height: bottom - y });
  }

  /**
   * @param {Point} at
   * @returns {{ piece?: Piece, pin?: "Top" | "Bottom" }}
   */
  under(at) {
    const reach = this.camera.scale < LEGIBLE ? 0 : Math.min(14, 10 / this.camera.scale);
    for (const piece of this.pieces.toReversed()) {
      const pin = pinsOf(piece).find((it) => Math.hypot(it.x - at.x, it.y - at.y) < reach);
      if (pin || holds(piece, at)) return { piece, pin: pin?.side };
    }
    return {};
  }

  /**
   * @param {(import("../canvas/paint.js").Glow | undefined)[]} glows
   * @param {number} seconds
   * @returns {void}
   */
  draw(glows, seconds) {
    const pen = this.board.begin(seconds);
    const isLegible = this.camera.scale >= LEGIBLE;
    if (isLegible) this.#drawGrid(pen);
    const off = this.pieces.filter((it) => it.node?.isOff);
    for (const { above, x, y } of off) {
      if (above)
        dash(
          pen,
          { x: above.x + WIDTH / 2, y: above.y + above.height },
          { x: x + WIDTH / 2, y },
          theme.link,
        );
    }
    for (const note of this.pieces.filter((it) => !it.node)) drawNote(pen, note);
    const seen = /** @type {Piece[]} */ (this.board.draw(glows, this.selected, this.marked));
    for (const piece of isLegible ? seen : []) drawPins(pen, piece);
    Object.assign(pen, { fillStyle: theme.ground, globalAlpha: 0.6 });
    for (const { x, y, height } of branchesOf(off))
      pen.fillRect(x - 1, y - 1, WIDTH + 2, height + 2);
    pen.globalAlpha = 1;
    for (const { x, y, alarm } of seen) if (alarm) paintBadge(pen, x + 4, y + 3, "!", theme[alarm]);

    const { from, to, isBox } = this.sketch ?? {};
    if (from && to && isBox) paintRing(pen, boxOf(from, to), 1, this.camera.scale);
    else if (from && to) dash(pen, from, to, theme.accent);
  }

  /**
   * @param {Pen} pen
   * @returns {void}
   */
  #drawGrid(pen) {
    const { x, y, width, height } = this.camera.sight;
    const thickness = 1 / this.camera.scale;
    Object.assign(pen, { fillStyle: theme.line, globalAlpha: 0.45 });
    for (let line = 0; line * GRID < Math.max(width, height); line++) {
      pen.fillRect((Math.ceil(x / GRID) + line) * GRID, y, thickness, height);
      pen.fillRect(x, (Math.ceil(y / GRID) + line) * GRID, width, thickness);
    }
    pen.globalAlpha = 1;
  }
}

/**
 * @param {Piece} piece
 * @returns {(Point & { side: "Top" | "Bottom" })[]}
 */
export function pinsOf({ node, kind, x, y, height }) {
  /** @type {(Point & { side: "Top" | "Bottom" })[]} */
  const pins = [];
  if (node && !kind?.isRoot) pins.push({ side: "Top", x: x + WIDTH / 2, y });
  if (node && kind?.takesChildren !== false)
    pins.push({ side: "Bottom", x: x + WIDTH / 2, y: y + height });
  return pins;
}

/**
 * @param {Piece[]} tops
 * @returns {Piece[]} They and all that is beneath them.
 */
export function branchesOf(tops) {
  const all = new Set(tops);
  for (const piece of all) for (const child of piece.below) all.add(child);
  return [...all];
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {import("../canvas/camera.js").Box}
 */
export function boxOf(a, b) {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x),
    height: Math.abs(a.y - b.y),
  };
}

/**
 * @param {Pen} pen
 * @param {Piece} piece
 * @returns {void}
 */
function drawPins(pen, piece) {
  for (const { x, y } of pinsOf(piece)) paintBadge(pen, x, y, "", theme.link);
  const siblings = piece.above?.below.filter((it) => !it.node?.isOff) ?? [];
  if (siblings.length < 2 || piece.node?.isOff) return;
  Object.assign(pen, { fillStyle: theme.muted, textAlign: "left", font: `11px ${theme.mono}` });
  pen.fillText(`${siblings.indexOf(piece) + 1}`, piece.x + WIDTH / 2 + 9, piece.y - 7);
}

/**
 * @param {Pen} pen
 * @param {Piece} note
 * @returns {void}
 */
function drawNote(pen, { x, y, height, lines }) {
  Object.assign(pen, { fillStyle: theme.running, globalAlpha: 0.16 });
  pen.fillRect(x, y, WIDTH, height);
  Object.assign(pen, {
    fillStyle: theme.text,
    globalAlpha: 1,
    textAlign: "left",
    font: `13px ${theme.sans}`,
  });
  for (const [row, line] of lines.entries())
    pen.fillText(line, x + 8, y + 20 + LINE * row, WIDTH - 16);
}

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {string} color
 * @returns {void}
 */
function dash(pen, from, to, color) {
  const middle = (from.y + to.y) / 2;
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.bezierCurveTo(from.x, middle, to.x, middle, to.x, to.y);
  Object.assign(pen, { strokeStyle: color, lineWidth: 1.6 });
  pen.setLineDash([4, 6]);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @returns {string[]}
 */
function wrap(pen, text) {
  pen.font = `13px ${theme.sans}`;
  return text.split("\n").flatMap((paragraph) => {
    /** @type {string[]} */
    const lines = [];
    for (const word of paragraph.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && pen.measureText(longer).width <= WIDTH - 16)
        lines.splice(-1, 1, longer);
      else lines.push(word);
    }
    return lines;
  });
}
