// A file on the board: its nodes where the file puts them, their pins and order, notes, and the selection.

import { Board, holds } from "../canvas/board.js";
import { LEGIBLE, labeled, paintBadge, paintRing } from "../canvas/paint.js";
import { theme } from "../canvas/surface.js";

/** @typedef {import("../canvas/gestures.js").Point} Point */
/** @typedef {import("../canvas/surface.js").Pen} Pen */
/** @typedef {import("./store.js").Item} Item */

/**
 * A node, or a note. Only a folded one has a knob, so the size of any other is 1.
 * @typedef {import("../canvas/cards.js").Card & {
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
  /** Those that no fold hides. @type {Piece[]} */
  visible = [];
  /** The last is the one that the keyboard acts on. @type {Piece[]} */
  selected = [];
  /** @type {Piece[]} */
  marked = [];
  /** A link or a box that is being drawn. @type {{ from: Point, to: Point, isBox: boolean } | undefined} */
  sketch;
  /** The ids of the folded nodes. @type {Set<number | undefined>} */
  #folded = new Set();
  /** @type {string | null | undefined} */
  #file;
  /** How each file was left. @type {Map<unknown, { items: Item[], folded: Set<number | undefined>, camera: { fits: boolean } }>} */
  #views = new Map();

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
   * @param {Item[]} [added] These take the place of the selection.
   * @returns {void}
   */
  show(state, added = []) {
    const items = this.selected.map((it) => it.item);
    if (state.file === this.#file) {
      this.#build(state, added.length > 0 ? added.toReversed() : items);
      if (added.length > 0 && this.current) this.camera.reveal(this.current);
      return;
    }
    const { x, y, scale, fits } = this.camera;
    const camera = { x, y, scale, fits };
    this.#views.set(this.#file, { items, folded: this.#folded, camera });
    const view = this.#views.get(state.file);
    [this.#file, this.#folded] = [state.file, view?.folded ?? new Set()];
    this.#build(state, view?.items ?? []);
    this.fit();
    if (view && !view.camera.fits) Object.assign(this.camera, view.camera);
  }

  /**
   * @param {import("./store.js").State} state
   * @param {Item[]} selection
   * @returns {void}
   */
  #build({ sheet, kinds = [] }, selection) {
    const kindOf = new Map(kinds.map((it) => [it.key, it]));
    /** @type {Piece[]} */
    const nodes = (sheet?.nodes ?? []).map((node, id) => {
      const kind = kindOf.get(node.key);
      const words = [node.key, settingsOf(node)];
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
      if (piece.node?.slots.some((it) => it.fault)) piece.alarm = "failed";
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
    this.pieces = [...nodes, ...notes];
    const byItem = new Map(this.pieces.map((it) => [JSON.stringify(it.item), it]));
    this.selected = selection.flatMap((item) => byItem.get(JSON.stringify(item)) ?? []);
    this.order(nodes);
    this.unfoldSelection();
  }

  /**
   * @param {Item | undefined} item
   * @returns {Piece | undefined}
   */
  find(item) {
    const wanted = JSON.stringify(item);
    return this.pieces.find((it) => JSON.stringify(it.item) === wanted);
  }

  /**
   * @param {Piece[]} pieces
   * @param {boolean} isFolded
   * @returns {void}
   */
  fold(pieces, isFolded) {
    for (const { node } of pieces) this.#folded[isFolded ? "add" : "delete"](node?.id);
    this.#hideFolded();
    const inSight = this.selected.map((piece) => pathTo(piece).find((it) => it.isFolded) ?? piece);
    this.selected = [...new Set(inSight)];
  }

  /** @returns {void} */
  unfoldSelection() {
    for (const piece of this.#folded.size > 0 ? this.selected : [])
      for (const { node } of pathTo(piece).slice(0, -1)) this.#folded.delete(node?.id);
    this.#hideFolded();
  }

  /** @returns {void} */
  #hideFolded() {
    for (const piece of this.pieces) {
      if (piece.below.length === 0) this.#folded.delete(piece.node?.id);
      piece.isFolded = this.#folded.has(piece.node?.id);
      piece.size = piece.isFolded ? branchesOf([piece]).length : 1;
    }
    const hidden = new Set(hiddenBy(this.pieces));
    this.visible = this.pieces.filter((it) => !hidden.has(it));
    this.board.shown = this.visible.filter((it) => it.node);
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
    if (!this.visible.includes(piece)) this.unfoldSelection();
    this.camera.reveal(piece);
  }

  /** @returns {void} */
  fit() {
    this.camera.fit(this.visible);
  }

  /**
   * @param {Point} at
   * @returns {{ piece?: Piece, pin?: "Top" | "Bottom" }}
   */
  under(at) {
    const reach = this.camera.scale < LEGIBLE ? 0 : Math.min(14, 10 / this.camera.scale);
    for (const piece of this.visible.toReversed()) {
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
    const off = this.visible.filter((it) => it.node?.isOff);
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
    if (isLegible && this.pieces.some((it) => it.alarm)) drawIds(pen, seen);
    Object.assign(pen, { fillStyle: theme.ground, globalAlpha: 0.6 });
    const dimmed = new Set(branchesOf(off));
    for (const { x, y, height } of seen.filter((it) => dimmed.has(it)))
      pen.fillRect(x - 1, y - 1, WIDTH + 2, height + 2);
    pen.globalAlpha = 1;
    // From afar, the mark of a problem stops shrinking.
    const size = Math.max(1, 0.7 / this.camera.scale);
    pen.save();
    pen.scale(size, size);
    for (const { x, y, alarm } of seen)
      if (alarm) paintBadge(pen, (x + 4) / size, (y + 3) / size, "!", theme[alarm]);
    pen.restore();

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
 * @param {Piece[]} pieces
 * @returns {Piece[]} What is beneath the folded ones.
 */
export function hiddenBy(pieces) {
  return branchesOf(pieces.flatMap((it) => (it.isFolded ? it.below : [])));
}

/**
 * @param {Piece} piece
 * @returns {Piece[]} From the top down to it. A file's links may form a cycle.
 */
export function pathTo(piece) {
  const path = new Set([piece]);
  for (const { above } of path) if (above) path.add(above);
  return [...path].reverse();
}

/**
 * @param {Piece} piece
 * @returns {string} What lists call it.
 */
export function labelOf({ node, title }) {
  return node ? (node.name ?? `${node.key} ${node.slots[0]?.text ?? ""}`.trim()) : title;
}

/**
 * @param {import("./store.js").Node} node
 * @returns {string} Those that are written in its line.
 */
function settingsOf({ slots }) {
  const written = slots.filter((it) => it.index !== undefined);
  return labeled(written.map(({ name, text }) => ({ name, value: text || '""' })));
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
  for (const { x, y, side } of pinsOf(piece))
    if (side === "Top" || !piece.isFolded) paintBadge(pen, x, y, "", theme.link);
  const siblings = piece.above?.below.filter((it) => !it.node?.isOff) ?? [];
  if (siblings.length < 2 || piece.node?.isOff) return;
  Object.assign(pen, { fillStyle: theme.muted, textAlign: "left", font: `11px ${theme.mono}` });
  pen.fillText(`${siblings.indexOf(piece) + 1}`, piece.x + WIDTH / 2 + 9, piece.y - 7);
}

/**
 * Errors name nodes by their ids.
 * @param {Pen} pen
 * @param {Piece[]} pieces
 * @returns {void}
 */
function drawIds(pen, pieces) {
  Object.assign(pen, { fillStyle: theme.muted, textAlign: "left", font: `11px ${theme.mono}` });
  for (const { node, x, y } of pieces) pen.fillText(`node ${node?.id}`, x + 16, y - 4, 68);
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
  const fits = (/** @type {string} */ line) => pen.measureText(line.trimEnd()).width <= WIDTH - 16;
  return text.split("\n").flatMap((paragraph) => {
    // A long word, or a script that has no spaces, may break anywhere.
    const parts = paragraph.split(/(?<= )/).flatMap((word) => (fits(word) ? word : [...word]));
    /** @type {string[]} */
    const lines = [];
    for (const next of parts) {
      const longer = `${lines.at(-1)}${next}`;
      if (lines.length > 0 && fits(longer)) lines.splice(-1, 1, longer);
      else lines.push(next);
    }
    return lines;
  });
}
