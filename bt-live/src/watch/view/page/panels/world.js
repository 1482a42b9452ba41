// The world of `bt run` from above, with the end of its story. x runs to the right and z downward.

import { Surface, theme } from "../canvas/surface.js";
import { byId, setText } from "../dom.js";

/** @typedef {import("../canvas/surface.js").Pen} Pen */
/** @typedef {[number, number]} Pair */

/**
 * @typedef {object} Ground
 * @property {Pair} size
 * @property {{ at: Pair, size: Pair, yaw: number, isLow: boolean }[]} obstacles
 * @property {Pair[][]} routes
 */

/**
 * @typedef {object} Thing
 * @property {string} name
 * @property {Pair} at
 * @property {number | null} yaw Only agents have one.
 * @property {Pair | null} cone Its range and its full angle.
 */

/** The first thing is the traced agent. @typedef {{ things: Thing[], noises: { at: Pair, radius: number, spread: number }[], story: string[] }} Moment */

const AGENT = new Path2D("M0 10L-5 3.3A6 6 0 1 1 5 3.3Z");
const PROP = new Path2D("M-4-4h8v8h-8z");
const POINT = new Path2D("M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0");

export class WorldPanel {
  #panel = byId("world-panel", HTMLElement);
  #story = byId("story", HTMLElement);
  #surface = new Surface(byId("world", HTMLCanvasElement));

  /**
   * @param {import("../live/history.js").Frame | undefined} frame
   * @returns {void}
   */
  show(frame) {
    const [ground, json] = [frame?.tree.ground, frame?.moment];
    this.#panel.hidden = !ground;
    this.#panel.parentElement?.classList.toggle("wide", !this.#panel.hidden);
    if (!ground) return;
    this.#surface.canvas.style.aspectRatio = ground.size.join("/");
    // A moment comes just after its frame.
    if (!json) return;
    /** @type {Moment} */
    const moment = JSON.parse(json);
    setText(this.#story, moment.story.join("\n"));

    const { width, height } = this.#surface;
    const [across, down] = ground.size;
    const scale = Math.min(width / across, height / down);
    const pen = this.#surface.begin();
    /** @type {(at: Pair, yaw: number, draw: () => void) => void} */
    const drawAt = ([x, z], yaw, draw) => {
      pen.save();
      pen.translate(width / 2 + x * scale, height / 2 + z * scale);
      pen.rotate(-yaw);
      pen.beginPath();
      draw();
      pen.restore();
    };

    pen.save();
    pen.beginPath();
    pen.roundRect(
      (width - across * scale) / 2,
      (height - down * scale) / 2,
      across * scale,
      down * scale,
      6,
    );
    pen.fillStyle = theme.ground;
    pen.fill();
    pen.clip();
    for (const route of ground.routes) drawAt([0, 0], 0, () => drawRoute(pen, route, scale));
    for (const { at, yaw, cone } of moment.things) {
      if (cone) drawAt(at, yaw ?? 0, () => drawCone(pen, cone[0] * scale, cone[1]));
    }
    for (const { at, size, yaw, isLow } of ground.obstacles) {
      pen.fillStyle = isLow ? theme.line : theme.link;
      const [x, z] = [size[0] * scale, size[1] * scale];
      drawAt(at, yaw, () => pen.fillRect(-x / 2, -z / 2, x, z));
    }
    for (const { at, radius, spread } of moment.noises) {
      drawAt(at, 0, () => drawNoise(pen, radius * scale, spread));
    }
    pen.restore();

    pen.font = `11px ${theme.sans}`;
    pen.textAlign = "center";
    for (const { name, at, yaw } of moment.things.toReversed()) {
      const isAgent = yaw !== null;
      pen.fillStyle = !isAgent
        ? theme.muted
        : name === moment.things[0]?.name
          ? theme.accent
          : theme.text;
      drawAt(at, yaw ?? 0, () => pen.fill(isAgent ? AGENT : name ? PROP : POINT));
      drawAt(at, 0, () => pen.fillText(name, 0, -11));
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Pair[]} route
 * @param {number} scale
 * @returns {void}
 */
function drawRoute(pen, route, scale) {
  for (const [x, z] of route) pen.lineTo(x * scale, z * scale);
  pen.closePath();
  pen.setLineDash([2, 4]);
  pen.strokeStyle = theme.link;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {number} radius
 * @param {number} angle
 * @returns {void}
 */
function drawCone(pen, radius, angle) {
  pen.moveTo(0, 0);
  pen.arc(0, 0, radius, (Math.PI - angle) / 2, (Math.PI + angle) / 2);
  pen.fillStyle = theme.accent;
  pen.globalAlpha = 0.13;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {number} radius
 * @param {number} spread From 0 to 1.
 * @returns {void}
 */
function drawNoise(pen, radius, spread) {
  pen.arc(0, 0, radius * spread, 0, 2 * Math.PI);
  pen.strokeStyle = theme.running;
  pen.globalAlpha = 1 - spread;
  pen.lineWidth = 1.5;
  pen.stroke();
}
