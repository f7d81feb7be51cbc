// The notes across the top of a table: the line, questions, free seats, and a designer's saves.

import { confirmFirst } from "./confirm.js";
import { h } from "./dom.js";
import { problemList } from "./problems.js";
import { joined, t } from "./words.js";

/**
 * @param {string} text
 * @param {import("./dom.js").Child[]} more
 */
export const banner = (text, ...more) => h(".banner", {}, h("p", {}, text), more);

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
const button = (label, onclick) => h("button", { onclick, "data-key": label }, label);

/**
 * @param {Room} room
 * @param {Problem[] | null} saved What is wrong with the files, if saved since the deal.
 * @param {import("./seats.js").Send} send
 * @param {() => void} openSeats
 */
export function bannersOf(room, saved, send, openSeats) {
  const { asking, seats, lost } = room;
  const isSeated = seats.some((seat) => seat.holder === "you");
  const isFree = room.started && seats.some((seat) => seat.holder === "nobody");
  const players = joined(asking?.waiting.map((seat) => seats[seat].name) ?? []);
  const newDeal = t("Deal with the new rules");
  const redeal = async () =>
    (await confirmFirst(t("The game on the table will end, for everybody."), newDeal)) &&
    send("redeal");
  return [
    room.unsaved && banner(t("Warning: the latest moves are not saved.")),
    room.fault &&
      banner(t("The rules have a fault, so that move cannot be made."), problemList(room.fault)),
    asking &&
      banner(
        asking.text,
        asking.you
          ? button(t("Agree"), () => send("answer", { agrees: true }))
          : h("span", {}, t("Waiting for {players}", { players })),
        isSeated &&
          button(asking.you ? t("Refuse") : t("Cancel"), () => send("answer", { agrees: false })),
      ),
    lost !== null &&
      banner(
        t("While you were away, the computer took your seat."),
        button(t("Take it back"), () => send("sit", { seat: lost, name: seats[lost].name })),
      ),
    isFree && banner(t("A seat is free."), button(isSeated ? t("Invite") : t("Join"), openSeats)),
    saved &&
      banner(
        t("The files have been saved. This game keeps its rules."),
        !saved.some((problem) => problem.severity === "error") && button(newDeal, redeal),
        saved.length > 0 && problemList(saved),
      ),
  ];
}
