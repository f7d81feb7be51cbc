// The workshop's Balance and Share dialogs, and taking in what somebody else has shared.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";
import { masthead } from "./gallery.js";
import { complain, download, openDialog, toast } from "./notices.js";
import { withCode } from "./problems.js";
import { go, redraw } from "./routes.js";
import { isPublished } from "./transport.js";
import { fileButton, inBase64 } from "./workshop-file.js";
import { t } from "./words.js";

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/**
 * @param {string} file
 * @param {number} players
 */
export async function showBalance(file, players) {
  const [bar, count] = [h("progress", { max: 1, "aria-label": t("Balance") }), h("span")];
  const [report, details] = [h(".column-of"), h("ul.findings", { lang: "en" })];
  let isWanted = true;
  const stop = h("button", { onclick: () => (isWanted = false) }, t("Stop"));
  const body = h(
    ".column-of",
    {},
    h("p", {}, t("The computer plays your game many times, to see if it is fair.")),
    h(".row-of", {}, bar, count, stop),
    report,
    h("details", {}, h("summary", {}, t("More details")), details),
  );
  const dialog = openDialog(t("Balance"), body);
  while (isWanted && dialog.open) {
    /** @type {BalanceReport} */
    const { games, done, seats, plainly, findings } = await ask("workshop-balance", {
      file,
      players,
    });
    bar.setAttribute("value", String(done));
    fill(count, t("Games played: {count}", { count: games }));
    const shares = seats.map(({ label, value, low, high }) => {
      const range = { low: percent(low ?? 0), high: percent(high ?? 1) };
      const words = t("wins {share} (probably {low} to {high})", {
        share: percent(value),
        ...range,
      });
      return h("li", { "--share": value }, h("strong", {}, label), ` ${words}`);
    });
    const verdict = plainly.map((line) => h("p", {}, h("strong", {}, line)));
    fill(report, verdict, h("ul.shares", {}, shares));
    fill(
      details,
      findings.map((finding) => h("li", {}, withCode(finding))),
    );
    if (done >= 1) break;
  }
  stop.remove();
}

/**
 * @param {string} name
 * @param {string} base64
 */
function downloadZip(name, base64) {
  download(
    `${name}.zip`,
    Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
  );
}

/**
 * @param {string} file
 * @param {string} key
 */
export async function showShare(file, key) {
  const { zip, link } = await ask("workshop-pack", { file });
  const stem = file.replace(/^.*\/|\.cardrules$/gi, "");
  /**
   * @param {string} words
   * @param {(HTMLElement | false)[]} controls
   */
  const way = (words, ...controls) =>
    h("section.panel.column-of", {}, h("p", {}, words), h(".row-of", {}, controls));
  const address = `${location.origin}${location.pathname}#/workshop/link/${link}`;
  const field = /** @type {HTMLInputElement} */ (
    h("input", { readonly: true, value: address, "aria-label": t("Link") })
  );
  const copy = () => {
    field.select();
    if (document.execCommand("copy")) toast(t("The link is copied."));
  };
  const site = async () => downloadZip(`${stem}-site`, (await ask("site", { game: key })).zip);
  /** @param {Event} event */
  const makeSite = (event) => {
    const button = /** @type {HTMLElement} */ (event.target);
    button.toggleAttribute("disabled", true);
    toast(t("Making the site. It can take a minute."));
    site()
      .catch(complain)
      .finally(() => button.toggleAttribute("disabled", false));
  };
  const asLink = link
    ? way(
        t("This link holds the whole game. Anybody who opens it gets a copy of their own."),
        field,
        h("button.primary", { onclick: copy }, t("Copy the link")),
      )
    : way(t("This game is too large for a link, so send it as a file."));
  const ways = [
    isPublished && asLink,
    !isPublished &&
      way(
        t("Play it together, each on your own phone."),
        h("a.button", { href: `#/game/${key}` }, t("Set up a table")),
      ),
    way(
      t("One file, with the rules, the cards and the pictures. It opens in any workshop."),
      h("button", { onclick: () => downloadZip(stem, zip) }, t("Download the game")),
    ),
    !isPublished &&
      way(
        t("A web site where anybody can play it. Its cards and rules will be public."),
        h("button", { onclick: makeSite }, t("Download a web site")),
      ),
  ];
  openDialog(t("Share"), h(".column-of", {}, ways));
}

/** Buttons for the whole of somebody's work. */
export function workButtons() {
  /** @param {File} given */
  const open = async (given) => {
    const content = await inBase64(given);
    const { file, games } = await ask("workshop-unpack", { name: given.name, content });
    if (games === 1) return go(`/workshop/edit/${encodeURI(file)}`);
    redraw();
    toast(t("Games added: {count}", { count: games }));
  };
  const save = async () => downloadZip("cardrules", (await ask("workshop-pack")).zip);
  return [
    fileButton(t("Open a game file"), ".zip,.cardrules,.txt", open),
    h("button", { onclick: () => save().catch(complain) }, t("Download all my games")),
  ];
}

/**
 * Nothing is written until the visitor says so.
 * @param {HTMLElement} page
 * @param {string} link
 */
export async function showLink(page, link) {
  const { title } = await ask("workshop-unpack", { link, look: true });
  const take = async () => go(`/game/${(await ask("workshop-unpack", { link })).key}`);
  const words = t("Somebody has sent you this game. It will not replace any game of yours.");
  const button = h(
    "button.primary",
    { onclick: () => take().catch(complain) },
    t("Add it and play"),
  );
  fill(
    page,
    masthead(),
    h("main.sheet.dead-end", {}, h("h1", {}, title), h("p", {}, words), button),
  );
}
