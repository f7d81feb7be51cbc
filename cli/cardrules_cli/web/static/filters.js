// Which games suit: by the menus of players, age, level, length and family, and by typed words.

import { h, typed } from "./dom.js";
import { t } from "./words.js";

/** @typedef {"words" | "players" | "age" | "level" | "minutes" | "family"} Filter */
/** @typedef {Partial<Record<Filter, string>>} Wanted */

const AGES = [4, 5, 6, 7, 8, 9, 10, 12];
const MINUTES = [5, 10, 15, 30, 45];
const MOST_PLAYERS_OFFERED = 9;
// A game for this age or under is found by "children".
const CHILD = 7;

/** @returns {Record<string, string>} */
export const levels = () => ({ easy: t("Easy"), medium: t("Medium"), hard: t("Hard") });

/**
 * Without capitals, accents or apostrophes, so that "holdem" finds Hold'em.
 * @param {string} text
 * @returns {string[]}
 */
const wordsOf = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase()
    .match(/\p{L}+|\d+/gu) ?? [];

/** @type {Record<Filter, (game: Listing, wanted: string) => boolean>} */
const TESTS = {
  players: ({ players }, count) => players[0] <= +count && +count <= Math.max(...players),
  age: ({ age }, years) => age !== null && age <= +years,
  minutes: ({ minutes }, most) => minutes !== null && minutes <= +most,
  level: (game, level) => game.level === level,
  family: (game, family) => game.family === family,
  words: (game, text) => isDescribedBy(game, wordsOf(text)),
};

/**
 * A number is of players, unless a word says that it is an age or minutes.
 * @param {Listing} game
 * @param {string[]} words
 */
function isDescribedBy(game, words) {
  /** @param {string} list */
  const among = (list) => (/** @type {string} */ word) => wordsOf(list).includes(word);
  const isAge = among(t("age ages aged year years old olds"));
  const isMinutes = among(t("minute minutes min mins"));
  const isFiller = among(t("player players people for a game games card"));
  const names = wordsOf(game.names);
  const known = [
    ...names,
    ...wordsOf(game.about),
    ...wordsOf(game.level ? `${game.level} ${levels()[game.level]}` : ""),
    ...wordsOf(TESTS.age(game, String(CHILD)) ? t("child children kids young") : ""),
    ...wordsOf(TESTS.players(game, "1") ? t("alone solo") : ""),
  ];
  return words.every((word, n) => {
    if (!/\d/.test(word)) {
      const isPartOfName = word.length > 3 && names.join("").includes(word);
      const isStart = known.some((each) => each.startsWith(word));
      return isPartOfName || isStart || isAge(word) || isMinutes(word) || isFiller(word);
    }
    const [before, after] = [words[n - 1], words[n + 1]];
    if (isMinutes(after)) return TESTS.minutes(game, word);
    if (isAge(after) || isAge(before)) return TESTS.age(game, word);
    return TESTS.players(game, word) || names.includes(word);
  });
}

/**
 * @param {Listing} game
 * @param {Wanted} wanted
 */
export const suits = (game, wanted) =>
  Object.entries(wanted).every(
    ([filter, value]) => !value || TESTS[/** @type {Filter} */ (filter)](game, value),
  );

/**
 * A menu changes `wanted`. It offers only what some game has, and is left out if that is nothing.
 * @param {Listing[]} games
 * @param {Wanted} wanted
 * @param {() => void} onChange
 */
export function filterMenus(games, wanted, onChange) {
  /**
   * @template T
   * @param {Filter} filter
   * @param {string} label
   * @param {T[]} values
   * @param {(value: T) => string} say
   */
  const menu = (filter, label, values, say) => {
    const offered = values.filter((value) => games.some((game) => TESTS[filter](game, `${value}`)));
    if (!offered.some((value) => `${value}` === wanted[filter])) delete wanted[filter];
    /** @param {Event} event */
    const onchange = (event) => {
      wanted[filter] = typed(event);
      onChange();
    };
    const options = offered.map((value) =>
      h("option", { value, selected: `${value}` === wanted[filter] }, say(value)),
    );
    const any = h("option", { value: "" }, label);
    const attributes = { "aria-label": label, "data-key": filter, onchange };
    return offered.length > 0 && h("select", attributes, any, options);
  };
  const counts = Array.from({ length: MOST_PLAYERS_OFFERED }, (_, n) => n + 1);
  const families = [...new Set(games.map((game) => game.family))].filter(Boolean);
  return [
    menu("players", t("Players"), counts, (count) =>
      count === 1 ? t("Alone") : t("{count} players", { count }),
    ),
    menu("age", t("Age"), AGES, (age) => t("Age {age}", { age })),
    menu("level", t("Level"), Object.keys(levels()), (level) => levels()[level]),
    menu("minutes", t("Length"), MINUTES, (minutes) => t("Up to {minutes} min", { minutes })),
    menu("family", t("Kind of game"), families, String),
  ];
}
