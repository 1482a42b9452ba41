// The ways around a tree: the buttons and their keys, the search, and the running path.

import { byId, element, keyOf, onClick, part, setText, takesText } from "../dom.js";
import { pausedIn, runningIn } from "../live/history.js";

/** The button that each key presses. @type {Record<string, string>} */
const SHORTCUTS = {
  " ": "pause",
  ",": "earlier",
  ".": "later",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  "[": "event-before",
  "]": "event-after",
  c: "compact",
  s: "step",
  f: "fit",
  r: "follow",
  u: "unfold",
};

export class Toolbar {
  #find = byId("find", HTMLInputElement);
  #matches = byId("matches", HTMLElement);
  #running = byId("running", HTMLElement);
  /** @type {import("../live/history.js").TreeNode[]} */
  #nodes = [];
  /** @type {string | undefined} */
  #path;
  /** @type {number[]} */
  #tips = [];
  #follows = false;
  #canvas;

  /** @param {import("../canvas/tree-canvas.js").TreeCanvas} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    onClick(part("fit"), () => canvas.fit());
    onClick(part("unfold"), () => canvas.unfoldAll());
    onClick(part("zoom-in"), () => canvas.camera.zoom(1.3));
    onClick(part("zoom-out"), () => canvas.camera.zoom(1 / 1.3));
    onClick(part("compact"), (button) => canvas.setCompact(toggle(button)));
    onClick(part("follow"), (button) => {
      this.#follows = toggle(button);
      this.#tips = [];
      this.#path = undefined;
    });
    this.#find.addEventListener("input", () => this.#search());
    this.#find.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      const next = canvas.marked.find((id) => id > (canvas.selected?.id ?? -1)) ?? canvas.marked[0];
      if (next !== undefined) canvas.select(next);
    });
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * @param {import("../live/history.js").TreeNode[]} nodes
   * @returns {void}
   */
  setTree(nodes) {
    this.#nodes = nodes;
    this.#path = undefined;
    this.#running.replaceChildren();
    this.#search();
  }

  /**
   * @param {import("../live/history.js").Frame | undefined} frame
   * @returns {void}
   */
  show(frame) {
    const { path, tips } = frame ? runningIn(frame) : { path: [], tips: this.#tips };
    const paused = frame ? pausedIn(frame) : new Set();
    const shown = `${path} ${[...paused]}`;
    if (shown === this.#path) return;
    this.#path = shown;
    const steps = path.map((id) => {
      const [node, isTip] = [this.#nodes[id], tips.includes(id)];
      const text = isTip ? `${node?.label}${paused.has(id) ? " (paused)" : ""}` : `${node?.title}`;
      const step = element("button", isTip ? "tip" : "", text);
      step.tabIndex = -1;
      return onClick(step, () => this.#canvas.select(id));
    });
    this.#running.replaceChildren(...steps);
    // Of the branches of a parallel, the one that has just moved on.
    const tip = tips.find((id) => !this.#tips.includes(id));
    this.#tips = tips;
    if (this.#follows && tip !== undefined) this.#canvas.reveal(tip);
  }

  /** @returns {void} */
  #search() {
    const text = this.#find.value.trim().toLowerCase();
    const found = this.#nodes.flatMap((node, id) =>
      text && textOf(node).includes(text) ? [id] : [],
    );
    this.#canvas.marked = found;
    setText(this.#matches, text ? `${found.length} found` : "");
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #key(event) {
    const isTyping = takesText(event.target);
    const isPressing = event.key === " " && event.target instanceof HTMLButtonElement;
    if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
    const button = SHORTCUTS[keyOf(event).toLowerCase()];
    if (button && !part(button).hidden) part(button).click();
    else if (event.key === "/") this.#find.select();
    else return;
    event.preventDefault();
  }
}

/**
 * All that was written of a node. A label is cut short, and has its quotes escaped.
 * @param {import("../live/history.js").TreeNode} node
 * @returns {string}
 */
function textOf({ label, title, detail }) {
  const whole = `${title}(${detail})`;
  return [label, whole, whole.replace(/\\(.)/g, "$1")].join("\n").toLowerCase();
}

/**
 * @param {HTMLElement} button
 * @returns {boolean} Whether it is now pressed.
 */
function toggle(button) {
  const isPressed = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", `${isPressed}`);
  return isPressed;
}
