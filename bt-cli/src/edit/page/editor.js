// Joins the parts in editing/. The other folders and files are the live view's.

import { byId, onClick, part, setText, takesText } from "./dom.js";
import { Commands } from "./editing/commands.js";
import { listCommands, listenToKeys } from "./editing/keyboard.js";
import { makeButtons, showPanels } from "./editing/panels.js";
import { Play } from "./editing/play.js";
import { Pointer } from "./editing/pointer.js";
import { Settings } from "./editing/settings.js";
import { SheetCanvas } from "./editing/sheet-canvas.js";
import { Store } from "./editing/store.js";
import { sleep } from "./server.js";

const store = new Store();
/** Tests find their way about by it. */
export const canvas = new SheetCanvas(byId("tree", HTMLCanvasElement));
const commands = new Commands(store, canvas);
const pointer = new Pointer(canvas, commands);
const settings = new Settings(store, canvas);
const play = new Play();
const all = listCommands(commands, pointer, play);
const enableButtons = makeButtons(all);
const find = byId("find", HTMLInputElement);

/** @type {string | null | undefined} */
let file;
/** Whether a change has had to wait for a drag to end. */
let isStale = false;

/** @returns {void} */
function search() {
  const text = find.value.trim().toLowerCase();
  canvas.marked = canvas.pieces.filter(({ node, title }) => {
    const words = node ? [node.name, node.key, ...node.values.map((it) => it.text)] : [title];
    return text && words.join(" ").toLowerCase().includes(text);
  });
  setText(part("matches"), text ? `${canvas.marked.length} found` : "");
}

/** @type {Store["onChange"]} */
store.onChange = (added) => {
  isStale = pointer.isDragging;
  if (isStale) return;
  const isOther = file !== store.state.file;
  file = store.state.file;
  canvas.show(store.state, added?.length ? added.toReversed() : isOther ? [] : commands.items);
  if (isOther) canvas.fit();
  else if (added?.length && canvas.current) canvas.camera.reveal(canvas.current);
  showPanels(commands);
  search();
};

listenToKeys(all, store);
find.addEventListener("input", search);
find.addEventListener("keydown", ({ key }) => {
  const { marked, current } = canvas;
  if (key === "Enter")
    canvas.select(marked[((current ? marked.indexOf(current) : -1) + 1) % marked.length]);
});
document.addEventListener("paste", ({ target, clipboardData }) => {
  const { x, y } = pointer.at ?? canvas.camera;
  if (!takesText(target))
    void store.edit({
      Paste: [clipboardData?.getData("text/plain") ?? "", [x, y].map(Math.round)],
    });
});
onClick(part("keep-mine"), () => store.send({ Settle: { takes_disk: false } }));
onClick(part("take-disk"), () => store.send({ Settle: { takes_disk: true } }));

/**
 * @param {number} milliseconds
 * @returns {void}
 */
function showFrame(milliseconds) {
  requestAnimationFrame(showFrame);
  if (isStale) store.onChange(undefined);
  enableButtons();
  settings.show();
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
