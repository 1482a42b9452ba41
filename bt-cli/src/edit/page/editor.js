// Joins the parts in editing/. The other folders and files are the live view's.

import { byId, onClick, part, setText } from "./dom.js";
import { Commands } from "./editing/commands.js";
import { FileCommands } from "./editing/file-commands.js";
import { Keyboard } from "./editing/keyboard.js";
import { listenInList } from "./editing/lists.js";
import { Navigation } from "./editing/navigation.js";
import { Outline } from "./editing/outline.js";
import { makeButtons, showPanels } from "./editing/panels.js";
import { Play } from "./editing/play.js";
import { Pointer } from "./editing/pointer.js";
import { Search } from "./editing/search.js";
import { Settings } from "./editing/settings.js";
import { SheetCanvas } from "./editing/sheet-canvas.js";
import { listCommands, showMenu } from "./editing/shortcuts.js";
import { Store } from "./editing/store.js";
import { sleep } from "./server.js";

const store = new Store();
const canvas = new SheetCanvas(byId("tree", HTMLCanvasElement));
// Tests find their way about by these. In Firefox, their import would run the page a second time.
Object.assign(window, { store, canvas });
const navigation = new Navigation(store, canvas);
const commands = new Commands(store, canvas, navigation);
const files = new FileCommands(store);
const search = new Search(store, canvas, navigation);
const pointer = new Pointer(canvas, commands);
const settings = new Settings(canvas, files, search);
const outline = new Outline(canvas);
const play = new Play();
const all = listCommands(commands, files, search, pointer, play);
const keyboard = new Keyboard(all, store);
const enableButtons = makeButtons(all);
const find = byId("find", HTMLInputElement);

/** Whether a change has had to wait for a drag to end. */
let isStale = false;

/** @returns {void} */
function markMatches() {
  const text = find.value.trim().toLowerCase();
  canvas.marked = canvas.pieces.filter(({ node, title }) => {
    if (!text) return false;
    const words = node ? [node.name, node.key, ...node.slots.map((it) => it.text)] : [title];
    return text === `node ${node?.id}` || words.join(" ").toLowerCase().includes(text);
  });
  setText(part("matches"), text ? `${canvas.marked.length} found` : "");
}

/** @type {Store["onChange"]} */
store.onChange = (added) => {
  isStale = pointer.isDragging;
  if (isStale) return;
  canvas.show(store.state, added);
  showPanels(files, navigation);
  settings.show();
  markMatches();
};

/** @type {Pointer["onMenu"]} */
pointer.onMenu = (at) => void showMenu(all, at);
/** @type {Keyboard["onPaste"]} */
keyboard.onPaste = (text) => {
  const { x, y } = pointer.at ?? canvas.camera;
  void store.edit({ Paste: [text, [x, y].map(Math.round)] });
};
find.addEventListener("input", markMatches);
find.addEventListener("keydown", ({ key }) => {
  const { marked, current } = canvas;
  if (key === "Enter")
    canvas.select(marked[((current ? marked.indexOf(current) : -1) + 1) % marked.length]);
});
for (const id of ["files", "outline", "problems"]) listenInList(part(id));
onClick(part("keep-mine"), () => store.act({ Settle: { takes_disk: false } }));
onClick(part("take-disk"), () => store.act({ Settle: { takes_disk: true } }));
onClick(part("restore"), () => files.save());
onClick(part("save-as"), () => files.saveAs());
// A browser slows the timers of a tab in the background, whose state may thus be old.
addEventListener("focus", () => store.send("Look"));

/**
 * @param {number} milliseconds
 * @returns {void}
 */
function showFrame(milliseconds) {
  requestAnimationFrame(showFrame);
  if (isStale) store.onChange(undefined);
  enableButtons();
  settings.show();
  outline.show();
  canvas.draw(play.show(store.state), milliseconds / 1000);
}

/** @returns {Promise<void>} */
async function followDisk() {
  for (;;) {
    await store.send("Look");
    await sleep(700);
  }
}

part("tree").focus();
requestAnimationFrame(showFrame);
void followDisk();
