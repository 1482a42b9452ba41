// Keeps up with the game. It asks again only after an answer, so nothing piles up at either end.

import { ask, sleep } from "../server.js";
import { History } from "./history.js";

/** @typedef {import("./history.js").Tree} Tree */
/** @typedef {{ key: string, name: string, tree: string }} Agent */

/**
 * @typedef {object} Census
 * @property {number} total
 * @property {number} found
 * @property {Agent[]} agents
 * @property {string[]} errors
 * @property {string[]} warnings
 * @property {{ epoch: number, counts: number[][], warnings: string[] }} [summary] The profile.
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
 * @property {number} game
 * @property {number} now
 * @property {Agent | null} agent
 * @property {Controls} [controls]
 * @property {boolean} [mayChange]
 * @property {boolean} [isReplay]
 * @property {Tree[]} trees
 * @property {Omit<import("./history.js").Frame, "tree">[]} frames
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
  /** @type {Pick<News, "controls" | "mayChange" | "isReplay">} */
  state = {};
  /** Told of each frame that has met a breakpoint. @type {(frame: import("./history.js").Frame) => void} */
  onHit = () => {};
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
    const last = this.history.frames.at(-1)?.time ?? 0;
    const { controls, isReplay } = this.state;
    if (isReplay || (controls?.isStopped && controls.canStop)) return last;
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
    await ask(what, parameters, "POST");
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
    if (offset > this.#offset || offset < this.#offset - 0.3) this.#offset = offset;

    const isSame = news.game === this.#game && news.agent?.key === this.agent?.key;
    this.#game = news.game;
    this.agent = news.agent;
    const { controls, mayChange, isReplay } = news;
    this.state = { controls, mayChange, isReplay };
    if (!isSame) {
      // What came with it answers a question about other frames.
      this.#offset = offset;
      this.history = new History();
      return;
    }
    const last = this.history.frames.at(-1);
    const trees = new Map(last ? [[last.version, last.tree]] : []);
    let newest = last?.tree;
    for (const tree of news.trees) {
      // One that has only grown takes the old one's place in the frames so far.
      newest = newest?.epoch === tree.epoch ? Object.assign(newest, tree) : tree;
      trees.set(tree.version, newest);
    }
    const frames = news.frames.flatMap((frame) => {
      const tree = trees.get(frame.version);
      return tree ? [{ ...frame, tree }] : [];
    });
    this.history.add(frames);
    const hit = frames.findLast((it) => it.hit !== null && it.serial !== last?.serial);
    if (hit && controls?.isStopped) this.onHit(hit);
  }
}
