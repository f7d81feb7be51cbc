// The rule editor: a text area with no ink, over a layer that draws the same text in colours.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";
import { withCode } from "./problems.js";
import { coalesced } from "./workshop-file.js";
import { t } from "./words.js";

const TOKEN = /(#.*)|("(?:[^"\\]|\\.)*"?)|(\d+(?:\.\d+)?\b)|([\p{L}_][\p{L}\p{M}\p{N}_]*)/gu;
const LAST_WORD = /[\p{L}\p{M}\p{N}_]*$/u;
// Playing the game to find its faults is slow, so that waits for the typing to stop.
const PLAY_AFTER = 2500;
const MOST_COMPLETIONS = 8;

/**
 * @param {string} line
 * @param {Set<string>} keywords
 */
export function coloured(line, keywords) {
  /** @type {(string | HTMLElement)[]} */
  const parts = [];
  let end = 0;
  for (const { 0: text, 1: comment, 2: quoted, 3: number, index } of line.matchAll(TOKEN)) {
    const isKeyword = keywords.has(text) && line[index - 1] !== ".";
    const kind = comment ? "comment" : quoted ? "quoted" : number ? "number" : "keyword";
    if (kind === "keyword" && !isKeyword) continue;
    parts.push(line.slice(end, index), h(`span.${kind}`, {}, text));
    end = index + text.length;
  }
  return [...parts, line.slice(end)];
}

export class Editor {
  /** @type {PlacedProblem[]} */
  problems = [];
  /** @type {Completion[]} */
  #offered = [];
  #chosen = 0;
  #timer = 0;
  /** What each line of the layer shows, so that an edit redraws only what it changed. */
  #drawn = [""].slice(1);

  /**
   * @param {import("./workshop-file.js").OpenFile} file
   * @param {Set<string>} keywords
   * @param {(title: string) => void} onChecked
   */
  constructor(file, keywords, onChecked) {
    this.file = file;
    this.keywords = keywords;
    this.onChecked = onChecked;
    this.area = /** @type {HTMLTextAreaElement} */ (
      h("textarea", {
        "aria-label": t("Rules"),
        spellcheck: "false",
        autocapitalize: "off",
        autocomplete: "off",
        autocorrect: "off",
        wrap: "off",
        oninput: (/** @type {InputEvent} */ event) => this.#typed(event),
        onkeydown: (/** @type {KeyboardEvent} */ event) => this.#key(event),
        onkeyup: () => this.#explain(),
        onclick: () => (this.#offer([]), this.#explain()),
        onblur: () => this.#offer([]),
      })
    );
    this.layer = h(".layer", { "aria-hidden": "true" });
    this.popup = h("ul.completions", { role: "listbox", "aria-label": t("Suggestions") });
    this.help = h("p.word-help");
    this.list = h("ul.problems", { "aria-live": "polite" });
    const page = h(".editor-page", {}, this.layer, this.area, this.popup);
    this.element = h(".editor", {}, h(".editor-scroll", {}, page), this.help, this.list);
    file.addEventListener("change", () => this.#changed());
    this.#offer([]);
    this.#changed();
  }

  #changed() {
    if (this.area.value !== this.file.text) this.area.value = this.file.text;
    this.#draw();
    this.check();
  }

  check() {
    this.#read();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.element.isConnected && this.#play(), PLAY_AFTER);
  }

  #read = coalesced(() => this.#ask(false));
  #play = coalesced(async () => this.errors().length || this.#ask(true));

  errors() {
    return this.problems.filter((problem) => problem.severity === "error");
  }

  /** @param {boolean} play */
  async #ask(play) {
    const { name: file, text } = this.file;
    const { problems, title } = await ask("workshop-check", { file, text, play });
    if (text !== this.file.text) return;
    this.problems = problems;
    this.#draw();
    const fine = h("li.fine", {}, play ? t("No problems found.") : t("No mistakes so far."));
    fill(this.list, problems.length ? this.problems.map((each) => this.#entry(each)) : fine);
    this.onChecked(title);
  }

  /** @param {PlacedProblem} problem */
  #entry(problem) {
    const { severity, line, column, endLine, endColumn, message, help, fix } = problem;
    const mend = () => {
      this.area.setSelectionRange(this.#offset(line, column), this.#offset(endLine, endColumn));
      this.#insert(fix ?? "");
    };
    return h(
      "li",
      { class: severity },
      h("button.link", { onclick: () => this.goTo(line) }, t("Line {line}", { line })),
      h("span", { lang: "en" }, " ", withCode(message), ". ", h("em", {}, withCode(help))),
      fix !== null && h("button.small", { onclick: mend }, t("Mend it")),
    );
  }

  #draw() {
    const lines = this.file.text.split("\n");
    while (this.layer.childElementCount > lines.length) this.layer.lastElementChild?.remove();
    this.#drawn = lines.map((text, n) => {
      const problem = this.problems.find((each) => each.line === n + 1);
      const shown = JSON.stringify([text, problem]);
      if (shown !== this.#drawn[n]) {
        const line = h("div", { class: problem?.severity }, coloured(text, this.keywords));
        if (problem) {
          const end = problem.endLine > problem.line ? text.length + 1 : problem.endColumn;
          const place = { "--from": problem.column - 1, "--width": end - problem.column };
          line.append(h("i.wave", place), h("i.told", {}, problem.message.replaceAll("`", "")));
        }
        if (this.layer.children[n]) this.layer.children[n].replaceWith(line);
        else this.layer.append(line);
      }
      return shown;
    });
  }

  /** @param {number} line */
  goTo(line) {
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(this.#offset(line, 1), this.#offset(line, Infinity));
    this.layer.children[line - 1]?.scrollIntoView({ block: "center" });
    this.layer.closest(".editor-scroll")?.scrollTo({ left: 0 });
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  #offset(line, column) {
    const lines = this.area.value.split("\n").slice(0, line);
    const last = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
    return [...lines, last].join("\n").length;
  }

  #caret() {
    const lines = this.area.value.slice(0, this.area.selectionStart).split("\n");
    const before = lines.at(-1) ?? "";
    const word = before.match(LAST_WORD)?.[0] ?? "";
    return { line: lines.length, column: [...before].length + 1, before, word };
  }

  /** Only this way of changing a text area keeps the browser's own undo. @param {string} text */
  #insert(text) {
    this.area.focus({ preventScroll: true });
    document.execCommand(text ? "insertText" : "delete", false, text);
    this.#offer([]);
    this.#isWanted = false;
  }

  #isWanted = false;

  /** @param {InputEvent} event */
  #typed(event) {
    this.#isWanted = /^[\p{L}_.]$/u.test(event.data ?? "");
    if (this.#isWanted) queueMicrotask(this.#complete);
    else this.#offer([]);
    this.file.edit(this.area.value);
  }

  #complete = coalesced(async () => {
    if (!this.#isWanted) return;
    const { name: file, text } = this.file;
    const { line, column, word } = this.#caret();
    /** @type {{ completions: Completion[] }} */
    const { completions } = await ask("workshop-complete", { file, text, line, column });
    if (text !== this.file.text || !this.#isWanted) return;
    const fitting = completions.filter(({ label }) => label.startsWith(word));
    // A whole word needs no completing, and Enter must then start a new line.
    this.#offer(fitting.some(({ label }) => label === word) ? [] : fitting);
  });

  /**
   * @param {Completion[]} completions
   * @param {number} chosen
   */
  #offer(completions, chosen = 0) {
    this.#offered = completions.slice(0, MOST_COMPLETIONS);
    this.#chosen = (chosen + this.#offered.length) % this.#offered.length;
    this.popup.hidden = !completions.length;
    const { line, column, word } = this.#caret();
    this.popup.style.setProperty("--line", String(line));
    this.popup.style.setProperty("--from", String(column - 1 - word.length));
    const options = this.#offered.map((completion, n) => {
      /** @param {Event} event */
      const onmousedown = (event) => (event.preventDefault(), this.#accept(completion));
      const state = { role: "option", "aria-selected": String(n === this.#chosen), onmousedown };
      return h("li", state, completion.label, h("small", {}, completion.detail));
    });
    fill(this.popup, options);
    if (completions.length) fill(this.help, this.#offered[this.#chosen].about);
  }

  /** @param {Completion} completion */
  #accept({ label, insertion }) {
    this.#insert(label.slice(this.#caret().word.length));
    if (!insertion) return;
    const [line, text] = insertion;
    const caret = this.area.selectionStart + text.length;
    this.area.setSelectionRange(this.#offset(line, 1), this.#offset(line, 1));
    this.#insert(text);
    this.area.setSelectionRange(caret, caret);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const { before } = this.#caret();
    const indent = before.match(/^ */)?.[0] ?? "";
    if (event.isComposing) return;
    if (this.#offered.length && step) this.#offer(this.#offered, this.#chosen + step);
    else if (this.#offered.length && ["Enter", "Tab"].includes(event.key)) {
      this.#accept(this.#offered[this.#chosen]);
    } else if (event.key === "Enter") {
      this.#insert(`\n${indent}${/^[^#]*:\s*$/.test(before) ? "    " : ""}`);
    } else if (event.key === " " && event.ctrlKey) {
      this.#isWanted = true;
      this.#complete();
    } else if (event.key === "Tab" && !event.shiftKey && !before.trim() && !this.#mayLeave) {
      this.#insert("    ");
    } else {
      // Escape and then Tab leaves the editor, for somebody who has only the keyboard.
      this.#mayLeave = event.key === "Escape";
      if (event.key.length > 1 && event.key !== "Shift") this.#offer([]);
      return;
    }
    event.preventDefault();
  }

  #mayLeave = false;

  #explain = coalesced(async () => {
    if (this.#offered.length || this.#isWanted) return;
    const { name: file, text } = this.file;
    const { line, column } = this.#caret();
    const { help } = await ask("workshop-help", { file, text, line, column });
    if (!this.#offered.length) fill(this.help, help);
  });
}
