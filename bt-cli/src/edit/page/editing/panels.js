// The files, the tabs, the buttons and the list of problems.

import { element, onClick, part, prose, refill, setText } from "../dom.js";
import { row, scrollTo } from "./lists.js";

/**
 * @param {import("./file-commands.js").FileCommands} fileCommands
 * @param {import("./navigation.js").Navigation} navigation
 * @returns {void}
 */
export function showPanels(fileCommands, navigation) {
  const { files, tabs, file, sheet, trouble, hasConflict } = fileCommands.store.state;
  /** @type {(name: string, mark?: string) => HTMLElement} */
  const opener = (name, mark = "") => row(() => navigation.go({ file: name }), name, mark);
  /** @type {(name: string, made: HTMLElement) => HTMLElement} */
  const marked = (name, made) => Object.assign(made, { ariaCurrent: `${name === file}` });
  const list = part("files");
  const before = list.querySelector("[aria-current=true]")?.textContent;
  refill(list, [files, file], () => files.map((name) => marked(name, opener(name))));
  if (file !== before) scrollTo(list, list.querySelector("[aria-current=true]"));
  const marks = tabs.map((it) => ({
    name: it.file,
    mark: it.isGone ? " (gone)" : it.unsaved ? " ●" : "",
  }));
  refill(part("tabs"), [marks, file], () =>
    marks.map(({ name, mark }) => {
      const close = Object.assign(element("button", "row", "×"), { ariaLabel: `Close ${name}` });
      // The second half of a double-click would hit the tab that has moved up.
      close.addEventListener(
        "click",
        (event) => event.detail > 1 && event.stopImmediatePropagation(),
      );
      onClick(close, () => fileCommands.close(name));
      return marked(name, element("span", "tab", opener(name, mark), close));
    }),
  );
  document.title = file ? `${file} · bt edit` : "bt edit";
  part("waiting").hidden = file !== null;
  part("conflict").hidden = !hasConflict;
  part("gone").hidden = !tabs.some((it) => it.file === file && it.isGone);
  part("trouble").hidden = !trouble;
  setText(part("trouble"), trouble ?? "");

  const problems = sheet?.problems ?? [];
  part("problems").hidden = problems.length === 0;
  refill(part("problems"), [file, problems], () =>
    problems.map(({ isError, message, help, place, node }) =>
      row(
        () => file && node !== null && navigation.go({ file, item: { Node: node } }),
        element("b", isError ? "failed" : "running", isError ? "error " : "warning "),
        ...prose(message),
        element(
          "span",
          "muted",
          ...prose(help ? ` · ${help.replaceAll("\n", " · ")}` : ""),
          ` (${place})`,
        ),
      ),
    ),
  );
}

/**
 * Makes the commands' buttons.
 * @param {import("./shortcuts.js").Command[]} all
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
