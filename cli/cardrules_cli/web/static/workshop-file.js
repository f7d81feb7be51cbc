// One file as it is being edited. It saves itself, and notices a change from anywhere else.
//
// Until a save has been answered, the text is also in the browser's storage, so a crash loses none.

import { ask, Refusal, remember, remembered } from "./api.js";
import { h } from "./dom.js";
import { complain, openDialog, toast } from "./notices.js";
import { every, leaving } from "./routes.js";
import { t } from "./words.js";

const SAVE_AFTER = 600;
const LOOK_EVERY = 2000;

/** Fires "change" when its text changes, "saved" when the file does, and "state" for `state`. */
export class OpenFile extends EventTarget {
  state = t("Saved");
  #saved;
  #timer = 0;
  #queue = Promise.resolve();
  #closed = false;

  /**
   * @param {string} name
   * @param {string} text
   * @param {string} version
   */
  constructor(name, text, version) {
    super();
    this.name = name;
    this.text = this.#saved = text;
    this.version = version;
    const unsaved = JSON.parse(remembered(`unsaved ${name}`) || "null");
    if (unsaved && unsaved.text !== text) {
      this.version = unsaved.version;
      this.edit(unsaved.text);
    }
    every(LOOK_EVERY, () => this.#closed || this.#inTurn(() => this.#look()));
    leaving().addEventListener("abort", () => this.save());
  }

  /** @param {string} text */
  edit(text) {
    if (text === this.text) return;
    this.text = text;
    remember(`unsaved ${this.name}`, JSON.stringify({ text, version: this.version }));
    this.#tell(t("Saving…"));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_AFTER);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Puts in a text that was not typed, and keeps the one before as an earlier version.
   * @param {string} text
   */
  async replace(text) {
    await this.save();
    this.edit(text);
    await this.#inTurn(() => this.#write(false));
  }

  save() {
    return this.#inTurn(() => this.#write(true));
  }

  close() {
    this.#closed = true;
    return this.save();
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    return (this.#queue = this.#queue.then(work).catch((error) => {
      if (this.text === this.#saved) return;
      this.#tell(error instanceof Refusal ? error.message : t("Not saved yet. Trying again…"));
    }));
  }

  /** @param {boolean} typed */
  async #write(typed) {
    const { name: file, text, version } = this;
    if (text !== this.#saved) {
      const answer = await ask("workshop-save", { file, text, version, typed });
      if (!answer.saved) return this.#choose(answer.text, answer.version);
      this.#saved = text;
      this.version = answer.version;
      this.dispatchEvent(new Event("saved"));
    }
    const newer = { text: this.text, version: this.version };
    remember(`unsaved ${file}`, this.text === text ? "" : JSON.stringify(newer));
    if (this.text === text) this.#tell(t("Saved"));
  }

  async #look() {
    if (this.text !== this.#saved) return this.#write(true);
    const now = await ask("workshop-read", { file: this.name });
    if (now.version === this.version || this.text !== this.#saved) return;
    this.#take(now.text, now.version);
    toast(t("The file was changed somewhere else. This is the new version."));
  }

  /**
   * @param {string} text
   * @param {string} version
   */
  #take(text, version) {
    this.text = this.#saved = text;
    this.version = version;
    remember(`unsaved ${this.name}`, "");
    this.#tell(t("Saved"));
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("saved"));
  }

  /**
   * Both texts are already among the earlier versions, so neither answer loses anything.
   * @param {string} theirs
   * @param {string} version
   */
  async #choose(theirs, version) {
    const advice = t(
      "This file was also changed somewhere else. Both are kept as earlier versions.",
    );
    /** @param {string} answer */
    const closing = (answer) => () => dialog.close(answer);
    const foot = h(
      ".dialog-foot",
      {},
      h("button", { onclick: closing("theirs") }, t("Use the other one")),
      h("button.primary", { onclick: closing("mine") }, t("Keep mine")),
    );
    const dialog = openDialog(t("Two versions"), h("div", {}, h("p", {}, advice), foot));
    await new Promise((resolve) => dialog.addEventListener("close", resolve));
    if (dialog.returnValue !== "mine") return this.#take(theirs, version);
    this.#saved = theirs;
    this.version = version;
    await this.#write(false);
  }

  /** @param {string} state */
  #tell(state) {
    this.state = state;
    this.dispatchEvent(new Event("state"));
  }

  async showVersions() {
    await this.save();
    /** @type {{ versions: { id: string, seconds: number }[] }} */
    const { versions } = await ask("workshop-versions", { file: this.name });
    const shown = h("pre.rule-code", { tabindex: 0 });
    const menu = /** @type {HTMLSelectElement} */ (
      h(
        "select",
        { "aria-label": t("Earlier versions"), onchange: () => show().catch(complain) },
        versions.map(({ id, seconds }) => {
          const when = new Date(seconds * 1000).toLocaleString(document.documentElement.lang);
          return h("option", { value: id }, when);
        }),
      )
    );
    const show = async () => {
      const { text } = await ask("workshop-read", { file: this.name, earlier: menu.value });
      shown.textContent = text;
    };
    if (versions.length < 2) return toast(t("There is no earlier version yet."));
    menu.selectedIndex = 1;
    await show();
    const onclick = () => this.replace(shown.textContent ?? "").then(() => dialog.close());
    const back = h("button.primary", { onclick }, t("Go back to this one"));
    const body = h(".column-of", {}, h(".row-of", {}, menu, back), shown);
    const dialog = openDialog(`${t("Earlier versions")}: ${this.name}`, body);
  }
}

/**
 * Runs `work` one call at a time. Calls that come meanwhile make just one more.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  let wanted = 0;
  return async () => {
    if (wanted++) return;
    for (let done = 0; done < wanted;) {
      done = wanted;
      await work().catch(complain);
    }
    wanted = 0;
  };
}

/** @param {Blob} file */
export async function inBase64(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  return String(reader.result).split(",").at(-1);
}

/**
 * A button that asks for a file.
 * @param {string} label
 * @param {string} accept
 * @param {(file: File) => Promise<unknown>} take
 */
export function fileButton(label, accept, take) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { type: "file", accept, hidden: true })
  );
  input.onchange = () => {
    if (input.files?.length) take(input.files[0]).catch(complain);
    input.value = "";
  };
  return h("span", {}, h("button", { onclick: () => input.click() }, label), input);
}
