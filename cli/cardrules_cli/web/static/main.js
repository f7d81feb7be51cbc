// Shows the page that the address names: the gallery, a game's set-up, or a table.

import { Refusal, takeHostToken } from "./api.js";
import { all, byId, fill, h } from "./dom.js";
import { masthead, showGallery } from "./gallery.js";
import { toast } from "./notices.js";
import { leave } from "./routes.js";
import { loadWords, t } from "./words.js";

const SITE = document.title;

/**
 * By a route's first word: what loads the function that shows its page, given the rest of the route.
 * @type {Record<string, () => Promise<(page: HTMLElement, rest: string) => unknown>>}
 */
const PAGES = {
  "": async () => showGallery,
  game: async () => (await import("./setup.js")).showSetup,
  workshop: async () => (await import("./workshop.js")).showWorkshop,
  table: async () => {
    const { TablePage } = await import("./room.js");
    return (page, id) => new TablePage(page, id);
  },
};

/** The server sends any path that is not its own, such as /table/ID, here as `?at=/table/ID`. */
async function tidyAddress() {
  const token = location.hash.match(/^#host=(.*)/)?.[1];
  const at = new URLSearchParams(location.search).get("at");
  if (token === undefined && !at) return;
  history.replaceState(null, "", location.pathname + (at ? `#${at}` : ""));
  if (token !== undefined && !(await takeHostToken(token))) {
    toast(t("That is not the whole of the host's link. Copy all of it from the terminal."));
  }
}

async function show() {
  leave();
  for (const dialog of all(document, "dialog")) /** @type {HTMLDialogElement} */ (dialog).close();
  const page = h("div", { id: "page" });
  byId("page").replaceWith(page);
  document.title = SITE;
  try {
    await loadWords();
    await tidyAddress();
    const [kind = "", ...rest] = location.hash.split("/").slice(1).filter(Boolean);
    if (!Object.hasOwn(PAGES, kind) || (kind === "table" && !rest.length)) {
      throw new Refusal(t("There is nothing at this address. It may have been cut short."));
    }
    const showPage = await PAGES[kind]();
    if (page.isConnected) await showPage(page, rest.join("/"));
  } catch (error) {
    const text = error instanceof Refusal ? error.message : t("The server does not answer.");
    const home = h(
      "a.button",
      { href: "#/", onclick: () => location.hash === "#/" && show() },
      t("All games"),
    );
    fill(page, masthead(), h("main.sheet.dead-end", {}, h("h1", {}, text), home));
    if (!(error instanceof Refusal)) throw error;
  }
}

addEventListener("hashchange", show);
addEventListener("pagehide", leave);
// A page that comes back from the browser's history cache has lost its connection.
addEventListener("pageshow", (event) => event.persisted && location.reload());
show();
