// The gallery's list of the tables that this device has opened or sat at.

import { ask } from "./api.js";
import { confirmFirst } from "./confirm.js";
import { fill, h } from "./dom.js";
import { complain, download } from "./notices.js";
import { isPublished } from "./transport.js";
import { joined, t } from "./words.js";

/** It is empty until the tables are known, and stays so if there are none. */
export function yourTables() {
  const section = h("section");
  /** @param {{ tables: TableListing[] }} found */
  const draw = ({ tables }) =>
    fill(
      section,
      tables.length > 0 && [h("h2", {}, t("Your tables")), h("ul.tables", {}, tables.map(entry))],
    );
  /** @param {TableListing} table */
  const entry = ({ id, title, names, over, waiting, used }) => {
    const state = over
      ? t("Finished")
      : waiting.length > 0 && t("To play: {players}", { players: joined(waiting) });
    const remove = async () => {
      const question = isPublished
        ? t("Delete this game of {game}? It is on this device alone.", { game: title })
        : t("Take this game of {game} off your list? Its link will still work.", { game: title });
      if (!(await confirmFirst(question, t("Remove")))) return;
      await ask("forget", { table: id });
      draw(await ask("tables"));
    };
    const save = async () => {
      const { file, text } = await ask("save", { table: id });
      download(file, text);
    };
    const facts = [
      h("span", {}, joined(names)),
      h("span", {}, when(used)),
      state && h("em", {}, state),
    ];
    return h(
      "li",
      {},
      h("a", { href: `#/table/${id}` }, h("strong", {}, title), facts),
      isPublished && h("button", { onclick: () => save().catch(complain) }, t("Download")),
      h("button", { onclick: () => remove().catch(complain) }, t("Remove")),
    );
  };
  ask("tables").then(draw, complain);
  return section;
}

/**
 * In figures, since not every browser has the months in Welsh.
 * @param {number} seconds
 */
function when(seconds) {
  const date = new Date(1000 * seconds);
  const time = date.toLocaleTimeString([], { timeStyle: "short" });
  const isToday = date.toDateString() === new Date().toDateString();
  return isToday ? t("Today, {time}", { time }) : `${date.toLocaleDateString()}, ${time}`;
}
