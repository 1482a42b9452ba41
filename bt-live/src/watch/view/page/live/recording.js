// A recording as one timeline, of which only the stretch around the shown moment is in memory.

import { demand, sleep } from "../server.js";
import { framesIn, History } from "./history.js";

/**
 * @typedef {object} Overview
 * @property {number} start
 * @property {number} end
 * @property {boolean} isCut
 * @property {[number, number, string][]} activities From when to when which leaves ran.
 * @property {import("./history.js").Summary} totals
 */

/**
 * Frames up to `until`. While the moment is within `middle`, there is no need for others.
 * @typedef {{ history: History, middle: [number, number | null], until: number | null }} Stretch
 */

const NOTHING = new History();

export class Recording {
  /** Why the frames could not be read, if they could not. */
  error = "";
  /** @type {Stretch | undefined} */
  #stretch;
  #isLoading = false;

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
  }

  /**
   * @param {number} time
   * @returns {History} It is empty until the frames of that moment have come.
   */
  around(time) {
    const { history = NOTHING, middle, until } = this.#stretch ?? {};
    if (!middle || time < middle[0] || time >= (middle[1] ?? Infinity)) void this.#load(time);
    return time >= (history.frames[0]?.time ?? 0) && time < (until ?? Infinity) ? history : NOTHING;
  }

  /**
   * The nearest such event in an earlier or a later frame, however far that is.
   * @param {number} event
   * @param {import("./history.js").Frame} frame
   * @param {-1 | 1} step
   * @returns {Promise<[number, number] | null>} Its time and its index.
   */
  find(event, { time, tree }, step) {
    return demand("find", { event, time, step, epoch: tree.epoch }).catch(() => null);
  }

  /**
   * @param {number} time
   * @returns {Promise<void>}
   */
  async #load(time) {
    if (this.#isLoading) return;
    this.#isLoading = true;
    try {
      /** @type {import("./history.js").Batch & Omit<Stretch, "history">} */
      const batch = await demand("frames", { time });
      const { middle, until } = batch;
      this.#stretch = { history: new History(framesIn(batch)), middle, until };
      this.error = "";
    } catch (error) {
      this.error = error instanceof Error ? error.message : `${error}`;
      await sleep(1000);
    }
    this.#isLoading = false;
  }
}
