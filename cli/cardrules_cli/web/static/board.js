// The playing surface. It draws the host's last view and choice, and sends back what is tapped.
// It holds only what the host has no need to know: an amount, a note, and a card being read.

import { remember, remembered } from "./api.js";
import { cardAt, hasTexts, paintFaces } from "./cards.js";
import { confirmFirst, DOUBLE_TAP } from "./confirm.js";
import { amountFor, controlsOf } from "./controls.js";
import { all, h } from "./dom.js";
import { Felt } from "./felt.js";
import { fitTable, fitWords, markMore, MOST_CROWDED, overflows } from "./fitting.js";
import { moveFocus, passFocus } from "./focus.js";
import { Marks } from "./marks.js";
import { wordsOf } from "./moments.js";
import { fly, land, positions, tumble } from "./motion.js";
import { speak } from "./notices.js";
import { patchChildren } from "./patching.js";
import { leaving } from "./routes.js";
import { t } from "./words.js";

export class Board {
  /** @type {Seat[]} */
  seats = [];
  /** @type {View | null} */
  view = null;
  /** @type {Choice | null} */
  #choice = null;
  /** @type {Hint | null} */
  #hint = null;
  #note = "";
  /** @type {Record<string, string>} */
  #amounts = {};
  /** What is shown large: a card, or a pile by its zone. @type {CardId | number | null} */
  #enlarged = null;
  #crowding = 0;
  /** The card to show large if its tap selects nothing. @type {CardId | null} */
  #tapped = null;
  /** Commands still to be answered. Until they are, the buttons may stand for another move. */
  #unanswered = 0;
  #changedAt = -DOUBLE_TAP;
  #followsResult = false;
  #hasMoved = false;
  #usesKeys = false;

  /** @param {(what: string, details?: object) => boolean} send */
  constructor(send) {
    this.send = send;
    const element = (this.element = h("main.felt", { tabindex: -1 }));
    element.addEventListener("click", (event) => this.#clicked(event));
    element.addEventListener("input", (event) => this.#typed(event));
    const scrolled = (/** @type {Event} */ { target }) =>
      markMore(/** @type {HTMLElement} */ (target));
    element.addEventListener("scroll", scrolled, { capture: true });
    const signal = leaving();
    addEventListener("keydown", (event) => this.#pressed(event), { signal });
    addEventListener("pointerdown", () => (this.#usesKeys = false), { signal });
    // A phone's keyboard changes the height, and must not move the field that it types in.
    const isTyping = () => document.activeElement?.matches("[type=number]");
    new ResizeObserver(() => isTyping() || this.draw()).observe(element);
  }

  /** @param {View} view */
  show(view) {
    const was = this.view;
    /** @param {View | null} each */
    const stage = (each) =>
      `${[each?.seat, each?.moment?.id, each?.cover, !each?.choice, !each?.waiting.length]}`;
    const isNewStage = this.#unanswered > 0 || view.restart || stage(was) !== stage(view);
    if (isNewStage) {
      [this.#hint, this.#note, this.#enlarged] = [null, "", null];
      // In a race, the first to press wins, so only a tap of one's own is guarded against.
      const isRace = view.choice && !view.waiting.length;
      this.#followsResult = Boolean(was?.moment) && !isRace;
      if (!isRace || this.#unanswered) this.#changedAt = performance.now();
      const kept = JSON.parse(remembered("amounts") || "{}");
      this.#amounts = kept.turn === turnOf(view) ? kept.amounts : {};
    }
    [this.view, this.#choice, this.#hasMoved, this.#unanswered] = [view, view.choice, false, 0];
    const before = positions(this.element);
    this.draw(!isNewStage && Boolean(view.choice?.chosen.length));
    // What one player was looking at must not be seen to fly away by the next.
    if (was && was.seat !== view.seat) land();
    else fly(this.element, before, view.transfers, view.piles);
    if (view.rolled) tumble(this.element);
    if (isNewStage) this.#reveal("button.legal", "[data-settled]", ".meeting", ".mine .pile");
  }

  /**
   * The answer to a tap that made no move.
   * @param {Choice} choice
   * @param {string} note
   */
  choose(choice, note) {
    const isSame = `${choice.chosen}` === `${this.#choice?.chosen}`;
    [this.#choice, this.#enlarged, this.#tapped] = [choice, isSame ? this.#tapped : null, null];
    [this.#hasMoved, this.#unanswered] = [false, Math.max(this.#unanswered - 1, 0)];
    this.#say(note);
  }

  /** @param {string} reason */
  refuse(reason) {
    [this.#hasMoved, this.#unanswered] = [false, 0];
    this.#say(reason);
  }

  askForHint() {
    if (this.send("hint") && this.#choice) this.#say(t("Thinking…"));
  }

  /** @param {Hint} hint */
  hint(hint) {
    this.#hint = hint;
    if (hint.amount !== null) this.#amounts[hint.action] ??= String(hint.amount);
    this.#say(hint.text);
    this.#reveal(".hinted");
  }

  /** @param {string} note */
  #say(note) {
    this.#note = note;
    if (note) speak([note]);
    this.#redraw();
  }

  /**
   * Scrolls to the first kind of thing that the middle has, unless one of them is in sight.
   * @param {string[]} selectors
   */
  #reveal(...selectors) {
    const [middle] = all(this.element, ".middle");
    if (!middle || !overflows(middle)) return;
    const { top, bottom } = middle.getBoundingClientRect();
    const wanted = selectors.map((each) => all(middle, each)).find((found) => found.length) ?? [];
    const boxes = wanted.map((each) => each.getBoundingClientRect());
    if (!boxes.some((box) => box.top >= top && box.bottom <= bottom))
      wanted[0]?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Draws the table as roomily as will fit the screen.
   * @param {boolean} [isHalfMade] Whether a choice is, so that the hand must stay where it is.
   */
  draw(isHalfMade = false) {
    const { view, element } = this;
    if (!view || !element.isConnected) return;
    for (this.#crowding = isHalfMade ? this.#crowding : 0; ; this.#crowding++) {
      this.#layOut(view);
      const fits = fitTable(element, view.plain, this.#crowding);
      if (fits || isHalfMade || this.#crowding === MOST_CROWDED) return this.#finish(view);
    }
  }

  /** Draws what a tap has changed. Everything keeps its size. */
  #redraw() {
    if (!this.view) return;
    this.#layOut(this.view);
    this.#finish(this.view);
  }

  get #marks() {
    return new Marks(this.#choice, this.#hint?.spots ?? [], this.view?.fresh);
  }

  /** @param {View} view */
  #layOut(view) {
    const { element } = this;
    const felt = new Felt(view, this.seats, this.#marks, this.#crowding);
    const hintedAction = this.#hint?.action ?? "";
    const extras = { note: this.#note, hintedAction, amounts: this.#amounts };
    const [guide, dock] = controlsOf(felt, this.#choice, extras);
    const [hand, player] = [felt.ownHand(), felt.player(felt.round[0])];
    patchChildren(element, [
      felt.others(),
      h(".centre", {}, felt.notices(), felt.middle(), wordsOf(view, this.seats)),
      h(".near", {}, hand ? [guide, hand, player] : [player, guide], dock),
      ...(this.#enlarged === null ? [] : [felt.enlarged(this.#enlarged)]),
    ]);
    element.dataset.cursor = `${view.cursor} ${view.moment?.id}`;
    element.dataset.crowding = String(this.#crowding);
    element.classList.toggle("pictured", !view.plain);
    element.classList.toggle("has-texts", hasTexts());
    element.classList.toggle("many", this.seats.length > 3);
    element.classList.toggle("sent", this.#unanswered > 0);
    element.classList.toggle("choosing", Boolean(element.querySelector(".own .legal")));
  }

  /**
   * What can be done only once the sizes are known.
   * @param {View} view
   */
  #finish(view) {
    const { element } = this;
    fitWords(element);
    paintFaces(element, view);
    for (const row of all(element, ".large [data-category]")) this.#marks.markRow(row);
    if (this.#usesKeys || view.cover !== null) passFocus(element);
  }

  /**
   * @param {string} what
   * @param {object} details
   * @param {boolean} isMove
   */
  #command(what, details, isMove) {
    if (!this.send(what, { ...details, cursor: this.view?.cursor })) return;
    this.#unanswered += 1;
    this.#hasMoved = isMove;
    this.element.classList.add("sent");
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (this.#hasMoved || performance.now() - this.#changedAt < DOUBLE_TAP) return;
    /** @param {string} selector */
    const within = (selector) => /** @type {HTMLElement | null} */ (target.closest(selector));
    const [button, row, tapped] = ["[data-do]", ".callable", "[data-spots]"].map(within);
    if (this.#enlarged !== null) {
      this.#enlarge(null);
      if (!within(".near") || button?.dataset.do === "enlarge") return;
    }
    if (within(".note")) return this.#say("");
    if (button) return this.#do(button.dataset);
    /** @type {Spot[]} */
    const spots = row
      ? [`category:${row.dataset.category}`]
      : JSON.parse(tapped?.dataset.spots ?? "[]");
    const card = this.view?.plain || row ? null : (within(".card")?.dataset.card ?? null);
    const choice = this.#choice;
    if (!choice || !spots.length) return card && this.#enlarge(card);
    this.#tapped = card;
    const isMove = !this.#unanswered && spots.some((spot) => choice.instant.includes(spot));
    this.#command("tap", { spots }, isMove);
  }

  /** @param {CardId | number | null} what */
  #enlarge(what) {
    this.#enlarged = what;
    this.#redraw();
  }

  /** @param {DOMStringMap} button */
  #do({ do: job, action, zone }) {
    const { view } = this;
    const cards = this.#choice?.chosen.flatMap((spot) => cardAt(spot) ?? []);
    switch (job) {
      case "commit":
        return this.#commit(action);
      case "read":
      case "skip":
        return this.#command("read", { moment: view?.moment?.id, all: job === "skip" }, true);
      case "lift":
        return this.#command("lift", { seat: view?.cover }, true);
      case "hide":
        return this.#command("hide", {}, true);
      case "clear":
        return this.#command("clear", {}, false);
      case "rematch":
        return this.send("ask", { what: "rematch" });
      case "unfold":
        return this.#enlarge(Number(zone));
      case "enlarge":
        return this.#enlarge(cards?.at(-1) ?? null);
    }
  }

  /** @param {string} [action] */
  async #commit(action) {
    const button = this.#choice?.buttons.find((each) => each.action === action);
    const cursor = this.view?.cursor;
    // Somebody who is tapping through results must not bet with the tap after the last.
    const isTooSoon = this.#followsResult && performance.now() - this.#changedAt < 2 * DOUBLE_TAP;
    if (!button || this.#unanswered || isTooSoon) return;
    if (!button.moves.length) return this.#say(button.reason);
    if (button.confirm && !(await confirmFirst(button.confirm, button.label))) return;
    const moves = button.moves.map((move) => `${move} ${amountFor(button, this.#amounts)}`.trim());
    if (cursor === this.view?.cursor) this.#command("move", { moves }, true);
  }

  /** @param {Event} event */
  #typed(event) {
    const { dataset, value } = /** @type {HTMLInputElement} */ (event.target);
    this.#amounts[dataset.amount ?? ""] = value;
    const turn = this.view && turnOf(this.view);
    remember("amounts", JSON.stringify({ turn, amounts: this.#amounts }));
    this.#say("");
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const { key } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    this.#usesKeys = true;
    // A key that is held down makes one move, not one after another.
    if (event.repeat && [" ", "Enter", "Escape"].includes(key)) return event.preventDefault();
    if (!this.view || document.querySelector("dialog")) return;
    if (key === "Escape") {
      if (this.#enlarged !== null) this.#enlarge(null);
      else all(this.element, "[data-do=read], [data-do=clear]")[0]?.click();
    }
    if (key === "Enter" && target.matches("[data-amount]")) {
      event.preventDefault();
      this.#commit(target.dataset.amount);
    }
    if (!target.matches("input, select, .scrolls, .side-story") && moveFocus(this.element, key))
      event.preventDefault();
  }
}

/**
 * Tells this turn from any other, so that an amount outlasts a reload and nothing more.
 * @param {View} view
 */
const turnOf = ({ deal, seat, cursor }) => `${location.hash} ${deal} ${seat} ${cursor}`;
