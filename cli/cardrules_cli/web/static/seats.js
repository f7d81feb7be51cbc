// Who sits where: the waiting room, and the same list during play. Invites by link, QR and code.

import { remember, remembered } from "./api.js";
import { h, icon, typed } from "./dom.js";
import { invitation } from "./invitation.js";
import { t } from "./words.js";

/** @typedef {(what: string, details?: object) => boolean} Send */

/**
 * @param {Room} room
 * @param {string} table
 * @param {Send} send
 */
export function seatsPanel(room, table, send) {
  const isFree = room.seats.some((seat) => seat.holder === "nobody");
  const isSeated = room.seats.some((seat) => seat.holder === "you");
  const name = /** @type {HTMLInputElement} */ (
    h("input", {
      value: isSeated ? "" : remembered("name"),
      maxlength: 24,
      required: true,
      autocomplete: "nickname",
      "data-key": "name",
      oninput: (/** @type {Event} */ event) => isSeated || remember("name", typed(event)),
    })
  );
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send("sit", { seat: Number(event.submitter?.dataset.seat), name: name.value });
  };
  const mayJoin = isFree && !isSeated;
  const list = h(
    "form.panel",
    { onsubmit },
    h("h2", {}, t("Players")),
    mayJoin && h("label.your-name", {}, t("Your name"), name),
    h(
      "ol.seat-list",
      {},
      room.seats.map((seat, n) => seatRow(seat, n, room, mayJoin, send)),
    ),
    !room.started && h("p.aside", {}, t("The cards are dealt when every seat is taken.")),
  );
  return h(".seating", {}, list, invitation(table, room.code));
}

/**
 * @param {Seat} seat
 * @param {number} n
 * @param {Room} room
 * @param {boolean} mayJoin
 * @param {Send} send
 */
function seatRow(
  { name, holder, present },
  n,
  { host: isHost, started: isStarted },
  mayJoin,
  send,
) {
  const state = {
    you: t("On this device"),
    other: present ? t("On another device") : t("(away)"),
    bot: t("Computer"),
    nobody: t("Free seat"),
  }[holder];
  /**
   * @param {string} to
   * @param {string} label
   */
  const give = (to, label) =>
    h("button", { "data-key": `${to} ${n}`, onclick: () => send("give", { seat: n, to }) }, label);
  // A seat is never taken from somebody who is sitting in it.
  const mayGive = isHost && !(holder === "other" && present) && (isStarted || holder !== "you");
  return h(
    "li",
    {},
    h(
      "span.avatar",
      { "data-colour": n % 8, "aria-hidden": "true" },
      holder === "bot" ? icon("bot") : String(n + 1),
    ),
    h("span.who", {}, h("strong", {}, name), h("small", {}, state)),
    h(
      "span.offers",
      {},
      holder === "nobody" &&
        mayJoin &&
        h(
          "button.primary",
          { type: "submit", "data-seat": n, "data-key": `sit ${n}` },
          t("Sit here"),
        ),
      mayGive && holder !== "bot" && give("bot", t("Give to the computer")),
      mayGive && holder !== "nobody" && give("nobody", t("Free the seat")),
    ),
  );
}
