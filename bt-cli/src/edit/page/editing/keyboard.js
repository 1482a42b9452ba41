// Every command with its keys. The buttons and the list that `?` shows are made from this.

import { byId, element, part, takesText } from "../dom.js";
import { showPairs } from "../panels/blackboard.js";
import { present } from "./dialogs.js";
import { branchesOf } from "./sheet-canvas.js";

/**
 * @typedef {object} Command
 * @property {string} keys Alternatives are set apart by a comma and a space.
 * @property {string} about
 * @property {(event?: KeyboardEvent) => unknown} [run] One with none is only listed.
 * @property {() => unknown} [needs]
 * @property {[place: string, label: string]} [button]
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 20;
const FIND = "/, Ctrl+F";

/**
 * @param {import("./commands.js").Commands} commands
 * @param {import("./pointer.js").Pointer} pointer
 * @param {import("./play.js").Play} play
 * @returns {Command[]}
 */
export function listCommands(commands, pointer, play) {
  const { store, canvas } = commands;
  const sheet = () => store.state.sheet;
  const node = () => canvas.current?.node;
  const some = () => canvas.current;
  const playing = () => store.state.play;
  /** @type {(event?: KeyboardEvent) => number[]} */
  const arrow = (event) => ARROWS[event?.key ?? ""] ?? [0, 0];
  /** @type {(event?: KeyboardEvent) => import("./sheet-canvas.js").Piece | undefined} */
  const neighbor = (event) => {
    const [{ current }, [across = 0, down = 0]] = [canvas, arrow(event)];
    if (!current) return canvas.pieces[0];
    if (down) return down < 0 ? current.above : current.below[0];
    return current.above?.below[current.above.below.indexOf(current) + across];
  };
  /** @type {<T>(all: T[], current: T | undefined, step: number) => T | undefined} */
  const cycle = (all, current, step) =>
    all.at(((current ? all.indexOf(current) : -1) + step) % all.length);
  const tab = (/** @type {number} */ step) =>
    store.send({
      Open: cycle(
        store.state.tabs.map((it) => it.file),
        store.state.file ?? "",
        step,
      ),
    });
  /** @type {(keys: string, about: string, run?: Command["run"], needs?: Command["needs"], ...button: string[]) => Command} */
  const it = (keys, about, run, needs, place, label) => ({
    keys,
    about,
    run,
    needs,
    button: place && label ? [place, label] : undefined,
  });
  const [FILE, BAR, SIDE] = ["file-buttons", "toolbar", "actions"];

  /** @type {Command[]} */
  const all = [
    it("Alt+N", "New tree", () => commands.create(), undefined, FILE, "New"),
    it("Ctrl+O", "Open a tree", () => commands.open(), undefined, FILE, "Open"),
    it(
      "Ctrl+S",
      "Save",
      () => commands.save(),
      () => store.state.file,
      FILE,
      "Save",
    ),
    it("[", "Previous tab", () => tab(-1), sheet),
    it("]", "Next tab", () => tab(1), sheet),
    it(
      "Q",
      "Close the tab",
      () => commands.close(),
      () => store.state.file,
    ),
    it(
      "Ctrl+Z",
      "Undo",
      () => store.send("Undo"),
      () => sheet()?.steps[0],
      BAR,
      "Undo",
    ),
    it(
      "Ctrl+Shift+Z, Ctrl+Y",
      "Redo",
      () => store.send("Redo"),
      () => sheet()?.steps[1],
      BAR,
      "Redo",
    ),
    it("Arrow", "Select the parent, a child or a sibling", (event) =>
      canvas.select(neighbor(event)),
    ),
    it("Ctrl+Arrow", "Add that one to the selection", (event) =>
      canvas.select(neighbor(event), true),
    ),
    it("N, Shift+N", "Select the next or previous node or note", (event) =>
      canvas.select(cycle(canvas.pieces, canvas.current, event?.shiftKey ? -1 : 1)),
    ),
    it("F8", "Select the next node with a problem", () =>
      canvas.select(
        cycle(
          canvas.pieces.filter((it) => it.alarm),
          canvas.current,
          1,
        ),
      ),
    ),
    it("B", "Select the whole branch", () =>
      Object.assign(canvas, { selected: branchesOf(canvas.selected).reverse() }),
    ),
    it("Ctrl+A", "Select all", () => Object.assign(canvas, { selected: canvas.pieces })),
    it("Escape", "Select nothing, or leave a field", () =>
      pointer.isDragging ? pointer.gestures.cancel() : Object.assign(canvas, { selected: [] }),
    ),
    it(FIND, "Find", () => byId("find", HTMLInputElement).select()),
    it("Enter", "Go to the settings", () => commands.goToSettings()),
    it(
      "A",
      "Add a node beneath the selected one",
      () => commands.addChild(),
      sheet,
      SIDE,
      "Add node",
    ),
    it(
      "C",
      "Add a note",
      () => commands.addNote(pointer.at ?? canvas.camera),
      sheet,
      SIDE,
      "Add note",
    ),
    it(
      "O",
      "Open the subtree, or create it",
      () => commands.enter(),
      () => commands.subtree,
      SIDE,
      "Open subtree",
    ),
    it("K", "Change the kind", () => commands.withKind("ChangeKind"), node, SIDE, "Change kind"),
    it(
      "I",
      "Insert a decorator above",
      () => commands.withKind("Wrap"),
      node,
      SIDE,
      "Insert above",
    ),
    it("E", "Extract the branch to a file", () => commands.extract(), node, SIDE, "Extract"),
    it(
      "D",
      "Switch the branch off, or on",
      () => store.edit({ Switch: commands.id }),
      node,
      SIDE,
      "Off or on",
    ),
    it("L", "Link to a parent", () => commands.link(), node),
    it(
      "X, Shift+X",
      "Cut the link above, or those below",
      (event) => store.edit({ Cut: { [event?.shiftKey ? "Bottom" : "Top"]: commands.id } }),
      node,
    ),
    it(
      "Shift+Arrow",
      "Move the selection",
      (event) => store.edit({ Move: [commands.items, arrow(event).map((way) => way * NUDGE)] }),
      some,
    ),
    it(
      "Ctrl+D",
      "Duplicate the branch",
      () => store.edit({ Duplicate: commands.ids }),
      node,
      SIDE,
      "Duplicate",
    ),
    it(
      "Ctrl+C, Ctrl+X",
      "Copy or cut, as text",
      (event) => commands.copy(event?.key.toLowerCase() === "x"),
      some,
    ),
    it("Ctrl+V", "Paste at the pointer"),
    it(
      "Delete, Backspace",
      "Delete; children stay",
      () => store.edit({ Delete: commands.items }),
      some,
      SIDE,
      "Delete",
    ),
    it("R", "Rename a key", () => commands.renameKey(), sheet, SIDE, "Rename key"),
    it(
      "T",
      "Tidy the selected branches, or all",
      () => store.edit({ Tidy: commands.ids }),
      sheet,
      BAR,
      "Tidy",
    ),
    it("F", "Show the whole tree", () => canvas.fit(), sheet, BAR, "Fit"),
    it("+, =, -", "Zoom", (event) => canvas.camera.zoom(event?.key === "-" ? 1 / 1.3 : 1.3)),
    it("Alt+Arrow", "Pan", (event) =>
      canvas.camera.pan(-80 * (arrow(event)[0] ?? 0), -80 * (arrow(event)[1] ?? 0)),
    ),
    it("P", "Play from the start", () => store.send("Play"), sheet, BAR, "Play"),
    it("Space", "Pause or resume", () => play.pause(), playing, BAR, "Pause"),
    it("S", "Step one tick", () => play.step(), playing, BAR, "Step"),
    it("Shift+P", "Stop playing", () => store.send("Stop"), playing, BAR, "Stop"),
    it("?", "List the keys", () => showKeys(all), undefined, FILE, "?"),
    it("Right-click", "Add a node"),
    it("Drag a pin", "Link; onto nothing, add and link"),
    it("Alt+click a pin", "Cut its links"),
    it("Drag, Shift+drag", "Move a node, or its whole branch"),
    it("Drag on nothing", "Select a box; Shift adds"),
    it("Middle-drag, two fingers", "Pan"),
    it("Wheel, pinch", "Zoom"),
    it("Double-click", "Open a subtree"),
  ];
  return all;
}

/**
 * @param {Command[]} all
 * @returns {Promise<unknown>}
 */
function showKeys(all) {
  const list = Object.assign(element("dl", ""), { id: "keys" });
  showPairs(
    list,
    all.map(({ keys, about }) => [keys, about]),
  );
  return present("Keys", list);
}

/**
 * @param {KeyboardEvent} event
 * @returns {string} As the list writes it. The command key counts as Ctrl.
 */
function spell({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // With Alt, a Mac types another character.
  const letter = altKey && code.startsWith("Key") ? code.slice(3) : key;
  const name =
    key in ARROWS
      ? "Arrow"
      : key === " "
        ? "Space"
        : letter.length === 1
          ? letter.toUpperCase()
          : key;
  const isSign = /^[^A-Z]$/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${altKey ? "Alt+" : ""}${shiftKey && !isSign ? "Shift+" : ""}${name}`;
}

/**
 * @param {Command[]} all
 * @param {import("./store.js").Store} store
 * @returns {void}
 */
export function listenToKeys(all, store) {
  let turn = Promise.resolve();
  document.addEventListener("keydown", (event) => {
    const [keys, { target }] = [spell(event), event];
    const isInField = takesText(target) || target instanceof HTMLSelectElement;
    const isPressing =
      target instanceof HTMLElement &&
      target.matches("button, input") &&
      ["Enter", "Space"].includes(keys);
    if (part("dialog").matches("[open]")) return;
    if (keys === "Escape" && target !== part("tree")) return part("tree").focus();
    if ((isInField || isPressing) && keys !== "Ctrl+S") return;
    const command = all.find((it) => it.run && it.keys.split(", ").includes(keys));
    if (!command) return;
    event.preventDefault();
    const run = () => void ((!command.needs || command.needs()) && command.run?.(event));
    // What is typed next must reach the search box, and not be taken for commands.
    if (command.keys === FIND) return run();
    // A quick hand is ahead of the server, and means what the last key has made.
    turn = turn
      .then(() => store.settled())
      .then(run)
      .catch(reportError);
  });
}
