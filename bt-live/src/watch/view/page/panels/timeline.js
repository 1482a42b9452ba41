// Which moment is shown: the present, one of the last 30 seconds, or any of a recording. Its strip
// shows the running leaves, and beneath them what the selected node did.

import { Surface, theme } from "../canvas/surface.js";
import { byId, onClick, part, setText } from "../dom.js";
import { endingOf, History, runningIn, SPAN, toneOf } from "../live/history.js";

/** @typedef {import("../live/history.js").Frame} Frame */
/** @typedef {import("../canvas/surface.js").Pen} Pen */

/**
 * A pause of a game keeps frames of its own, so that they neither run out nor leave with their agent.
 * @typedef {object} Pause
 * @property {History} history
 * @property {import("../live/feed.js").Agent | null} agent
 * @property {number} end
 * @property {number} time
 * @property {number | undefined} cursor
 */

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
    activity = `${titles}\t${tips} ${frame.tree.epoch}`;
    activities.set(frame, activity);
  }
  return activity;
}

/**
 * @param {History} history
 * @returns {[number, number, string][]} From when to when which leaves ran.
 */
function activitiesIn({ frames }) {
  const starts = frames.filter((frame, index) => {
    const before = frames[index - 1];
    return !before || activityOf(before) !== activityOf(frame);
  });
  return starts.map((start, index) => [
    start.time,
    (starts[index + 1] ?? frames.at(-1) ?? start).time,
    activityOf(start).split("\t")[0] ?? "",
  ]);
}

export class Timeline {
  #button = byId("pause", HTMLButtonElement);
  #slider = byId("scrub", HTMLInputElement);
  #clock = byId("clock", HTMLElement);
  #surface = new Surface(byId("strip", HTMLCanvasElement));
  /** @type {Pause | null} */
  #pause = null;
  /** How far a recording that plays is ahead of the page's clock. @type {number | undefined} */
  #lead;
  #feed;

  /** @param {import("../live/feed.js").Feed} feed */
  constructor(feed) {
    this.#feed = feed;
    onClick(this.#button, () => {
      if (!this.isPaused) return this.seek(this.time);
      const start = this.time < this.#end ? this.time : this.#start;
      if (feed.recording) this.#lead = start - performance.now() / 1000;
      this.resume();
      return feed.state.controls?.isStopped && feed.order("pace", { to: "go" });
    });
    this.#slider.addEventListener("input", () => this.seek(this.#end + this.#slider.valueAsNumber));
    onClick(part("earlier"), () => this.#step(-1));
    onClick(part("later"), () => this.#step(1));
    onClick(part("step"), () => {
      this.resume();
      return feed.order("pace", { to: "step" });
    });
  }

  /** @returns {boolean} Whether it shows one moment: by choice, or since the game has stopped or ended. */
  get isPaused() {
    const { recording, state } = this.#feed;
    if (this.#pause) return true;
    return recording ? this.time >= this.#end : state.controls?.isStopped === true;
  }

  /** @returns {History} */
  get history() {
    return this.#feed.recording?.around(this.time) ?? this.#pause?.history ?? this.#feed.history;
  }

  /** @returns {import("../live/feed.js").Agent | null} Whose history that is. */
  get agent() {
    return this.#pause?.agent ?? this.#feed.agent;
  }

  /** @returns {number} */
  get time() {
    const played = (this.#lead ?? Number.POSITIVE_INFINITY) + performance.now() / 1000;
    return this.#pause?.time ?? Math.min(played, this.#feed.now);
  }

  /** @returns {number | undefined} The event of the frame that it has stepped to. */
  get cursor() {
    return this.#pause?.cursor;
  }

  /** @returns {number} The earliest moment that can be shown. */
  get #start() {
    return this.#feed.recording?.overview.start ?? this.history.frames[0]?.time ?? 0;
  }

  /** @returns {number} The strip's right end, which stops when the agent does. */
  get #end() {
    return this.#pause?.end ?? this.#feed.now;
  }

  /** @returns {void} */
  resume() {
    this.#pause = null;
  }

  /**
   * @param {number} time
   * @param {number} [cursor]
   * @returns {void}
   */
  seek(time, cursor) {
    const { frames } = this.history;
    const end = cursor === undefined ? this.#end : Math.max(this.#end, time);
    if (!frames[0] && !this.#feed.recording) return;
    const history = this.#pause?.history ?? new History([...frames]);
    const moment = Math.max(this.#start, Math.min(end, time));
    this.#pause = { history, agent: this.agent, end, time: moment, cursor };
    this.#lead = undefined;
  }

  /**
   * @param {-1 | 1} step
   * @returns {void}
   */
  #step(step) {
    this.seek(this.history.nextChange(this.time, step) ?? this.time);
  }

  /**
   * @param {number | undefined} selected A node of the tree that is shown.
   * @returns {void}
   */
  show(selected) {
    const end = this.#end;
    const back = end - this.time;
    const { recording, state } = this.#feed;
    const span = recording ? Math.max(end - this.#start, 0.001) : SPAN;
    if (this.#slider.min !== `${-span}`) this.#slider.min = `${-span}`;
    setText(this.#button, !this.isPaused ? "Pause" : recording ? "Play" : "Resume");
    const lag = `${back > 0 ? "−" : ""}${back.toFixed(2)} s`;
    setText(this.#clock, recording ? `${this.time.toFixed(2)} s` : this.#pause ? lag : "now");
    part("step").hidden = !state.controls?.canStop;
    if (this.#slider.valueAsNumber !== -back) this.#slider.valueAsNumber = -back;

    const pen = this.#surface.begin();
    const { width, height } = this.#surface;
    /** @type {(time: number) => number} */
    const xOf = (time) =>
      INSET + (width - 2 * INSET) * Math.max(0, 1 - Math.max(0, end - time) / span);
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
    const activities = this.#feed.recording?.overview.activities ?? activitiesIn(this.history);
    pen.font = `11px ${theme.sans}`;
    for (const [start, end, title] of activities) {
      const [left, right] = [xOf(start), xOf(end)];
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
