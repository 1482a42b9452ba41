// What the events within ticks tell: when a node last did something, and which causes are its own.

import { ENDINGS, endingOf, toneOf } from "./history.js";

/** @typedef {import("./history.js").Cause} Cause */
/** @typedef {import("./history.js").Frame} Frame */
/** @typedef {import("./history.js").History} History */
/** @typedef {{ frame: Frame, index: number }} Spot An event of a frame. */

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
 * Why the frame's last tick left a node out, if it did.
 * @param {Frame} frame
 * @param {number} id
 * @param {number | undefined} cursor
 * @returns {Cause | undefined}
 */
export function whySkipped({ skips, ticks, tree }, id, cursor) {
  if (cursor !== undefined && cursor < (ticks.at(-1) ?? 0)) return undefined;
  /** @type {number | null | undefined} */
  let top = id;
  for (; typeof top === "number"; top = tree.nodes[top]?.parent) {
    const cause = skips.find(({ subject }) => subject === top);
    if (cause) return cause;
  }
  return undefined;
}

/**
 * Why a node's last run ended and when, unless that succeeded.
 * @param {History} history
 * @param {number} id
 * @param {number} time
 * @param {number | undefined} cursor
 * @returns {Cause & { time: number } | undefined}
 */
export function whyEnded(history, id, time, cursor) {
  const shown = history.at(time);
  for (const frame of history.backFrom(time)) {
    if (!endingOf(frame, id)) continue;
    const last = frame === shown ? (cursor ?? Infinity) : Infinity;
    const index = frame.events.findLastIndex((it, at) => at <= last && it >> 2 === id && it & 3);
    if (index < 0 && last < Infinity) continue;
    const cause = frame.endings.find(({ subject }) => subject === index);
    return cause && { ...cause, time: frame.time };
  }
  return undefined;
}
