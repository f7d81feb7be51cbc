// Invites people to a table: by a QR code, a link and a short code.

import { ask } from "./api.js";
import { fill, h, keepingFocus, typed } from "./dom.js";
import { toast } from "./notices.js";
import { every, leaving } from "./routes.js";
import { isPublished } from "./transport.js";
import { t } from "./words.js";

// The computer may join a network, or another one, while the code is on the screen.
const ASK_EVERY = 5_000;

/** One for each visit to a table, however often it is drawn. @type {WeakMap<AbortSignal, HTMLElement>} */
const panels = new WeakMap();

/**
 * Nobody can join a table of a published site, so there it gives nothing.
 * @param {string} table
 * @param {string} code
 */
export function invitation(table, code) {
  if (isPublished) return null;
  if (!panels.has(leaving())) panels.set(leaving(), newPanel(table, code));
  return panels.get(leaving());
}

/**
 * @param {string} table
 * @param {string} code
 */
function newPanel(table, code) {
  const panel = h("section.panel.invitation");
  let [address, drawn] = ["", ""];
  /** @param {string} picked */
  const pick = (picked) => {
    address = picked;
    refresh();
  };
  const refresh = async () => {
    /** @type {Invitation | null} */
    const found = await ask("invitation", { table, address, origin }).catch(() => null);
    if (!found || JSON.stringify(found) === drawn) return;
    drawn = JSON.stringify(found);
    keepingFocus(panel, () => fill(panel, contents(found, code, pick)));
  };
  refresh();
  every(ASK_EVERY, () => panel.isConnected && refresh());
  return panel;
}

/**
 * @param {Invitation} invited
 * @param {string} code
 * @param {(address: string) => void} pick
 */
function contents({ addresses, link, qr, advice }, code, pick) {
  const label = t("Link to this table");
  const field = /** @type {HTMLInputElement} */ (
    h("input", { readonly: true, value: link, "aria-label": label, "data-key": "link" })
  );
  const copy = async () => {
    field.select();
    // The clipboard is only open to pages on HTTPS or this computer.
    if (navigator.clipboard) await navigator.clipboard.writeText(link);
    else document.execCommand("copy");
    toast(t("The link is copied."));
  };
  const { host, origin } = new URL(link);
  const menu = h(
    "select",
    { "data-key": "address", onchange: (/** @type {Event} */ event) => pick(typed(event)) },
    addresses.map((value) =>
      h("option", { value, selected: value === origin }, new URL(value).host),
    ),
  );
  return [
    h("h2", {}, t("Invite")),
    qr && h("img.qr", { src: qr, alt: t("QR code of the link"), width: 180, height: 180 }),
    advice && h("p.aside", {}, advice),
    h("p", {}, t("Or open {address} and type this code:", { address: host })),
    h("p.short-code", {}, `${code.slice(0, 3)} ${code.slice(3)}`),
    h(".copy", {}, field, h("button", { onclick: copy, "data-key": "copy" }, t("Copy"))),
    addresses.length > 1 &&
      h("label.aside", {}, t("If a phone cannot connect, try another address:"), menu),
    h(
      "p.aside",
      {},
      t("A screen that opens the link and takes no seat sees only what everybody knows."),
    ),
  ];
}
