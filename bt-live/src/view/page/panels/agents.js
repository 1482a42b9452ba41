// The list that picks the traced agent.

import { byId, setText } from "../dom.js";

const MAX_ROWS = 7;

export class Agents {
  #panel = byId("agents-panel", HTMLElement);
  #list = byId("agents", HTMLSelectElement);
  #search = byId("agent-search", HTMLInputElement);
  #count = byId("agent-count", HTMLElement);
  /** @type {import("../live/feed.js").Census | undefined} */
  #census;
  #shown = "";
  #feed;

  /** @param {import("../live/feed.js").Feed} feed */
  constructor(feed) {
    this.#feed = feed;
    this.#list.addEventListener("change", () => feed.pick(this.#list.value));
    this.#search.addEventListener("input", () => feed.search(this.#search.value));
  }

  /** @returns {void} */
  show() {
    const { census, agent } = this.#feed;
    if (census === this.#census) return;
    this.#census = census;
    const { total, found, agents } = census;
    const isPartial = agents.length < total;
    setText(this.#count, `${isPartial ? `${agents.length} of ` : ""}${total.toLocaleString("en")}`);
    this.#count.title = found > agents.length ? "Search to find the others" : "";
    this.#search.hidden = total <= MAX_ROWS && this.#search.value === "";
    this.#panel.hidden = total <= 1 && this.#search.hidden && agents[0]?.key === agent?.key;

    // Rebuilding the same list would lose the reader's place in it.
    const shown = JSON.stringify([agents, agent]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const { scrollTop } = this.#list;
    const options = agents.map(
      (it) => new Option(nameOf(it), it.key, false, it.key === agent?.key),
    );
    this.#list.replaceChildren(...options);
    this.#list.size = Math.max(2, Math.min(MAX_ROWS, total));
    this.#list.scrollTop = scrollTop;
  }
}

/**
 * @param {import("../live/feed.js").Agent} agent
 * @returns {string}
 */
export function nameOf({ name, tree }) {
  return name.includes(tree) ? name : `${tree} · ${name}`;
}
