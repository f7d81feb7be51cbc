// A game's cards in a grid, with the face of the card that is being typed.

import { ask, Refusal } from "./api.js";
import { all, fill, h, typed } from "./dom.js";
import { complain, toast } from "./notices.js";
import { withCode } from "./problems.js";
import { asCsv, readCells, withRemark } from "./workshop-cells.js";
import { coalesced, fileButton, inBase64, OpenFile } from "./workshop-file.js";
import { t } from "./words.js";

// Enough for a card at 300 dots an inch.
const PICTURE_PIXELS = 1050;

/** What a column can be, by the remark that says so in its heading. */
const columnKinds = () => ({
  "as name": t("The name"),
  "higher wins": t("Highest wins"),
  "lower wins": t("Lowest wins"),
  "not a category": t("Just a number"),
  text: t("Just words"),
  "as flavour": t("A story"),
  "as picture": t("The picture"),
  "as copies": t("How many copies"),
  "as cost": t("The cost"),
  "as type": t("The kind of card"),
  "as keywords": t("Keywords"),
  "as rules": t("What the card does"),
  "as numbering": t("The card's number"),
  "as notes": t("Private notes"),
});

/**
 * Drawing it afresh also leaves out where and when a photograph was taken.
 * @param {File} file
 * @returns {Promise<Blob>}
 */
async function scaledDown(file) {
  const image = new Image();
  image.src = `data:${file.type};base64,${await inBase64(file)}`;
  await image.decode().catch(() => {
    throw new Refusal(t("That is not a picture that a card can show."));
  });
  const scale = Math.min(1, PICTURE_PIXELS / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const type = file.type === "image/jpeg" ? file.type : "image/png";
  return new Promise((done) => canvas.toBlob((blob) => done(blob ?? file), type, 0.88));
}

export class CardsPane {
  /** Null if the cards cannot be typed in. @type {OpenFile | null} */
  sheet = null;
  /** The headings, and then the cards. @type {string[][]} */
  rows = [];
  row = 1;
  /** @type {SheetReading["columns"]} */
  columns = [];
  grid = h(".grid-scroll", { tabindex: 0, role: "group", "aria-label": t("Cards") });
  face = h(".face-preview");
  tools = h(".column-of");
  problems = h("ul.problems", { lang: "en", "aria-live": "polite" });
  element = h(".cards-pane");
  #opened = "";

  /**
   * @param {OpenFile} rules
   * @param {(sheet: OpenFile) => void} onOpened
   */
  constructor(rules, onOpened) {
    this.rules = rules;
    this.onOpened = onOpened;
    this.element.addEventListener("dragover", (event) => event.preventDefault());
    this.element.addEventListener("drop", (event) => this.#dropped(event));
    this.grid.addEventListener("paste", (event) => this.#pasted(event));
  }

  /** Opens the sheet that the rules name, unless it is open already. */
  refresh = coalesced(async () => {
    if (this.#opened === this.rules.version) return;
    this.#opened = this.rules.version;
    const found = await ask("workshop-sheet", { file: this.rules.name }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      fill(this.element, h("p", {}, withCode(error.message)));
    });
    if (found?.file && found.file === this.sheet?.name && this.grid.isConnected) return;
    await this.sheet?.close();
    const sheet = (this.sheet = found?.file
      ? new OpenFile(found.file, found.text, found.version)
      : null);
    if (!found) return;
    if (!sheet && !found.text) {
      const words = t("This game uses ordinary playing cards, or lists its own under Rules.");
      const link = h("a.button", { href: "#/workshop/new-cards" }, t("Make my own cards"));
      return fill(this.element, h(".column-of", {}, h("p", {}, words), h(".row-of", {}, link)));
    }
    sheet?.addEventListener(
      "change",
      () => sheet.text !== asCsv(this.rows) && this.#load(sheet.text),
    );
    if (sheet) this.onOpened(sheet);
    fill(this.element, h(".cards-top", {}, this.face, this.tools), this.problems, this.grid);
    this.#drawTools();
    this.#load(sheet?.text ?? found.text);
  });

  /** @param {string} text */
  #load(text) {
    this.rows = readCells(text, ",");
    this.#drawGrid();
    this.#read();
  }

  #drawTools() {
    const copy = () => this.#useSheet({}).catch(complain);
    const open = fileButton(t("Open a spreadsheet"), ".xlsx,.ods,.csv,.tsv", (x) => this.#open(x));
    if (!this.sheet) {
      const words = t("These cards stay as they are. To change them, make a copy.");
      const button = h("button.primary", { onclick: copy }, t("Make my own copy"));
      return fill(this.tools, h("p", {}, words), h(".row-of", {}, button, open));
    }
    const remove = () => {
      this.rows.splice(this.row, 1);
      this.#drawGrid();
      this.sheet?.replace(asCsv(this.rows)).then(this.#read);
    };
    const advice = t(
      "Each row is a card. Type in the empty row to add one, or paste from a spreadsheet.",
    );
    const buttons = [
      fileButton(t("Add a picture"), "image/*", (file) => this.#addPicture(file, this.row)),
      h("button", { onclick: remove }, t("Remove this card")),
      open,
    ];
    fill(this.tools, h("p.aside", {}, advice), h(".row-of", {}, buttons));
  }

  #drawGrid() {
    // There is always a spare row and a spare column to type in.
    const spare = Number(Boolean(this.sheet));
    const width = Math.max(...this.rows.map((row) => row.length), 0) + spare;
    const table = h("table");
    const { row, column } = /** @type {HTMLElement} */ (document.activeElement).dataset;
    for (let n = 0; n < this.rows.length + spare; n++) table.append(this.#rowElement(n, width));
    fill(this.grid, table);
    this.#cell(Number(row), Number(column))?.focus();
    this.#drawColumns();
  }

  /**
   * @param {number} row
   * @param {number} width
   */
  #rowElement(row, width) {
    const cells = Array.from({ length: width }, (_, column) => this.#cellElement(row, column));
    return h("tr", { "data-row": row }, h("th", { scope: "row" }, String(row + 1)), cells);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #cellElement(row, column) {
    const isNew = row ? row >= this.rows.length && !column : !this.rows[0]?.[column];
    const field = /** @type {HTMLTextAreaElement} */ (
      h("textarea", {
        rows: 1,
        readonly: !this.sheet,
        placeholder: isNew && (row ? t("New card") : t("New column")),
        "aria-label": `${row ? (this.rows[0][column] ?? "") : t("Heading")}, ${row + 1}`,
        "data-row": row,
        "data-column": column,
        onfocus: () => this.#choose(row),
        oninput: () => this.#typed(row, column, field.value),
        onkeydown: (/** @type {KeyboardEvent} */ event) => this.#key(event, row, column),
      })
    );
    field.value = this.rows[row]?.[column] ?? "";
    const longest = row ? 0 : Math.max(0, ...this.rows.map((each) => each[column]?.length ?? 0));
    return h(row ? "td" : "th", { "--letters": longest || null }, field, !row && h(".reading"));
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #cell(row, column) {
    return all(this.grid, `textarea[data-row="${row}"][data-column="${column}"]`)[0];
  }

  /** @param {number} row */
  #choose(row) {
    if (!row || row === this.row) return;
    this.row = row;
    this.#read();
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {string} text
   */
  #set(row, column, text) {
    while (this.rows.length <= row) this.rows.push([]);
    while (this.rows[row].length < column) this.rows[row].push("");
    this.rows[row][column] = text;
  }

  /**
   * The grid grows round the cell, and is not redrawn, so that typing is never interrupted.
   * @param {number} row
   * @param {number} column
   * @param {string} text
   */
  #typed(row, column, text) {
    this.#set(row, column, text);
    const lines = all(this.grid, "tr");
    const width = lines[0].childElementCount - 1;
    if (row === lines.length - 1) lines[row].after(this.#rowElement(row + 1, width));
    if (column === width - 1) {
      all(this.grid, "tr").forEach((line, n) => line.append(this.#cellElement(n, width)));
    }
    this.#changed();
  }

  #changed() {
    this.sheet?.edit(asCsv(this.rows));
    this.#read();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} row
   * @param {number} column
   */
  #key(event, row, column) {
    const isOneLine = !typed(event).includes("\n");
    const isDown =
      (event.key === "Enter" && !event.shiftKey) || (event.key === "ArrowDown" && isOneLine);
    if (event.isComposing || !(isDown || (event.key === "ArrowUp" && isOneLine))) return;
    event.preventDefault();
    this.#cell(row + (isDown ? 1 : -1), column)?.focus();
  }

  /** @param {ClipboardEvent} event */
  #pasted(event) {
    const { row, column } = /** @type {HTMLElement} */ (event.target).dataset;
    const cells = readCells(event.clipboardData?.getData("text/plain") ?? "", "\t");
    if (!this.sheet || !row || cells.flat().length < 2) return;
    event.preventDefault();
    // A whole sheet, pasted at the first heading, takes the place of the one that was there.
    if (row === "0" && column === "0" && cells.length > 1 && cells[0].length > 1) this.rows = [];
    cells.forEach((line, down) =>
      line.forEach((text, across) => this.#set(Number(row) + down, Number(column) + across, text)),
    );
    this.#drawGrid();
    this.sheet.replace(asCsv(this.rows)).then(this.#read);
  }

  /** @param {DragEvent} event */
  #dropped(event) {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    const row = /** @type {HTMLElement} */ (event.target).closest("tr")?.dataset.row;
    const isPicture = file.type.startsWith("image/") && this.sheet;
    (isPicture ? this.#addPicture(file, Number(row) || this.row) : this.#open(file)).catch(
      complain,
    );
  }

  /** @param {File} file */
  async #open(file) {
    await this.#useSheet({ name: file.name, content: await inBase64(file) });
    toast(t("The game now uses a copy of {file}.", { file: file.name }));
  }

  /** @param {object} given */
  async #useSheet(given) {
    await this.rules.save();
    const { text } = await ask("workshop-own-sheet", { file: this.rules.name, ...given });
    await this.rules.replace(text);
  }

  /**
   * @param {File} file
   * @param {number} row
   */
  async #addPicture(file, row) {
    const content = await inBase64(await scaledDown(file));
    const name = this.rows[row]?.[0] || file.name;
    const { cell } = await ask("workshop-picture", { sheet: this.sheet?.name, name, content });
    const known = this.columns.find(({ remark }) => remark === "as picture");
    const column = known?.place ?? Math.max(...this.rows.map((each) => each.length));
    if (!known) this.#set(0, column, `${t("Picture")} (as picture)`);
    this.#set(row, column, cell);
    this.row = row;
    this.#drawGrid();
    this.#changed();
  }

  #read = coalesced(async () => {
    const asked = { sheet: this.sheet?.name, text: asCsv(this.rows), row: this.row + 1 };
    /** @type {SheetReading} */
    const { columns, face, problems } = await ask("workshop-face", {
      file: this.rules.name,
      ...asked,
    });
    const drawn = face && new DOMParser().parseFromString(face, "image/svg+xml").documentElement;
    fill(this.face, drawn);
    fill(
      this.problems,
      problems.map((problem) => h("li", {}, withCode(problem))),
    );
    for (const line of all(this.grid, "tr")) {
      line.classList.toggle("chosen", line.dataset.row === String(this.row));
    }
    if (JSON.stringify(columns) === JSON.stringify(this.columns)) return;
    this.columns = columns;
    this.#drawColumns();
  });

  /** Under each heading: how its column is read, as a menu that changes that. */
  #drawColumns() {
    const kinds = columnKinds();
    all(this.grid, ".reading").forEach((place, column) => {
      const found = this.columns.find((each) => each.place === column);
      /** @param {Event} event */
      const onchange = (event) => {
        this.#set(0, column, withRemark(this.rows[0][column], typed(event), Object.keys(kinds)));
        this.#drawGrid();
        this.#changed();
      };
      const options = Object.entries(kinds).map(([value, label]) =>
        h("option", { value, selected: value === found?.remark }, label),
      );
      const label = t("How to read {column}", { column: this.rows[0]?.[column] ?? "" });
      const onclick = () => toast(found?.why.replaceAll("`", "") ?? "");
      fill(
        place,
        found && h("select", { "aria-label": label, disabled: !this.sheet, onchange }, options),
        found?.why && h("button.link", { onclick }, t("Why?")),
      );
    });
  }
}
