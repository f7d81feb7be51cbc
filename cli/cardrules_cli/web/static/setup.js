// A game's set-up: how to play, who sits where, and house rules. This device remembers the choices.

import { ask, Refusal, remember, remembered } from "./api.js";
import { all, fill, h, keepingFocus, typed } from "./dom.js";
import { cover, masthead, startTable } from "./gallery.js";
import { HouseRules } from "./house-rules.js";
import { complain, openDialog, rulesText, toast } from "./notices.js";
import { openPrinting } from "./print.js";
import { problemList, watchFiles } from "./problems.js";
import { isPublished } from "./transport.js";
import { t } from "./words.js";

/**
 * @param {HTMLElement} page
 * @param {string} game
 */
export async function showSetup(page, game) {
  fill(page, masthead());
  /** @type {Setup} */
  const setup = await ask("setup", { game });
  if (!page.isConnected) return;
  const form = new SetupForm(page, game, setup);
  // The files are checked once at the start, since they may have been saved before this page opened.
  let checked = "";
  watchFiles(
    () => ({ game, deck: form.choices.deck, version: form.setup.version && (checked || "none") }),
    async (version, problems) => {
      const isSaved = version !== form.setup.version;
      [checked, form.checked] = [version, problems];
      await form.refresh();
      if (isSaved) toast(t("The files have been saved."));
    },
  );
}

class SetupForm {
  /** What the check found when the files were last saved. @type {Problem[]} */
  checked = [];
  #isAsking = false;
  #isStale = false;

  /**
   * @param {HTMLElement} page
   * @param {string} game
   * @param {Setup} setup
   */
  constructor(page, game, setup) {
    this.game = game;
    this.setup = setup;
    const usual = { deck: null, options: {}, seats: [{ kind: "here", name: remembered("name") }] };
    const kept = remembered(`form ${game}`);
    /** @type {Choices} */
    this.choices = kept ? JSON.parse(kept) : usual;
    this.picture = cover(game);
    this.heading = h(".hero.game-hero", { role: "region", "aria-labelledby": "title" });
    this.problems = h("div", { role: "alert" });
    this.players = h("section.panel");
    this.houseRules = new HouseRules(game, this.choices, () => this.refresh());
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const { seats } = this.choices;
      remember("name", seats.find((seat) => seat.kind === "here")?.name ?? "");
      const [button] = all(form, "[type=submit]");
      startTable({ ...this.houseRules.wish(), seats }, button).catch(complain);
    };
    const form = h("form.setup", { onsubmit }, this.players, this.houseRules.element);
    fill(page, masthead(), this.heading, h("main.sheet", {}, this.problems, form));
    this.#drawAll();
    if (kept) this.refresh();
  }

  #keep() {
    remember(`form ${this.game}`, JSON.stringify(this.choices));
  }

  /** Asks what the choices so far allow: an option can change how many may play. */
  async refresh() {
    this.#keep();
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale) {
      this.#isStale = false;
      const wish = { ...this.houseRules.wish(), players: this.choices.seats.length };
      await ask("setup", wish).then((setup) => this.#isStale || this.#take(setup), this.#refused);
    }
    this.#isAsking = false;
  }

  /** @param {unknown} error */
  #refused = (error) => {
    complain(error);
    // The deck's file has gone.
    if (error instanceof Refusal && this.choices.deck) this.choices.deck = null;
  };

  /** @param {Setup} setup */
  #take(setup) {
    const before = this.setup;
    this.setup = setup;
    if (before.version !== setup.version || !before.options.length) return this.#drawAll();
    this.#drawHeading();
    this.houseRules.mark(setup);
    if (String(before.counts) !== String(setup.counts))
      this.#drawPlayers(this.choices.seats.length);
  }

  /** A choice lapses if the file has since changed its option. A file with a mistake changes none. */
  #dropOutdatedChoices() {
    const { options, decks, counts } = this.setup;
    if (!decks.some(({ key }) => key === this.choices.deck)) this.choices.deck = null;
    for (const [name, { usual }] of counts.length ? Object.entries(this.choices.options) : []) {
      if (options.some((option) => option.name === name && option.usual === usual)) continue;
      delete this.choices.options[name];
      this.refresh();
    }
  }

  #drawAll() {
    this.#dropOutdatedChoices();
    this.#drawHeading();
    this.#drawPlayers(this.choices.seats.length);
    this.houseRules.draw(this.setup);
    this.houseRules.tryDecks(this.setup);
  }

  #drawHeading() {
    const { title, about, rules } = this.setup;
    const problems = this.setup.problems.length ? this.setup.problems : this.checked;
    const onclick = () => openDialog(t("How to play"), rulesText(this.setup.rules));
    const print = () => openPrinting(this.houseRules.wish());
    const buttons = [
      rules.length > 0 && h("button", { onclick, "data-key": "rules" }, t("How to play")),
      rules.length > 0 && h("button", { onclick: print, "data-key": "print" }, t("Print")),
      this.setup.isHost &&
        h("a.button", { href: `#/workshop/from/${this.game}` }, t("Change this game")),
    ];
    document.title = `${title} · cardrules`;
    const words = [h("h1", { id: "title" }, title), h("p", {}, about), h(".buttons", {}, buttons)];
    keepingFocus(this.heading, () => fill(this.heading, this.picture, h("div", {}, words)));
    fill(this.problems, problems.length > 0 && problemList(problems));
  }

  /** @param {number} wanted */
  #drawPlayers(wanted) {
    const { counts, shared } = this.setup;
    this.players.hidden = !counts.length;
    if (!counts.length) return;
    const count = counts.includes(wanted) ? wanted : counts[0];
    const seats = (this.choices.seats = Array.from(
      { length: count },
      (_, n) => this.choices.seats[n] ?? { kind: "bot", name: "" },
    ));
    /** @param {number} n */
    const pickCount = (n) => {
      this.#drawPlayers(n);
      this.refresh();
    };
    /** @param {number} n */
    const countButton = (n) =>
      h(
        "button",
        { "aria-pressed": String(n === count), "data-key": n, onclick: () => pickCount(n) },
        String(n),
      );
    const hasGuests = seats.some((seat) => seat.kind === "guest");
    keepingFocus(this.players, () =>
      fill(
        this.players,
        h("h2", {}, t("Players")),
        counts.length > 1 &&
          h(".segments", { role: "group", "aria-label": t("Players") }, counts.map(countButton)),
        h(
          "ol.seat-forms",
          {},
          seats.map((seat, n) => this.#seatForm(seat, n)),
        ),
        hasGuests &&
          !shared &&
          h(
            "p.aside",
            {},
            t("Only this computer can join. For phones, start the server with --share."),
          ),
        h("button.primary.large", { type: "submit", "data-key": "deal" }, t("Deal the cards")),
      ),
    );
  }

  /**
   * @param {{ kind: string, name: string }} seat
   * @param {number} n
   */
  #seatForm(seat, n) {
    const kinds = {
      here: t("On this device"),
      ...(!isPublished && { guest: t("On another device") }),
      easy: t("Computer: easy"),
      bot: t("Computer: medium"),
      hard: t("Computer: hard"),
    };
    /** @param {Event} event */
    const onchange = (event) => {
      seat.kind = typed(event);
      this.#keep();
      this.#drawPlayers(this.choices.seats.length);
    };
    /** @param {Event} event */
    const oninput = (event) => {
      seat.name = typed(event);
      this.#keep();
    };
    const number = n + 1;
    return h(
      "li",
      {},
      h("span.avatar", { "data-colour": n % 8, "aria-hidden": "true" }, String(number)),
      h(
        "select",
        { "aria-label": t("Seat {number}", { number }), "data-key": `kind ${n}`, onchange },
        Object.entries(kinds).map(([value, label]) =>
          h("option", { value, selected: value === seat.kind }, label),
        ),
      ),
      seat.kind === "here" &&
        h("input", {
          value: seat.name,
          maxlength: 24,
          placeholder: t("Name"),
          "aria-label": t("Name for seat {number}", { number }),
          "data-key": `name ${n}`,
          oninput,
        }),
    );
  }
}
