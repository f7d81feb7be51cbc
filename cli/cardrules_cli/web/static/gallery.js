// The first page: join by a code, go back to a table, or pick a game.

import { ask, remembered } from "./api.js";
import { fill, h, icon, keepingFocus, typed } from "./dom.js";
import { filterMenus, levels, suits } from "./filters.js";
import { complain } from "./notices.js";
import { go, leaving } from "./routes.js";
import { yourTables } from "./tables.js";
import { isPublished, transport } from "./transport.js";
import { languageMenu, t } from "./words.js";

// With no more games than this, all are shown at once, and nothing is there to search them.
const FEW_GAMES = 6;

/** These last while a game is looked at, for those who come back. @type {import("./filters.js").Wanted} */
const wanted = {};
/** @type {Set<string>} */
const openFamilies = new Set();
/** The page on which a table is being opened. @type {AbortSignal | null} */
let starting = null;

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
  const image = h("img", { alt: "", width: 240, height: 130 });
  transport.cover(key).then((address) => image.setAttribute("src", address));
  return h(".cover", { "data-tint": tint }, image);
}

/**
 * Opens one new table, however often it is tapped. Without `seats`, bots take all but the first.
 * @param {object} wish
 * @param {HTMLElement | null} button
 */
export async function startTable(wish, button) {
  const left = leaving();
  if (starting === left) return;
  starting = left;
  button?.setAttribute("aria-busy", "true");
  try {
    const { table } = await ask("start", { name: remembered("name"), ...wish });
    if (!left.aborted) go(`/table/${table}`);
  } catch (error) {
    starting = null;
    button?.removeAttribute("aria-busy");
    throw error;
  }
}

/** @param {HTMLElement} page */
export async function showGallery(page) {
  const published = await transport.publishedGames(document.documentElement.lang);
  /** @type {Home} */
  let home = published ?? (await ask("home"));
  const [menus, shelves, tables] = [h(".filters"), h(".shelves"), yourTables()];
  const drawShelves = () => {
    const isFiltered = Object.values(wanted).some((value) => value.trim());
    tables.hidden = isFiltered;
    fill(shelves, isFiltered ? matches(home.games) : everything(home.games));
  };
  const draw = () => {
    const hasMany = home.games.length > FEW_GAMES;
    keepingFocus(menus, () => fill(menus, hasMany && filterMenus(home.games, wanted, drawShelves)));
    drawShelves();
  };
  const advice = t(
    "Ask the host for the table's code. To be the host, open the link that the server printed.",
  );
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
        home.games.length > FEW_GAMES && searchField(drawShelves),
        !isPublished && codeForm(),
      ),
      menus,
    ),
    h(
      "main.sheet",
      {},
      tables,
      home.isHost && making(),
      home.mayStart ? shelves : h("p.aside", {}, advice),
    ),
  );
  draw();
  if (!published?.isHost) return;
  // The visitor's own games are known only when Python is up.
  const { games } = await ask("home", { own: true });
  home = { ...home, games: [...home.games, ...games] };
  if (games.length) draw();
}

/** The ways into the workshop. */
function making() {
  return h(
    ".row-of.making",
    {},
    h("a.button", { href: "#/workshop/from" }, t("Change a game")),
    h("a.button", { href: "#/workshop/new-cards" }, t("Make my own cards")),
  );
}

/** @param {() => void} onChange */
function searchField(onChange) {
  const label = t("Find a game");
  /** @param {Event} event */
  const oninput = (event) => {
    wanted.words = typed(event);
    onChange();
  };
  const value = wanted.words;
  return h("input", { type: "search", value, placeholder: label, "aria-label": label, oninput });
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

/**
 * @param {string} heading
 * @param {Listing[]} games
 */
const shelf = (heading, games) =>
  games.length > 0 && h("section", {}, h("h2", {}, heading), h("ul.tiles", {}, games.map(tile)));

/** @param {Listing[]} games */
function matches(games) {
  const found = games.filter((game) => suits(game, wanted));
  found.sort((a, b) => Number(a.variant && !a.own) - Number(b.variant && !b.own));
  const none = t("No game matches. To use your own deck, open a game and choose it there.");
  return shelf(t("Games that match: {count}", { count: found.length }), found) || h("p", {}, none);
}

/**
 * The featured games, the user's own, and then the rest, folded by family.
 * @param {Listing[]} games
 */
function everything(games) {
  if (games.length <= FEW_GAMES || games.every((game) => game.own)) return shelf(t("Games"), games);
  const bundled = games.filter((game) => !game.own);
  const families = [...new Set(bundled.map((game) => game.family))].map((family) =>
    folded(
      family,
      bundled.filter((game) => game.family === family),
    ),
  );
  const featured = games.filter((game) => game.featured);
  const own = games.filter((game) => game.own && !game.featured);
  return [
    shelf(t("Start here"), featured),
    shelf(t("Your games"), own),
    h("section", {}, h("h2", {}, t("All games")), h(".families", {}, families)),
  ];
}

/**
 * @param {string} family
 * @param {Listing[]} games
 */
function folded(family, games) {
  const titles = games.filter((game) => !game.variant).map((game) => game.title);
  const tiles = h("ul.tiles");
  const ontoggle = () => {
    if (!details.hasAttribute("open")) return openFamilies.delete(family);
    openFamilies.add(family);
    fill(tiles, games.map(tile));
  };
  const name = h("strong", {}, `${family} (${games.length})`);
  const summary = h("summary", {}, name, h("small", {}, titles.join(", ")));
  const details = h("details", { open: openFamilies.has(family), ontoggle }, summary, tiles);
  return details;
}

/** @param {Listing} game */
function tile({ key, title, about, players, age, level, minutes }) {
  const setup = `/game/${key}`;
  // If the game cannot start as it is, its set-up page says why.
  const onclick = () => startTable({ game: key }, play).catch(() => go(setup));
  const label =
    players[0] === 1
      ? t("Play {game} alone", { game: title })
      : t("Play {game} against the computer", { game: title });
  const play = h("button.quick", { "aria-label": label, onclick }, icon("play"), t("Play"));
  const facts = [
    players.length > 0 && [icon("seats"), h("span.unseen", {}, t("Players")), players.join("–")],
    age && t("Age {age}+", { age }),
    level && levels()[level],
    minutes && t("{minutes} min", { minutes }),
  ];
  return h(
    "li.tile",
    { "data-game": key },
    cover(key),
    h("h3", {}, h("a", { href: `#${setup}` }, title)),
    h("p.about", {}, about),
    h("p.facts", {}, ...facts.map((fact) => (fact ? h("span", {}, fact) : null))),
    play,
  );
}
