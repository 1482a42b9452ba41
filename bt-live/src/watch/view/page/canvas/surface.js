// A canvas that stays sharp at any size and density, and the style sheet's colors for it.

const NAMES = /** @type {const} */ ([
  "ground",
  "card",
  "line",
  "link",
  "text",
  "muted",
  "accent",
  "running",
  "paused",
  "succeeded",
  "failed",
  "aborted",
  "sequence",
  "selector",
  "parallel",
  "decorator",
  "subtree",
  "sans",
  "mono",
]);

/** @typedef {Record<(typeof NAMES)[number], string>} Theme */
/** @typedef {CanvasRenderingContext2D} Pen */

/** @returns {Theme} */
function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const entries = NAMES.map((name) => [name, style.getPropertyValue(`--${name}`)]);
  return Object.fromEntries(entries);
}

export const theme = readTheme();
matchMedia("(prefers-color-scheme: light)").addEventListener("change", () => {
  Object.assign(theme, readTheme());
});

export class Surface {
  width = 0;
  height = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} [onResize]
   */
  constructor(canvas, onResize) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.canvas = canvas;
    this.pen = pen;
    new ResizeObserver(() => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      onResize?.();
    }).observe(canvas);
  }

  /**
   * Clears it, and returns a pen that counts in CSS pixels.
   * @returns {Pen}
   */
  begin() {
    const { canvas, pen } = this;
    const width = Math.round(this.width * devicePixelRatio);
    const height = Math.round(this.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.globalAlpha = 1;
    return pen;
  }
}
