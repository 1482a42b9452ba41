// The traced agent's frames, and what they say about any moment.

/** @typedef {import("../canvas/paint.js").Glow} Glow */
/** @typedef {import("../canvas/paint.js").Tone} Tone */

/**
 * @typedef {import("../canvas/cards.js").Outline & {
 *   label: string,
 *   about: string,
 *   source: string,
 * }} TreeNode
 */

/**
 * @typedef {object} Tree
 * @property {number} version
 * @property {number} epoch
 * @property {string} name
 * @property {string[]} keys
 * @property {TreeNode[]} nodes
 * @property {import("../panels/world.js").Ground | null} ground
 */

/**
 * @typedef {object} Frame
 * @property {number} serial
 * @property {number} time In seconds, by the game's clock.
 * @property {number} version
 * @property {Tree} tree
 * @property {string} states A digit for each node: 4 if it is running, plus how it ended.
 * @property {string[]} values One for each key.
 * @property {number[]} events In order. Each is four times a node's id, plus how it ended.
 * @property {number | null} hit Which of them met a breakpoint.
 * @property {[string, string][]} fields
 * @property {[number, string, string][]} notes What nodes hold.
 * @property {string | null} moment The world, as JSON.
 * @property {number[]} ticks Where the events of each tick after the first begin.
 * @property {number | null} clock The game's seconds, if `time` counts others.
 * @property {string[] | null} warnings
 * @property {Summary | null} before Some frames have the counts from before them.
 * @property {Cause[]} endings For each failure and abort, by the index of its event.
 * @property {Cause[]} skips For each branch that the last tick left out, by its top node.
 */

/** @typedef {{ subject: number, node: number, text: string }} Cause Its node is what decided. */
/** @typedef {{ epoch: number, counts: number[][] }} Summary */

/**
 * Frames as they are sent. A cause has the number of its text.
 * @typedef {object} Batch
 * @property {Tree[]} trees
 * @property {string[]} texts
 * @property {(Omit<Frame, "tree" | "endings" | "skips"> & Record<"endings" | "skips", number[][]>)[]} frames
 */

/** How many seconds are kept. */
export const SPAN = 30;
/** How many seconds a result, or a change of a key, takes to fade. */
const FADE = 1.1;
/** @type {(Tone | undefined)[]} */
export const ENDINGS = [undefined, "succeeded", "failed", "aborted"];

/**
 * @param {Batch} batch
 * @param {Frame} [last] The frame before them, whose tree they may share.
 * @returns {Frame[]}
 */
export function framesIn(batch, last) {
  const trees = new Map(last ? [[last.version, last.tree]] : []);
  let newest = last?.tree;
  for (const tree of batch.trees) {
    // One that has only grown takes the old one's place in the frames so far.
    newest = newest?.epoch === tree.epoch ? Object.assign(newest, tree) : tree;
    trees.set(tree.version, newest);
  }
  /** @type {(sent: number[]) => Cause} */
  const cause = ([subject = 0, node = 0, text = 0]) => ({
    subject,
    node,
    text: batch.texts[text] ?? "",
  });
  return batch.frames.flatMap((frame) => {
    const [tree, endings, skips] = [trees.get(frame.version), frame.endings, frame.skips];
    return tree ? [{ ...frame, tree, endings: endings.map(cause), skips: skips.map(cause) }] : [];
  });
}

/**
 * @param {Frame} frame
 * @param {number} id
 * @returns {Tone | undefined}
 */
export function toneOf(frame, id) {
  const state = frame.states.charCodeAt(id);
  return state & 4 ? "running" : ENDINGS[state & 3];
}

/**
 * @param {Frame} frame
 * @param {number} id
 * @returns {Tone | undefined}
 */
export function endingOf(frame, id) {
  return ENDINGS[frame.states.charCodeAt(id) & 3];
}

/**
 * @param {Frame} frame
 * @returns {Set<number>} The running nodes that a `pause_while` keeps from being ticked.
 */
export function pausedIn(frame) {
  /** @type {(id: number) => boolean} */
  const isRunning = (id) => id > 0 && toneOf(frame, id) === "running";
  const paused = new Set(frame.skips.map((it) => it.subject).filter(isRunning));
  if (paused.size === 0) return paused;
  for (const [id, { parent }] of frame.tree.nodes.entries())
    if (paused.has(parent ?? -1) && isRunning(id)) paused.add(id);
  return paused;
}

/**
 * The ids of the running nodes, from the top down, and of those that have no running child.
 * @param {Frame} frame
 * @returns {{ path: number[], tips: number[] }}
 */
export function runningIn(frame) {
  const { nodes } = frame.tree;
  const path = [...nodes.keys()].filter((id) => toneOf(frame, id) === "running");
  /** @type {Map<number | null | undefined, number[]>} */
  const below = new Map();
  for (const id of path)
    below.set(nodes[id]?.parent, [...(below.get(nodes[id]?.parent) ?? []), id]);
  /** A nested tree's nodes have the last ids. @type {(id: number) => number[]} */
  const branch = (id) => [id, ...(below.get(id) ?? []).flatMap(branch)];
  const ordered = (below.get(null) ?? []).flatMap(branch);
  return { path: ordered, tips: ordered.filter((id) => !below.has(id)) };
}

/**
 * @param {Frame} frame
 * @returns {[string, string][]} The keys, the other fields and the held events, with their values.
 */
export function boardOf({ tree, values, fields }) {
  /** @type {[string, string][]} */
  const keys = tree.keys.map((key, place) => [key, values[place] ?? ""]);
  return [...keys, ...fields];
}

export class History {
  /** @param {Frame[]} frames Oldest first. */
  constructor(frames = []) {
    this.frames = frames;
  }

  /**
   * @param {Frame[]} frames The first may be a fuller copy of the last that it has.
   * @returns {void}
   */
  add(frames) {
    if (frames.length === 0) return;
    const last = this.frames.at(-1);
    const isFuller = last !== undefined && last.serial === frames[0]?.serial;
    // In place, since a pause may hold it too: a breakpoint's frame gets its world afterward.
    if (isFuller) Object.assign(last, frames[0]);
    this.frames.push(...frames.slice(isFuller ? 1 : 0));
    // The oldest frame must have counts.
    const oldest = (frames.at(-1)?.time ?? 0) - SPAN;
    this.frames.splice(
      0,
      this.frames.findLastIndex((it) => it.time <= oldest && it.before),
    );
  }

  /**
   * @param {number} time
   * @returns {Frame | undefined} The last frame up to then, or else the first.
   */
  at(time) {
    return this.frames[this.#indexAt(time)];
  }

  /**
   * @param {number} time
   * @returns {(Glow | undefined)[]} One for each node.
   */
  glows(time) {
    /** @type {(Glow | undefined)[]} */
    const glows = new Array(this.at(time)?.states.length ?? 0);
    /** @type {Frame | undefined} */
    let later;
    for (const frame of this.backFrom(time)) {
      const strength = fading(time - frame.time);
      if (later && strength === 0) break;
      if (frame.states === later?.states) continue;
      for (let id = 0; id < glows.length; id++) {
        const tone = glows[id] ? undefined : later ? endingOf(frame, id) : toneOf(frame, id);
        if (tone === "running") glows[id] = { tone, strength: 1 };
        else if (tone && strength > 0) glows[id] = { tone, strength };
      }
      later = frame;
    }
    const shown = this.at(time);
    for (const id of shown ? pausedIn(shown) : []) glows[id] = { tone: "paused", strength: 1 };
    return glows;
  }

  /**
   * @param {number} time
   * @returns {Map<string, number>} For each key or field that has just changed, 1 down to 0.
   */
  freshness(time) {
    const fresh = new Map();
    let later = this.at(time);
    for (const frame of this.backFrom(time)) {
      const strength = later ? fading(time - later.time) : 0;
      if (!later || strength === 0) break;
      const before = new Map(boardOf(frame));
      for (const [name, value] of boardOf(later)) {
        if (value !== before.get(name) && !fresh.has(name)) fresh.set(name, strength);
      }
      later = frame;
    }
    return fresh;
  }

  /**
   * What a node is doing or did last, and for how many seconds that has been so.
   * @param {number} id
   * @param {number} time
   * @returns {{ tone: Tone, age: number, isAtLeast: boolean } | undefined}
   */
  latest(id, time) {
    const now = this.at(time);
    const isRunning = now !== undefined && toneOf(now, id) === "running";
    let age = 0;
    for (const frame of this.backFrom(time)) {
      const ending = endingOf(frame, id);
      if (isRunning && toneOf(frame, id) !== "running")
        return { tone: "running", age, isAtLeast: false };
      age = Math.max(0, time - frame.time);
      if (ending) return { tone: isRunning ? "running" : ending, age, isAtLeast: false };
    }
    return isRunning ? { tone: "running", age, isAtLeast: true } : undefined;
  }

  /**
   * The time of the nearest frame, earlier or later, in which a node did something new.
   * @param {number} time
   * @param {-1 | 1} step
   * @returns {number | undefined}
   */
  nextChange(time, step) {
    for (let index = this.#indexAt(time); this.frames[index]; index += step) {
      const [before, frame] = [this.frames[index - 1], this.frames[index]];
      if (frame && (frame.time - time) * step > 0 && frame.states !== before?.states)
        return frame.time;
    }
    return undefined;
  }

  /**
   * The frames up to this time, newest first, as far back as they have the same tree.
   * @param {number} time
   * @returns {Generator<Frame>}
   */
  *backFrom(time) {
    const start = this.#indexAt(time);
    for (let index = start; index >= 0; index--) {
      const frame = this.frames[index];
      if (!frame || frame.tree !== this.frames[start]?.tree) return;
      yield frame;
    }
  }

  /**
   * @param {number} time
   * @returns {number}
   */
  #indexAt(time) {
    return Math.max(
      0,
      this.frames.findLastIndex((frame) => frame.time <= time),
    );
  }
}

/**
 * @param {number} age
 * @returns {number}
 */
function fading(age) {
  return Math.max(0, 1 - (Math.max(0, age) / FADE) ** 2);
}
