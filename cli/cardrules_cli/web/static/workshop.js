// The workshop: a game's house rules, cards and rule text on one side, and a table on the other.

import { ask } from "./api.js";
import { all, fill, h, typed } from "./dom.js";
import { masthead } from "./gallery.js";
import { complain } from "./notices.js";
import { openPrinting } from "./print.js";
import { go, leaving } from "./routes.js";
import { isPublished } from "./transport.js";
import { CardsPane } from "./workshop-cards.js";
import { coloured, Editor } from "./workshop-editor.js";
import { OpenFile } from "./workshop-file.js";
import { HouseRulesPane } from "./workshop-house-rules.js";
import { ReferencePane } from "./workshop-reference.js";
import { showBalance, showLink, showShare, workButtons } from "./workshop-share.js";
import { TrialPane } from "./workshop-trial.js";
import { t } from "./words.js";

const sideBySide = matchMedia("(min-width: 960px)");

/**
 * The routes are `from/KEY`, `new-cards`, `link/TEXT`, and a tab's name with a file's.
 * @param {HTMLElement} page
 * @param {string} route
 */
export async function showWorkshop(page, route) {
  const [kind, ...rest] = route.split("/");
  const what = decodeURIComponent(rest.join("/"));
  if (kind === "link") return showLink(page, what);
  if (kind === "new-cards") return showNewCards(page);
  if (!what) return showChoice(page);
  if (kind === "from") return showNaming(page, what);
  new Workshop(page, what, await ask("workshop-open", { file: what }), kind);
}

/**
 * @param {HTMLElement} page
 * @param {string} heading
 * @param {string} title
 * @param {HTMLElement | false} more
 * @param {(title: string) => Promise<unknown>} start
 */
function askForName(page, heading, title, more, start) {
  const name = /** @type {HTMLInputElement} */ (
    h("input", { value: title, required: true, maxlength: 60 })
  );
  const button = h("button.primary", { type: "submit" }, t("Start"));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    button.toggleAttribute("disabled", true);
    start(name.value)
      .catch(complain)
      .finally(() => button.toggleAttribute("disabled", false));
  };
  const label = h("label.menu", {}, t("What shall we call it?"), name);
  const form = h(
    "form.panel.column-of.naming",
    { onsubmit },
    h("h1", {}, heading),
    label,
    more,
    button,
  );
  fill(page, masthead(), h("main.sheet", {}, form));
  name.select();
}

/**
 * @param {string} tab
 * @param {string} file
 */
const openInPlace = (tab, file) => location.replace(`#/workshop/${tab}/${encodeURI(file)}`);

/**
 * A game that is already in the workshop's folder is opened. Any other gets a variant.
 * @param {HTMLElement} page
 * @param {string} game
 */
async function showNaming(page, game) {
  const { base, title, file } = await ask("workshop-new", { game });
  if (file) return openInPlace("edit", file);
  const note = h("p.aside", {}, t("You get a copy of your own. The original stays as it is."));
  askForName(page, t("Change {game}", { game: base }), title, note, async (title) =>
    openInPlace("edit", (await ask("workshop-new", { game, title })).file),
  );
}

/** @param {HTMLElement} page */
async function showChoice(page) {
  /** @type {Home} */
  const { games } = await ask("home");
  const [own, bundled] = [games.filter((game) => game.own), games.filter((game) => !game.own)];
  bundled.sort((a, b) => a.title.localeCompare(b.title));
  const menu = /** @type {HTMLSelectElement} */ (
    h(
      "select",
      {},
      bundled.map(({ key, title }) => h("option", { value: key }, title)),
    )
  );
  const onclick = () => go(`/workshop/from/${menu.value}`);
  const links = own.map(({ key, title }) =>
    h("a.button", { href: `#/workshop/from/${key}` }, title),
  );
  const kept = isPublished
    ? t("Your games are kept in this browser. Download them to keep them safe, or to move them.")
    : t("Your games are kept on this computer.");
  fill(
    page,
    masthead(),
    h(
      "main.sheet",
      {},
      h(
        "section.panel.column-of.naming",
        {},
        h("h1", {}, t("Change a game")),
        h("label.menu", {}, t("Which game shall we start from?"), menu),
        h("button.primary", { onclick }, t("Next")),
      ),
      h(
        "section.panel.column-of.naming",
        {},
        h("h2", {}, t("Your games")),
        links,
        h("p.aside", {}, kept),
        h(".row-of", {}, workButtons()),
      ),
    ),
  );
}

/** @param {HTMLElement} page */
async function showNewCards(page) {
  /** @type {{ games: { key: string, title: string, about: string }[] }} */
  const { games } = await ask("workshop-card-games");
  let game = games[0].key;
  const about = h("p.aside", {}, games[0].about);
  /** @param {Event} event */
  const onchange = (event) => {
    game = typed(event);
    fill(about, games.find(({ key }) => key === game)?.about);
  };
  const options = games.map(({ key, title }) => h("option", { value: key }, title));
  const menu = h(
    "label.menu",
    {},
    t("Which game are they for?"),
    h("select", { onchange }, options),
  );
  const more = h(".column-of", {}, menu, about);
  askForName(page, t("Make my own cards"), t("My cards"), more, async (title) => {
    const { file } = await ask("workshop-new", { game, title });
    const { version } = await ask("workshop-read", { file });
    const { text } = await ask("workshop-own-sheet", { file, fresh: true });
    await ask("workshop-save", { file, text, version });
    openInPlace("cards", file);
  });
}

class Workshop {
  /**
   * @param {HTMLElement} page
   * @param {string} name
   * @param {OpenedGame} opened
   * @param {string} tab
   */
  constructor(page, name, { text, version, key, keywords }, tab) {
    const words = new Set(keywords);
    const file = (this.file = new OpenFile(name, text, version));
    /** @param {string} text */
    const code = (text) =>
      h(
        "pre.rule-code",
        { tabindex: 0 },
        text.split("\n").flatMap((line) => [...coloured(line, words), "\n"]),
      );
    this.key = key;
    this.title = /** @type {HTMLInputElement} */ (h("input.title", { "aria-label": t("Name") }));
    this.title.onchange = () => this.#rename().catch(complain);
    this.state = h("span.save-state", { role: "status" }, file.state);
    this.editor = new Editor(file, words, (title) => this.#checked(title));
    this.trial = new TrialPane(file, (line) => this.#goTo(line));
    this.cards = new CardsPane(file, (sheet) => this.#follow(sheet));
    const reference = new ReferencePane(file, code, (part) => this.#append(part));
    /** @type {Record<string, [string, { element: HTMLElement, refresh?: () => unknown }]>} */
    this.panes = {
      edit: [t("House rules"), new HouseRulesPane(file, code)],
      cards: [t("Cards"), this.cards],
      rules: [t("Rules"), this.editor],
      try: [t("Try it"), this.trial],
      reference: [t("Look it up"), reference],
    };
    this.shown = { left: "edit", right: "try", last: "edit" };
    this.element = this.#layOut();
    fill(page, this.element);
    this.#follow(file);
    this.#show(Object.hasOwn(this.panes, tab) ? tab : "edit");
    sideBySide.addEventListener("change", () => this.#show(this.shown.last), { signal: leaving() });
  }

  /** @param {string} tab */
  #side(tab) {
    return tab === "try" || tab === "reference" ? "right" : "left";
  }

  #layOut() {
    const { file, key } = this;
    /**
     * @param {string} label
     * @param {() => unknown} act
     */
    const button = (label, act) => {
      const onclick = () =>
        Promise.all([file.save(), this.cards.sheet?.save()]).then(act).catch(complain);
      return h("button", { onclick }, label);
    };
    const versions = () =>
      ((this.shown.left === "cards" && this.cards.sheet) || file).showVersions();
    const logo = h("img", { src: "static/icon.svg", alt: t("All games"), width: 32, height: 32 });
    const bar = h(
      "header.workshop-bar",
      {},
      h("a", { href: "#/" }, logo),
      h("h1.unseen", {}, t("Workshop")),
      this.title,
      this.state,
      h(
        ".workshop-buttons",
        {},
        button(t("Play"), () => go(`/game/${key}`)),
        button(t("Balance"), () => showBalance(file.name, this.trial.players)),
        button(t("Print"), () => openPrinting({ game: key })),
        button(t("Share"), () => showShare(file.name, key)),
        button(t("Versions"), versions),
      ),
    );
    const entries = Object.entries(this.panes);
    const tabs = entries.map(([tab, [label]]) =>
      h("button", { "data-tab": tab, onclick: () => this.#show(tab) }, label),
    );
    const panes = entries.map(([tab, [label, { element }]]) =>
      h(`section.pane.${this.#side(tab)}`, { "data-pane": tab, "aria-label": label }, element),
    );
    const nav = h(
      "nav.workshop-tabs",
      {},
      h("div", {}, tabs.slice(0, 3)),
      h("div", {}, tabs.slice(3)),
    );
    return h(".workshop", {}, bar, nav, h("main", {}, panes));
  }

  #inSight() {
    return sideBySide.matches ? [this.shown.left, this.shown.right] : [this.shown.last];
  }

  /** @param {string} tab */
  #show(tab) {
    this.shown[this.#side(tab)] = this.shown.last = tab;
    history.replaceState(null, "", `#/workshop/${tab}/${encodeURI(this.file.name)}`);
    const inSight = this.#inSight();
    for (const each of all(this.element, "[data-tab]")) {
      each.setAttribute("aria-pressed", String(inSight.includes(each.dataset.tab ?? "")));
    }
    for (const each of all(this.element, "[data-pane]")) {
      each.hidden = !inSight.includes(each.dataset.pane ?? "");
    }
    this.#refresh();
  }

  #refresh() {
    for (const tab of this.#inSight()) this.panes[tab][1].refresh?.();
  }

  /** @param {OpenFile} file The rules, or the sheet of cards. */
  #follow(file) {
    file.addEventListener("state", () => fill(this.state, file.state));
    file.addEventListener("saved", () => {
      if (!this.element.isConnected) return;
      if (file !== this.file) this.editor.check();
      this.trial.outdate();
      this.#refresh();
    });
  }

  /** @param {string} title */
  #checked(title) {
    if (document.activeElement !== this.title) this.title.value = title;
    if (this.element.isConnected) document.title = `${title} · cardrules`;
    const [tab] = all(this.element, "[data-tab=rules]");
    tab.classList.toggle("has-errors", this.editor.errors().length > 0);
  }

  async #rename() {
    await this.file.save();
    const change = { file: this.file.name, title: this.title.value };
    await this.file.replace((await ask("workshop-change", change)).text);
  }

  /** @param {number} line */
  #goTo(line) {
    this.#show("rules");
    this.editor.goTo(line);
  }

  /** @param {string} part */
  async #append(part) {
    const before = `${this.file.text.trimEnd()}\n\n`;
    await this.file.replace(`${before}${part}\n`);
    this.#goTo(before.split("\n").length);
  }
}
