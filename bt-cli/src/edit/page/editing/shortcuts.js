// Every command with its keys. The buttons, the menu and the list that `?` shows are made from this.

import { byId, element, part } from "../dom.js";
import { showPairs } from "../panels/blackboard.js";
import { pick, present } from "./dialogs.js";
import { branchesOf, pathTo } from "./sheet-canvas.js";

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
const [FILE, BAR, PATH, SIDE] = ["file-buttons", "toolbar", "history", "actions"];

/**
 * @param {import("./commands.js").Commands} commands
 * @param {import("./file-commands.js").FileCommands} files
 * @param {import("./search.js").Search} search
 * @param {import("./pointer.js").Pointer} pointer
 * @param {import("./play.js").Play} play
 * @returns {Command[]}
 */
export function listCommands(commands, files, search, pointer, play) {
  const { store, canvas, navigation } = commands;
  const file = () => store.state.file;
  const sheet = () => store.state.sheet;
  const node = () => canvas.selected.some((it) => it.node);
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
    navigation.go({
      file:
        cycle(
          store.state.tabs.map((it) => it.file),
          file() ?? "",
          step,
        ) ?? "",
    });
  const leave = () => {
    if (document.activeElement !== part("tree")) part("tree").focus();
    else if (pointer.isDragging) pointer.gestures.cancel();
    else canvas.selected = [];
  };
  const foldAll = () => {
    const isFolding = !canvas.pieces.some((it) => it.isFolded);
    canvas.fold(
      canvas.pieces.filter((it) => !isFolding || pathTo(it).length > 2),
      isFolding,
    );
  };
  /** @type {(keys: string, about: string, run?: Command["run"], needs?: Command["needs"], ...button: string[]) => Command} */
  const it = (keys, about, run, needs, place, label) => ({
    keys,
    about,
    run,
    needs,
    button: place && label ? [place, label] : undefined,
  });

  /** @type {Command[]} */
  const all = [
    it("Alt+N", "New tree", () => files.create(), undefined, FILE, "New"),
    it("Ctrl+O", "Open a tree", () => search.files(), undefined, FILE, "Open"),
    it(
      "G, Ctrl+Shift+F",
      "Search every file",
      () => search.everything(),
      undefined,
      FILE,
      "Search",
    ),
    it("F2", "Move or rename the file", () => files.move(), file, FILE, "Move"),
    it("Ctrl+S", "Save", () => files.save(), file, FILE, "Save"),
    it("[", "Previous tab", () => tab(-1), file),
    it("]", "Next tab", () => tab(1), file),
    it("Q", "Close the tab", () => files.close(file()), file),
    it(
      ",",
      "Go back",
      () => navigation.step("back"),
      () => navigation.places.back.length,
      PATH,
      "Back",
    ),
    it(
      ".",
      "Go forward",
      () => navigation.step("forward"),
      () => navigation.places.forward.length,
      PATH,
      "Forward",
    ),
    it(
      "Ctrl+Z",
      "Undo",
      () => commands.travel(true),
      () => sheet()?.steps[0],
      BAR,
      "Undo",
    ),
    it(
      "Ctrl+Shift+Z, Ctrl+Y",
      "Redo",
      () => commands.travel(false),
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
      canvas.select(cycle(canvas.visible, canvas.current, event?.shiftKey ? -1 : 1)),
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
      Object.assign(canvas, {
        selected: branchesOf(canvas.selected)
          .filter((it) => canvas.visible.includes(it))
          .reverse(),
      }),
    ),
    it("Ctrl+A", "Select all", () => Object.assign(canvas, { selected: canvas.visible })),
    it("Escape", "Select nothing, or leave a field", leave),
    it("/, Ctrl+F", "Find in this file", () => byId("find", HTMLInputElement).select()),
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
    it("K", "Change the kind", () => commands.changeKind(), node, SIDE, "Change kind"),
    it("I", "Insert a decorator above", () => commands.wrap(), node, SIDE, "Insert above"),
    it("E", "Extract the branch to a file", () => commands.extract(), node, SIDE, "Extract"),
    it(
      "D",
      "Switch the branch off, or on",
      () => commands.switchOffOrOn(),
      node,
      SIDE,
      "Off or on",
    ),
    it("L", "Link to a parent", () => commands.link(), node),
    it(
      "X, Shift+X",
      "Cut the link above, or those below",
      (event) =>
        store.edit(
          ...commands.ids.map((id) => ({ Cut: { [event?.shiftKey ? "Bottom" : "Top"]: id } })),
        ),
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
    it("Ctrl+C", "Copy, as text", () => commands.copy(false), some),
    it("Ctrl+X", "Cut, as text", () => commands.copy(true), some),
    it("Ctrl+V", "Paste at the pointer"),
    it(
      "Delete, Backspace",
      "Delete; children stay",
      () => store.edit({ Delete: commands.items }),
      some,
      SIDE,
      "Delete",
    ),
    it(
      "Z",
      "Fold or unfold the branch",
      () => canvas.fold(canvas.selected, !canvas.current?.isFolded),
      () => canvas.current?.below.length,
      SIDE,
      "Fold",
    ),
    it("Shift+Z", "Fold or unfold all", foldAll, sheet, BAR, "Fold all"),
    it(
      "U",
      "Show who reads and writes a key",
      () => search.withKey("Who uses the key", (key) => search.uses(key)),
      sheet,
      SIDE,
      "Key uses",
    ),
    it(
      "R",
      "Rename a key in every file",
      () => search.withKey("Rename a key", (key) => files.renameKey(key)),
      sheet,
      SIDE,
      "Rename key",
    ),
    it("W", "Show who runs this file", () => search.callers(), file, SIDE, "Callers"),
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
    it("P", "Play from the start", () => store.act("Play"), sheet, BAR, "Play"),
    it("Space", "Pause or resume", () => play.pause(), playing, BAR, "Pause"),
    it("S", "Step one tick", () => play.step(), playing, BAR, "Step"),
    it("Shift+P", "Stop playing", () => store.send("Stop"), playing, BAR, "Stop"),
    it("?", "List the keys", () => showKeys(all), undefined, FILE, "?"),
    it("Right-click", "A node's menu; on nothing, add a node"),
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
 * Offers what can be done with the selection.
 * @param {Command[]} all
 * @param {import("../canvas/gestures.js").Point} at
 * @returns {Promise<void>}
 */
export async function showMenu(all, at) {
  const usable = all.filter(({ button, needs }) => button?.[0] === SIDE && needs?.());
  const options = usable.map(({ button, keys, run }) => ({
    title: button?.[1] ?? "",
    about: keys,
    run,
  }));
  (await pick("Selection", options, at))?.run?.();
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
