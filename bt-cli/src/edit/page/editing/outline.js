// The sheet as an indented list, which shares its folds, and the path to the selection.

import { element, part, refill } from "../dom.js";
import { row, scrollTo } from "./lists.js";
import { labelOf, pathTo } from "./sheet-canvas.js";

/** @typedef {import("./sheet-canvas.js").Piece} Piece */
/** @typedef {ReturnType<typeof entryOf>} Entry */

export class Outline {
  /** @type {Piece[] | undefined} */
  #visible;
  /** @type {Piece | undefined} */
  #current;
  /** One for each line of the list. @type {Piece[]} */
  #listed = [];
  #canvas;

  /** @param {import("./sheet-canvas.js").SheetCanvas} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @returns {void} */
  show() {
    const [{ visible, current }, list] = [this.#canvas, part("outline")];
    if (visible === this.#visible && current === this.#current) return;
    if (visible !== this.#visible) {
      this.#listed = inOrder(visible);
      const entries = this.#listed.map(entryOf);
      refill(list, entries, () => entries.map((it) => this.#line(it)));
    }
    [this.#visible, this.#current] = [visible, current];
    const line = current && list.children[this.#listed.indexOf(current)];
    const old = list.querySelector("[aria-current]");
    if (line !== old) {
      old?.removeAttribute("aria-current");
      line?.setAttribute("aria-current", "true");
      scrollTo(list, line);
    }
    const path = (current ? pathTo(current) : []).map(entryOf);
    refill(part("path"), path, () => path.map((it) => this.#row(it)));
  }

  /**
   * @param {Entry} entry
   * @returns {HTMLElement}
   */
  #row({ item, label, classes }) {
    const made = row(() => this.#canvas.select(this.#canvas.find(item)), label);
    return Object.assign(made, { title: label, className: `row ${classes}` });
  }

  /**
   * @param {Entry} entry
   * @returns {HTMLElement}
   */
  #line(entry) {
    const toggle = () => {
      const piece = this.#canvas.find(entry.item);
      if (piece) this.#canvas.fold([piece], !piece.isFolded);
    };
    const twisty = Object.assign(row(toggle, entry.sign), {
      className: "row twisty",
      tabIndex: -1,
      ariaHidden: "true",
    });
    const line = element("div", "", twisty, this.#row(entry));
    line.style.setProperty("--depth", `${entry.depth}`);
    return line;
  }
}

/**
 * @param {Piece[]} visible
 * @returns {Piece[]} The nodes as they run, and then the loose ones.
 */
function inOrder(visible) {
  const tops = visible.filter((it) => it.node && !it.above);
  const stack = tops.reverse().sort((a, b) => Number(!!a.kind?.isRoot) - Number(!!b.kind?.isRoot));
  const all = [];
  for (let piece = stack.pop(); piece; piece = stack.pop()) {
    all.push(piece);
    if (!piece.isFolded) stack.push(...piece.below.toReversed());
  }
  return all;
}

/** @param {Piece} piece */
function entryOf(piece) {
  const { item, node, below, isFolded, alarm } = piece;
  return {
    item,
    label: labelOf(piece),
    depth: pathTo(piece).length - 1,
    sign: isFolded ? "▸" : below.length > 0 ? "▾" : "",
    classes: `${node?.name ? "named" : ""} ${alarm ?? (node?.isOff ? "muted" : "")}`,
  };
}
