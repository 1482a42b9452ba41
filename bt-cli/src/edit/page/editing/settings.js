// The panel of settings: those that the selected nodes share, a note's text, or else the file's own.

import { element, onClick, part, prose } from "../dom.js";
import { Control } from "./controls.js";
import { declarationParts } from "./declarations.js";

/** @typedef {import("./controls.js").Field} Field */
/** @typedef {import("./store.js").Node} Node */
/** @typedef {Field | { id: string, make: () => HTMLElement }} Part One that is made stays while its id does. */

export class Settings {
  #panel = part("settings");
  /** @type {Map<string, Control | { row: HTMLElement }>} */
  #parts = new Map();
  /** @type {unknown[]} */
  #shown = [];
  #subject = "";
  #canvas;
  #files;
  #search;

  /**
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   * @param {import("./file-commands.js").FileCommands} files
   * @param {import("./search.js").Search} search
   */
  constructor(canvas, files, search) {
    this.#canvas = canvas;
    this.#files = files;
    this.#search = search;
    this.#panel.addEventListener("wanted", () => {
      this.show();
      [...this.#parts.values()].find((it) => it instanceof Control)?.focus();
    });
  }

  /** @returns {void} */
  show() {
    const [{ store }, { selected }] = [this.#files, this.#canvas];
    const sources = [store.state, selected, document.activeElement];
    if (sources.every((it, place) => it === this.#shown[place])) return;
    this.#shown = sources;
    const subject = JSON.stringify([store.state.file, selected.map((it) => it.item)]);
    const old = subject === this.#subject ? this.#parts : undefined;
    [this.#subject, this.#parts] = [subject, new Map()];
    for (const it of this.#describe()) {
      const made = old?.get(it.id) ?? ("make" in it ? { row: it.make() } : new Control(it, store));
      if (made instanceof Control && !("make" in it)) made.show(it);
      this.#parts.set(it.id, made);
    }
    // Rows that stay are not moved, which would take the focus from them.
    const rows = [...this.#parts.values()].map((it) => /** @type {Element} */ (it.row));
    for (const row of [...this.#panel.children]) if (!rows.includes(row)) row.remove();
    for (const [place, row] of rows.entries()) {
      const there = this.#panel.children[place] ?? null;
      if (there !== row) this.#panel.insertBefore(row, there);
    }
  }

  /** @returns {Part[]} */
  #describe() {
    const [{ sheet }, { current, selected }] = [this.#files.store.state, this.#canvas];
    const nodes = selected.flatMap((it) => it.node ?? []);
    const [node] = nodes;
    if (!sheet) return [];
    if (!current) {
      return [
        heading("Tree"),
        {
          id: "name",
          name: "name",
          type: "text",
          text: sheet.name,
          typed: (Name) => ({ Edit: { Name } }),
        },
        ...declarationParts(this.#files, this.#search),
        remark("Right-click to add a node, and drag between pins to link."),
      ];
    }
    if (selected.length > 1) {
      const fields = sharedFields(nodes, sheet.problems);
      const words = fields.length > 0 ? "A change goes to every node." : "They share no setting.";
      return [heading(`${selected.length} selected`), ...fields, remark(words)];
    }
    if (!node) {
      const typed = (/** @type {string} */ text) => ({
        Edit: { SetNote: [...Object.values(current.item), text] },
      });
      return [
        heading("Note"),
        { id: "note", name: "text", type: "note", text: current.title, typed },
      ];
    }
    /** @type {Field} */
    const name = {
      id: "node-name",
      name: "node name",
      type: "name",
      text: node.name ?? "",
      typed: (text) => ({ Edit: { SetName: [node.id, text] } }),
    };
    return [
      heading(`${node.key} · node ${node.id}`),
      ...sharedFields(nodes, sheet.problems).map((field, place) =>
        node.slots[place]?.isShared ? this.#stateName(node.id, field.text) : field,
      ),
      ...(current.kind?.isRoot ? [] : [name]),
      remark(current.kind?.about ?? "No manifest tells of this kind. It is kept as it is."),
    ];
  }

  /**
   * A change to several files is previewed and saved, so it cannot follow each keystroke.
   * @param {number} id
   * @param {string} name
   * @returns {Part}
   */
  #stateName(id, name) {
    const make = () => {
      const button = Object.assign(element("button", "", "Rename"), { id: "rename-state" });
      onClick(button, () => this.#files.renameState(id, name));
      return element(
        "div",
        "declared",
        element("span", "", "name ", element("b", "", name)),
        button,
      );
    };
    return { id: `state ${name}`, make };
  }
}

/**
 * @param {Node[]} nodes
 * @param {import("./store.js").Problem[]} problems
 * @returns {Field[]} One for each slot that all have by name and type.
 */
function sharedFields(nodes, problems) {
  const [first] = nodes;
  const taken = new Set(["node-name"]);
  return (first?.slots ?? []).flatMap((slot, place) => {
    const places = nodes.map((node) =>
      node === first
        ? place
        : node.slots.findIndex((it) => it.name === slot.name && it.type === slot.type),
    );
    if (places.includes(-1)) return [];
    const isMixed = nodes.some((node, index) => node.slots[places[index] ?? 0]?.text !== slot.text);
    const problem = problems.find((it) => it.node === first?.id && it.setting === slot.index);
    const plain = encodeURIComponent(slot.name);
    const id = taken.has(plain) ? `${plain}-${place}` : plain;
    taken.add(id);
    const targets = nodes.map((node, index) => [node.id, places[index]]);
    const typed = (/** @type {string} */ text) => ({ Slots: [targets, text] });
    return [{ ...slot, id, isMixed, fault: slot.fault ?? problem?.message, typed }];
  });
}

/**
 * @param {string} text
 * @returns {Part}
 */
function heading(text) {
  return { id: `heading ${text}`, make: () => element("h3", "", text) };
}

/**
 * @param {string} text
 * @returns {Part}
 */
function remark(text) {
  return { id: `remark ${text}`, make: () => element("p", "muted", ...prose(text)) };
}
