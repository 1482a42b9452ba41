// Breakpoints, jumps, the events of a tick, and changes to the agent.

import { byId, element, onClick, part, refill, setText } from "../dom.js";
import { seekEvent, VERBS } from "../live/events.js";
import { ENDINGS } from "../live/history.js";

/** @typedef {import("../live/history.js").Frame} Frame */

const WORDS = ["start", "success", "failure", "abort"];

export class Debugger {
  #force = byId("force", HTMLSelectElement);
  /** @type {HTMLElement[]} */
  #switches = [];
  #feed;
  #timeline;
  #canvas;

  /**
   * @param {import("../live/feed.js").Feed} feed
   * @param {import("./timeline.js").Timeline} timeline
   * @param {import("../canvas/tree-canvas.js").TreeCanvas} canvas
   */
  constructor(feed, timeline, canvas) {
    this.#feed = feed;
    this.#timeline = timeline;
    this.#canvas = canvas;
    feed.onHit = (frame) => {
      timeline.resume();
      this.#go({ frame, index: frame.hit ?? 0 });
    };
    part("moments").append(...WORDS.map((word, what) => this.#row(word, what)));
    onClick(part("event-before"), () => this.#stepEvent(-1));
    onClick(part("event-after"), () => this.#stepEvent(1));
    onClick(part("restart"), () => this.#order("change", { what: "restart" }));
    this.#force.addEventListener("change", () =>
      this.#order("change", { what: "force", name: this.#id, value: this.#force.value }, true),
    );
    for (const what of ["key", "event"]) {
      const form = byId(`${what}-form`, HTMLFormElement);
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        const [name, value] = ["name", "value"].map((it) => `${new FormData(form).get(it) ?? ""}`);
        void this.#order("change", { what, name: name ?? "", value: value ?? "" });
      });
    }
  }

  /** @returns {number} */
  get #id() {
    return this.#canvas.selected?.id ?? -1;
  }

  /**
   * Gives an order for the agent that is shown, which need not be the one that is traced by now.
   * @param {"break" | "change"} what
   * @param {Record<string, string | number | boolean>} parameters
   * @param {boolean} [namesNode] If so, it holds only for the version of the tree that is shown.
   * @returns {Promise<void>}
   */
  #order(what, parameters, namesNode = false) {
    const { agent, history, time } = this.#timeline;
    const epoch = namesNode ? (history.at(time)?.tree.epoch ?? "") : "";
    return this.#feed.order(what, { ...parameters, agent: agent?.key ?? "", epoch });
  }

  /**
   * @param {string} word
   * @param {number} what
   * @returns {HTMLElement}
   */
  #row(word, what) {
    /** @type {(id: string, text: string, title: string, act: (it: HTMLElement) => unknown) => HTMLElement} */
    const button = (id, text, title, act) =>
      onClick(
        Object.assign(element("button", "", text), {
          id: `${id}-${word}`,
          title,
          ariaLabel: title,
        }),
        act,
      );
    const toggle = button("break", "●", `Break on its ${word}`, (it) =>
      this.#order("break", { event: 4 * this.#id + what, on: it.ariaPressed !== "true" }, true),
    );
    this.#switches.push(toggle);
    const before = button("previous", "‹", `Its previous ${word}`, () => this.#jump(what, -1));
    const after = button("next", "›", `Its next ${word}`, () => this.#jump(what, 1));
    return element(
      "div",
      "",
      element("span", ENDINGS[what] ?? "running", word),
      toggle,
      before,
      after,
    );
  }

  /**
   * @param {number} what
   * @param {-1 | 1} step
   * @returns {Promise<void>}
   */
  async #jump(what, step) {
    const { history, time, cursor } = this.#timeline;
    const frame = history.at(time);
    const from = frame && { frame, index: cursor ?? frame.events.length };
    const [id, event] = [this.#id, 4 * this.#id + what];
    const spot = from && seekEvent(history, event, from, step);
    if (spot) return this.#go(spot);
    const far = frame && (await this.#feed.recording?.find(event, frame, step));
    if (!far) return;
    this.#timeline.seek(...far);
    this.#canvas.reveal(id);
  }

  /**
   * @param {-1 | 1} step
   * @returns {void}
   */
  #stepEvent(step) {
    const { history, time, cursor } = this.#timeline;
    const frame = history.at(time);
    const index = (cursor ?? (step < 0 ? (frame?.events.length ?? 0) : -1)) + step;
    if (frame?.events[index] !== undefined) this.#go({ frame, index });
  }

  /**
   * @param {import("../live/events.js").Spot} spot
   * @returns {void}
   */
  #go({ frame, index }) {
    this.#timeline.seek(frame.time, index);
    this.#canvas.reveal((frame.events[index] ?? 0) >> 2);
  }

  /**
   * @param {Frame | undefined} frame
   * @returns {void}
   */
  show(frame) {
    const { controls, mayChange } = this.#feed.state;
    const current = controls?.epoch === frame?.tree.epoch ? controls : undefined;
    const id = this.#id;
    part("moments").hidden = id < 0 || !frame;
    for (const [what, toggle] of this.#switches.entries()) {
      toggle.hidden = !current;
      toggle.ariaPressed = `${current?.breakpoints.includes(4 * id + what) ?? false}`;
    }
    const forced = current?.forced ?? [];
    this.#canvas.flagged = [
      ...(current?.breakpoints ?? []).map((it) => it >> 2),
      ...forced.map(([it]) => it),
    ];
    part("forcing").hidden = id < 0 || !current || !mayChange;
    const result = forced.find(([it]) => it === id)?.[1];
    const choice = result === undefined ? "" : result ? "success" : "failure";
    if (this.#force.dataset.shown !== `${id} ${choice}`) this.#force.value = choice;
    this.#force.dataset.shown = `${id} ${choice}`;

    part("changes").hidden = !mayChange || !controls || !frame;
    setText(part("notice"), this.#feed.refusal || (controls?.notice ?? ""));
    const keys = frame?.tree.keys ?? [];
    part("key-form").hidden = keys.length === 0;
    refill(part("key-name"), keys, () => keys.map((key) => new Option(key)));
    this.#showEvents(this.#timeline.isPaused ? frame : undefined);
  }

  /**
   * @param {Frame | undefined} frame
   * @returns {void}
   */
  #showEvents(frame) {
    const [list, { cursor }] = [part("events"), this.#timeline];
    part("events-panel").hidden = !frame;
    if (!frame) return;
    refill(list, [frame.serial, frame.events, cursor], () => {
      const rows = frame.events.map((event, index) => {
        const verb = element("span", ENDINGS[event & 3] ?? "running", VERBS[event & 3] ?? "");
        const row = element("button", "", `${frame.tree.nodes[event >> 2]?.label} `, verb);
        row.ariaCurrent = `${index === cursor}`;
        return onClick(row, () => this.#go({ frame, index }));
      });
      queueMicrotask(() => rows[cursor ?? -1]?.scrollIntoView({ block: "nearest" }));
      return rows.length > 0 ? rows : [element("p", "muted", "No node started or ended.")];
    });
  }
}
