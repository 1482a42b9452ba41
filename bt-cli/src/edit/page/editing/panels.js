// The files, the tabs, the buttons and the list of problems.

import { element, onClick, part, prose, refill, setText } from "../dom.js";

/**
 * @param {import("./commands.js").Commands} commands
 * @returns {void}
 */
export function showPanels(commands) {
  const { store, canvas } = commands;
  const { files, tabs, file, sheet, trouble, hasConflict } = store.state;
  /** @type {(name: string, mark?: string) => HTMLElement} */
  const opener = (name, mark = "") =>
    onClick(element("button", "row", name, mark), () => store.send({ Open: name }));
  /** @type {(name: string, made: HTMLElement) => HTMLElement} */
  const marked = (name, made) => Object.assign(made, { ariaCurrent: `${name === file}` });
  refill(part("files"), [files, file], () => files.map((name) => marked(name, opener(name))));
  refill(part("tabs"), [tabs, file], () =>
    tabs.map(({ file: name, isUnsaved }) => {
      const close = Object.assign(element("button", "row", "×"), { ariaLabel: `Close ${name}` });
      onClick(close, () => store.send({ Open: name }).then(() => commands.close()));
      return marked(name, element("span", "tab", opener(name, isUnsaved ? " ●" : ""), close));
    }),
  );
  document.title = file ? `${file} · bt edit` : "bt edit";
  part("waiting").hidden = file !== null;
  part("conflict").hidden = !hasConflict;
  part("trouble").hidden = !trouble;
  setText(part("trouble"), trouble ?? "");

  const problems = sheet?.problems ?? [];
  part("problems").hidden = problems.length === 0;
  refill(part("problems"), problems, () =>
    problems.map(({ isError, message, help, place, node }) => {
      const level = element("b", isError ? "failed" : "running", isError ? "error " : "warning ");
      const row = element(
        "button",
        "row",
        level,
        ...prose(message),
        element("span", "muted", ...prose(help ? ` · ${help}` : ""), ` (${place})`),
      );
      return onClick(row, () => canvas.select(canvas.pieces.find((it) => it.node?.id === node)));
    }),
  );
}

/**
 * Makes the commands' buttons.
 * @param {import("./keyboard.js").Command[]} all
 * @returns {() => void} What enables those that can be used now.
 */
export function makeButtons(all) {
  const buttons = all.flatMap(({ button, about, keys, run, needs }) => {
    if (!button) return [];
    const id = `do-${button[1].toLowerCase().replaceAll(" ", "-")}`;
    const made = Object.assign(element("button", "", button[1]), {
      id,
      title: `${about} (${keys})`,
    });
    part(button[0]).append(onClick(made, () => run?.()));
    return [{ made, needs }];
  });
  return () => {
    for (const { made, needs } of buttons)
      made.toggleAttribute("disabled", needs !== undefined && !needs());
  };
}
