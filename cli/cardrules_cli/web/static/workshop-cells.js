// A sheet's cells, to and from text: CSV for its file, and tabs for a spreadsheet's clipboard.

/**
 * @param {string} text
 * @param {"," | "\t"} separator
 */
export function readCells(text, separator) {
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))(${separator}|\\n)`, "g");
  const whole = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of whole.matchAll(cell)) {
    rows[rows.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/**
 * Empty rows and columns at the far ends are left off.
 * @param {string[][]} rows
 */
export function asCsv(rows) {
  /** @param {boolean[]} filled */
  const extent = (filled) => filled.lastIndexOf(true) + 1;
  const widths = rows.map((row) => extent(row.map(Boolean)));
  const width = Math.max(0, ...widths);
  /** @param {string} cell */
  const written = (cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  /** @param {string[]} row */
  const line = (row) => Array.from({ length: width }, (_, n) => written(row[n] ?? "")).join(",");
  const kept = rows.slice(0, extent(widths.map(Boolean)));
  return kept.map((row) => `${line(row)}\n`).join("");
}

/**
 * "Speed (km/h, lower wins)". The remark takes the place of any other of the `kinds`.
 * @param {string} heading
 * @param {string} remark
 * @param {string[]} kinds
 */
export function withRemark(heading, remark, kinds) {
  const brackets = /\s*[([]([^()[\]]*)[)\]]/g;
  const remarks = [...heading.matchAll(brackets)].flatMap((found) => found[1].split(/[,;]/));
  const kept = remarks.map((each) => each.trim()).filter((x) => !kinds.includes(x.toLowerCase()));
  return `${heading.replace(brackets, "").trim()} (${[...kept, remark].join(", ")})`;
}
