// The page's own words, from the same gettext catalogues as the rest of the program.

import { remember, remembered } from "./api.js";
import { h, typed } from "./dom.js";
import { redraw } from "./routes.js";

/** Each language's words, by the English. @type {Record<string, Record<string, string>>} */
let catalogues = {};
let language = "en";

/** Takes the first of the languages wanted that there are words in. */
export async function loadWords() {
  if (!catalogues.en) catalogues = await (await fetch("words.json")).json();
  const wanted = [remembered("language"), ...navigator.languages].map((tag) => tag.split("-")[0]);
  language = wanted.find((code) => Object.hasOwn(catalogues, code)) ?? "en";
  document.documentElement.lang = language;
}

/**
 * Translates a message, and fills its {holes}.
 * @param {string} message
 * @param {Record<string, string | number>} [holes]
 */
export function t(message, holes = {}) {
  const text = catalogues[language]?.[message] ?? message;
  return text.replace(/\{(\w+)\}/g, (_, name) => String(holes[name]));
}

/**
 * "Nia, Huw and Bot 3"
 * @param {string[]} names
 */
export function joined(names) {
  if (names.length < 2) return names.join("");
  const [most, last] = [names.slice(0, -1).join(", "), names[names.length - 1]];
  // Some languages have another "and" before a vowel.
  return /^[aeiouwyâêîôûŵŷ]/i.test(last)
    ? t("{most} and {vowel}", { most, vowel: last })
    : t("{most} and {last}", { most, last });
}

export function languageMenu() {
  /** @param {string} code */
  const name = (code) =>
    code === "cy" ? "Cymraeg" : new Intl.DisplayNames(code, { type: "language" }).of(code);
  /** @param {Event} event */
  const onchange = (event) => {
    remember("language", typed(event));
    redraw();
  };
  return h(
    "select.language",
    { "aria-label": t("Language"), onchange },
    Object.keys(catalogues).map((code) =>
      h("option", { value: code, lang: code, selected: code === language }, name(code)),
    ),
  );
}
