// Prints a game's cards and rulebook: the same page that `cardrules print` writes.

import { ask } from "./api.js";
import { h } from "./dom.js";
import { complain, download, openDialog } from "./notices.js";
import { t } from "./words.js";

// Where paper is usually Letter, and not A4.
const LETTER = /-(US|CA|MX|PH)$/;

/** @param {{ game: string, deck?: string | null, options?: Record<string, string> }} wish */
export function openPrinting(wish) {
  // The frame has a content policy of its own, which allows the page's styles and no scripts.
  const frame = /** @type {HTMLIFrameElement} */ (
    h("iframe", { src: "static/printed.html", title: t("The pages to print") })
  );
  let [made, asked] = [{ file: "", html: "" }, 0];
  const buttons = [
    h("button.primary", { onclick: () => frame.contentWindow?.print() }, t("Print")),
    h("button", { onclick: () => download(made.file, made.html) }, t("Download")),
  ];

  async function draw() {
    const [number, choices] = [++asked, Object.fromEntries(new FormData(form))];
    for (const button of buttons) button.toggleAttribute("disabled", true);
    const found = await ask("print", { ...wish, ...choices });
    const inside = /** @type {any} */ (frame.contentWindow);
    if (number !== asked || !inside) return;
    made = found;
    const page = new inside.DOMParser().parseFromString(made.html, "text/html").documentElement;
    inside.document.documentElement.replaceWith(page);
    // On the screen it is shrunk to fit. On paper it is at its true size.
    const shrink = inside.document.createElement("style");
    shrink.textContent = `@media screen { body { zoom: ${Math.min(1, frame.clientWidth / 880)} } }`;
    inside.document.head.append(shrink);
    for (const button of buttons) button.toggleAttribute("disabled", false);
  }

  /**
   * @param {string} name
   * @param {string} label
   */
  const tick = (name, label) => h("label", {}, h("input", { type: "checkbox", name }), label);
  const paper = h(
    "select",
    { name: "paper", "aria-label": t("Paper") },
    h("option", { value: "a4" }, "A4"),
    h("option", { value: "letter", selected: LETTER.test(navigator.language) }, "Letter"),
  );
  const redraw = () => draw().catch(complain);
  const ticks = [tick("backs", t("Backs too")), tick("inkSaving", t("Save ink"))];
  const form = /** @type {HTMLFormElement} */ (
    h("form", { onchange: redraw }, paper, ticks, buttons)
  );
  frame.addEventListener("load", redraw, { once: true });
  openDialog(t("Print"), h(".printing", {}, form, frame));
}
