// The commands that ask the user something, or take more than one request.

import { part } from "../dom.js";
import { askText, choose, pick } from "./dialogs.js";
import { WIDTH } from "./sheet-canvas.js";
import { tell } from "./store.js";

/** @typedef {import("../canvas/gestures.js").Point} Point */
/** @typedef {import("./store.js").Kind} Kind */

/** Where a new child goes, from its parent or its sibling on the left. */
const STEP = { x: 220, y: 110 };

export class Commands {
  /**
   * @param {import("./store.js").Store} store
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   */
  constructor(store, canvas) {
    this.store = store;
    this.canvas = canvas;
  }

  /** @returns {number | undefined} */
  get id() {
    return this.canvas.current?.node?.id;
  }

  /** @returns {import("./store.js").Item[]} */
  get items() {
    return this.canvas.selected.map((it) => it.item);
  }

  /** @returns {number[]} */
  get ids() {
    return this.canvas.selected.flatMap((it) => it.node?.id ?? []);
  }

  /** @returns {string | undefined} The file that the selected node runs. */
  get subtree() {
    const { node, kind } = this.canvas.current ?? {};
    const place = kind?.fields.findIndex((it) => it.type === "file") ?? -1;
    return place < 0 ? undefined : (node?.values[place]?.text ?? "");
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

  /**
   * @param {"ChangeKind" | "Wrap"} edit
   * @returns {Promise<void>}
   */
  async withKind(edit) {
    const { id } = this;
    const key = await this.#pickKind(
      edit === "Wrap" ? "Insert above" : "Change the kind",
      edit === "Wrap",
    );
    if (key) await this.store.edit({ [edit]: [id, key] });
  }

  /** @returns {Promise<void>} */
  async link() {
    const { id, canvas } = this;
    const others = canvas.pieces.filter(
      (it) => it.node && it !== canvas.current && it.kind?.takesChildren !== false,
    );
    const options = others.map(({ title, node, below }) => {
      const about = below.map((it) => it.title).join(", ");
      return { title: `${title} ${node?.id}`, category: "", about, id: node?.id };
    });
    const parent = await pick("Link to a parent", options);
    if (parent) await this.store.edit({ Link: [parent.id, id] });
  }

  /** @returns {Promise<void>} */
  async extract() {
    const { id } = this;
    const path = await askText("Extract to the file", this.store.state.sheet?.newFile ?? "");
    if (path) await this.store.send({ Extract: [id, path] });
  }

  /** @returns {Promise<void>} It opens the selected subtree, or else goes to the settings. */
  async enter() {
    const path = this.subtree;
    if (!path) return this.goToSettings();
    const { missing } = await this.store.send({ Enter: { path, creates: false } });
    if (missing && (await choose(`There is no \`${missing}\`.`, ["Create it"])) === "Create it") {
      await this.store.send({ Enter: { path, creates: true } });
    }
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
    const { items } = this;
    const { text } = await this.store.send({ Copy: items });
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return tell("The browser has refused the clipboard.", true);
    }
    if (cuts) await this.store.edit({ Delete: items });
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

  /** @returns {Promise<void>} */
  async renameKey() {
    const keys = this.store.state.sheet?.offers.key ?? [];
    const old = await pick(
      "Rename a key",
      keys.map((title) => ({ title, category: "", about: "" })),
    );
    const name = old && (await askText(`Rename \`${old.title}\` in this file to`, old.title));
    if (name) await this.store.edit({ RenameKey: [old.title, name] });
  }

  /** @returns {Promise<void>} */
  async open() {
    const file = await pick(
      "Open",
      this.store.state.files.map((title) => ({ title, category: "", about: "" })),
    );
    if (file) await this.store.send({ Open: file.title });
  }

  /** @returns {Promise<void>} */
  async create() {
    const folder = this.store.state.file?.replace(/[^/]*$/, "") ?? "";
    const name = await askText("New tree", `${folder}NewTree`);
    if (name) await this.store.send({ Create: name });
  }

  /** @returns {Promise<boolean>} Whether it was saved. */
  async save() {
    const { refusal } = await this.store.send("Save");
    const hasErrors = this.store.state.sheet?.problems.some((it) => it.isError);
    if (!refusal) tell(hasErrors ? "Saved, with errors" : "Saved");
    return !refusal;
  }

  /** @returns {Promise<void>} */
  async close() {
    const { tabs, file } = this.store.state;
    const isUnsaved = tabs.find((it) => it.file === file)?.isUnsaved;
    const choice = isUnsaved
      ? await choose(`\`${file}\` has unsaved edits.`, ["Save", "Discard"])
      : "Discard";
    if (choice === "Discard" || (choice === "Save" && (await this.save())))
      await this.store.send("Close");
  }
}
