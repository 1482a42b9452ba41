// Questions to the user. Each answers with nothing if it is dismissed.

import { byId, element, onClick, part, prose } from "../dom.js";

/** @typedef {{ title: string, category: string, about: string }} Option */

const dialog = byId("dialog", HTMLDialogElement);
dialog.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (x < left || x > right || y < top || y > bottom) dialog.close();
});

/**
 * @template T
 * @param {string} title
 * @param {(answer: (value: T) => void, form: HTMLFormElement) => Node[]} fill
 * @returns {Promise<T | undefined>}
 */
function open(title, fill) {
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
 * @returns {Promise<string | undefined>}
 */
export function choose(title, choices) {
  return open(title, (answer) => {
    const buttons = [...choices, "Cancel"].map((it) =>
      onClick(element("button", "", it), () => answer(it)),
    );
    return [element("div", "choices", ...buttons)];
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
 * @returns {Promise<T | undefined>}
 */
export function pick(title, options) {
  return open(title, (answer, form) => {
    const search = Object.assign(element("input", ""), {
      type: "text",
      placeholder: "Search",
      ariaLabel: title,
    });
    const list = Object.assign(element("div", ""), { id: "options" });
    let [found, marked] = [options, 0];
    const show = () => {
      const rows = found.flatMap((option, place) => {
        const row = element(
          "button",
          "row",
          option.title,
          element("small", "muted", ...prose(option.about)),
        );
        Object.assign(row, { type: "button", tabIndex: -1, ariaCurrent: `${place === marked}` });
        onClick(row, () => answer(option));
        const isFirst = option.category && option.category !== found[place - 1]?.category;
        return isFirst ? [element("h2", "", option.category), row] : [row];
      });
      list.replaceChildren(
        ...(rows.length > 0 ? rows : [element("p", "muted", "Nothing matches.")]),
      );
      list.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
    };
    search.addEventListener("input", () => {
      [found, marked] = [ranked(options, search.value), 0];
      show();
    });
    search.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      marked = (marked + step + found.length) % found.length;
      show();
    });
    form.addEventListener(
      "submit",
      () => found[marked] && answer(/** @type {T} */ (found[marked])),
    );
    show();
    return [search, list];
  });
}

/**
 * Those with the whole text as their title come first, and those with it only in their description last.
 * @template {Option} T
 * @param {T[]} options
 * @param {string} search
 * @returns {T[]}
 */
function ranked(options, search) {
  /** @type {(text: string) => string} */
  const plain = (text) =>
    text
      .trim()
      .toLowerCase()
      .replace(/[._ ]+/g, " ");
  const text = plain(search);
  /** @type {(option: Option) => number} */
  const rank = (option) => {
    const title = plain(option.title);
    const within = [option.title, option.category, option.about].map((it) =>
      plain(it).includes(text),
    );
    return [title === text, title.startsWith(text), ...within].indexOf(true);
  };
  return options.filter((it) => rank(it) >= 0).sort((a, b) => rank(a) - rank(b));
}
