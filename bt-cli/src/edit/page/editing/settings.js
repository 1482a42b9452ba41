// The selected node's settings, as fields. Each keystroke is an edit, so errors come as one types.

import { element, part, prose, refill } from "../dom.js";

/** @typedef {import("./store.js").Field} Field */
/** @typedef {import("./store.js").Value} Value */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

export class Settings {
  #panel = part("settings");
  /** What one visit to a field types is one step to undo. */
  #visit = Date.now();
  /** @type {unknown[]} */
  #shown = [];
  #store;
  #canvas;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   */
  constructor(store, canvas) {
    this.#store = store;
    this.#canvas = canvas;
    this.#panel.addEventListener("focusin", () => this.#visit++);
    this.#panel.addEventListener("wanted", () => {
      this.show();
      const [first] = this.#controls;
      first?.focus();
      if (first instanceof HTMLInputElement) first.select();
    });
    this.#panel.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target instanceof HTMLInputElement) part("tree").focus();
    });
  }

  /** @returns {Control[]} */
  get #controls() {
    return /** @type {Control[]} */ ([...this.#panel.querySelectorAll("input, select, textarea")]);
  }

  /** @returns {void} */
  show() {
    const { state } = this.#store;
    const { current: piece, selected } = this.#canvas;
    const sources = [state, piece, selected.length, document.activeElement];
    if (sources.every((it, place) => it === this.#shown[place])) return;
    this.#shown = sources;
    const { node, kind } = piece ?? {};
    const fields = Array.from(
      { length: Math.max(kind?.fields.length ?? 0, node?.values.length ?? 0) },
      (_, place) => {
        const field = kind?.fields[place] ?? {
          name: `${place + 1}`,
          type: "text",
          words: [],
          default: "",
        };
        const value = node?.values[place];
        // A checkbox cannot show a key or a mistake, but must not take the place of a field in use.
        const isText =
          value?.flag === null || this.#controls[place]?.matches('[type="text"]:focus');
        return field.type === "flag" && isText ? { ...field, type: "text" } : field;
      },
    );
    refill(this.#panel, [state.file, piece?.item, node?.key, fields, !state.sheet], () =>
      this.#build(piece, fields),
    );

    const texts = node
      ? [...fields.map((it, place) => node.values[place]?.text ?? it.default ?? ""), node.name]
      : [piece?.title ?? state.sheet?.name ?? ""];
    for (const [place, control] of this.#controls.entries()) {
      const problem = state.sheet?.problems.find(
        (it) => node && it.node === node.id && it.setting === place,
      );
      const fault = node?.values[place]?.fault ?? problem?.message ?? "";
      control.ariaInvalid = `${fault !== ""}`;
      control.parentElement?.querySelector("small")?.replaceChildren(...prose(fault));
      if (control !== document.activeElement)
        fill(control, texts[place] ?? "", node?.values[place]);
      const offers = state.sheet?.offers[fields[place]?.type ?? ""] ?? [];
      const list = control.parentElement?.querySelector("datalist");
      if (list && control !== document.activeElement)
        refill(list, offers, () => offers.map((it) => new Option(it)));
    }
  }

  /**
   * @param {import("./sheet-canvas.js").Piece | undefined} piece
   * @param {Field[]} fields
   * @returns {HTMLElement[]}
   */
  #build(piece, fields) {
    if (!this.#store.state.sheet) return [];
    if (!piece) {
      const name = this.#control(
        { name: "name", type: "text", words: [], default: "" },
        (text) => ({ Name: text }),
      );
      return [
        element("h3", "", "Tree"),
        name,
        element("p", "muted", "Right-click to add a node, and drag between pins to link."),
      ];
    }
    if ("Note" in piece.item) {
      const [{ Note: place }, area] = [
        piece.item,
        Object.assign(element("textarea", ""), { rows: 5, ariaLabel: "Note" }),
      ];
      area.addEventListener("input", () => this.#type({ SetNote: [place, area.value] }));
      return [element("h3", "", "Note"), area];
    }
    const about = piece.kind?.about ?? "No manifest tells of this kind. It is kept as it is.";
    const controls = fields.map((field, place) =>
      this.#control(field, (text) => ({ Set: [piece.node?.id, place, text] })),
    );
    const name = this.#control(
      { name: "node name", type: "text", words: [], default: "" },
      (text) => ({ SetName: [piece.node?.id, text] }),
    );
    return [
      element("h3", "", piece.node?.key ?? ""),
      ...controls,
      ...(piece.kind?.isRoot ? [] : [name]),
      element("p", "muted", ...prose(about)),
    ];
  }

  /**
   * @param {Field} field
   * @param {(text: string) => object} edit
   * @returns {HTMLElement}
   */
  #control({ name, type, words }, edit) {
    const input = Object.assign(element("input", ""), {
      type: type === "flag" ? "checkbox" : "text",
      autocomplete: "off",
      spellcheck: false,
    });
    const id = name.replace(" ", "-");
    const list = Object.assign(element("datalist", ""), { id: `offers-${id}` });
    input.setAttribute("list", list.id);
    input.placeholder = type === "position" ? "x y z" : "";
    const control =
      words.length > 0 ? element("select", "", ...words.map((it) => new Option(it))) : input;
    control.id = `setting-${id}`;
    control.addEventListener("input", () =>
      this.#type(edit(type === "flag" ? `${input.checked}` : control.value)),
    );
    return element("label", "", name, control, list, element("small", "failed"));
  }

  /**
   * @param {object} edit
   * @returns {void}
   */
  #type(edit) {
    void this.#store.send({ Type: [this.#visit, edit] });
  }
}

/**
 * @param {Control} control
 * @param {string} text
 * @param {Value | undefined} value
 * @returns {void}
 */
function fill(control, text, value) {
  if (control instanceof HTMLSelectElement && ![...control.options].some((it) => it.value === text))
    control.add(new Option(text));
  if (control instanceof HTMLInputElement && control.type === "checkbox")
    control.checked = value?.flag ?? text === "true";
  else control.value = text;
}
