// What the workshop's requests answer. Lines and columns count from 1, in code points.

interface OpenedGame {
  text: string;
  version: string;
  // Its key in the gallery.
  key: string;
  keywords: string[];
}

interface PlacedProblem {
  severity: "error" | "warning" | "note";
  message: string;
  help: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  // Text that mends it, in place of what is there.
  fix: string | null;
}

interface Completion {
  label: string;
  detail: string;
  about: string;
  insertion: [number, string] | null;
}

interface HouseRulesForm {
  options: Option[];
  occasions: { id: number; label: string }[];
  added: { comment: string; line: number }[];
  problem: string;
}

interface HouseResult {
  key: string;
  label: string;
  text: string;
}

interface ReferenceEntry {
  heading: string;
  words: string;
  code: string;
  // What to add to the rule file to start from it, if anything.
  insert: string;
}

interface RuleLine {
  file: string;
  line: number;
  text: string;
  // Whether it is in the file that is open.
  own: boolean;
  reason?: string;
  moves?: string[];
}

interface BalanceReport {
  games: number;
  done: number;
  seats: { label: string; value: number; low: number; high: number }[];
  plainly: string[];
  findings: string[];
}

interface SheetReading {
  // `remark` would say outright how the column is read, and `why` tells of any guess.
  columns: { place: number; remark: string; why: string }[];
  face: string;
  problems: string[];
}
