// House rules with no typing: the game's options, and rules put together from two menus.

import { ask } from "./api.js";
import { fill, h, keepingFocus, typed } from "./dom.js";
import { complain, toast } from "./notices.js";
import { optionField } from "./house-rules.js";
import { coalesced } from "./workshop-file.js";
import { t } from "./words.js";

export class HouseRulesPane {
  options = h("section.panel");
  rules = h("section.panel");
  element = h(".column-of", {}, this.rules, this.options);
  #occasion = 0;
  #result = "";
  /** Counts the searches for results, so that an outdated one stops. */
  #search = 0;
  /** What the menus were drawn from, or empty if they are unfinished. */
  #menus = "";

  /**
   * @param {import("./workshop-file.js").OpenFile} file
   * @param {(text: string) => HTMLElement} code Draws rule text.
   */
  constructor(file, code) {
    this.file = file;
    this.code = code;
  }

  refresh = coalesced(async () => {
    await this.file.save();
    /** @type {HouseRulesForm} */
    const found = await ask("workshop-house-rules", { file: this.file.name });
    keepingFocus(this.element, () => {
      this.#drawOptions(found.options);
      // Drawn afresh, the menus would shrink for a moment, and the settings jump under a finger.
      const menus = JSON.stringify({ ...found, options: null });
      if (menus === this.#menus) return;
      this.#menus = menus;
      this.#drawRules(found);
    });
  });

  /** @param {object} change */
  async #change(change) {
    await this.file.save();
    const { text } = await ask("workshop-change", { file: this.file.name, ...change });
    await this.file.replace(text);
  }

  /** @param {Option[]} options */
  #drawOptions(options) {
    /** @param {Option} option */
    const row = (option) => {
      /** @param {string} value */
      const set = (value) =>
        this.#change({ option: option.name, value }).catch((error) => {
          complain(error);
          this.refresh();
        });
      const words = h("span", {}, h("strong", {}, option.label), h("small", {}, option.about));
      return h("label.option", {}, words, optionField(option, option.usual, "change", set));
    };
    this.options.hidden = !options.length;
    fill(this.options, h("h2", {}, t("Settings")), options.map(row));
  }

  /** @param {HouseRulesForm} found */
  #drawRules({ occasions, added, problem }) {
    this.#search++;
    const heading = h("h2", {}, t("House rules"));
    if (problem) return fill(this.rules, heading, h("p", {}, problem));
    const entries = added.map(({ comment, line }) => {
      const onclick = () => this.#change({ remove: line }).catch(complain);
      return h("li.row-of", {}, h("span", {}, comment), h("button", { onclick }, t("Remove")));
    });
    const then = h(".column-of");
    this.#occasion = Math.min(this.#occasion, occasions.length - 1);
    /** @param {Event} event */
    const onchange = (event) => {
      this.#occasion = Number(typed(event));
      this.#drawResults(then).catch(complain);
    };
    const when = h(
      "select",
      { "data-key": "occasion", onchange },
      occasions.map(({ id, label }) =>
        h("option", { value: id, selected: id === this.#occasion }, label),
      ),
    );
    const question = h("label.menu", {}, t("When somebody makes this move:"), when);
    const list = entries.length > 0 && h("ul.added", {}, entries);
    fill(this.rules, heading, list, occasions.length > 0 && [question, then]);
    if (occasions.length) this.#drawResults(then).catch(complain);
  }

  /** Each result is tried in play before it is offered, so the menu fills up one by one.
   * @param {HTMLElement} place */
  async #drawResults(place) {
    const search = ++this.#search;
    const wanted = { file: this.file.name, occasion: this.#occasion };
    /** @type {HouseResult[]} */
    const working = [];
    const shown = h("div");
    const writes = h("details", {}, h("summary", {}, t("See the rule text")), shown);
    const show = () => {
      const chosen = working.find(({ key }) => key === menu.value);
      fill(shown, chosen && this.code(chosen.text));
    };
    const onchange = () => ((this.#result = menu.value), show());
    const menu = /** @type {HTMLSelectElement} */ (h("select", { "data-key": "then", onchange }));
    const add = async () => {
      button.toggleAttribute("disabled", true);
      await this.#change({ ...wanted, result: menu.value }).then(
        () => toast(t("The rule is added. Try it!")),
        complain,
      );
      button.toggleAttribute("disabled", false);
    };
    const button = h("button.primary", { onclick: add }, t("Add this rule"));
    const form = h(
      ".column-of",
      { hidden: true },
      h("label.menu", {}, t("Then:"), menu),
      button,
      writes,
    );
    const status = h("p.aside", { role: "status" }, t("Finding out what works in this game…"));
    fill(place, form, status);
    for (let number = 0, more = true; more; number++) {
      if (!place.offsetParent) return void (this.#menus = "");
      /** @type {{ result: HouseResult | null, more: boolean }} */
      const answer = await ask("workshop-result", { ...wanted, number });
      if (search !== this.#search) return;
      more = answer.more;
      if (!answer.result) continue;
      const { key, label } = answer.result;
      working.push(answer.result);
      menu.append(h("option", { value: key, selected: key === this.#result }, label));
      form.hidden = false;
      show();
    }
    fill(status, !working.length && t("No ready-made rule works with this move. Try another."));
  }
}
