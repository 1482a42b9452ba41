// The commands on a sheet that ask the user something, or take more than one request.

import { holds } from "../canvas/board.js";
import { part } from "../dom.js";
import { askText, choose, pick } from "./dialogs.js";
import { hiddenBy, labelOf, pathTo, WIDTH } from "./sheet-canvas.js";
import { tell } from "./store.js";

/** @typedef {import("../canvas/gestures.js").Point} Point */
/** @typedef {import("./sheet-canvas.js").Piece} Piece */

/** Where a new child goes, from its parent or its sibling on the left. */
const STEP = { x: 220, y: 110 };

export class Commands {
  /**
   * @param {import("./store.js").Store} store
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   * @param {import("./navigation.js").Navigation} navigation
   */
  constructor(store, canvas, navigation) {
    this.navigation = navigation;
    this.store = store;
    this.canvas = canvas;
  }

  /** @returns {import("./store.js").Item[]} The selection, with what its folds hide. */
  get items() {
    const { selected } = this.canvas;
    return [...selected, ...hiddenBy(selected)].map((it) => it.item);
  }

  /** @returns {import("./store.js").Node[]} The selected nodes that are beneath no other. */
  get tops() {
    const selected = new Set(this.canvas.selected);
    const isTop = (/** @type {Piece} */ piece) =>
      pathTo(piece).find((it) => selected.has(it)) === piece;
    return [...selected].filter(isTop).flatMap((it) => it.node ?? []);
  }

  /** @returns {number[]} */
  get ids() {
    return this.canvas.selected.flatMap((it) => it.node?.id ?? []);
  }

  /** @returns {string | undefined} The file that the selected node runs. */
  get subtree() {
    return this.canvas.current?.node?.slots.find((it) => it.type === "file")?.text;
  }

  /**
   * @param {string} title
   * @param {boolean} isParent
   * @returns {Promise<string | undefined>}
   */
  async #pickKind(title, isParent) {
    const hasRoot = this.canvas.pieces.some((it) => it.kind?.isRoot);
    const kinds = (this.store.state.kinds ?? []).filter(
      (it) => !(it.isRoot && hasRoot) && (it.takesChildren || !isParent),
    );
    const categories = [...new Set(kinds.map((it) => it.category))];
    const options = categories.flatMap((category) =>
      kinds.filter((it) => it.category === category),
    );
    return (
      await pick(
        title,
        options.map((it) => ({ ...it, title: it.key })),
      )
    )?.key;
  }

  /**
   * @param {Point} at Where the middle of its top goes.
   * @param {Record<string, number | undefined> | null} [pin]
   * @returns {Promise<void>}
   */
  async add({ x, y }, pin = null) {
    if (!this.store.state.sheet) return;
    const key = await this.#pickKind("Add a node", pin !== null && "Top" in pin);
    if (key) await this.store.edit({ Add: [key, [Math.round(x - WIDTH / 2), Math.round(y)], pin] });
  }

  /** @returns {Promise<void>} It adds the last child of the selected node, or of a leaf's parent. */
  async addChild() {
    const { current, camera } = this.canvas;
    const parent = current?.kind?.takesChildren === false ? current.above : current;
    if (!parent?.node) return this.add(camera);
    const last = parent.below.at(-1);
    const [x, y] = last ? [last.x + STEP.x, last.y] : [parent.x, parent.y + STEP.y];
    return this.add({ x: x + WIDTH / 2, y }, { Bottom: parent.node.id });
  }

  /** @returns {Promise<void>} */
  async changeKind() {
    const { ids } = this;
    const key = await this.#pickKind("Change the kind", false);
    if (key) await this.store.edit(...ids.map((id) => ({ ChangeKind: [id, key] })));
  }

  /** @returns {Promise<void>} */
  async wrap() {
    const { tops } = this;
    const key = await this.#pickKind("Insert above", true);
    if (key) await this.store.edit(...tops.map(({ id }) => ({ Wrap: [id, key] })));
  }

  /** @returns {Promise<unknown>} It switches all off, unless all are off. */
  switchOffOrOn() {
    const { tops } = this;
    const isOff = tops.every((it) => it.isOff);
    return this.store.edit(
      ...tops.filter((it) => it.isOff === isOff).map(({ id }) => ({ Switch: id })),
    );
  }

  /** @returns {Promise<void>} */
  async link() {
    const { tops, canvas } = this;
    const others = canvas.pieces.filter(
      (it) => it.node && !canvas.selected.includes(it) && it.kind?.takesChildren !== false,
    );
    const options = others.map((piece) => {
      const [id, about] = [piece.node?.id, piece.below.map(labelOf).join(", ")];
      return { title: `${labelOf(piece)} · node ${id}`, about, id };
    });
    const parent = await pick("Link to a parent", options);
    if (parent) await this.store.edit(...tops.map(({ id }) => ({ Link: [parent.id, id] })));
  }

  /** @returns {Promise<void>} */
  async extract() {
    const [top, another] = this.tops;
    if (!top || another) return tell("Select one branch to extract.", true);
    const folder = this.store.state.file?.replace(/[^/]*$/, "") ?? "";
    const path = await askText("Extract to the file", `${folder}${top.name ?? "Branch"}.tbt`);
    if (path) await this.store.act({ Extract: [top.id, path] });
  }

  /** @returns {Promise<void>} It opens the selected subtree, or else goes to the settings. */
  async enter() {
    const path = this.subtree;
    if (!path) return this.goToSettings();
    const enter = (/** @type {boolean} */ creates) =>
      this.navigation.leave(() => this.store.act({ Enter: { path, creates } }));
    const { missing } = await enter(false);
    if (missing && (await choose(`There is no \`${missing}\`.`, ["Create it"])) === "Create it")
      await enter(true);
  }

  /** @returns {void} */
  goToSettings() {
    part("settings").dispatchEvent(new Event("wanted"));
  }

  /**
   * @param {boolean} cuts
   * @returns {Promise<void>}
   */
  async copy(cuts) {
    const [{ items }, { file }] = [this, this.store.state];
    const answer = this.store.act({ Copy: items });
    const blob = answer.then(({ text }) =>
      text ? new Blob([text], { type: "text/plain" }) : Promise.reject(new Error("no text")),
    );
    try {
      // Safari lets a page write only during the key press, so it is given a promise.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    } catch {
      return tell((await answer).refusal ?? "The browser has refused the clipboard.", true);
    }
    if (cuts) await this.store.act({ Edit: [{ Take: items }] }, file);
    else tell("Copied");
  }

  /**
   * @param {Point} at
   * @returns {Promise<void>}
   */
  async addNote({ x, y }) {
    const text = await askText("Add a note", "");
    if (text) await this.store.edit({ AddNote: [[Math.round(x), Math.round(y)], text] });
  }

  /**
   * Undoes or redoes a step, and selects what that has changed.
   * @param {boolean} isBack
   * @returns {Promise<void>}
   */
  async travel(isBack) {
    const before = this.canvas.pieces;
    const step = (/** @type {boolean} */ isAlone) =>
      this.store.act({ Travel: { is_back: isBack, is_alone: isAlone } });
    const { obstacle } = await step(false);
    if (obstacle) {
      const alone = `${isBack ? "Undo" : "Redo"} in this file only`;
      if ((await choose(`This step changes several files. ${obstacle}`, [alone])) !== alone) return;
      await step(true);
    }
    const { canvas } = this;
    const spell = (/** @type {Piece} */ it) => JSON.stringify(it.node ?? [it.title, it.x, it.y]);
    const [old, now] = [new Set(before.map(spell)), new Set(canvas.pieces.map(spell))];
    const changed = canvas.pieces.filter((it) => !old.has(spell(it)));
    const lost = before.find((it) => it.above && now.has(spell(it.above)) && !now.has(spell(it)));
    const first = changed[0] ?? canvas.find(lost?.above?.item);
    if (!first) return;
    canvas.selected = [...changed.slice(1), first];
    canvas.unfoldSelection();
    if (!holds(canvas.camera.sight, first)) canvas.camera.reveal(first);
  }
}
