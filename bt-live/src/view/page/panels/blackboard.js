// The keys and their values. One that has just changed lights up.

import { byId, element, setText } from "../dom.js";

export class Blackboard {
  #list = byId("blackboard", HTMLElement);
  /** @type {{ row: HTMLElement, value: HTMLElement }[]} */
  #rows = [];

  /**
   * @param {string[]} keys
   * @returns {void}
   */
  setKeys(keys) {
    this.#rows = keys.map((key) => {
      const value = element("dd", "");
      return { row: element("div", "", element("dt", "", key), value), value };
    });
    this.#list.replaceChildren(...this.#rows.map(({ row }) => row));
    if (keys.length === 0) this.#list.append(element("div", "muted", "No keys"));
  }

  /**
   * @param {string[]} values
   * @param {number[]} freshness
   * @returns {void}
   */
  show(values, freshness) {
    for (const [key, { row, value }] of this.#rows.entries()) {
      setText(value, values[key] ?? "");
      value.classList.toggle("muted", values[key] === "empty");
      row.style.setProperty("--fresh", (freshness[key] ?? 0).toFixed(2));
    }
  }
}
