// The selected node: what it is, how it is set, where it is written, and what it did last.

import { byId, element, setText } from "../dom.js";

/** @typedef {import("../live/history.js").TreeNode} TreeNode */

export class Inspector {
  #body = byId("inspector", HTMLElement);
  #state = byId("node-state", HTMLElement);
  /** @type {TreeNode | undefined | null} */
  #node = null;

  /**
   * @param {TreeNode | undefined} node
   * @param {ReturnType<import("../live/history.js").History["latest"]>} latest
   * @returns {void}
   */
  show(node, latest) {
    if (node !== this.#node) {
      this.#node = node;
      const hint = element("p", "muted", "Select a node to see its settings and its source.");
      this.#body.replaceChildren(...(node ? describe(node) : [hint]));
      if (node) this.#body.scrollIntoView({ block: "nearest" });
    }
    this.#state.className = latest?.tone ?? "";
    if (!latest) {
      setText(this.#state, node ? "not ticked lately" : "");
      return;
    }
    const age = `${latest.isAtLeast ? "over " : ""}${latest.age.toFixed(1)} s`;
    setText(
      this.#state,
      latest.tone === "running" ? `running for ${age}` : `${latest.tone} ${age} ago`,
    );
  }
}

/**
 * @param {TreeNode} node
 * @returns {HTMLElement[]}
 */
function describe(node) {
  const settings = node.settings.map(({ name, value, isDefault }, place) => {
    const shown = isDefault
      ? element("dd", "muted", `${value} (default)`)
      : element("dd", "", value);
    return element("div", "", element("dt", "", name || `${place + 1}`), shown);
  });
  // The catalog sets code off with backticks.
  const about = node.about
    .split("`")
    .map((text, part) => (part % 2 ? element("i", "", text) : text));
  return [
    element("h3", "", node.title),
    element("p", "muted", ...about),
    ...(settings.length > 0 ? [element("dl", "", ...settings)] : []),
    element("code", "", element("span", "muted", node.source), node.label),
  ];
}
