// The playing surface: shows each view in turn, stops at its moments, and takes the player's taps.

import { viewAfter } from "./between.js";
import { drawing, paintFaces, stillCard } from "./cards.js";
import { cardAt, Choice } from "./choice.js";
import { controlsFor } from "./controls.js";
import { all, fill, h, keepingFocus } from "./dom.js";
import { Felt } from "./felt.js";
import { fitTable } from "./fitting.js";
import { isShowdown, momentOf, resultOf } from "./moments.js";
import { fly, positions, tumble } from "./motion.js";
import { speak, toast } from "./notices.js";
import { Talk } from "./talk.js";
import { t } from "./words.js";

// The second tap of a double tap must not land on whatever the first one brought.
const DOUBLE_TAP = 350;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * @typedef {object} Listener
 * @property {(what: string, details?: object) => boolean} send
 * @property {(lines: string[], isWhole: boolean, seat: number | null) => void} tell
 * @property {(view: View) => void} settled Called when the newest view is on the table.
 */

export class Board {
  /** @type {Seat[]} */
  seats = [];
  /** What is drawn now. @type {View | null} */
  view = null;
  /** @type {View[]} */
  #queue = [];
  /**
   * The last view of each seat, for a device that is passed round.
   * @type {Map<number | null, View>}
   */
  #earlier = new Map();
  /** @type {Step | null} */
  #moment = null;
  #goOn = () => {};
  #choice = new Choice([]);
  /** @type {string[]} */
  #hinted = [];
  #talk = new Talk();
  /** A card that was tapped only to be read. @type {CardId | null} */
  #reading = null;
  #isSent = false;
  #tappedAt = -DOUBLE_TAP;
  #hadFocus = false;
  /** The height kept for the status and buttons, so that the table does not jump at each turn. */
  #reserved = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    this.element = h("main.felt", { tabindex: -1 });
    this.element.addEventListener("click", (event) => this.#clicked(event));
    this.element.addEventListener("keydown", (event) => this.#pressed(event));
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || !this.view || document.querySelector("dialog")) return;
      if (this.#moment) this.#goOn();
      else if (this.#reading || this.#choice.chosen.length) this.#choose([]);
    });
    let size = "";
    new ResizeObserver(() => {
      // A phone's keyboard changes the height, and must not redraw the field that it types in.
      const isTyping = document.activeElement instanceof HTMLInputElement;
      const now = `${this.element.clientWidth} ${this.element.clientHeight}`;
      if (now !== size && !isTyping) this.draw();
      size = now;
    }).observe(this.element);
  }

  /** @param {View} view */
  async receive(view) {
    this.#queue.push(view);
    if (view.story) this.#goOn();
    if (this.#queue.length > 1) return;
    while (this.#queue.length) {
      try {
        await this.#play(this.#queue[0]);
      } finally {
        this.#queue.shift();
      }
    }
    if (this.view) this.listener.settled(this.view);
  }

  /** @param {View} view */
  async #play(view) {
    let shown = (!view.story && this.#earlier.get(view.seat)) || view;
    const isSameMove =
      this.view?.cursor === view.cursor && this.view.seat === view.seat && !view.story;
    if (view.story) this.listener.tell(view.story, true, view.seat);
    if (view.story) this.#talk = new Talk();
    /** @type {Transfer[]} */
    let transfers = [];
    for (const step of view.steps) {
      this.listener.tell(step.lines, false, view.seat);
      speak(step.lines);
      this.#talk.hear(step, view.seat);
      transfers.push(...step.transfers);
      if (
        !step.turned.length ||
        document.hidden ||
        this.#queue.some((later) => later.story && later !== view)
      )
        continue;
      shown = viewAfter(shown, { ...step, transfers });
      await this.#stopAt(step, shown, transfers);
      transfers = [];
    }
    this.#earlier.set(view.seat, view);
    if (!isSameMove || !this.#choice.offers.length) {
      this.#choice = new Choice(view.offers);
      [this.#hinted, this.#isSent] = [[], false];
      if (view.offers.length) speak([t("Your turn"), ...view.statuses]);
    }
    const flight = this.#show(view, transfers);
    if (view.steps.some((step) => step.rolls.length)) tumble(this.element);
    if (this.#queue.length > 1 && !document.hidden) await pause(flight / this.#queue.length);
  }

  /**
   * A trick or a duel stays for long enough to be read. A showdown waits for the player.
   * @param {Step} step
   * @param {View} view
   * @param {Transfer[]} transfers
   */
  async #stopAt(step, view, transfers) {
    [this.#moment, this.#choice, this.#reading] = [step, new Choice([]), null];
    const flight = this.#show(view, transfers);
    const isLong = isShowdown(step, view);
    const reading = Math.min(1000 + 18 * step.lines.join("").length, 5000) * (isLong ? 2 : 1);
    const waits = [new Promise((resolve) => (this.#goOn = () => resolve(null)))];
    if (!isLong || view.seat === null)
      waits.push(pause(flight + reading / (this.#queue.length > 4 ? 2 : 1)));
    await Promise.race(waits);
    this.#moment = null;
    this.#tappedAt = performance.now();
  }

  /**
   * @param {View} view
   * @param {Transfer[]} transfers
   */
  #show(view, transfers) {
    const before = positions(this.element);
    this.view = view;
    this.draw();
    return fly(this.element, before, transfers, view.piles);
  }

  draw() {
    const { view, element } = this;
    if (!view || this.seats.length === 0 || !element.isConnected) return;
    const choice = this.#choice;
    const legal = this.#isSent ? new Set() : choice.nextSpots();
    const felt = new Felt(
      view,
      this.seats,
      { legal, chosen: choice.chosen, hinted: this.#hinted },
      this.#talk,
    );
    const result = resultOf(view, this.seats);
    const toRead = this.#reading ?? felt.cardToRead();
    const middle = h(
      ".middle",
      { role: "group", "aria-label": t("The middle of the table"), "data-key": "middle" },
      h(".centred", {}, this.#moment ? momentOf(this.#moment, felt) : (result ?? felt.middle())),
    );
    const controls = h(".controls");
    const status = h("p.status", {}, view.statuses.join(" "));
    const asking = h(".asking", { "--reserved": `${this.#reserved}px` }, status, controls);
    const scrolled = element.querySelector(".middle")?.scrollTop ?? 0;
    const handScrolled = element.querySelector(".own")?.scrollLeft ?? 0;
    const stripScrolled = element.querySelector(".throng")?.scrollLeft ?? 0;
    const isKept = keepingFocus(element, () => {
      fill(
        element,
        felt.others(),
        middle,
        toRead && h(".reading.large", {}, stillCard(toRead)),
        h(".near", {}, asking, felt.player(felt.near)),
      );
      for (const card of all(element, ".large .card"))
        card.prepend(drawing(card.dataset.card ?? null, true));
      asking.after(felt.ownHand(asking.parentElement?.clientWidth ?? 0) ?? "");
      fill(controls, this.#controls(view));
      const turn = h("strong.turn", { class: view.offers.length > 0 && "yours" }, felt.turn());
      const hasButtons = controls.querySelector(".move:not(.on-card *)");
      (hasButtons ? status : controls).prepend(turn);
    });
    element.classList.toggle("pictured", !view.plain);
    element.classList.toggle("choosing", Boolean(element.querySelector(".own .legal")));
    element.classList.toggle(
      "laying-out",
      Boolean(this.#moment && (!view.plain || middle.querySelector(".showdown"))),
    );
    element.classList.toggle("sent", this.#isSent && !this.#moment);
    element.dataset.cursor = this.#moment ? "" : view.cursor;
    this.#reserved = Math.min(asking.offsetHeight, element.clientHeight / 9);
    element.classList.toggle("many", this.seats.length > 3);
    fitTable(element, middle, view.plain);
    middle.scrollTop = scrolled;
    const strip = element.querySelector(".throng");
    const mover = /** @type {HTMLElement | null} */ (element.querySelector(".throng .to-move"));
    strip?.scrollTo(mover ? mover.offsetLeft - mover.offsetWidth : stripScrolled, 0);
    element.querySelector(".own")?.scrollTo(handScrolled, 0);
    paintFaces(element, view.plain, view.category, legal);
    this.#passFocus(isKept);
  }

  /**
   * When the focused thing is gone, the keyboard goes on from the next thing to pick.
   * @param {boolean} isKept
   */
  #passFocus(isKept) {
    this.#hadFocus ||= !isKept;
    const { element } = this;
    const isAdrift = [document.body, element].includes(
      /** @type {HTMLElement} */ (document.activeElement),
    );
    if (!this.#hadFocus || !isAdrift) return;
    const next =
      all(element, ".near .card.legal")[0] ?? all(element, "button.legal, .controls button")[0];
    (next ?? element).focus({ preventScroll: true });
  }

  /** @param {View} view */
  #controls(view) {
    const { send } = this.listener;
    if (this.#moment)
      return [
        h("button.move.go-on", { "data-key": "on", onclick: () => this.#goOn() }, t("Go on")),
      ];
    if (view.result && this.seats.some((seat) => seat.holder === "you")) {
      return [
        h("button.move", { onclick: () => send("ask", { what: "rematch" }) }, t("Rematch")),
        h("a.quiet", { href: "#/" }, t("Another game")),
      ];
    }
    if (this.#isSent) return [];
    const drawn = new Set(all(this.element, "[data-spots]").flatMap(spotsOf));
    for (const row of all(this.element, ".large [data-category]"))
      drawn.add(`category:${row.dataset.category}`);
    /** @param {string[]} spots */
    const choose = (spots) => {
      if (this.#isTooSoon()) return;
      if (spots.length) this.#tappedAt = performance.now();
      this.#choose(spots);
    };
    const acts = { move: this.#move.bind(this), choose };
    return controlsFor(this.#choice, acts, (spot) => drawn.has(spot));
  }

  /** @param {string} text */
  #move(text) {
    if (!this.view || this.#isSent || this.#isTooSoon()) return;
    const { cursor, deal } = this.view;
    if (!this.listener.send("move", { move: text, cursor, deal })) return;
    [this.#isSent, this.#tappedAt, this.#reading, this.#hinted] = [
      true,
      performance.now(),
      null,
      [],
    ];
    this.#choice.chosen = [];
    this.element.classList.add("sent");
    toast("");
    this.element.querySelector(".reading")?.remove();
  }

  #isTooSoon() {
    return performance.now() - this.#tappedAt < DOUBLE_TAP;
  }

  /** Clears the table while the device changes hands. The next player's keyboard starts on it. */
  cover() {
    fill(this.element);
    [this.view, this.#reading, this.#hadFocus] = [null, null, true];
  }

  /** The server has refused the move, so the player chooses again. */
  refused() {
    this.#isSent = false;
    this.draw();
  }

  /** @param {string[]} spots */
  hint(spots) {
    this.#hinted = spots;
    this.draw();
    this.element.querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string[]} spots */
  #choose(spots) {
    [this.#choice.chosen, this.#reading] = [spots, null];
    this.#show(/** @type {View} */ (this.view), []);
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const { view } = this;
    if (
      !view ||
      !target.isConnected ||
      target.closest(".controls") ||
      this.#isSent ||
      this.#isTooSoon()
    )
      return;
    if (this.#moment) return isShowdown(this.#moment, view) ? undefined : this.#goOn();
    const row = /** @type {HTMLElement | null} */ (target.closest(".legal[data-category]"));
    const tapped = /** @type {HTMLElement | null} */ (target.closest("[data-spots]"));
    const spots = row ? [`category:${row.dataset.category}`] : tapped ? spotsOf(tapped) : [];
    const choice = this.#choice;

    // A card with a picture is first shown large. A second tap, or the button, plays it.
    const isAgain = target.closest(".reading") || spots.includes(choice.chosen.at(-1) ?? "");
    const confirmed = !view.plain && isAgain && choice.onlyMove();
    if (confirmed) return this.#move(confirmed);
    if (!spots.length) return this.element.querySelector(".reading") ? this.#choose([]) : undefined;
    const card = cardAt(spots[0]);
    if (choice.tap(spots)) {
      const move = (view.plain || !cardAt(choice.chosen.at(-1) ?? "")) && choice.onlyMove();
      return move ? this.#move(move) : this.#choose(choice.chosen);
    }
    if (!card) return;
    const isOwn = Boolean(target.closest(".near"));
    // A card with a picture may be tapped only to be read, when no reason is called for.
    const wantsCards = view.offers.some(
      ({ picks, open }) => open?.kind === "cards" || picks.some((pick) => cardAt(pick.spot)),
    );
    if (view.plain ? view.seat !== null && (isOwn || view.offers.length) : wantsCards)
      this.listener.send("why", { card, move: choice.moveWith(card) });
    const isReadable = view.plain || target.closest(".large");
    this.#reading = isReadable || this.#reading === card ? null : card;
    if (this.#reading && !choice.moveWith(card)) choice.chosen = [];
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const step = ARROWS[/** @type {keyof typeof ARROWS} */ (event.key)];
    const target = /** @type {HTMLElement} */ (event.target);
    if (!step || target.matches("input, select, .scrolls")) return;
    const stops = all(this.element, "button");
    stops.at((stops.indexOf(target) + step) % stops.length)?.focus();
    event.preventDefault();
  }
}

/**
 * @param {HTMLElement} element
 * @returns {string[]}
 */
const spotsOf = (element) => JSON.parse(element.dataset.spots ?? "[]");

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
