// Which moment is shown: the present, or one of the last 30 seconds. Its strip shows the running
// leaves, and beneath them what the selected node did.

import { Surface, theme } from "../canvas/surface.js";
import { byId, setText } from "../dom.js";
import { endingOf, History, runningIn, SPAN, toneOf } from "../live/history.js";

/** @typedef {import("../live/history.js").Frame} Frame */
/** @typedef {import("../canvas/surface.js").Pen} Pen */

/** Half the width of a slider's thumb, by which its travel falls short at each end. */
const INSET = 8;

/** @type {WeakMap<Frame, string>} */
const activities = new WeakMap();

/**
 * @param {Frame} frame
 * @returns {string} The running leaves' titles, a tab, and what tells them from their namesakes.
 */
function activityOf(frame) {
  let activity = activities.get(frame);
  if (activity === undefined) {
    const { tips } = runningIn(frame);
    const titles = tips.map((id) => frame.tree.nodes[id]?.title).join(" + ");
    activity = `${titles}\t${tips} ${frame.tree.version}`;
    activities.set(frame, activity);
  }
  return activity;
}

export class Timeline {
  #button = byId("pause", HTMLButtonElement);
  #slider = byId("scrub", HTMLInputElement);
  #clock = byId("clock", HTMLElement);
  #surface = new Surface(byId("strip", HTMLCanvasElement));
  /**
   * A pause keeps frames of its own, so that they do not run out while they are studied.
   * @type {{ history: History, agent: string | undefined, end: number, time: number } | null}
   */
  #pause = null;
  #feed;

  /** @param {import("../live/feed.js").Feed} feed */
  constructor(feed) {
    this.#feed = feed;
    this.#button.addEventListener("click", () => {
      if (this.#pause) this.#pause = null;
      else this.#seek(this.time);
    });
    this.#slider.addEventListener("input", () =>
      this.#seek(this.#end + this.#slider.valueAsNumber),
    );
    byId("earlier", HTMLElement).addEventListener("click", () => this.#step(-1));
    byId("later", HTMLElement).addEventListener("click", () => this.#step(1));
  }

  /** @returns {boolean} */
  get isPaused() {
    return this.#pause !== null;
  }

  /** @returns {History} */
  get history() {
    if (this.#pause?.agent !== this.#feed.agent?.key) this.#pause = null;
    return this.#pause?.history ?? this.#feed.history;
  }

  /** @returns {number} */
  get time() {
    return this.#pause?.time ?? this.#feed.now;
  }

  /** @returns {number} The strip's right end, which stops when the agent does. */
  get #end() {
    return this.#pause?.end ?? Math.min(this.#feed.now, this.history.frames.at(-1)?.time ?? 0);
  }

  /**
   * @param {number} time
   * @returns {void}
   */
  #seek(time) {
    const { frames } = this.history;
    const [first, end] = [frames[0], this.#end];
    if (!first) return;
    this.#pause ??= { history: new History([...frames]), agent: this.#feed.agent?.key, end, time };
    this.#pause.time = Math.max(first.time, Math.min(end, time));
  }

  /**
   * @param {-1 | 1} step
   * @returns {void}
   */
  #step(step) {
    this.#seek(this.history.nextChange(this.time, step) ?? this.time);
  }

  /**
   * @param {number | undefined} selected A node of the tree that is shown.
   * @returns {void}
   */
  show(selected) {
    const end = this.#end;
    const back = this.#pause ? end - this.time : 0;
    setText(this.#button, this.#pause ? "Resume" : "Pause");
    setText(this.#clock, this.#pause ? `${back > 0 ? "−" : ""}${back.toFixed(2)} s` : "now");
    if (this.#slider.valueAsNumber !== -back) this.#slider.valueAsNumber = -back;

    const pen = this.#surface.begin();
    const { width, height } = this.#surface;
    /** @type {(time: number) => number} */
    const xOf = (time) =>
      INSET + (width - 2 * INSET) * Math.max(0, 1 - Math.max(0, end - time) / SPAN);
    this.#drawActivities(pen, xOf, selected === undefined ? height - 8 : height - 15);
    if (selected !== undefined) this.#drawNode(pen, xOf, selected, height - 9);
    pen.fillStyle = this.#pause ? theme.accent : theme.muted;
    pen.fillRect(xOf(end - back) - 1, 0, 2, height);
  }

  /**
   * @param {Pen} pen
   * @param {(time: number) => number} xOf
   * @param {number} height
   * @returns {void}
   */
  #drawActivities(pen, xOf, height) {
    const { frames } = this.history;
    pen.font = `11px ${theme.sans}`;
    let start = frames[0];
    for (const [index, frame] of frames.entries()) {
      const next = frames[index + 1];
      if (!start || (next && activityOf(next) === activityOf(start))) continue;
      const [left, right] = [xOf(start.time), xOf((next ?? frame).time)];
      const title = activityOf(start).split("\t")[0];
      start = next;
      if (!title) continue;
      pen.fillStyle = theme.line;
      pen.fillRect(left, 4, Math.max(0.5, right - left - 1), height);
      if (right - left < 24 || pen.measureText(title).width > right - left - 8) continue;
      pen.fillStyle = theme.text;
      pen.fillText(title, left + 4, 8 + height / 2);
    }
  }

  /**
   * @param {Pen} pen
   * @param {(time: number) => number} xOf
   * @param {number} id
   * @param {number} top
   * @returns {void}
   */
  #drawNode(pen, xOf, id, top) {
    const { frames } = this.history;
    const tree = this.history.at(this.time)?.tree;
    // Endings come second, since a run that goes on must not hide one.
    for (const toneIn of [toneOf, endingOf]) {
      for (const [index, frame] of frames.entries()) {
        const tone = frame.tree === tree ? toneIn(frame, id) : undefined;
        if (!tone) continue;
        const left = Math.floor(xOf(frame.time));
        const right =
          tone === "running" ? Math.ceil(xOf((frames[index + 1] ?? frame).time)) : left + 2;
        pen.fillStyle = theme[tone];
        pen.fillRect(left, top, right - left, 5);
      }
    }
  }
}
