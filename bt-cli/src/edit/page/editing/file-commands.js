// The commands on whole files, and those that change several.

import { element, prose } from "../dom.js";
import { askText, choose } from "./dialogs.js";
import { tell } from "./store.js";

/**
 * @typedef {object} Preview
 * @property {string} stamp
 * @property {{ file: string, to: string, removed: string[], added: string[] }[]} files
 * @property {string[]} warnings
 */

export class FileCommands {
  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.store = store;
  }

  /** @returns {Promise<void>} */
  async create() {
    const folder = this.store.state.file?.replace(/[^/]*$/, "") ?? "";
    const name = await askText("New tree", `${folder}NewTree`);
    if (name) await this.store.send({ Create: name });
  }

  /** @returns {Promise<void>} */
  async save() {
    const { refusal } = await this.store.act("Save");
    const hasErrors = this.store.state.sheet?.problems.some((it) => it.isError);
    if (!refusal) tell(hasErrors ? "Saved, with errors" : "Saved");
  }

  /** @returns {Promise<void>} */
  async saveAs() {
    const { file } = this.store.state;
    const name = await askText("Save as", file ?? "");
    if (name) await this.store.act({ SaveAs: name }, file);
  }

  /**
   * Only the edits that the user was asked about can be discarded. Another page may make more.
   * @param {string | null} file
   * @returns {Promise<void>}
   */
  async close(file) {
    const { unsaved, isGone } = this.store.state.tabs.find((it) => it.file === file) ?? {};
    const question = `\`${file}\` ${isGone ? "is no longer on disk" : "has unsaved edits"}.`;
    const choice = unsaved ? await choose(question, ["Save", "Discard"]) : "Discard";
    if (choice === "Discard") await this.store.send({ Close: { file, discards: unsaved } });
    else if (choice === "Save" && !(await this.store.act("Save", file)).refusal)
      await this.store.send({ Close: { file } });
  }

  /** @returns {Promise<void>} */
  async move() {
    const { file } = this.store.state;
    const name = await askText(`Move or rename \`${file}\` to`, file ?? "");
    if (name) await this.#refactor(`Move \`${file}\``, { Move: name });
  }

  /**
   * @param {import("./search.js").Key} key
   * @returns {Promise<void>}
   */
  async renameKey({ key, isOwn }) {
    const name = await askText(`Rename \`${key}\` in ${isOwn ? "this" : "every"} file to`, key);
    const refactor = { RenameKey: { old: key, new: name, is_own: isOwn } };
    if (name) await this.#refactor(`Rename \`${key}\` to \`${name}\``, refactor);
  }

  /**
   * @param {number} id
   * @param {string} old
   * @returns {Promise<void>}
   */
  async renameState(id, old) {
    const name = await askText(`Rename the state \`${old}\` to`, old);
    if (name) await this.#refactor(`Rename \`${old}\` to \`${name}\``, { RenameState: [id, name] });
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  removeParameter(name) {
    return this.#refactor(`Remove the parameter \`${name}\``, { RemoveParameter: name });
  }

  /**
   * @param {string} title
   * @param {object} refactor As `Refactor` in refactor.rs.
   * @returns {Promise<void>}
   */
  async #refactor(title, refactor) {
    const { preview } = await this.store.act({ Refactor: [refactor, null] });
    if (!preview) return;
    const count = preview.files.length === 1 ? "1 file" : `${preview.files.length} files`;
    const yes = `Change and save ${count}`;
    if ((await choose(title, [yes], present(preview))) !== yes) return;
    const { refusal } = await this.store.act({ Refactor: [refactor, preview.stamp] });
    if (!refusal) tell(`Changed ${count}`);
  }
}

/**
 * @param {Preview} preview
 * @returns {HTMLElement}
 */
function present({ files, warnings }) {
  const changes = files.flatMap(({ file, to, removed, added }) => [
    element("h2", "", file === to ? file : `${file} → ${to}`),
    element("pre", "failed", removed.map((line) => `- ${line}`).join("\n")),
    element("pre", "succeeded", added.map((line) => `+ ${line}`).join("\n")),
  ]);
  const notes = warnings.map((it) => element("p", "running", ...prose(it)));
  return Object.assign(element("div", "", ...notes, ...changes), { id: "preview" });
}
