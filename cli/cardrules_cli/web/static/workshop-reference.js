// The base game and the phrase book, searched in plain words.

import { ask } from "./api.js";
import { fill, h, typed } from "./dom.js";
import { withCode } from "./problems.js";
import { coalesced } from "./workshop-file.js";
import { t } from "./words.js";

// "Drawing" finds "draws": words count as one if they start alike.
const STEM = 4;

/** @param {string} text */
function stems(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(?<=...)s$/, "").slice(0, STEM)));
}

/**
 * Those that have any of the words, best first. A rare word counts for more than a common one.
 * @param {ReferenceEntry[]} entries
 * @param {string} query
 */
function search(entries, query) {
  const indexed = entries.map((entry) => {
    const own = stems(`${entry.heading} ${entry.words}`);
    return { entry, own, all: new Set([...own, ...stems(entry.code)]), score: 0 };
  });
  for (const stem of stems(query)) {
    const having = indexed.filter(({ all }) => all.has(stem));
    const weight = Math.log(1 + entries.length / having.length);
    for (const each of having) each.score += weight * (each.own.has(stem) ? 1 : 0.5);
  }
  const found = indexed.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return found.map(({ entry }) => entry);
}

export class ReferencePane {
  /** @type {{ base: ReferenceEntry[], phrases: ReferenceEntry[] }} */
  found = { base: [], phrases: [] };
  query = "";
  results = h(".column-of");

  /**
   * @param {import("./workshop-file.js").OpenFile} file
   * @param {(text: string) => HTMLElement} code Draws rule text.
   * @param {(text: string) => unknown} insert Adds it to the rules.
   */
  constructor(file, code, insert) {
    this.file = file;
    this.code = code;
    this.insert = insert;
    const label = t("Search, as in: miss a turn");
    /** @param {Event} event */
    const oninput = (event) => ((this.query = typed(event)), this.#draw());
    const field = h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
    this.element = h(".column-of", {}, field, this.results);
  }

  refresh = coalesced(async () => {
    const found = await ask("workshop-reference", { file: this.file.name, text: this.file.text });
    if (JSON.stringify(found) === JSON.stringify(this.found)) return;
    this.found = found;
    this.#draw();
  });

  #draw() {
    const { base, phrases } = this.found;
    /** @param {ReferenceEntry} entry */
    const article = ({ heading, words, code, insert }) =>
      h(
        "article.panel.entry",
        {},
        h("h3", {}, heading),
        words && h("p", {}, withCode(words)),
        code && this.code(code),
        insert && h("button.small", { onclick: () => this.insert(insert) }, t("Change this")),
      );
    if (this.query.trim()) {
      const found = search([...phrases, ...base], this.query).slice(0, 12);
      const none = h("p.aside", {}, t("Nothing matches. Try other words."));
      return fill(this.results, found.length ? found.map(article) : none);
    }
    /**
     * @param {string} heading
     * @param {ReferenceEntry[]} entries
     */
    const shelf = (heading, entries) =>
      entries.length > 0 &&
      h("details", {}, h("summary", {}, heading), h(".column-of", {}, entries.map(article)));
    fill(
      this.results,
      shelf(t("The rules that you started from"), base),
      shelf(t("How do I say…?"), phrases),
    );
  }
}
