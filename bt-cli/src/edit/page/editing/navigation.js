// Going to a file or a node, and back and forward again.

/** @typedef {{ file: string, item?: import("./store.js").Item }} Place */

export class Navigation {
  /** @type {{ back: Place[], forward: Place[] }} */
  places = { back: [], forward: [] };
  #store;
  #canvas;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./sheet-canvas.js").SheetCanvas} canvas
   */
  constructor(store, canvas) {
    this.#store = store;
    this.#canvas = canvas;
  }

  /** @returns {Place[]} None, if no file is open. */
  get #here() {
    const { file } = this.#store.state;
    return file ? [{ file, item: this.#canvas.current?.item }] : [];
  }

  /**
   * Remembers the present place, if something leads away from it.
   * @template T
   * @param {() => Promise<T>} go
   * @returns {Promise<T>}
   */
  async leave(go) {
    const before = this.#here;
    const result = await go();
    if (JSON.stringify(before) !== JSON.stringify(this.#here))
      this.places = { back: [...this.places.back, ...before], forward: [] };
    return result;
  }

  /**
   * @param {Place} place
   * @returns {Promise<void>}
   */
  go(place) {
    return this.leave(() => this.#show(place));
  }

  /**
   * @param {"back" | "forward"} way
   * @returns {Promise<void>}
   */
  async step(way) {
    const place = this.places[way].pop();
    if (!place) return;
    this.places[way === "back" ? "forward" : "back"].push(...this.#here);
    await this.#show(place);
  }

  /**
   * @param {Place} place
   * @returns {Promise<void>}
   */
  async #show({ file, item }) {
    const { refusal } = await this.#store.send({ Open: file });
    if (!refusal) this.#canvas.select(this.#canvas.find(item));
  }
}
