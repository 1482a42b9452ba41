// Questions to the user. Each answers with nothing if it is dismissed.

import { byId, element, onClick, part, prose } from "../dom.js";

/** @typedef {{ title: string, category?: string, about?: string, synonyms?: string[] }} Option */
/** @typedef {import("../canvas/gestures.js").Point} Point */

const MAX_ROWS = 200;

export const dialog = byId("dialog", HTMLDialogElement);
// The second half of a double-click was aimed at what opened the dialog.
dialog.addEventListener("mousedown", ({ clientX: x, clientY: y, detail }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (detail < 2 && (x < left || x > right || y < top || y > bottom)) dialog.close();
});
dialog.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/**
 * @template T
 * @param {string} title
 * @param {(answer: (value: T) => void, form: HTMLFormElement) => Node[]} fill
 * @param {Point} [at] A point of the window, which makes it a menu.
 * @returns {Promise<T | undefined>}
 */
function open(title, fill, at) {
  return new Promise((resolve) => {
    const form = element("form", "", element("h3", "", ...prose(title)));
    form.addEventListener("submit", (event) => event.preventDefault());
    /** @type {(value: T) => void} */
    const answer = (value) => {
      dialog.close();
      part("tree").focus();
      resolve(value);
    };
    form.append(...fill(answer, form));
    dialog.onclose = () => dialog.open || resolve(undefined);
    dialog.replaceChildren(form);
    dialog.className = at ? "menu" : "";
    dialog.style.cssText = at ? `--x: ${at.x}px; --y: ${at.y}px` : "";
    dialog.showModal();
    form.querySelector("input")?.select();
  });
}

/**
 * @param {string} title
 * @param {string} value
 * @returns {Promise<string | undefined>}
 */
export function askText(title, value) {
  return open(title, (answer, form) => {
    const input = Object.assign(element("input", ""), {
      type: "text",
      value,
      ariaLabel: title,
      required: true,
    });
    form.addEventListener("submit", () => answer(input.value));
    return [input, element("div", "choices", element("button", "", "OK"))];
  });
}

/**
 * @param {string} title
 * @param {string[]} choices
 * @param {...HTMLElement} details
 * @returns {Promise<string | undefined>}
 */
export function choose(title, choices, ...details) {
  return open(title, (answer) => {
    const buttons = [...choices, "Cancel"].map((it) =>
      onClick(element("button", "", it), () => answer(it)),
    );
    buttons[0]?.toggleAttribute("autofocus");
    return [...details, element("div", "choices", ...buttons)];
  });
}

/**
 * @param {string} title
 * @param {HTMLElement} content
 * @returns {Promise<unknown>}
 */
export function present(title, content) {
  return open(title, () => [content]);
}

/**
 * A list with a search box. Enter takes the marked option, which the arrows move.
 * @template {Option} T
 * @param {string} title
 * @param {T[]} options
 * @param {Point} [at]
 * @returns {Promise<T | undefined>}
 */
export function pick(title, options, at) {
  /** @type {(answer: (value: T) => void, form: HTMLFormElement) => Node[]} */
  const fill = (answer, form) => {
    const search = Object.assign(element("input", ""), {
      type: "text",
      placeholder: "Search",
      ariaLabel: title,
    });
    const list = Object.assign(element("div", ""), { id: "options" });
    let [found, marked] = [options, 0];
    const rank = ranker(options);
    const show = () => {
      const rows = found.slice(0, MAX_ROWS).flatMap((option, place) => {
        const row = element(
          "button",
          "row",
          option.title,
          element("small", "muted", ...prose(option.about ?? "")),
        );
        Object.assign(row, { type: "button", tabIndex: -1, ariaCurrent: `${place === marked}` });
        onClick(row, () => answer(option));
        const isFirst = option.category && option.category !== found[place - 1]?.category;
        return isFirst ? [element("h2", "", option.category ?? ""), row] : [row];
      });
      if (found.length > MAX_ROWS)
        rows.push(element("p", "muted", `${found.length - MAX_ROWS} more. Type to narrow them.`));
      list.replaceChildren(
        ...(rows.length > 0 ? rows : [element("p", "muted", "Nothing matches.")]),
      );
      list.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
    };
    search.addEventListener("input", () => {
      [found, marked] = [rank(search.value), 0];
      show();
    });
    search.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const count = Math.min(found.length, MAX_ROWS);
      marked = (marked + step + count) % count;
      show();
    });
    form.addEventListener(
      "submit",
      () => found[marked] && answer(/** @type {T} */ (found[marked])),
    );
    show();
    return [search, list];
  };
  return open(title, fill, at);
}

/**
 * Those with the whole text as their title come first, and those that only have its words last.
 * @template {Option} T
 * @param {T[]} options
 * @returns {(search: string) => T[]}
 */
function ranker(options) {
  const plain = (text = "") =>
    text
      .toLowerCase()
      .replace(/[._ ]+/g, " ")
      .trim();
  const entries = options.map((option) => ({
    option,
    title: plain(option.title),
    category: plain(option.category),
    about: plain(option.about),
    synonyms: option.synonyms ?? [],
  }));
  return (search) => {
    const text = plain(search);
    if (!text) return options;
    const words = text.split(" ");
    const ranks = entries.map(({ option, title, category, about, synonyms }) => {
      const tests = [
        title === text,
        synonyms.includes(text),
        title.startsWith(text),
        title.includes(text),
        synonyms.some((it) => it.startsWith(text)),
        category.includes(text),
        words.every((it) => title.includes(it) || about.includes(it)),
      ];
      return { option, rank: tests.indexOf(true) };
    });
    const found = ranks.filter((it) => it.rank >= 0).sort((a, b) => a.rank - b.rank);
    return found.map((it) => it.option);
  };
}
