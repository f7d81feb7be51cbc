// For a designer: notices that a served file was saved, and shows its problems on their lines.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { every } from "./routes.js";

const LOOK_EVERY = 1000;

/**
 * Calls `onSaved` whenever the files' version is no longer the one that `current` gives.
 * @param {() => { game: string, deck: string | null, version: string | null } | null} current
 * @param {(version: string, problems: Problem[]) => unknown} onSaved
 */
export function watchFiles(current, onSaved) {
  every(LOOK_EVERY, async () => {
    const source = current();
    const found = source?.version && (await ask("changes", source).catch(() => null));
    if (found && found.version !== source.version) await onSaved(found.version, found.problems);
  });
}

/**
 * A message names things between backticks.
 * @param {string} text
 */
export const withCode = (text) =>
  text.split("`").map((part, n) => (n % 2 ? h("code", {}, part) : part));

/** @param {Problem[]} problems */
export function problemList(problems) {
  return h(
    "ul.problems",
    {},
    problems.map(({ severity, message, help, file, line, source: [before, at, after] }) =>
      h(
        "li",
        { class: severity, lang: "en" },
        h("p", {}, h("strong", {}, `${severity}: `), withCode(message)),
        file && h("p.where", {}, `${file}:${line}`),
        at && h("pre", {}, h("span.number", {}, String(line)), before, h("mark", {}, at), after),
        help && h("p", {}, withCode(help)),
      ),
    ),
  );
}
