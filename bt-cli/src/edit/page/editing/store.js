// What the server holds, and the one way to change it. Requests go one after another.

import { part, prose } from "../dom.js";
import { demand } from "../server.js";

/** @typedef {{ Node: number } | { Note: number }} Item */

/**
 * @typedef {object} Kind
 * @property {string} key
 * @property {string} category
 * @property {string} about
 * @property {string} icon
 * @property {boolean} takesChildren
 * @property {boolean} isRoot
 * @property {string[]} synonyms
 */

/**
 * One of a node's settings.
 * @typedef {object} Slot
 * @property {string} name
 * @property {string} type
 * @property {string} text
 * @property {number} [index] Its place in the node's line, if it is written there.
 * @property {string} [fault]
 * @property {boolean} [flag]
 * @property {string[]} [words]
 * @property {string} [hint]
 * @property {boolean} [isShared] Whether it names a state that other files go to.
 */

/**
 * @typedef {object} Declaration
 * @property {string} declares
 * @property {string} name
 * @property {string} type
 * @property {string[]} types
 * @property {string} value
 */

/**
 * @typedef {object} Node
 * @property {number} id
 * @property {string} key
 * @property {string | null} name
 * @property {number} x
 * @property {number} y
 * @property {Slot[]} slots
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
 * @property {Declaration[]} declarations
 * @property {Problem[]} problems
 * @property {[boolean, boolean]} steps Whether there is one to undo, and one to redo.
 * @property {Record<string, string[]>} offers Completions, by the type of a slot.
 */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {string[]} files
 * @property {{ file: string, unsaved: string | null, isGone: boolean }[]} tabs
 * @property {string | null} file
 * @property {boolean} [hasConflict]
 * @property {string | null} [trouble]
 * @property {{ file: string, versions: [number, ([string, number] | null)[]][], isBehind: boolean } | null} [play]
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
 * @property {string | null} [obstacle] Why a step of several files cannot be undone or redone.
 * @property {import("./file-commands.js").Preview} [preview]
 * @property {import("./search.js").Survey} [survey]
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
  #unanswered = 0;
  #isLost = false;

  /**
   * @param {string | object} action As `Action` in request.rs.
   * @returns {Promise<Answer>}
   */
  send(action) {
    const weight = action === "Look" ? 0 : 1;
    this.#unanswered += weight;
    const answer = this.#queue
      .then(() => this.#exchange(action))
      .finally(() => {
        this.#unanswered -= weight;
      });
    this.#queue = answer.then(() => {}, reportError);
    return answer;
  }

  /**
   * @param {string | object} action As `FileAction` in request.rs.
   * @param {string | null} [file] The one in sight now, even if another is on its way.
   * @returns {Promise<Answer>}
   */
  act(action, file = this.state.file) {
    return file ? this.send({ OnFile: [file, action] }) : Promise.resolve({});
  }

  /**
   * @param {...object} edits As `Edit` in bt-compiler. Together they are one step.
   * @returns {Promise<Answer>}
   */
  edit(...edits) {
    return this.act({ Edit: edits });
  }

  /** @returns {boolean} Whether something that the user has asked for has no answer yet. */
  get isBusy() {
    return this.#unanswered > 0;
  }

  /** @returns {Promise<void>} Once all requests so far have been answered. */
  settled() {
    return this.#queue;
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
