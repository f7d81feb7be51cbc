// Asks before something that cannot be undone.

import { h } from "./dom.js";
import { openDialog } from "./notices.js";
import { t } from "./words.js";

// The second tap of a double tap must not land on whatever the first one brought.
export const DOUBLE_TAP = 350;

/**
 * @param {string} question
 * @param {string} yes The words on the button that goes ahead.
 * @returns {Promise<boolean>}
 */
export function confirmFirst(question, yes) {
  const askedAt = performance.now();
  const agree = () => performance.now() - askedAt > DOUBLE_TAP && dialog.close("yes");
  const no = h("button", { onclick: () => dialog.close() }, t("Cancel"));
  const buttons = h(".dialog-foot", {}, no, h("button.primary", { onclick: agree }, yes));
  const dialog = openDialog(t("Are you sure?"), h("div", {}, h("p", {}, question), buttons));
  dialog.classList.add("question");
  no.focus();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
