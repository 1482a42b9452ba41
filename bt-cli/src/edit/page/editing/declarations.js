// The panel's part for a file's `param`, `key` and `local` lines.

import { element, onClick } from "../dom.js";
import { askText } from "./dialogs.js";

/** @typedef {import("./settings.js").Part} Part */

const SORTS = { param: "parameter", key: "key", local: "local" };

/**
 * @param {import("./file-commands.js").FileCommands} files
 * @param {import("./search.js").Search} search
 * @returns {Part[]}
 */
export function declarationParts(files, search) {
  const { store } = files;
  /** @type {(label: string, act: () => unknown) => HTMLElement} */
  const button = (label, act) => onClick(element("button", "", label), act);
  /** @type {(line: import("./store.js").Declaration) => Part[]} */
  const partsOf = ({ declares, name, type, types, value }) => {
    const [key, id] = [
      { key: name, isOwn: declares !== "key" },
      `${declares}-${encodeURIComponent(name)}`,
    ];
    const remove = () =>
      declares === "param" ? files.removeParameter(name) : store.edit({ Undeclare: name });
    /** @type {(part: string) => (text: string) => object} */
    const typed = (part) => (text) => ({ Edit: { Redeclare: [name, part, text] } });
    const make = () =>
      element(
        "div",
        "declared",
        element("span", "", `${declares} `, element("b", "", name)),
        button("Uses", () => search.uses(key)),
        button("Rename", () => files.renameKey(key)),
        Object.assign(button("×", remove), { ariaLabel: `Remove ${name}` }),
      );
    return [
      { id, make },
      {
        id: `type-${id}`,
        name: "type",
        type: "type",
        text: type,
        words: types,
        isClosed: true,
        typed: typed("Type"),
      },
      {
        id: `value-${id}`,
        name: declares === "param" ? "default" : "start",
        type: "text",
        text: value,
        typed: typed("Value"),
      },
    ];
  };
  const adders = () =>
    Object.entries(SORTS).map(([word, noun]) => {
      const add = async () => {
        const name = await askText(`Declare a ${noun}`, "");
        if (name) await store.edit({ Declare: [word, name.trim()] });
      };
      return Object.assign(button(`+ ${noun}`, add), { id: `declare-${word}` });
    });
  return [
    ...(store.state.sheet?.declarations ?? []).flatMap(partsOf),
    { id: "declare", make: () => element("div", "choices", ...adders()) },
  ];
}
