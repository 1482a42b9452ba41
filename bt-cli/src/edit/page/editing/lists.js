// Lists of rows that lead somewhere on a sheet.

import { element, onClick, part } from "../dom.js";

/**
 * @param {() => unknown} go
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function row(go, ...children) {
  return onClick(element("button", "row", ...children), () => {
    part("tree").focus();
    go();
  });
}

/**
 * The arrows move among a list's rows, and a letter goes to the next row that begins with it.
 * @param {HTMLElement} list
 * @returns {void}
 */
export function listenInList(list) {
  list.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...list.querySelectorAll("button")].filter((it) => it.tabIndex >= 0);
    const place = rows.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const begins = (/** @type {HTMLElement} */ it) =>
      it.textContent?.[0]?.toLowerCase() === event.key.toLowerCase();
    const next = step ? rows[place + step] : [...rows.slice(place + 1), ...rows].find(begins);
    if (next) event.preventDefault();
    next?.focus();
  });
}

/**
 * Scrolls a row that is out of sight to the middle of its list, where its neighbors show too.
 * @param {HTMLElement} list
 * @param {Element | null | undefined} line
 * @returns {void}
 */
export function scrollTo(list, line) {
  const [frame, box] = [list.getBoundingClientRect(), line?.getBoundingClientRect()];
  if (box && (box.top < frame.top || box.bottom > frame.bottom))
    list.scrollTop += (box.top + box.bottom - frame.top - frame.bottom) / 2;
}
