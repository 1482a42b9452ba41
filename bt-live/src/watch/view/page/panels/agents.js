// The list that picks the traced agent.

import { byId, part, refill, setText } from "../dom.js";

const MAX_ROWS = 7;

export class Agents {
  #list = byId("agents", HTMLSelectElement);
  #search = byId("agent-search", HTMLInputElement);
  /** The last choice, until the game has heard of it. @type {string | undefined} */
  #wanted;
  #picks = Promise.resolve();
  /** @type {import("../live/feed.js").Census | undefined} */
  #census;
  #feed;

  /**
   * @param {import("../live/feed.js").Feed} feed
   * @param {() => void} onPick
   */
  constructor(feed, onPick) {
    this.#feed = feed;
    this.#list.addEventListener("change", () => {
      const key = this.#list.value;
      this.#wanted = key;
      // One after another, so that the last wins.
      this.#picks = this.#picks.then(() => feed.pick(key));
      onPick();
    });
    this.#search.addEventListener("input", () => feed.search(this.#search.value));
  }

  /** @returns {void} */
  show() {
    const { census, agent, recording } = this.#feed;
    if (recording) part("agents-panel").hidden = true;
    if (recording || census === this.#census) return;
    this.#census = census;
    const { total, found, agents } = census;
    const isPartial = agents.length < total;
    setText(
      part("agent-count"),
      `${isPartial ? `${agents.length} of ` : ""}${total.toLocaleString("en")}`,
    );
    part("agent-count").title = found > agents.length ? "Search to find the others" : "";
    this.#search.hidden = total <= MAX_ROWS && this.#search.value === "";
    part("agents-panel").hidden =
      total <= 1 && this.#search.hidden && agents[0]?.key === agent?.key;

    refill(this.#list, agents, () => agents.map((it) => new Option(nameOf(it), it.key)));
    this.#list.size = Math.max(2, Math.min(MAX_ROWS, total));
    if (this.#wanted === agent?.key || !agents.some((it) => it.key === this.#wanted))
      this.#wanted = undefined;
    const key = this.#wanted ?? agent?.key ?? "";
    if (this.#list.value !== key) this.#list.value = key;
  }
}

/**
 * @param {import("../live/feed.js").Agent} agent
 * @returns {string}
 */
export function nameOf({ name, tree }) {
  return name.includes(tree) ? name : `${tree} · ${name}`;
}
