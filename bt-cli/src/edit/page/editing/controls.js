// A labeled field whose value the server holds. Each keystroke is sent, so errors come as one types.

import { element, onClick, part, prose, refill, takesText } from "../dom.js";

/**
 * @typedef {object} Field
 * @property {string} id It is unique in the panel.
 * @property {string} name
 * @property {string} type As a slot's, or "note".
 * @property {string} text
 * @property {(text: string) => object} typed Makes a `Typed` of request.rs.
 * @property {string} [fault]
 * @property {boolean} [flag]
 * @property {string[]} [words]
 * @property {boolean} [isClosed] Whether it takes nothing but its words.
 * @property {string} [hint]
 * @property {boolean} [isMixed] Whether the selected nodes differ in it.
 */

/** @typedef {"checkbox" | "select" | "text" | "textarea"} Shape */

/** What one visit to a field types is one step to undo. */
let visit = Date.now();

export class Control {
  /** @type {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} */
  #input = element("input", "");
  #list = element("datalist", "");
  #fault = element("small", "failed");
  #toText = element("button", "", "$");
  /** @type {Shape | undefined} */
  #shape;
  /** How many keystrokes have no answer yet. */
  #unanswered = 0;
  #field;
  #store;

  /**
   * @param {Field} field
   * @param {import("./store.js").Store} store
   */
  constructor(field, store) {
    this.#field = field;
    this.#store = store;
    this.#list.id = `offers-${field.id}`;
    this.#toText.title = this.#toText.ariaLabel = "Type a $key, or another value";
    onClick(this.#toText, () => {
      this.#reshape("text");
      this.#fill();
      this.focus();
    });
    const label = element("label", "", element("span", "", field.name), this.#input);
    this.row = element("div", "field", label, this.#toText, this.#list, this.#fault);
  }

  /** @returns {void} */
  focus() {
    const input = this.#input;
    input.focus();
    if (!(input instanceof HTMLSelectElement)) input.select();
  }

  /**
   * @param {Field} field
   * @returns {void}
   */
  show(field) {
    const isChanged = field.text !== this.#field.text || field.isMixed !== this.#field.isMixed;
    const [hasFocus, shape] = [this.#input === document.activeElement, shapeOf(field)];
    this.#field = field;
    // A field that is being typed in stays, unless it would drop the text's line breaks.
    const stays = hasFocus && takesText(this.#input) && !field.text.includes("\n");
    const isNew = shape !== this.#shape && !stays;
    if (isNew) this.#reshape(shape);
    if (isNew && hasFocus) this.#input.focus();
    // What has just been typed is newer than any answer. An undo or another page must still show.
    if (!hasFocus || isNew || (isChanged && this.#unanswered === 0)) this.#fill();
    this.#input.ariaInvalid = `${Boolean(field.fault)}`;
    this.#fault.replaceChildren(...prose(field.fault ?? ""));
    const offers = [...(field.words ?? []), ...(this.#store.state.sheet?.offers[field.type] ?? [])];
    if (!hasFocus) refill(this.#list, offers, () => offers.map((it) => new Option(it)));
  }

  /**
   * @param {Shape} shape
   * @returns {void}
   */
  #reshape(shape) {
    const isInput = shape === "text" || shape === "checkbox";
    const input = isInput
      ? Object.assign(element("input", ""), { type: shape })
      : element(shape, "");
    Object.assign(input, {
      id: `setting-${this.#field.id}`,
      autocomplete: "off",
      spellcheck: false,
    });
    if (shape === "text") input.setAttribute("list", this.#list.id);
    input.addEventListener("focus", () => visit++);
    input.addEventListener("input", () =>
      this.#send(shape === "checkbox" ? `${input.matches(":checked")}` : input.value),
    );
    /** @type {HTMLElement} */ (input).addEventListener("keydown", (event) => {
      const breaksLine = shape === "textarea" && (event.shiftKey || this.#field.type === "note");
      if (event.key !== "Enter" || event.isComposing || breaksLine || shape === "select") return;
      event.preventDefault();
      part("tree").focus();
    });
    this.#input.replaceWith(input);
    [this.#input, this.#shape] = [input, shape];
    this.#toText.hidden = takesText(input) || Boolean(this.#field.isClosed);
  }

  /** @returns {void} */
  #fill() {
    const [input, { text, flag = false, words = [], hint = "", isMixed = false }] = [
      this.#input,
      this.#field,
    ];
    const value = isMixed ? "" : text;
    if (input instanceof HTMLSelectElement) {
      const all = [...new Set([...words, value])];
      refill(input, all, () => all.map((it) => new Option(it || (isMixed ? "mixed" : ""), it)));
    } else input.placeholder = isMixed ? "mixed" : hint;
    if (this.#shape === "checkbox")
      Object.assign(input, { checked: flag && !isMixed, indeterminate: isMixed });
    else if (input.value !== value) input.value = value;
  }

  /**
   * @param {string} text
   * @returns {Promise<void>}
   */
  async #send(text) {
    this.#unanswered++;
    await this.#store.act({ Type: [visit, this.#field.typed(text)] });
    this.#unanswered--;
  }
}

/**
 * @param {Field} field
 * @returns {Shape}
 */
function shapeOf({ type, text, flag, words }) {
  if (text.includes("\n")) return "textarea";
  if (words) return "select";
  if (flag !== undefined) return "checkbox";
  return type === "text" || type === "note" ? "textarea" : "text";
}
