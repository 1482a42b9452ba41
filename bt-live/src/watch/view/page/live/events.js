// What the events within ticks tell: when a node last did something, and why it did not run.

import { ENDINGS, toneOf } from "./history.js";

/** @typedef {import("./history.js").Frame} Frame */
/** @typedef {import("./history.js").History} History */
/** @typedef {{ frame: Frame, index: number }} Spot An event of a frame. */

export const [STARTED, SUCCEEDED, FAILED, ABORTED] = [0, 1, 2, 3];
export const VERBS = ["started", "succeeded", "failed", "was aborted"];

/**
 * The nearest event that is this one, before or after a place.
 * @param {History} history
 * @param {number} event
 * @param {Spot} from Its index is that of no event if it is the end of the frame.
 * @param {-1 | 1} step
 * @returns {Spot | undefined}
 */
export function seekEvent({ frames }, event, from, step) {
  for (let at = frames.indexOf(from.frame); frames[at]?.tree === from.frame.tree; at += step) {
    const frame = frames[at] ?? from.frame;
    /** @type {(it: number, index: number) => boolean} */
    const isIt = (it, index) =>
      it === event && (frame !== from.frame || (index - from.index) * step > 0);
    const index = step < 0 ? frame.events.findLastIndex(isIt) : frame.events.findIndex(isIt);
    if (index >= 0) return { frame, index };
  }
  return undefined;
}

/**
 * The nodes as they were just after an event: what ran before the frame, and what has happened in it.
 * @param {History} history
 * @param {Spot} spot
 * @returns {(import("../canvas/paint.js").Glow | undefined)[]}
 */
export function glowsAt({ frames }, { frame, index }) {
  const before = frames[frames.indexOf(frame) - 1];
  const tones = frame.tree.nodes.map((_, id) =>
    before?.tree === frame.tree && toneOf(before, id) === "running"
      ? toneOf(before, id)
      : undefined,
  );
  for (const event of frame.events.slice(0, index + 1))
    tones[event >> 2] = ENDINGS[event & 3] ?? "running";
  return tones.map((tone) => tone && { tone, strength: 1 });
}

/**
 * The event that last kept a branch from running, or ended it.
 * @param {History} history
 * @param {number} id
 * @param {number} time
 * @returns {Spot & { verdict: string } | undefined}
 */
export function whyNot(history, id, time) {
  const nodes = history.at(time)?.tree.nodes ?? [];
  const above = new Set();
  for (let it = nodes[id]?.parent; typeof it === "number"; it = nodes[it]?.parent) above.add(it);
  /** @type {Spot & { verdict: string } | undefined} */
  let unreached;
  for (const frame of history.backFrom(time)) {
    for (let index = frame.events.length - 1; index >= 0; index--) {
      const event = frame.events[index] ?? 0;
      const [node, what] = [event >> 2, event & 3];
      if (node === id && what === ABORTED)
        return { frame, index: trigger(frame, index), verdict: "Aborted after" };
      if (node === id && what === FAILED)
        return { frame, index: culprit(frame, index), verdict: "Turned down:" };
      // An ancestor's result says nothing of a run in which the branch had its turn.
      if (node === id) unreached = undefined;
      if (!above.has(node)) continue;
      if (what === STARTED && unreached) return unreached;
      if (what === FAILED || what === SUCCEEDED) {
        unreached ??= { frame, index: culprit(frame, index), verdict: "Not reached:" };
      }
    }
  }
  return unreached;
}

/**
 * The deepest node whose result led straight to this one.
 * @param {Frame} frame
 * @param {number} index
 * @returns {number}
 */
function culprit({ events, tree }, index) {
  let found = index;
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    const event = events[earlier] ?? 0;
    if ((event & 3) === ABORTED) continue;
    const isChild = tree.nodes[event >> 2]?.parent === (events[found] ?? 0) >> 2;
    if (!isChild || (event & 3) === STARTED) break;
    found = earlier;
  }
  return found;
}

/**
 * The last result before an abort, or else the last of the aborts, which is the outermost.
 * @param {Frame} frame
 * @param {number} index
 * @returns {number}
 */
function trigger(frame, index) {
  const isResult = (/** @type {number} */ event) => [SUCCEEDED, FAILED].includes(event & 3);
  const before = frame.events.slice(0, index).findLastIndex(isResult);
  const after = frame.events.findIndex((event, place) => place > index && (event & 3) !== ABORTED);
  return before >= 0 ? culprit(frame, before) : after >= 0 ? after : index;
}
