// The selected node: what it is, what it holds, what it has done, and why it did not run.

import { element, part, prose, refill, setText } from "../dom.js";
import { countsAt } from "../live/counts.js";
import { whyEnded, whySkipped } from "../live/events.js";
import { pausedIn } from "../live/history.js";
import { showPairs } from "./blackboard.js";

/** @typedef {import("../live/history.js").TreeNode} TreeNode */

/**
 * @param {import("./timeline.js").Timeline} timeline
 * @param {number | undefined} selected
 * @param {import("../live/history.js").Summary | undefined} totals Those of a whole recording.
 * @returns {void}
 */
export function showInspector({ history, time, cursor }, selected, totals) {
  const [frame, id] = [history.at(time), selected ?? -1];
  const node = frame?.tree.nodes[id];
  refill(part("inspector"), node, () =>
    node
      ? describe(node)
      : [element("p", "muted", "Select a node to see its settings and its source.")],
  );
  const notes = frame?.notes.filter(([owner]) => owner === id).map(([, ...pair]) => pair) ?? [];
  showPairs(part("notes"), notes);
  const counts = node ? tell(countsAt(history, id, time, cursor)) : [];
  // A recording has the processor's time only now and then.
  const busy = totals?.epoch === frame?.tree.epoch ? totals?.counts[id]?.[5] : undefined;
  if (totals) counts.splice(2, 1, ...(busy === undefined ? [] : [["CPU in all", inMs(busy)]]));
  showPairs(part("counts"), counts);

  showCause(part("why-skipped"), node && frame && whySkipped(frame, id, cursor));
  const ended = node && whyEnded(history, id, time, cursor);
  const since = `${Math.max(0, time - (ended?.time ?? 0)).toFixed(1)} s ago`;
  showCause(part("why-ended"), ended && { ...ended, text: `Last run ${ended.text} · ${since}` });

  const latest = node && history.latest(id, time);
  const age = `${latest?.isAtLeast ? "over " : ""}${latest?.age.toFixed(1)} s`;
  const words = latest?.tone === "running" ? `running for ${age}` : `${latest?.tone} ${age} ago`;
  const isPaused = frame !== undefined && pausedIn(frame).has(id);
  const state = isPaused ? "paused" : latest ? words : "not ticked lately";
  part("node-state").className = isPaused ? "paused" : (latest?.tone ?? "");
  setText(part("node-state"), node ? state : "");
}

/**
 * @param {HTMLElement} button It leads to the node that decided.
 * @param {import("../live/history.js").Cause | undefined} cause
 * @returns {void}
 */
function showCause(button, cause) {
  button.hidden = !cause;
  button.dataset.node = `${cause?.node}`;
  setText(button, cause?.text ?? "");
}

/**
 * @param {number} seconds
 * @returns {string}
 */
function inMs(seconds) {
  return `${(seconds * 1000).toFixed(2)} ms`;
}

/**
 * @param {number[]} counts
 * @returns {string[][]}
 */
function tell([runs, successes, failures, aborts, seconds = 0, busy = 0]) {
  return [
    ["runs", `${runs}: ✓ ${successes} ✕ ${failures} ■ ${aborts}`],
    ["time", `${seconds.toFixed(1)} s`],
    ["CPU", inMs(busy)],
  ];
}

/**
 * @param {TreeNode} node
 * @returns {HTMLElement[]}
 */
function describe(node) {
  const settings = node.settings.map(({ name, value, isDefault }, place) => {
    const shown = isDefault
      ? element("dd", "muted", `${value} (default)`)
      : element("dd", "", value);
    return element("div", "", element("dt", "", name || `${place + 1}`), shown);
  });
  return [
    element("h3", "", node.title),
    element("p", "muted", ...prose(node.about)),
    ...(settings.length > 0 ? [element("dl", "", ...settings)] : []),
    element("code", "", element("span", "muted", node.source), node.label),
  ];
}
