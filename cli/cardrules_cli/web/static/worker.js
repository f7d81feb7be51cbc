// Runs cardrules/standalone.py under Pyodide, away from the page, which so never freezes.
// Calls run one at a time. What a call changes is in the browser's storage before its answer is sent.

import { Mirror } from "./mirror.js";
import { Packs } from "./packs.js";

// Nothing that is imported is garbage, so the collector need not look at it, now or later.
const START = `
import gc, sys
gc.disable()
sys.path.insert(0, "/program")
from pathlib import Path
from cardrules.standalone import Standalone
gc.freeze()
gc.enable()
Standalone(Path("/games"), Path("/data")).call
`;
// Of the progress bar, downloading takes this much, and starting Python the next part.
const DOWNLOADED = 0.6;
const STARTED = 0.8;

const site = new URL("..", import.meta.url);
let state = "starting";

/**
 * @param {string} now
 * @param {object} [details]
 */
function tell(now, details) {
  if (now !== state || details) postMessage({ state: (state = now), ...details });
}

async function start() {
  tell("starting", { done: 0 });
  const packs = await Packs.at(site, (done) => tell("starting", { done: DOWNLOADED * done }));
  const ours = Promise.all([packs.files("library"), packs.files("games")]);
  const python = await packs.startPyodide();
  /** @param {Map<string, Uint8Array>} files */
  const install = (files) => {
    for (const [path, bytes] of files) {
      python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      python.FS.writeFile(path, bytes);
    }
  };
  (await ours).forEach(install);
  tell("starting", { done: STARTED });
  const mirror = await Mirror.of(python.FS, "/data", `cardrules ${site.pathname}`);
  await mirror.pull();
  /** @type {(call: string) => string} */
  const program = python.runPython(START);
  /** @param {unknown[]} call */
  const run = async (call) => {
    try {
      return JSON.parse(program(JSON.stringify(call)));
    } catch (error) {
      const isMissing = /** @type {any} */ (error).type === "ModuleNotFoundError";
      if (!isMissing || !packs.isUnread("extras")) throw error;
      install(await packs.files("extras"));
      python.runPython("import importlib; importlib.invalidate_caches()");
      return JSON.parse(program(JSON.stringify(call)));
    }
  };
  tell("ready");
  return { mirror, run };
}

const started = start();
/** @type {Promise<unknown>} */
let queue = started.catch((error) => tell("failed", { detail: String(error) }));

/**
 * `id` is given back with the answer. Other tabs do not wait for a call that `onlyReads`.
 * @typedef {{ call: unknown[], id?: number, onlyReads?: boolean }} Task
 */

/** @param {Task} task */
async function perform({ call, id, onlyReads }) {
  const { mirror, run } = await started;
  const catchUp = async () => {
    const changed = await mirror.pull();
    if (changed.length) postMessage(await run(["reread", changed]));
  };
  if (onlyReads) {
    await catchUp();
    return postMessage({ id, ...(await run(call)) });
  }
  await mirror.alone(async () => {
    await catchUp();
    const answer = await run(call);
    tell((await mirror.push()) ? "ready" : "unsaved");
    postMessage({ id, ...answer });
    for (const [job, pause] of answer.jobs) think(job, pause);
  });
}

/** @param {Task} task */
function enqueue(task) {
  return (queue = queue
    .then(() => perform(task))
    .catch((error) => {
      console.error(error);
      // The last line of a Python traceback says what went wrong.
      const detail = String(error).trim().split("\n").pop();
      if (task.id) postMessage({ id: task.id, status: 500, text: detail });
      else tell("failed", { detail });
    }));
}

/**
 * @param {number} job
 * @param {number} pause In seconds.
 */
async function think(job, pause) {
  const paused = new Promise((resolve) => setTimeout(resolve, 1000 * pause));
  await enqueue({ call: ["think", job], onlyReads: true });
  await paused;
  enqueue({ call: ["finish", job] });
}

onmessage = ({ data }) => enqueue(data);
