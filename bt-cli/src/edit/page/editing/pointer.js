// What the pointer does on a sheet.

import { holds } from "../canvas/board.js";
import { Gestures } from "../canvas/gestures.js";
import { boxOf, branchesOf, hiddenBy, pinsOf } from "./sheet-canvas.js";

/** @typedef {import("../canvas/gestures.js").Point} Point */
/** @typedef {import("../canvas/gestures.js").Drag} Drag */
/** @typedef {import("./sheet-canvas.js").Piece} Piece */

export class Pointer {
  /** Where it is on the sheet, if it is there. @type {Point | undefined} */
  at;
  /** While it is, the sheet must not be made anew. */
  isDragging = false;
  /** @type {(at: Point) => void} */
  onMenu = () => {};
  #canvas;
  #commands;

  /**
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   * @param {import("./commands.js").Commands} commands
   */
  constructor(canvas, commands) {
    this.#canvas = canvas;
    this.#commands = commands;
    const element = canvas.board.surface.canvas;
    this.gestures = new Gestures(element, canvas.camera, {
      click: (at, event) => this.#click(at, event),
      doubleClick: (at) => canvas.under(at).piece && commands.enter(),
      hover: (at) => {
        this.at = at;
        if (canvas.board.signAt(at)) return { cursor: "zoom-in", title: "" };
        const { piece, pin } = canvas.under(at);
        return {
          cursor: pin ? "crosshair" : piece ? "move" : "default",
          title: piece?.kind?.about ?? "",
        };
      },
      drag: (from, event) => this.#drag(from, event),
    });
    element.addEventListener("pointerleave", () => {
      this.at = undefined;
    });
    element.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      const at = this.gestures.locate(event);
      const { piece } = canvas.under(at);
      if (!piece) return void commands.add(at);
      if (!canvas.selected.includes(piece)) canvas.selected = [piece];
      this.onMenu({ x: event.clientX, y: event.clientY });
    });
  }

  /**
   * @param {Point} at
   * @param {MouseEvent} event
   * @returns {void}
   */
  #click(at, { altKey, shiftKey, ctrlKey, metaKey }) {
    const { piece, pin } = this.#canvas.under(at);
    const { selected } = this.#canvas;
    const others = shiftKey || ctrlKey || metaKey ? selected : [];
    const signed = /** @type {Piece | undefined} */ (this.#canvas.board.signAt(at));
    if (signed && others.length === 0 && !altKey) this.#canvas.select(signed);
    else if (altKey && pin) void this.#commands.store.edit({ Cut: { [pin]: piece?.node?.id } });
    else if (piece?.isFolded && pin === "Bottom") this.#canvas.fold([piece], false);
    else if (piece && !others.includes(piece)) this.#canvas.selected = [...others, piece];
    else this.#canvas.selected = others.filter((it) => it !== piece);
  }

  /**
   * @param {Point} from
   * @param {PointerEvent} event
   * @returns {Drag | undefined}
   */
  #drag(from, event) {
    const { piece, pin } = this.#canvas.under(from);
    if (!piece && event.pointerType === "touch") return undefined;
    const drag = !piece
      ? this.#box(from, event)
      : pin
        ? this.#link(piece, pin)
        : this.#move(piece, from, event);
    const end = () => {
      this.isDragging = false;
      this.#canvas.sketch = undefined;
    };
    this.isDragging = true;
    return {
      move: drag.move,
      drop: (at) => [end(), drag.drop(at)],
      cancel: () => [drag.cancel(), end()],
    };
  }

  /**
   * @param {Point} from
   * @param {PointerEvent} event
   * @returns {Drag}
   */
  #box(from, event) {
    const [canvas, before] = [this.#canvas, this.#canvas.selected];
    /** @type {(to: Point) => void} */
    const move = (to) => {
      const box = boxOf(from, to);
      const touches = (/** @type {Piece} */ it) =>
        holds(
          {
            x: box.x - it.width,
            y: box.y - it.height,
            width: box.width + it.width,
            height: box.height + it.height,
          },
          it,
        );
      canvas.sketch = { from, to, isBox: true };
      canvas.selected = [
        ...new Set([...(event.shiftKey ? before : []), ...canvas.visible.filter(touches)]),
      ];
    };
    return { move, drop: () => {}, cancel: () => Object.assign(canvas, { selected: before }) };
  }

  /**
   * @param {Piece} piece
   * @param {"Top" | "Bottom"} side
   * @returns {Drag}
   */
  #link(piece, side) {
    const from = pinsOf(piece).find((it) => it.side === side) ?? piece;
    return {
      move: (to) => Object.assign(this.#canvas, { sketch: { from, to, isBox: false } }),
      drop: (at) => {
        const ends = [piece, this.#canvas.under(at).piece].map((it) => it?.node?.id);
        if (ends[1] === undefined) void this.#commands.add(at, { [side]: ends[0] });
        else void this.#commands.store.edit({ Link: side === "Top" ? ends.reverse() : ends });
      },
      cancel: () => {},
    };
  }

  /**
   * @param {Piece} piece
   * @param {Point} from
   * @param {PointerEvent} event
   * @returns {Drag}
   */
  #move(piece, from, event) {
    const canvas = this.#canvas;
    if (!canvas.selected.includes(piece)) canvas.selected = [piece];
    const { selected } = canvas;
    const pieces = event.shiftKey ? branchesOf(selected) : [...selected, ...hiddenBy(selected)];
    const parents = [...new Set(pieces.flatMap((it) => it.above ?? []))];
    let by = { x: 0, y: 0 };
    /** @type {(to: Point) => void} */
    const move = (to) => {
      const now = { x: Math.round(to.x - from.x), y: Math.round(to.y - from.y) };
      for (const it of pieces)
        Object.assign(it, { x: it.x + now.x - by.x, y: it.y + now.y - by.y });
      by = now;
      canvas.order(parents);
    };
    const drop = () =>
      this.#commands.store.edit({ Move: [pieces.map((it) => it.item), [by.x, by.y]] });
    return { move, drop, cancel: () => move(from) };
  }
}
