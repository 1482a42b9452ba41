// Keeps up with the game. It asks again only after an answer, so nothing piles up at either end.

import { History } from "./history.js";

/** @typedef {import("./history.js").Tree} Tree */
/** @typedef {{ key: string, name: string, tree: string }} Agent */
/** @typedef {{ total: number, found: number, agents: Agent[], errors: string[] }} Census */

/**
 * @typedef {object} News
 * @property {number} game
 * @property {number} now
 * @property {Agent | null} agent
 * @property {Tree[]} trees
 * @property {(Omit<import("./history.js").Frame, "tree"> & { version: number })[]} frames
 */

/** The view runs this many seconds late, so that frames that come in batches play evenly. */
const DELAY = 0.12;

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string | number>} parameters
 * @param {string} [method]
 * @returns {Promise<T | undefined>} Nothing, if the game does not answer.
 */
async function ask(path, parameters, method = "GET") {
  const query = new URLSearchParams(
    Object.entries(parameters).map(([name, it]) => [name, `${it}`]),
  );
  try {
    const response = await fetch(`private/${path}?${query}`, {
      method,
      signal: AbortSignal.timeout(10_000),
    });
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Feed {
  /** Replaced when the agent or the game is another. */
  history = new History();
  /** @type {Agent | null} */
  agent = null;
  /** @type {Census} */
  census = { total: 0, found: 0, agents: [], errors: [] };
  /** @type {boolean | undefined} */
  isConnected;
  #search = "";
  #game = -1;
  /** The game's clock less the page's. */
  #offset = Number.NEGATIVE_INFINITY;

  constructor() {
    void this.#followNews();
    void this.#followCensus();
  }

  /** @returns {number} The moment to show, by the game's clock. */
  get now() {
    return performance.now() / 1000 + this.#offset - DELAY;
  }

  /**
   * @param {string} key
   * @returns {Promise<void>}
   */
  async pick(key) {
    await ask("pick", { agent: key }, "POST");
  }

  /**
   * Narrows the census down to the agents that have these words.
   * @param {string} search
   * @returns {Promise<void>}
   */
  async search(search) {
    this.#search = search;
    /** @type {Census | undefined} */
    const census = await ask("agents", { search });
    if (census && search === this.#search) this.census = census;
  }

  /** @returns {Promise<void>} */
  async #followCensus() {
    for (;;) {
      if (!document.hidden) await this.search(this.#search);
      await sleep(this.isConnected ? 330 : 1000);
    }
  }

  /** @returns {Promise<void>} */
  async #followNews() {
    for (;;) {
      const last = this.history.frames.at(-1);
      /** @type {News | undefined} */
      const news = await ask("news", { from: last?.serial ?? 0, version: last?.tree.version ?? 0 });
      this.isConnected = news !== undefined;
      if (news) this.#take(news);
      await sleep(news && !document.hidden ? 50 : 1000);
    }
  }

  /**
   * @param {News} news
   * @returns {void}
   */
  #take(news) {
    // The quickest answer tells the most about the clocks, unless one has jumped.
    const offset = news.now - performance.now() / 1000;
    if (offset > this.#offset || offset < this.#offset - 1) this.#offset = offset;

    const isSame = news.game === this.#game && news.agent?.key === this.agent?.key;
    this.#game = news.game;
    this.agent = news.agent;
    if (!isSame) {
      // What came with it answers a question about other frames.
      this.#offset = offset;
      this.history = new History();
      return;
    }
    const trees = [this.history.frames.at(-1)?.tree, ...news.trees];
    const frames = news.frames.flatMap((frame) => {
      const tree = trees.find((it) => it?.version === frame.version);
      return tree ? [{ ...frame, tree }] : [];
    });
    this.history.add(frames);
  }
}
