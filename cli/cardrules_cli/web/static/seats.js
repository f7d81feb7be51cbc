// Who sits where: the waiting room, and the same list during play.

import { remember, remembered } from "./api.js";
import { confirmFirst } from "./confirm.js";
import { fill, h, icon, keepingFocus } from "./dom.js";
import { invitation } from "./invitation.js";
import { t } from "./words.js";

/** @typedef {(what: string, details?: object) => boolean} Send */

/** The field for a name is made once, so that it keeps its focus while others sit down. */
export class Seating {
  /**
   * @param {string} table
   * @param {Send} send
   */
  constructor(table, send) {
    this.table = table;
    this.send = send;
    const name = /** @type {HTMLInputElement} */ (
      h("input", {
        value: remembered("name"),
        maxlength: 24,
        required: true,
        autocomplete: "nickname",
        oninput: () => remember("name", name.value),
      })
    );
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      send("sit", { seat: Number(event.submitter?.dataset.seat), name: name.value });
    };
    this.naming = h("label.your-name", {}, t("Your name"), name);
    this.list = h("ol.seat-list");
    this.advice = h("p.aside", {}, t("The cards are dealt when every seat is taken."));
    const heading = h("h2", {}, t("Players"));
    const form = h("form.panel", { onsubmit }, heading, this.naming, this.list, this.advice);
    this.element = h(".seating", {}, form);
  }

  /** @param {Room} room */
  draw(room) {
    const has = (/** @type {Seat["holder"]} */ holder) =>
      room.seats.some((seat) => seat.holder === holder);
    const mayJoin = has("nobody") && !has("you");
    [this.naming.hidden, this.advice.hidden] = [!mayJoin, room.started];
    const rows = room.seats.map((_, seat) => this.#row(seat, room, mayJoin));
    keepingFocus(this.list, () => fill(this.list, rows));
    const invited = invitation(this.table, room.code);
    if (invited && !invited.parentNode) this.element.append(invited);
  }

  /**
   * @param {number} seat
   * @param {Room} room
   * @param {boolean} mayJoin
   */
  #row(seat, room, mayJoin) {
    const { name: player, holder, present } = room.seats[seat];
    const state = {
      you: t("On this device"),
      other: present ? t("On another device") : t("(away)"),
      bot: t("Computer"),
      nobody: t("Free seat"),
    }[holder];
    /**
     * @param {string} label
     * @param {string | false} question
     * @param {Parameters<Send>} command
     */
    const offer = (label, question, ...command) => {
      const onclick = async () =>
        (!question || (await confirmFirst(question, label))) && this.send(...command);
      return h("button", { "data-key": `${label} ${seat}`, onclick }, label);
    };
    const unseats = holder !== "nobody" && t("{player} will lose this seat.", { player });
    // A seat is never taken from somebody who is sitting in it.
    const mayGive =
      room.host && !(holder === "other" && present) && (room.started || holder !== "you");
    const sit = { type: "submit", "data-seat": seat, "data-key": `sit ${seat}` };
    const offers = [
      holder === "nobody" && mayJoin && h("button.primary", sit, t("Sit here")),
      mayGive &&
        holder !== "bot" &&
        offer(t("Give to the computer"), unseats, "give", { seat, to: "bot" }),
      mayGive &&
        holder !== "nobody" &&
        offer(t("Free the seat"), unseats, "give", { seat, to: "nobody" }),
      !room.host && holder === "you" && offer(t("Stand up"), unseats, "stand"),
    ];
    return h(
      "li",
      {},
      h(
        "span.avatar",
        { "data-colour": seat % 8, "aria-hidden": "true" },
        holder === "bot" ? icon("bot") : String(seat + 1),
      ),
      h("span.who", {}, h("strong", {}, player), h("small", {}, state)),
      h("span.offers", {}, offers),
    );
  }
}
