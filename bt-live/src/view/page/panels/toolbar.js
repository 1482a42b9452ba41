// The ways around a tree: the buttons and their keys, the search, and the running path.

import { byId, element, setText } from "../dom.js";
import { runningIn } from "../live/history.js";

/** The button that each key presses. @type {Record<string, string>} */
const SHORTCUTS = {
  " ": "pause",
  ",": "earlier",
  ".": "later",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  c: "compact",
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
  #follows = false;
  #canvas;

  /** @param {import("../canvas/tree-canvas.js").TreeCanvas} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    onClick("fit", () => canvas.fit());
    onClick("unfold", () => canvas.unfoldAll());
    onClick("zoom-in", () => canvas.camera.zoom(1.3));
    onClick("zoom-out", () => canvas.camera.zoom(1 / 1.3));
    onClick("compact", (button) => canvas.setCompact(toggle(button)));
    onClick("follow", (button) => {
      this.#follows = toggle(button);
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
   * @param {import("../live/history.js").Frame} frame
   * @returns {void}
   */
  show(frame) {
    const { path, tips } = runningIn(frame);
    if (path.join() === this.#path) return;
    this.#path = path.join();
    const steps = path.map((id) => {
      const [node, isTip] = [this.#nodes[id], tips.includes(id)];
      const step = element("button", isTip ? "tip" : "", (isTip ? node?.label : node?.title) ?? "");
      step.addEventListener("click", () => this.#canvas.select(id));
      return step;
    });
    this.#running.replaceChildren(...steps);
    if (this.#follows && tips[0] !== undefined) this.#canvas.reveal(tips[0]);
  }

  /** @returns {void} */
  #search() {
    const text = this.#find.value.trim().toLowerCase();
    const found = this.#nodes.flatMap((node, id) =>
      text && node.label.toLowerCase().includes(text) ? [id] : [],
    );
    this.#canvas.marked = found;
    setText(this.#matches, text ? `${found.length} found` : "");
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #key(event) {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    const isPressing = event.key === " " && event.target instanceof HTMLButtonElement;
    if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey) return;
    const button = SHORTCUTS[event.key.toLowerCase()];
    if (button) byId(button, HTMLElement).click();
    else if (event.key === "/") this.#find.select();
    else return;
    event.preventDefault();
  }
}

/**
 * @param {string} id
 * @param {(button: HTMLElement) => void} act
 * @returns {void}
 */
function onClick(id, act) {
  const button = byId(id, HTMLElement);
  button.addEventListener("click", () => act(button));
  // With the focus on it, Space would press it again instead of pausing.
  button.addEventListener("mousedown", (event) => event.preventDefault());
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
