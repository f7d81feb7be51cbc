// What is heard and thrown at the table: an auction's calls, and dice.

import { h } from "./dom.js";

const MOST_ROUNDS = 5;

/**
 * The calls so far, in a column for each player.
 * @param {View["calls"]} calls
 * @param {Seat[]} players
 */
export function callsTable(calls, players) {
  // One round of calls is on the plates already.
  if (new Set(calls.map(({ seat }) => seat)).size === calls.length && players.length > 4)
    return null;
  if (!calls.length) return null;
  const count = players.length;
  const seats = players.map((_, n) => (calls[0].seat + n) % count);
  /** @type {string[][]} */
  const rounds = [];
  for (const { seat, text } of calls) {
    const column = seats.indexOf(seat);
    if ((rounds.at(-1)?.length ?? count) > column) rounds.push([]);
    rounds[rounds.length - 1][column] = text;
  }
  const cells = (/** @type {string[]} */ round) => seats.map((_, n) => h("td", {}, round[n]));
  return h(
    "table.calls",
    {},
    h(
      "tr",
      {},
      seats.map((seat) => h("th", { scope: "col" }, players[seat].name)),
    ),
    rounds.slice(-MOST_ROUNDS).map((round) => h("tr", {}, cells(round))),
  );
}

/** @param {string} roll */
export function die(roll) {
  const pips = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]][
    Number(roll)
  ];
  const cells =
    pips?.length &&
    Array.from({ length: 9 }, (_, n) => h("i", { class: pips.includes(n) && "pip" }));
  return h(
    ".die",
    { role: "img", "aria-label": roll },
    cells || h("b", { "--letters": Math.max(roll.length, 3) }, roll),
  );
}
