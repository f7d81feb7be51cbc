// The gallery's list of the tables that this device has opened or sat at.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";
import { complain } from "./notices.js";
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
    return h(
      "li",
      {},
      h(
        "a",
        { href: `#/table/${id}` },
        h("strong", {}, title),
        h("span", {}, joined(names)),
        h("span", {}, when(used)),
        state && h("em", {}, state),
      ),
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
