// Names come from files and from the game, so they only ever reach the page as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves equal text alone, which keeps the reader's selection and spares a layout.
 * @param {HTMLElement} target
 * @param {string} text
 * @returns {void}
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * A click leaves the focus where it is, or else Space would press the button again.
 * @param {HTMLElement} button
 * @param {(button: HTMLElement) => unknown} act
 * @returns {HTMLElement} The button.
 */
export function onClick(button, act) {
  button.addEventListener("click", () => act(button));
  button.addEventListener("mousedown", (event) => event.preventDefault());
  return button;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function part(id) {
  return byId(id, HTMLElement);
}

/** @type {WeakMap<HTMLElement, string>} */
const contents = new WeakMap();

/**
 * Makes an element's children anew, but only if what they are made from has changed.
 * @param {HTMLElement} target
 * @param {unknown} source
 * @param {() => (Node | string)[]} make
 * @returns {void}
 */
export function refill(target, source, make) {
  const json = JSON.stringify(source) ?? "";
  if (contents.get(target) === json) return;
  contents.set(target, json);
  const { scrollTop } = target;
  target.replaceChildren(...make());
  target.scrollTop = scrollTop;
}

/**
 * The catalog sets code off with backticks.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function prose(text) {
  return text.split("`").map((piece, place) => (place % 2 ? element("i", "", piece) : piece));
}

/**
 * @param {EventTarget | null} target
 * @returns {boolean}
 */
export function takesText(target) {
  const isText = target instanceof HTMLInputElement && ["search", "text"].includes(target.type);
  return isText || target instanceof HTMLTextAreaElement;
}

/** @type {Record<string, string>} */
const SIGNS = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };

/**
 * A non-Latin layout types another character, and so does a Mac with Alt. The key's place counts then.
 * @param {KeyboardEvent} event
 * @returns {string} The key, as shortcuts name it.
 */
export function keyOf({ key, code, altKey }) {
  const isForeign = /[^ -~]/.test(key);
  if (code.startsWith("Key") && (altKey || isForeign)) return code.slice(3);
  return (isForeign && SIGNS[code]) || key;
}
