// The first page: join by a code, go back to a table, or pick a game.

import { ask, remembered } from "./api.js";
import { all, fill, h, icon, typed } from "./dom.js";
import { complain } from "./notices.js";
import { go } from "./routes.js";
import { joined, languageMenu, t } from "./words.js";

export function masthead() {
  const logo = h("img", { src: "static/icon.svg", alt: "", width: 32, height: 32 });
  return h("header.masthead", {}, h("a.brand", { href: "#/" }, logo, "cardrules"), languageMenu());
}

/**
 * Three of the game's cards, fanned.
 * @param {string} key
 */
export function cover(key) {
  const tint = [...key].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % 6;
  const src = `covers/${key}.svg`;
  const image = h("img", { loading: "lazy", src, alt: "", width: 240, height: 130 });
  return h(".cover", { "data-tint": tint }, image);
}

/**
 * Opens a new table. Without `seats`, the computer takes all but the first.
 * @param {object} wish
 */
export async function startTable(wish) {
  const { table } = await ask("start", { name: remembered("name"), ...wish });
  go(`/table/${table}`);
}

/** @param {HTMLElement} page */
export async function showGallery(page) {
  /** @type {Home} */
  const home = await ask("home");
  const groups = { yours: t("Your games"), games: t("Games"), variants: t("Variants") };
  const shelves = Object.entries(groups).map(([group, heading]) => {
    const tiles = home.games.filter((game) => game.group === group).map(tile);
    return tiles.length > 0 && h("section", {}, h("h2", {}, heading), h("ul.tiles", {}, tiles));
  });
  const advice = t("No game matches. To use your own deck, open a game and choose it there.");
  const noMatch = h("p.aside", { hidden: true }, advice);
  /** @param {Event} event */
  const oninput = (event) => {
    const wanted = typed(event).trim().toLowerCase();
    for (const each of all(page, ".tile")) {
      each.hidden = !each.textContent?.toLowerCase().includes(wanted);
    }
    noMatch.hidden = all(page, ".tile:not([hidden])").length > 0;
  };
  const find = t("Find a game");
  fill(
    page,
    masthead(),
    h(
      ".hero",
      { role: "region", "aria-labelledby": "welcome" },
      h("h1", { id: "welcome" }, home.mayStart ? t("What shall we play?") : t("Join a table")),
      h(
        ".hero-forms",
        {},
        home.mayStart &&
          h("input", { type: "search", placeholder: find, "aria-label": find, oninput }),
        codeForm(),
      ),
    ),
    h(
      "main.sheet",
      {},
      home.tables.length > 0 &&
        h(
          "section",
          {},
          h("h2", {}, t("Your tables")),
          h("ul.tables", {}, home.tables.map(tableLink)),
        ),
      !home.mayStart &&
        h(
          "p.aside",
          {},
          t(
            "Ask the host for the table's code. To be the host, open the link that the server printed.",
          ),
        ),
      shelves,
      noMatch,
    ),
  );
}

function codeForm() {
  const label = t("Table code");
  const field = /** @type {HTMLInputElement} */ (
    h("input.code", { placeholder: label, "aria-label": label, required: true, maxlength: 9 })
  );
  Object.assign(field, { autocomplete: "off", autocapitalize: "characters", spellcheck: false });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    ask("join", { code: field.value }).then(({ table }) => go(`/table/${table}`), complain);
  };
  return h("form", { onsubmit }, field, h("button.primary", { type: "submit" }, t("Join")));
}

/** @param {Home["tables"][0]} table */
function tableLink({ id, title, names, over }) {
  const link = h(
    "a",
    { href: `#/table/${id}` },
    h("strong", {}, title),
    h("span", {}, joined(names)),
  );
  if (over) link.append(h("em", {}, t("Finished")));
  return h("li", {}, link);
}

/** @param {Listing} game */
function tile({ key, title, about, players }) {
  const setup = `/game/${key}`;
  // If the game cannot start as it is, its set-up page says why.
  const onclick = () => startTable({ game: key }).catch(() => go(setup));
  const label = t("Play {game} against the computer", { game: title });
  return h(
    "li.tile",
    { "data-game": key },
    cover(key),
    h("h3", {}, h("a", { href: `#${setup}` }, title)),
    h("p.about", {}, about),
    h(
      ".tile-foot",
      {},
      h(
        "span",
        { title: t("Players") },
        icon("seats"),
        h("span.unseen", {}, t("Players")),
        players,
      ),
      h("button.quick", { "aria-label": label, title: label, onclick }, icon("play"), t("Play")),
    ),
  );
}
