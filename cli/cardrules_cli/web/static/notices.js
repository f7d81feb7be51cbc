// Ways to tell the player something: a passing note, words for a screen reader, and a dialog.

import { Refusal } from "./api.js";
import { byId, fill, h, icon } from "./dom.js";
import { t } from "./words.js";

let toastTimer = 0;

/** @param {string} text Empty takes the note away. */
export function toast(text) {
  const note = byId("toast");
  // Nothing outside an open dialog can be seen or heard.
  const parent = document.querySelector("dialog[open]") ?? document.body;
  if (note.parentNode !== parent) parent.append(note);
  fill(note, text && h("p", {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(note), 3000 + 60 * text.length);
}

/** @param {unknown} error */
export function complain(error) {
  toast(error instanceof Refusal ? error.message : t("The server does not answer."));
}

/** @param {string[]} lines */
export function speak(lines) {
  const spoken = byId("spoken");
  spoken.append(...lines.map((line) => h("p", {}, line)));
  while (spoken.childElementCount > 30) spoken.firstElementChild?.remove();
}

/**
 * @param {string} title
 * @param {HTMLElement} content
 */
export function openDialog(title, content) {
  const close = () => dialog.close();
  const dialog = /** @type {HTMLDialogElement} */ (
    h(
      "dialog",
      { "aria-label": title },
      h(
        "header",
        {},
        h("h2", {}, title),
        h("button.round", { "aria-label": t("Close"), onclick: close }, icon("close")),
      ),
      h(".dialog-body", { tabindex: 0, role: "group", "aria-label": title }, content),
    )
  );
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  dialog.addEventListener("close", () => {
    document.body.append(byId("toast"));
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {Section[]} sections */
export function rulesText(sections) {
  /** @param {[string, string]} entry */
  const paragraph = ([term, text]) => h("p", {}, term && h("strong", {}, term), ` ${text}`);
  const parts = sections.flatMap(({ heading, entries }) => [
    heading && h("h3", {}, heading),
    ...entries.map(paragraph),
  ]);
  return h(".rules", {}, parts);
}

/**
 * Hands the browser a file to save.
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
