// The keys, fields and held events. One that has just changed lights up.

import { element, part, refill, setText } from "../dom.js";
import { boardOf } from "../live/history.js";

/**
 * @param {import("../live/history.js").History} history
 * @param {number} time
 * @returns {void}
 */
export function showBlackboard(history, time) {
  const [list, frame] = [part("blackboard"), history.at(time)];
  const entries = frame ? boardOf(frame) : [];
  const fresh = history.freshness(time);
  showPairs(list, entries, frame ? "No keys or fields" : "");
  for (const [place, [name]] of entries.entries()) {
    const row = list.children[place];
    if (row instanceof HTMLElement)
      row.style.setProperty("--fresh", (fresh.get(name) ?? 0).toFixed(2));
  }
}

/**
 * @param {HTMLElement} list
 * @param {string[][]} pairs Names and values.
 * @param {string} [otherwise]
 * @returns {void}
 */
export function showPairs(list, pairs, otherwise = "") {
  const names = pairs.map(([name]) => name ?? "");
  refill(list, [names, otherwise], () => {
    const rows = names.map((name) =>
      element("div", "", element("dt", "", name), element("dd", "")),
    );
    return rows.length > 0 || !otherwise ? rows : [element("div", "muted", otherwise)];
  });
  for (const [place, value] of [...list.querySelectorAll("dd")].entries()) {
    const text = pairs[place]?.[1] ?? "";
    setText(value, text);
    value.classList.toggle("muted", text === "empty" || text === "_");
  }
}
