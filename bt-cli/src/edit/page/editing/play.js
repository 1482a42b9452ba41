// The running tree: its colors on the sheet, its world and its blackboard.

import { part, setText } from "../dom.js";
import { Feed } from "../live/feed.js";
import { showBlackboard } from "../panels/blackboard.js";
import { WorldPanel } from "../panels/world.js";

/** @typedef {import("../canvas/paint.js").Glow} Glow */

export class Play {
  /** Made when it is first needed, since it never stops asking. @type {Feed | undefined} */
  #feed;
  #world = new WorldPanel();

  /** @returns {unknown} */
  pause() {
    return this.#feed?.order("pace", { to: this.#feed.state.controls?.isStopped ? "go" : "stop" });
  }

  /** @returns {unknown} */
  step() {
    return this.#feed?.order("pace", { to: "step" });
  }

  /**
   * @param {import("./store.js").State} state
   * @returns {(Glow | undefined)[]} One for each node of the sheet.
   */
  show({ play, file, sheet }) {
    if (play) this.#feed ??= new Feed();
    const feed = play ? this.#feed : undefined;
    const frame = feed?.history.at(feed.now);
    const isStopped = feed?.state.controls?.isStopped;
    this.#world.show(frame);
    part("board-panel").hidden = !feed;
    setText(part("do-pause"), isStopped ? "Resume" : "Pause");
    if (!feed || !play) return [];
    showBlackboard(feed.history, feed.now);
    setText(
      part("play-state"),
      play.isBehind ? "the last version without errors" : isStopped ? "paused" : play.file,
    );

    const [, cards] = play.versions.findLast(([first]) => first <= (frame?.serial ?? 0)) ?? [];
    /** A subtree may run in several places. @type {Map<number, Glow>} */
    const glows = new Map();
    for (const [row, glow] of feed.history.glows(feed.now).entries()) {
      const [home, id = 0] = cards?.[row] ?? [];
      if (glow && home === file && glows.get(id)?.tone !== "running") glows.set(id, glow);
    }
    return sheet?.nodes.map((it) => glows.get(it.id)) ?? [];
  }
}
