// How the things that can be tapped stand out. Each carries its `data-spots`, innermost first.

import { h } from "./dom.js";
import { t } from "./words.js";

export class Marks {
  /**
   * @param {Choice | null} choice
   * @param {Spot[]} hinted
   * @param {(CardId | null)[]} [drawn] The cards that have just come to the hand.
   */
  constructor(choice, hinted, drawn = []) {
    this.drawn = drawn;
    this.next = new Set(choice?.next);
    this.chosen = choice?.chosen ?? [];
    this.isOrdered = choice?.ordered ?? false;
    this.hinted = hinted;
    /** All that this turn may call for. The layout goes by these, so that a tap moves nothing. */
    this.targets = new Set(choice?.targets);
    this.tappable = new Set([...this.targets, ...this.next, ...this.chosen]);
  }

  /**
   * A button that stands out for `spots`. A tap on it is also a tap on `beneath`.
   * @param {string} selector
   * @param {Spot[]} spots
   * @param {string} label For a screen reader, if the button's own words will not do.
   * @param {Spot[]} [beneath]
   */
  button(selector, spots, label, beneath = []) {
    const { isChosen, isLegal, isHinted } = this.#of(spots);
    const name = isLegal && label ? t("{name}, can be picked", { name: label }) : label;
    const button = h(
      `button${selector}`,
      {
        "data-spots": JSON.stringify([...new Set([...spots, ...beneath])]),
        "data-key": spots[0],
        "aria-pressed": isChosen && "true",
        // The arrow keys reach the rest.
        tabindex: isLegal || isChosen ? 0 : -1,
      },
      name && h("span.unseen", {}, name),
    );
    button.classList.toggle("legal", isLegal);
    button.classList.toggle("hinted", isHinted);
    return button;
  }

  /**
   * Marks a row on a card's face, which is no button: the dock has one for it.
   * @param {HTMLElement} row
   */
  markRow(row) {
    const { isChosen, isLegal, isHinted } = this.#of([`category:${row.dataset.category}`]);
    row.classList.toggle("callable", isLegal || isChosen);
    row.classList.toggle("called", isChosen);
    row.classList.toggle("hinted", isHinted);
  }

  /** @param {Spot[]} spots */
  #of(spots) {
    const isChosen = spots.some((spot) => this.chosen.includes(spot));
    const isLegal = !isChosen && spots.some((spot) => this.next.has(spot));
    return { isChosen, isLegal, isHinted: spots.some((spot) => this.hinted.includes(spot)) };
  }
}

export const NO_MARKS = new Marks(null, []);
