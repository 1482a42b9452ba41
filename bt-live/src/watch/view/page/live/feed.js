// Keeps up with the game. It asks again only after an answer, so nothing piles up at either end.

import { ask, demand, sleep } from "../server.js";
import { framesIn, History } from "./history.js";
import { Recording } from "./recording.js";

/** @typedef {{ key: string, name: string, tree: string }} Agent */

/**
 * @typedef {object} Census
 * @property {number} total
 * @property {number} found
 * @property {Agent[]} agents
 * @property {string[]} errors
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Controls
 * @property {number} epoch
 * @property {number[]} breakpoints
 * @property {[number, boolean][]} forced
 * @property {string} notice
 * @property {boolean} isStopped
 * @property {boolean} canStop Whether the game does stop when it is asked to.
 */

/**
 * @typedef {object} News
 * @property {number | string} game
 * @property {number} now
 * @property {Agent | null} agent
 * @property {Controls} [controls]
 * @property {boolean} [mayChange]
 * @property {boolean} [isReplay]
 */

/** The view runs this many seconds late, so that frames that come in batches play evenly. */
const DELAY = 0.12;

export class Feed {
  /** Replaced when the agent or the game is another. */
  history = new History();
  /** @type {Agent | null} */
  agent = null;
  /** @type {Census} */
  census = { total: 0, found: 0, agents: [], errors: [], warnings: [] };
  /** It stands in for `history` if there is no game. @type {Recording | undefined} */
  recording;
  /** Why the last order was refused, if it was. */
  refusal = "";
  /** @type {Pick<News, "controls" | "mayChange">} */
  state = {};
  /** Told of each frame that has met a breakpoint. @type {(frame: import("./history.js").Frame) => void} */
  onHit = () => {};
  /** Told of each tree as it comes, even in a tab that draws nothing. @type {(tree: import("./history.js").Tree) => void} */
  onTree = () => {};
  /** @type {boolean | undefined} */
  isConnected;
  #search = "";
  /** @type {News["game"]} */
  #game = -1;
  /** The game's clock less the page's. */
  #offset = Number.NEGATIVE_INFINITY;

  constructor() {
    void this.#followNews();
    void this.#followCensus();
  }

  /** @returns {number} The moment to show, by the game's clock. */
  get now() {
    const last = this.history.frames.at(-1)?.time ?? 0;
    const { controls } = this.state;
    if (this.recording) return this.recording.overview.end;
    if (controls?.isStopped && controls.canStop) return last;
    return Math.min(last, this.#clock - DELAY);
  }

  /** @returns {number} For how many seconds the agent has not ticked. */
  get silence() {
    return this.#clock - (this.history.frames.at(-1)?.time ?? this.#clock);
  }

  /** @returns {number} */
  get #clock() {
    return performance.now() / 1000 + this.#offset;
  }

  /**
   * @param {"pace" | "break" | "change"} what
   * @param {Record<string, string | number | boolean>} parameters
   * @returns {Promise<void>}
   */
  async order(what, parameters) {
    this.refusal = await demand(what, parameters, { method: "POST" }).then(
      () => "",
      (error) => (error.name === "Error" ? error.message : "Not done: the game does not answer"),
    );
  }

  /**
   * @param {string} key
   * @returns {Promise<void>}
   */
  async pick(key) {
    this.refusal = "";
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
      /** @type {News & import("./history.js").Batch | undefined} */
      const news = await ask("news", { from: last?.serial ?? 0, version: last?.tree.version ?? 0 });
      this.isConnected = news !== undefined;
      if (news?.isReplay) await this.#open(news);
      else if (news) this.#take(news);
      await sleep(news && !news.isReplay && !document.hidden ? 50 : 1000);
    }
  }

  /**
   * @param {News} news
   * @returns {Promise<void>}
   */
  async #open({ game, agent }) {
    /** @type {import("./recording.js").Overview | undefined} */
    const overview = game === this.#game ? undefined : await ask("recording", {});
    if (!overview) return;
    this.#game = game;
    Object.assign(this, { agent, state: {}, recording: new Recording(overview) });
  }

  /**
   * @param {News & import("./history.js").Batch} news
   * @returns {void}
   */
  #take(news) {
    // The quickest answer tells the most about the clocks, unless one has jumped.
    const offset = news.now - performance.now() / 1000;
    if (offset > this.#offset || offset < this.#offset - 0.3) this.#offset = offset;

    const isSame = news.game === this.#game && news.agent?.key === this.agent?.key;
    this.#game = news.game;
    this.agent = news.agent;
    const { controls, mayChange } = news;
    this.state = { controls, mayChange };
    this.recording = undefined;
    if (!isSame) {
      // What came with it answers a question about other frames.
      this.#offset = offset;
      this.history = new History();
      return;
    }
    const last = this.history.frames.at(-1);
    const frames = framesIn(news, last);
    for (const tree of news.trees) this.onTree(tree);
    this.history.add(frames);
    const hit = frames.findLast((it) => it.hit !== null && it.serial !== last?.serial);
    if (hit && controls?.isStopped) this.onHit(hit);
  }
}
