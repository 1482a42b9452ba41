// Joins the live state in live/ to the drawing in canvas/ and to the panels around it.

import { TreeCanvas } from "./canvas/tree-canvas.js";
import { byId, setText } from "./dom.js";
import { Feed } from "./live/feed.js";
import { Agents, nameOf } from "./panels/agents.js";
import { Blackboard } from "./panels/blackboard.js";
import { Inspector } from "./panels/inspector.js";
import { Timeline } from "./panels/timeline.js";
import { Toolbar } from "./panels/toolbar.js";
import { WorldPanel } from "./panels/world.js";

/** After this many seconds without a tick, the page says so. */
const SILENCE = 2;
/** For how many seconds it tells of a reload. */
const NOTICE = 2;

const feed = new Feed();
const canvas = new TreeCanvas(byId("tree", HTMLCanvasElement));
const toolbar = new Toolbar(canvas);
const timeline = new Timeline(feed);
const agents = new Agents(feed);
const blackboard = new Blackboard();
const inspector = new Inspector();
const world = new WorldPanel();

/** @type {import("./live/history.js").Tree | undefined} */
let tree;

/**
 * @param {import("./live/history.js").Tree} next
 * @returns {void}
 */
function showTree(next) {
  if (next.name !== tree?.name) canvas.camera.fits = true;
  tree = next;
  world.setGround(next.ground);
  canvas.setTree(next.nodes);
  toolbar.setTree(next.nodes);
  blackboard.setKeys(next.keys);
}

/** @returns {[string, string]} The words, and their class. */
function connection() {
  if (feed.isConnected === undefined) return ["Connecting", ""];
  if (!feed.isConnected) return ["No answer from the game; trying again", "lost"];
  if (timeline.isPaused) return ["Paused; the game goes on", ""];
  const before = feed.history.at(feed.now - NOTICE)?.tree;
  if (before && before !== tree) return ["Reloaded", "live"];
  const silence = feed.now - (feed.history.frames.at(-1)?.time ?? feed.now);
  return silence > SILENCE ? [`Last ticked ${Math.floor(silence)} s ago`, ""] : ["Live", "live"];
}

/** @returns {void} */
function showStatus() {
  const name = feed.agent ? nameOf(feed.agent) : "bt";
  setText(byId("title", HTMLElement), name);
  if (document.title !== name) document.title = name;

  const status = byId("connection", HTMLElement);
  const [words, className] = connection();
  setText(status, words);
  status.className = className;

  const { errors } = feed.census;
  byId("errors", HTMLElement).hidden = errors.length === 0;
  setText(byId("error-text", HTMLElement), errors.join("\n\n"));
}

/**
 * @param {number} milliseconds
 * @returns {void}
 */
function showFrame(milliseconds) {
  requestAnimationFrame(showFrame);
  const { history, time } = timeline;
  const frame = history.at(time);
  if (frame && frame.tree !== tree) showTree(frame.tree);
  const selected = canvas.selected?.id;

  showStatus();
  agents.show();
  timeline.show(selected);
  byId("waiting", HTMLElement).hidden = frame !== undefined;
  byId("tree", HTMLElement).style.opacity = frame ? "1" : "0.2";
  canvas.draw(history.glows(time), milliseconds / 1000);
  inspector.show(
    tree?.nodes[selected ?? -1],
    selected === undefined ? undefined : history.latest(selected, time),
  );
  if (!frame) return;
  toolbar.show(frame);
  blackboard.show(frame.values, history.freshness(time));
  world.show(frame.moment, feed.agent?.name);
}

requestAnimationFrame(showFrame);
