// The set-up form's house rules: the deck, and a field for each of the game's options.

import { ask } from "./api.js";
import { all, fill, h, keepingFocus, typed } from "./dom.js";
import { complain, download } from "./notices.js";
import { leaving } from "./routes.js";
import { isPublished } from "./transport.js";
import { t } from "./words.js";

// Each deck is tried with the game, which takes a while. Any more of the user's are just listed.
const DECKS_TRIED = 24;

export class HouseRules {
  element = h("section.panel");
  #deckRow = h("div");
  /** Whether the game can be played with each deck that has been tried. @type {Map<string, boolean>} */
  #fits = new Map();

  /**
   * @param {string} game
   * @param {Choices} choices It changes the deck and options in these.
   * @param {() => unknown} onChange
   */
  constructor(game, choices, onChange) {
    this.game = game;
    this.choices = choices;
    this.onChange = onChange;
  }

  wish() {
    const given = Object.entries(this.choices.options).map(([name, { value }]) => [name, value]);
    return { game: this.game, deck: this.choices.deck, options: Object.fromEntries(given) };
  }

  /** @param {Setup} setup */
  draw(setup) {
    const askedFirst = [...setup.options].sort((a, b) => Number(b.asked) - Number(a.asked));
    const reset = () => {
      Object.assign(this.choices, { deck: null, options: {} });
      this.draw(setup);
      this.onChange();
    };
    const save = async () => {
      const { file, text } = await ask("variant", this.wish());
      download(file, text);
    };
    keepingFocus(this.element, () =>
      fill(
        this.element,
        h("h2", {}, t("House rules")),
        this.#deckRow,
        askedFirst.map((option) => this.#row(option)),
        h("button.reset", { onclick: reset }, t("Back to the usual rules")),
        // A variant is of no use to a visitor who cannot have the file that it extends.
        (!isPublished || setup.isHost) &&
          h("button", { onclick: () => save().catch(complain) }, t("Download as a variant file")),
      ),
    );
    this.#drawDecks(setup);
    this.mark(setup);
  }

  /**
   * Marks the fields that differ from the file's, and says under each wrong one what it needs.
   * @param {Setup} setup
   */
  mark({ options }) {
    for (const row of all(this.element, "[data-option]")) {
      const { option: name = "" } = row.dataset;
      const problem = options.find((option) => option.name === name)?.problem ?? "";
      const field = /** @type {HTMLInputElement} */ (all(row, "input, select")[0]);
      row.classList.toggle("changed", Object.hasOwn(this.choices.options, name));
      field.setCustomValidity(problem);
      field.setAttribute("aria-invalid", String(Boolean(problem)));
      fill(all(row, ".mistake")[0], problem);
    }
    const isUsual = !this.choices.deck && !Object.keys(this.choices.options).length;
    all(this.element, ".reset")[0].hidden = isUsual;
  }

  /**
   * One at a time, so that nothing else waits for more than one.
   * @param {Setup} setup
   */
  async tryDecks(setup) {
    const [left, fits] = [leaving(), (this.#fits = new Map())];
    const decks = [...setup.decks].sort((a, b) => Number(a.own) - Number(b.own));
    for (const { key } of decks.slice(0, DECKS_TRIED)) {
      const found = await ask("deck", { game: this.game, deck: key }).catch(() => null);
      if (!found || left.aborted || fits !== this.#fits) return;
      fits.set(key, found.fits);
    }
    this.#drawDecks(setup);
    this.#deckRow.dataset.tried = "";
  }

  /**
   * A deck of the user's that does not fit can still be picked, to be told why.
   * @param {Setup} setup
   */
  #drawDecks({ decks }) {
    const { deck } = this.choices;
    /** @param {Setup["decks"][0]} each */
    const option = ({ key, label }) => h("option", { value: key, selected: key === deck }, label);
    const fitting = decks.filter(({ key, own }) => this.#fits.get(key) ?? own);
    const others = decks.filter(
      (each) => (each.own || each.key === deck) && !fitting.includes(each),
    );
    /** @param {Event} event */
    const onchange = (event) => {
      this.choices.deck = typed(event) || null;
      this.onChange();
    };
    const menu = h(
      "select",
      { name: "deck", "data-key": "deck", onchange },
      h("option", { value: "" }, t("The game's own")),
      fitting.map(option),
      others.length > 0 && h("optgroup", { label: t("Not for this game") }, others.map(option)),
    );
    const row = h("label.option", {}, h("span", {}, h("strong", {}, t("Deck"))), menu);
    this.#deckRow.hidden = !deck && !fitting.length && !others.length;
    keepingFocus(this.#deckRow, () => fill(this.#deckRow, row));
  }

  /** @param {Option} option */
  #row(option) {
    const { name, label, about } = option;
    const mistake = h("small.mistake", { role: "alert" });
    const words = h("span", {}, h("strong", {}, label), h("small", {}, about), mistake);
    return h("label.option", { "data-option": name }, words, this.#field(option));
  }

  /** @param {Option} option */
  #field(option) {
    const { name, usual } = option;
    return optionField(option, this.choices.options[name]?.value ?? usual, "input", (given) => {
      if (given === usual) delete this.choices.options[name];
      else this.choices.options[name] = { value: given, usual };
      this.onChange();
    });
  }
}

/**
 * A switch, a menu or a box for a number.
 * @param {Option} option
 * @param {string} value As a rule file spells it.
 * @param {"input" | "change"} when The event at which `take` is given the new value.
 * @param {(value: string) => unknown} take
 */
export function optionField({ name, kind, words, mayBeOff }, value, when, take) {
  /** @param {Event} event */
  const changed = (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    const empty = field.validity.badInput ? "?" : "off";
    field.setCustomValidity("");
    take(kind === "truth" ? (field.checked ? "yes" : "no") : field.value || empty);
  };
  const common = { name, "data-key": name, [`on${when}`]: changed };
  if (kind === "truth") {
    const checked = value === "yes";
    return h("input.switch", { ...common, type: "checkbox", role: "switch", checked });
  }
  if (kind === "word") {
    const choices = words.map((word) =>
      h("option", { value: word.value, selected: word.value === value }, word.label),
    );
    return h("select", common, choices);
  }
  return h("input", {
    ...common,
    type: "number",
    step: "any",
    value: Number.isNaN(Number(value)) ? "" : value,
    placeholder: mayBeOff && t("off"),
  });
}
