// Finds things in the whole folder: files, nodes, the uses of a key and the callers of a file.

import { pick } from "./dialogs.js";
import { tell } from "./store.js";

/** @typedef {import("./navigation.js").Place & { name?: string | null, text: string }} Spot */
/** @typedef {{ key: string, isOwn: boolean }} Key An own key is a `param` or a `local` of the open file. */

/**
 * @typedef {object} Survey
 * @property {Spot[]} spots
 * @property {(Key & { spot: Spot, role: string })[]} uses
 * @property {{ spot: Spot, file: string }[]} calls
 */

const ROLES = ["Writes", "Reads", "Declares"];

export class Search {
  #store;
  #canvas;
  #navigation;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   * @param {import("./navigation.js").Navigation} navigation
   */
  constructor(store, canvas, navigation) {
    this.#store = store;
    this.#canvas = canvas;
    this.#navigation = navigation;
  }

  /** @returns {Promise<void>} */
  async files() {
    const file = await pick(
      "Open",
      this.#store.state.files.map((title) => ({ title })),
    );
    if (file) await this.#navigation.go({ file: file.title });
  }

  /** @returns {Promise<void>} */
  async everything() {
    const { survey } = await this.#store.send("Survey");
    const spots = survey?.spots.sort((a, b) => Number(!a.name) - Number(!b.name));
    if (spots)
      await this.#offer(
        "Search every file",
        spots.map((spot) => ({ spot })),
      );
  }

  /** @returns {Promise<void>} */
  async callers() {
    const [{ survey }, { file }] = [await this.#store.send("Survey"), this.#store.state];
    const calls = survey?.calls.filter((it) => it.file === file);
    if (calls) await this.#offer(`Who runs \`${file}\``, calls);
  }

  /**
   * @param {Key} wanted
   * @returns {Promise<void>}
   */
  async uses({ key, isOwn }) {
    const uses = (await this.#uses())?.filter((it) => it.key === key && it.isOwn === isOwn);
    const found = ROLES.flatMap((role) => uses?.filter((it) => it.role === role) ?? []);
    if (uses) await this.#offer(`Who uses \`${key}\``, found);
  }

  /**
   * Asks for a key. Those of the selected node come first, and then those of its file.
   * @param {string} title
   * @param {(key: Key) => Promise<void>} act
   * @returns {Promise<void>}
   */
  async withKey(title, act) {
    const uses = await this.#uses();
    if (!uses) return;
    const here = uses.filter((it) => it.spot.file === this.#store.state.file);
    const selected = JSON.stringify(this.#canvas.current?.item ?? null);
    const groups = {
      "Selected node": here.filter((it) => JSON.stringify(it.spot.item) === selected),
      "This file": here,
      "Other files": uses,
    };
    /** @type {Map<string, Key & import("./dialogs.js").Option>} */
    const options = new Map();
    for (const [category, group] of Object.entries(groups)) {
      for (const { key, isOwn } of group) {
        const [id, about] = [`${isOwn} ${key}`, isOwn ? "A parameter or a local" : ""];
        if (!options.has(id)) options.set(id, { title: key, category, about, key, isOwn });
      }
    }
    const chosen = await pick(title, [...options.values()]);
    if (chosen) await act(chosen);
  }

  /** @returns {Promise<Survey["uses"] | undefined>} Those of the keys that the open file can name. */
  async #uses() {
    const { survey } = await this.#store.send("Survey");
    return survey?.uses.filter((it) => !it.isOwn || it.spot.file === this.#store.state.file);
  }

  /**
   * @param {string} title
   * @param {{ spot: Spot, role?: string }[]} found
   * @returns {Promise<void>}
   */
  async #offer(title, found) {
    if (found.length === 0) return tell(`${title}: nothing in this folder`);
    const options = found.map(({ spot, role }) => ({
      spot,
      title: spot.name ?? spot.text,
      category: role,
      about: spot.name ? `${spot.file} · ${spot.text}` : spot.file,
    }));
    const chosen = await pick(title, options);
    if (chosen) await this.#navigation.go(chosen.spot);
  }
}
