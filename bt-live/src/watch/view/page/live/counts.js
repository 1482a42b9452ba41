// How often a node had run and ended by any moment.

import { toneOf } from "./history.js";

/** @typedef {import("./history.js").Frame} Frame */

/**
 * Adds the events up to a moment to the last counts that came before it.
 * @param {import("./history.js").History} history
 * @param {number} id
 * @param {number} time
 * @param {number | undefined} cursor The last event of the frame that counts.
 * @returns {number[]} Runs, successes, failures, aborts, seconds running and seconds busy.
 */
export function countsAt(history, id, time, cursor) {
  const counts = [0, 0, 0, 0, 0, 0];
  /** @type {(place: number, amount: number) => void} */
  const add = (place, amount) => {
    counts[place] = (counts[place] ?? 0) + amount;
  };
  /** @type {Frame | undefined} */
  let later;
  for (const frame of history.backFrom(time)) {
    if (later && toneOf(frame, id) === "running")
      add(4, (later.clock ?? later.time) - (frame.clock ?? frame.time));
    if (later?.before) break;
    const events = later || cursor === undefined ? frame.events : frame.events.slice(0, cursor + 1);
    for (const event of events) if (event >> 2 === id) add(event & 3, 1);
    const before = frame.before?.epoch === frame.tree.epoch ? frame.before.counts[id] : undefined;
    for (const [place, amount] of before?.entries() ?? []) add(place, amount);
    later = frame;
  }
  return counts;
}
