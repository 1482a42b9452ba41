// The selected node: what it is, what it holds, what it has done, and why it did not run.

import { element, part, prose, refill, setText } from "../dom.js";
import { VERBS, whyNot } from "../live/events.js";
import { showPairs } from "./blackboard.js";

/** @typedef {import("../live/history.js").TreeNode} TreeNode */
/** @typedef {import("../live/history.js").History} History */

/**
 * @param {History} history
 * @param {number} time
 * @param {number | undefined} selected
 * @param {import("../live/feed.js").Census["summary"]} summary
 * @returns {void}
 */
export function showInspector(history, time, selected, summary) {
  const [frame, id] = [history.at(time), selected ?? -1];
  const node = frame?.tree.nodes[id];
  refill(part("inspector"), node, () =>
    node
      ? describe(node)
      : [element("p", "muted", "Select a node to see its settings and its source.")],
  );
  const notes = frame?.notes.filter(([owner]) => owner === id).map(([, ...pair]) => pair) ?? [];
  showPairs(part("notes"), notes);
  const counts = summary?.epoch === frame?.tree.epoch ? summary?.counts[id] : undefined;
  showPairs(part("counts"), counts ? tell(counts) : []);
  setText(part("why"), node ? why(history, id, time) : "");

  const latest = node && history.latest(id, time);
  const age = `${latest?.isAtLeast ? "over " : ""}${latest?.age.toFixed(1)} s`;
  const words = latest?.tone === "running" ? `running for ${age}` : `${latest?.tone} ${age} ago`;
  part("node-state").className = latest?.tone ?? "";
  setText(part("node-state"), latest ? words : node ? "not ticked lately" : "");
}

/**
 * @param {History} history
 * @param {number} id
 * @param {number} time
 * @returns {string}
 */
function why(history, id, time) {
  const spot = whyNot(history, id, time);
  if (!spot) return "";
  const event = spot.frame.events[spot.index] ?? 0;
  const age = Math.max(0, time - spot.frame.time).toFixed(1);
  return `${spot.verdict} ${spot.frame.tree.nodes[event >> 2]?.label} ${VERBS[event & 3]}, ${age} s ago`;
}

/**
 * @param {number[]} counts
 * @returns {string[][]}
 */
function tell([runs, successes, failures, aborts, seconds = 0, busy = 0]) {
  return [
    ["runs", `${runs}: ✓ ${successes} ✕ ${failures} ■ ${aborts}`],
    ["time", `${seconds.toFixed(1)} s, CPU ${(busy * 1000).toFixed(2)} ms`],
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
