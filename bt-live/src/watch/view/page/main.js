// Joins the live state in live/ to the drawing in canvas/ and to the panels around it.

import { TreeCanvas } from "./canvas/tree-canvas.js";
import { byId, onClick, part, setText } from "./dom.js";
import { glowsAt } from "./live/events.js";
import { Feed } from "./live/feed.js";
import { Agents, nameOf } from "./panels/agents.js";
import { showBlackboard } from "./panels/blackboard.js";
import { Debugger } from "./panels/debugger.js";
import { showInspector } from "./panels/inspector.js";
import { Timeline } from "./panels/timeline.js";
import { Toolbar } from "./panels/toolbar.js";
import { WorldPanel } from "./panels/world.js";
import { isRefused } from "./server.js";

/** After this many seconds without a tick, the page says so. */
const SILENCE = 2;
/** For how many seconds it tells of a reload. */
const NOTICE = 2;

const feed = new Feed();
const canvas = new TreeCanvas(byId("tree", HTMLCanvasElement));
// Tests find their way about by it.
Object.assign(window, { canvas });
/** @type {Feed["onTree"]} */
feed.onTree = ({ nodes }) => void canvas.prepare(nodes);
const toolbar = new Toolbar(canvas);
const timeline = new Timeline(feed);
const agents = new Agents(feed, () => timeline.resume());
const debugging = new Debugger(feed, timeline, canvas);
const world = new WorldPanel();
for (const id of ["why-skipped", "why-ended"])
  onClick(part(id), ({ dataset }) => canvas.select(Number(dataset.node)));

/** A copy, since a tree grows in place. @type {import("./live/history.js").Tree | undefined} */
let tree;

/**
 * @param {import("./live/history.js").Tree} next
 * @returns {void}
 */
function showTree(next) {
  if (next.name !== tree?.name) canvas.camera.fits = true;
  tree = { ...next };
  canvas.setTree(next.nodes);
  toolbar.setTree(next.nodes);
}

/** @returns {[string, string]} The words, and their class. */
function connection() {
  const [{ controls }, { recording }] = [feed.state, feed];
  if (feed.isConnected === undefined) return ["Connecting", ""];
  if (isRefused) return ["This game has another token; open the address that it printed", "lost"];
  if (!feed.isConnected) return ["No answer from the game; trying again", "lost"];
  if (recording?.error) return [`Cannot read the recording: ${recording.error}`, "lost"];
  if (recording?.overview.isCut)
    return [`Recording, cut short at ${recording.overview.end.toFixed(1)} s`, "lost"];
  if (recording) return ["Recording", ""];
  if (controls?.isStopped && controls.canStop) return ["Stopped, and the game too", ""];
  if (timeline.isPaused) return ["Paused; the game goes on", ""];
  if (feed.history.frames.length === 0) return ["Not ticking", ""];
  if (feed.silence > SILENCE) return [`Last ticked ${Math.floor(feed.silence)} s ago`, ""];
  return [
    feed.history.at(feed.now - NOTICE)?.tree.epoch === tree?.epoch ? "Live" : "Reloaded",
    "live",
  ];
}

/**
 * @param {import("./live/history.js").Frame | undefined} frame
 * @returns {void}
 */
function showStatus(frame) {
  const name = timeline.agent ? nameOf(timeline.agent) : "bt";
  setText(part("title"), name);
  if (document.title !== name) document.title = name;

  const [words, className] = connection();
  setText(part("connection"), words);
  part("connection").className = className;

  const { errors, warnings } = feed.census;
  const complaints = { error: errors, warning: [...(frame?.warnings ?? []), ...warnings] };
  for (const [kind, texts] of Object.entries(complaints)) {
    part(`${kind}s`).hidden = texts.length === 0;
    setText(part(`${kind}-text`), texts.join("\n\n"));
  }
}

/**
 * @param {number} milliseconds
 * @returns {void}
 */
function showFrame(milliseconds) {
  requestAnimationFrame(showFrame);
  const { history, time, cursor } = timeline;
  const frame = history.at(time);
  if (frame && frame.tree.nodes !== tree?.nodes) showTree(frame.tree);
  const selected = canvas.selected?.id;

  showStatus(frame);
  agents.show();
  timeline.show(selected);
  const waiting = feed.recording ? "Loading" : "Waiting for an agent to tick";
  setText(part("waiting"), frame ? canvas.trouble : waiting);
  part("waiting").hidden = frame !== undefined && !canvas.trouble;
  part("tree").style.visibility = frame || !tree ? "" : "hidden";
  const isWithin = frame && cursor !== undefined;
  canvas.draw(
    isWithin ? glowsAt(history, { frame, index: cursor }) : history.glows(time),
    milliseconds / 1000,
  );
  showInspector(timeline, selected, feed.recording?.overview.totals);
  showBlackboard(history, time);
  toolbar.show(frame);
  debugging.show(frame);
  world.show(frame);
}

requestAnimationFrame(showFrame);
