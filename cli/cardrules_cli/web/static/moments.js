// The words in the middle of the table: what was just said, a result to be read, or the game's end.

import { h } from "./dom.js";
import { spreadOf } from "./piles.js";
import { joined, t } from "./words.js";

/**
 * @param {View} view
 * @param {Seat[]} seats
 */
export function wordsOf({ moment, remarks, result, seat }, seats) {
  const named = { role: "group", "aria-label": t("What happened") };
  if (result) return h(".words.result", named, resultOf(result, seat, seats));
  if (!moment && !remarks.length) return null;
  const lines = remarks.map(({ text, groups, main }) =>
    moment && groups.length
      ? h("li.with-cards", { class: main && "main" }, spreadOf(groups), h("span", {}, text))
      : h("li", { class: main && "main" }, text),
  );
  const hands = moment?.shown.map(({ label, groups }) =>
    h(".laid-out", {}, h("h2", {}, label), spreadOf(groups)),
  );
  const changes = moment?.changes.map(({ label, seats: owners, from, to }) => {
    const names = joined(owners.map((owner) => seats[owner].name));
    return h("span.track", {}, names && `${names}: `, `${label} ${from} → `, h("b", {}, to));
  });
  return h(
    ".words",
    { ...named, class: moment && "moment", "data-key": `words ${moment?.id}` },
    h(".hands", {}, hands),
    h("ul.lines", {}, lines),
    h(".changes", {}, changes),
  );
}

/**
 * @param {NonNullable<View["result"]>} result
 * @param {number | null} viewer
 * @param {Seat[]} players
 */
function resultOf({ winners, scores, text, reason }, viewer, players) {
  const seats = players.map((_, seat) => seat);
  seats.sort((a, b) => Number(winners.includes(b)) - Number(winners.includes(a)));
  const rows = seats.map((seat) =>
    h(
      "tr",
      { class: winners.includes(seat) && "winner" },
      h("th", { scope: "row" }, players[seat].name),
      h("td", {}, scores[seat]),
    ),
  );
  return [
    h("h2", {}, winners.includes(viewer ?? -1) ? t("You win!") : t("The game is over")),
    reason && h("p", {}, reason),
    h("p", {}, text),
    h("table", { "aria-label": t("Final scores:") }, h("tbody", {}, rows)),
  ];
}
