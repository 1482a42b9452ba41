// What the server holds, and the one way to change it. Requests go one after another.

import { part, prose } from "../dom.js";
import { demand } from "../server.js";

/** @typedef {{ name: string, type: string, words: string[], default: string | null }} Field */
/** @typedef {{ text: string, fault: string | null, flag: boolean | null }} Value */
/** @typedef {{ Node: number } | { Note: number }} Item */

/**
 * @typedef {object} Kind
 * @property {string} key
 * @property {string} category
 * @property {string} about
 * @property {string} icon
 * @property {boolean} takesChildren
 * @property {boolean} isRoot
 * @property {Field[]} fields
 */

/**
 * @typedef {object} Node
 * @property {number} id
 * @property {string} key
 * @property {string | null} name
 * @property {number} x
 * @property {number} y
 * @property {Value[]} values
 * @property {number | null} parent
 * @property {boolean} isOff
 */

/**
 * @typedef {object} Problem
 * @property {boolean} isError
 * @property {string} message
 * @property {string | null} help
 * @property {string} place
 * @property {number | null} node
 * @property {number | null} setting
 */

/**
 * @typedef {object} Sheet
 * @property {string} name
 * @property {Node[]} nodes
 * @property {{ x: number, y: number, text: string }[]} notes
 * @property {Problem[]} problems
 * @property {[boolean, boolean]} steps Whether there is one to undo, and one to redo.
 * @property {Record<string, string[]>} offers Completions, by the type of a field.
 * @property {string} newFile
 */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {string[]} files
 * @property {{ file: string, isUnsaved: boolean }[]} tabs
 * @property {string | null} file
 * @property {boolean} [hasConflict]
 * @property {string | null} [trouble]
 * @property {{ file: string, cards: ([string, number] | null)[], isBehind: boolean } | null} [play]
 * @property {Sheet} [sheet]
 * @property {Kind[]} [kinds]
 */

/**
 * @typedef {object} Answer
 * @property {State} [state]
 * @property {string} [refusal]
 * @property {string} [warning]
 * @property {Item[]} [added]
 * @property {string} [text]
 * @property {string} [missing]
 */

let fading = 0;

/**
 * @param {string} text
 * @param {boolean} [isBad]
 * @returns {void}
 */
export function tell(text, isBad = false) {
  const message = part("message");
  message.replaceChildren(...(text ? prose(text) : []));
  message.className = isBad ? "failed" : "";
  clearTimeout(fading);
  // Bad news stays until the next action.
  if (text && !isBad) fading = setTimeout(() => tell(""), 2500);
}

export class Store {
  /** @type {State} */
  state = { revision: 0, files: [], tabs: [], file: sessionStorage.getItem("file") };
  /** @type {(added: Item[] | undefined) => void} */
  onChange = () => {};
  #queue = Promise.resolve();
  #lastAction = this.#queue;
  #isLost = false;

  /**
   * @param {string | object} action As `Action` in editor.rs.
   * @returns {Promise<Answer>}
   */
  send(action) {
    const answer = this.#queue.then(() => this.#exchange(action));
    this.#queue = answer.then(() => {});
    if (action !== "Look") this.#lastAction = this.#queue;
    return answer;
  }

  /**
   * @param {object} edit As `Edit` in bt-compiler.
   * @returns {Promise<Answer>}
   */
  edit(edit) {
    return this.send({ Edit: edit });
  }

  /** @returns {Promise<void>} Once all that the user has asked for has been answered. */
  settled() {
    return this.#lastAction;
  }

  /**
   * @param {string | object} action
   * @returns {Promise<Answer>}
   */
  async #exchange(action) {
    const { file, revision } = this.state;
    const body = JSON.stringify({ file, revision, action });
    const wasLost = this.#isLost;
    this.#isLost = false;
    /** @type {Answer} */
    const answer = await demand("edit", {}, { method: "POST", body }).catch((error) => {
      this.#isLost = true;
      return { refusal: error instanceof TypeError ? "No answer from `bt edit`." : error.message };
    });
    const complaint = answer.refusal ?? answer.warning;
    if (complaint || wasLost || action !== "Look") tell(complaint ?? "", true);
    this.state = answer.state ?? this.state;
    if (this.state.file) sessionStorage.setItem("file", this.state.file);
    if (answer.state || action !== "Look") this.onChange(answer.added);
    return answer;
  }
}
