// The trial table beside the rules. After an edit it deals the same cards, and makes the same moves.

import { ask, Refusal } from "./api.js";
import { fill, h, keepingFocus, typed } from "./dom.js";
import { complain, toast } from "./notices.js";
import { coalesced } from "./workshop-file.js";
import { t } from "./words.js";

export class TrialPane {
  // An example's lots are drawn with seed 0, so the first deal can always be made into one.
  seed = 0;
  players = 0;
  bots = true;
  table = "";
  /** @type {number[]} */
  counts = [];
  controls = h(".trial-controls");
  notice = h("p.trial-notice", { role: "status" });
  frame = h(".trial-frame");
  lines = h(".trial-lines");
  element = h(".trial", {}, this.controls, this.notice, h("div", {}, this.lines), this.frame);
  /** The moves for the next deal, or null to keep those at the table. @type {string[] | null} */
  #moves = [];
  #isStale = true;

  /**
   * @param {import("./workshop-file.js").OpenFile} file
   * @param {(line: number) => void} goTo Shows a line of the rules.
   */
  constructor(file, goTo) {
    this.file = file;
    this.goTo = goTo;
    this.#drawControls();
  }

  /** The rules or the cards have been saved. */
  outdate() {
    this.#isStale = true;
  }

  refresh() {
    if (this.#isStale) this.#deal();
  }

  /** @returns {Promise<{ moves: string[], movers: number[], ran: RuleLine[], refused: RuleLine[] }>} */
  #inspect() {
    return ask("workshop-inspect", { file: this.file.name, table: this.table });
  }

  #deal = coalesced(async () => {
    const played = () => this.#inspect().then(({ moves }) => moves);
    const asked = this.#moves;
    const moves = asked ?? (await played().catch(() => []));
    const { seed, players, bots } = this;
    this.#isStale = false;
    try {
      const found = await ask("workshop-deal", {
        file: this.file.name,
        seed,
        players,
        bots,
        moves,
      });
      Object.assign(this, found);
      // A step back or a fresh start that was asked for meanwhile is left for the next deal.
      if (this.#moves === asked) this.#moves = null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return fill(this.notice, error.message);
    }
    const src = `${location.pathname}#/table/${this.table}`;
    fill(this.frame, h("iframe", { src, title: t("Try it") }));
    fill(this.notice);
    fill(this.lines);
    this.#drawControls();
  });

  /** @param {Partial<TrialPane>} change */
  #startAgain(change) {
    Object.assign(this, change);
    this.#moves = [];
    this.#deal();
  }

  async #stepBack() {
    const { moves, movers } = await this.#inspect();
    this.#moves = moves.slice(0, Math.max(0, this.bots ? movers.lastIndexOf(0) : moves.length - 1));
    await this.#deal();
  }

  async #showLines() {
    const { ran, refused } = await this.#inspect();
    /** @param {RuleLine} found */
    const entry = ({ file, line, text, own, reason, moves }) => {
      const onclick = () => this.goTo(line);
      const where = own
        ? h("button.link", { onclick }, t("Line {line}", { line }))
        : h("span.aside", {}, `${file}:${line}`);
      const why =
        moves && h("p", {}, h("strong", {}, moves.slice(0, 8).join(", ")), ` — ${reason}`);
      return h("li", {}, why, where, " ", h("code", {}, text));
    };
    fill(
      this.lines,
      refused.length > 0 && [
        h("h3", {}, t("What is refused now")),
        h("ul", {}, refused.map(entry)),
      ],
      h("h3", {}, t("What ran last")),
      h("ul", {}, ran.map(entry)),
      h("button.small", { onclick: () => fill(this.lines) }, t("Close")),
    );
  }

  async #keepAsExample() {
    await this.file.save();
    const { text, line } = await ask("workshop-example", {
      file: this.file.name,
      table: this.table,
    });
    await this.file.replace(text);
    this.goTo(line);
    toast(t("It is now an example in the rules. You will be told if a change breaks it."));
  }

  #drawControls() {
    /**
     * @param {string} label
     * @param {() => unknown} act
     */
    const button = (label, act) => {
      const onclick = async () => Promise.resolve(act()).catch(complain);
      return h("button.small", { onclick, "data-key": label, disabled: !this.table }, label);
    };
    /**
     * @param {string} label
     * @param {[string | number, string][]} choices
     * @param {string | number} chosen
     * @param {(value: string) => void} act
     */
    const menu = (label, choices, chosen, act) => {
      const onchange = (/** @type {Event} */ event) => act(typed(event));
      const options = choices.map(([value, text]) =>
        h("option", { value, selected: value === chosen }, text),
      );
      return h("select.small", { "aria-label": label, "data-key": label, onchange }, options);
    };
    /** @type {[number, string][]} */
    const counts = this.counts.map((count) => [count, t("Players: {count}", { count })]);
    /** @type {[number, string][]} */
    const deals = Array.from({ length: 30 }, (_, n) => [n, t("Deal {number}", { number: n + 1 })]);
    /** @type {[string, string][]} */
    const seats = [
      ["bots", t("Against the computer")],
      ["me", t("I play every seat")],
    ];
    keepingFocus(this.controls, () =>
      fill(
        this.controls,
        menu(t("Seats"), seats, this.bots ? "bots" : "me", (value) => {
          this.bots = value === "bots";
          this.#deal();
        }),
        counts.length > 1 &&
          menu(t("Players"), counts, this.players, (n) => this.#startAgain({ players: Number(n) })),
        menu(t("Which deal"), deals, this.seed, (n) => this.#startAgain({ seed: Number(n) })),
        button(t("Start again"), () => this.#startAgain({})),
        button(t("Step back"), () => this.#stepBack()),
        button(t("Which line?"), () => this.#showLines()),
        button(t("Keep as an example"), () => this.#keepAsExample()),
      ),
    );
  }
}
