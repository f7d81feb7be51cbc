// The transport of a published site: Python runs in this browser, in worker.js.

import { fill, h } from "./dom.js";

/** @param {string} path */
const json = async (path) => (await fetch(path)).json();

/**
 * Whether a request plays many games, and changes nothing.
 * @param {string} name
 * @param {string} body
 */
const isSlowCheck = (name, body) =>
  ["changes", "workshop-balance"].includes(name) ||
  (name === "workshop-check" && JSON.parse(body).play);

/** @returns {Transport} */
function start() {
  const worker = new Worker("static/worker.js", { type: "module" });
  /** For slow checks, so that they hold up no move and no edit. @type {Worker | null} */
  let checker = null;
  /** @type {Map<number, (answer: { status: number, text: string }) => void>} */
  const waiting = new Map();
  /** @type {Map<number, { onText: (text: string) => void, onLost: () => void }>} */
  const connections = new Map();
  /** The games that came with the site, whose covers are files. @type {Promise<Home>} */
  const shipped = json("gallery-en.json");
  let count = 0;

  worker.onerror = () => tell({ state: "failed" });
  worker.onmessage = ({ data }) => (data.state ? tell(data) : hear(data));

  /** @param {any} data */
  function hear(data) {
    for (const [connection, text] of data.sent ?? []) connections.get(connection)?.onText(text);
    for (const connection of data.lost ?? []) {
      connections.get(connection)?.onLost();
      connections.delete(connection);
    }
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  }

  /** @type {Transport["request"]} */
  const request = (name, body) =>
    new Promise((resolve) => {
      waiting.set(++count, resolve);
      // The checker reads the files from the browser's storage, so they have to be there.
      const onlyReads =
        isSlowCheck(name, body) && document.documentElement.dataset.python === "ready";
      if (onlyReads && !checker) {
        checker = new Worker("static/worker.js", { type: "module" });
        checker.onmessage = ({ data }) => hear(data);
      }
      (onlyReads && checker ? checker : worker).postMessage({
        id: count,
        call: ["request", name, body],
        onlyReads,
      });
    });

  return {
    request,
    connect(table, hello, onText, onLost) {
      const connection = ++count;
      connections.set(connection, { onText, onLost });
      worker.postMessage({ call: ["connect", connection, table, hello] });
      return {
        send(text) {
          worker.postMessage({ call: ["send", connection, text] });
          return true;
        },
        close() {
          connections.delete(connection);
          worker.postMessage({ call: ["close", connection] });
        },
      };
    },
    async cover(game) {
      if ((await shipped).games.some(({ key }) => key === game)) return `covers/${game}.svg`;
      const { status, text } = await request("cover", JSON.stringify({ game }), "");
      return `data:image/svg+xml,${encodeURIComponent(status === 200 ? JSON.parse(text).svg : "")}`;
    },
    publishedGames: (language) => (language === "en" ? shipped : json(`gallery-${language}.json`)),
  };
}

const notice = h(".worker-notice", { role: "status" });

/**
 * Shows how far Python is from being up, or what has gone wrong with it.
 * @param {{ state: string, done?: number, detail?: string }} news
 */
async function tell({ state, done, detail }) {
  // The words' own module waits for this one, so it cannot be imported at the top.
  const { loadWords, t } = await import("./words.js");
  await loadWords();
  document.documentElement.dataset.python = state;
  const label = {
    starting: t("Getting the cards ready…"),
    failed: t("The game cannot run. Check the connection and reload, or try a newer browser."),
    unsaved: t("This browser is not saving anything. Download what you want to keep."),
  }[state];
  const extra = {
    starting: h("progress", { value: done, "aria-label": label }),
    failed: h("small", { lang: "en" }, detail),
    unsaved: h("button", { onclick: () => notice.remove() }, t("Close")),
  }[state];
  if (label) document.body.append(fill(notice, h("p", {}, label), extra));
  else notice.remove();
  // By now the large files are in the browser's own cache, so they are not fetched twice.
  if (state !== "starting") navigator.serviceWorker?.register("offline.js").catch(() => {});
}

/** A trial table in a frame shares its page's Python. A page of another site cannot be looked into. */
function ofParent() {
  try {
    const isSameSite = parent.location.pathname === location.pathname;
    return isSameSite && /** @type {any} */ (parent).cardrulesTransport;
  } catch {
    return null;
  }
}

/** @type {Transport} */
const transport = ofParent() || start();
Object.assign(window, { cardrulesTransport: transport });
export default transport;
