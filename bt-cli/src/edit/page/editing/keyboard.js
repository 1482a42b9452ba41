// Gives each key to a command or to a field. A quick hand is ahead of the server, so keys wait their
// turn, and each goes to whatever the keys before it have opened.

import { keyOf, part, takesText } from "../dom.js";
import { sleep } from "../server.js";
import { dialog } from "./dialogs.js";

/** @typedef {import("./shortcuts.js").Command} Command */

const IN_ANY_FIELD = ["Escape", "Ctrl+S", "Ctrl+O", "Ctrl+Shift+F"];
/** What is typed in the settings is in the file's history, so they have none of their own. */
const IN_SETTINGS = ["Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y"];

export class Keyboard {
  /** @type {(text: string) => void} */
  onPaste = () => {};
  /** @type {(() => void)[]} */
  #waiting = [];
  /** On Linux, a middle click pastes. Here it pans. */
  #wasMiddleButton = false;
  #all;
  #store;

  /**
   * @param {Command[]} all
   * @param {import("./store.js").Store} store
   */
  constructor(all, store) {
    this.#all = all;
    this.#store = store;
    document.addEventListener("keydown", (event) => this.#press(event));
    document.addEventListener("pointerup", ({ button }) => {
      this.#wasMiddleButton = button === 1;
    });
    document.addEventListener("paste", ({ target, clipboardData }) => {
      const text = clipboardData?.getData("text/plain") ?? "";
      if (!takesText(target) && !dialog.open && !this.#wasMiddleButton)
        this.#inTurn(() => this.onPaste(text));
    });
    document.addEventListener("click", () => {
      const isNowhere = document.activeElement === document.body;
      if (isNowhere && getSelection()?.type !== "Range") part("tree").focus();
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #press(event) {
    this.#wasMiddleButton = false;
    if (event.defaultPrevented || event.isComposing) return;
    const keys = spell(event);
    const isAhead =
      this.#waiting.length > 0 || (this.#store.isBusy && event.target === part("tree"));
    const isTaken = isAhead ? isTyped(event) || this.#named(keys) : this.#command(keys);
    if (!isTaken) return;
    event.preventDefault();
    this.#inTurn(() => {
      const command = this.#command(keys);
      if (!command) typeLate(event);
      else if (!command.needs || command.needs()) command.run?.(event);
    });
  }

  /**
   * @param {string} keys
   * @returns {Command | undefined}
   */
  #named(keys) {
    return this.#all.find((it) => it.run && it.keys.split(", ").includes(keys));
  }

  /**
   * @param {string} keys
   * @returns {Command | undefined} What they mean where the focus is now.
   */
  #command(keys) {
    const focus = document.activeElement;
    const isMeant =
      focus === part("tree") ||
      IN_ANY_FIELD.includes(keys) ||
      (IN_SETTINGS.includes(keys) && part("settings").contains(focus)) ||
      (keys.startsWith("Ctrl+") && !takesText(focus) && getSelection()?.type !== "Range");
    return isMeant && !dialog.open ? this.#named(keys) : undefined;
  }

  /**
   * @param {() => void} job
   * @returns {void}
   */
  #inTurn(job) {
    if (this.#waiting.push(job) === 1) void this.#catchUp();
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    while (this.#waiting.length > 0) {
      if (this.#store.isBusy) await this.#store.settled();
      else {
        try {
          this.#waiting.shift()?.();
        } catch (error) {
          reportError(error);
        }
      }
      // A command goes on after its answer, and may then open a dialog.
      if (this.#waiting.length > 0) await sleep(0);
    }
  }
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isTyped({ key, ctrlKey, metaKey, altKey }) {
  // Windows reports AltGr as Ctrl and Alt.
  return [...key].length === 1 && !metaKey && (!ctrlKey || altKey);
}

/**
 * Does what a key would have done in the field that now has the focus. It never presses a button,
 * since the user has not seen the question.
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function typeLate(event) {
  const [{ key }, focus] = [event, document.activeElement];
  if (key === "Escape") dialog.close();
  if (!takesText(focus) || key === "Escape") return;
  const field = /** @type {HTMLInputElement} */ (focus);
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  if (isTyped(event)) field.setRangeText(key, start, end, "end");
  else if (key === "Backspace") field.setRangeText("", Math.max(0, Math.min(start, end - 1)), end);
  else {
    field.dispatchEvent(new KeyboardEvent("keydown", { key }));
    if (key === "Enter") field.form?.requestSubmit();
    return;
  }
  field.dispatchEvent(new Event("input"));
}

/**
 * @param {KeyboardEvent} event
 * @returns {string} As the list of commands writes it. The command key counts as Ctrl.
 */
function spell(event) {
  const [{ key, ctrlKey, metaKey, altKey, shiftKey }, letter] = [event, keyOf(event)];
  const name =
    letter.length === 1
      ? letter.toUpperCase().replace(" ", "Space")
      : key.replace(/^Arrow.*/, "Arrow");
  const isSign = /^[^A-Z]$/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shiftKey && !isSign ? "Shift+" : ""}${name}`;
}
