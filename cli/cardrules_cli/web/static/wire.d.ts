// What the server sends to the page. A card is named by its id, and null is a card face down.

type CardId = string;

interface Face {
  name: string;
  spoken: string;
  small: string;
  full: string;
}

interface Pile {
  zone: number;
  name: string;
  label: string;
  // Its owner, or the seats of its team. Empty in the middle of the table.
  seats: number[];
  // Its place in a row of zones, from 1.
  position: number | null;
  shape: "stack" | "hand" | "front" | "row" | "column" | "grid";
  // Whether it is the hand that its owner plays from.
  main: boolean;
  // Whether its place is drawn even when it is empty.
  kept: boolean;
  sorted: boolean;
  // Whether this viewer sees the faces of cards that land here.
  open: boolean;
  count: number;
  // Top first. Of a stack, only the top card.
  cards: (CardId | null)[];
  melds?: CardId[][];
  note?: string;
  // What is known of each face-down card.
  facts?: string[];
  // If alike cards lie in heaps: those under each of `cards`.
  copies?: CardId[][];
}

interface Track {
  label: string;
  text: string;
  seats: number[];
  position: number | null;
}

// One thing that a move picks. `spot` is what to tap for it: "card:7H", "zone:4", "zone:4:0" (a
// zone's first card), "seat:1" or "category:speed". Anything else is picked with a button.
interface Picked {
  spot: string;
  label: string;
}

// A last pick that is several cards, or an amount.
type OpenPick =
  // `sets` are all the legal choices, if they are few enough to list.
  | { kind: "cards"; items: CardId[]; fewest: number; most: number; sets: CardId[][] | null }
  | { kind: "amount"; fewest: number; most: number };

interface Offer {
  // The move's text. With `open`, the cards or the amount are added to it.
  text: string;
  action: string;
  verb: string;
  picks: Picked[];
  // For a move with no picks: the pile that it takes from.
  spot?: string;
  open?: OpenPick;
}

interface Transfer {
  cards: (CardId | null)[];
  from: number[];
  to: number;
}

interface Turned {
  zone: number;
  label: string;
  // Each meld, and then the rest.
  groups: CardId[][];
}

// A stretch of play. With `turned`, the page stops after the transfers, to let people look.
interface Step {
  transfers: Transfer[];
  lines: string[];
  // Of those lines, what the rules themselves say.
  remarks: string[];
  // Who moved, and what they would say aloud for it, if anything.
  calls: { seat: number; text: string }[];
  deals: boolean;
  turned: Turned[];
  // By line: the cards that it speaks of, to be laid out beside it.
  spoken?: Record<string, CardId[][]>;
  rolls: string[];
  category: string | null;
}

interface View {
  is: "view";
  deal: number;
  seat: number | null;
  cursor: string;
  plain: boolean;
  // On the wire, null stands for a pile that is as it was in the view before.
  piles: Pile[];
  tracks: Track[];
  partners: number[];
  statuses: string[];
  category: string | null;
  waiting: number[];
  offers: Offer[];
  result: { winners: number[]; scores: string[]; text: string } | null;
  // On a device that is passed round: those of its seats that have something to hide.
  secretive: number[];
  steps: Step[];
  // The whole story, when the page has to start it again.
  story?: string[];
  faces?: Record<CardId, Face>;
  back?: string;
}

interface Seat {
  name: string;
  holder: "you" | "other" | "bot" | "nobody";
  present: boolean;
}

interface Room {
  is: "room";
  title: string;
  seats: Seat[];
  started: boolean;
  host: boolean;
  code: string;
  link: string;
  shared: boolean;
  asking: { what: "undo" | "rematch"; by: string; you: boolean } | null;
  unsaved: boolean;
  fault: Problem[] | null;
  // For the host, if the game comes from the served folder: what to watch for changes.
  source: { game: string; deck: string | null; version: string } | null;
}

interface Problem {
  severity: string;
  message: string;
  help: string;
  file: string;
  line: number;
  // The line's text: before the problem, the problem, and after it.
  source: [string, string, string];
}

interface Section {
  heading: string;
  // Each is a term, which may be empty, and what is said of it.
  entries: [string, string][];
}

type Message =
  | View
  | Room
  | { is: "refused"; text: string }
  | { is: "notice"; text: string }
  | { is: "hint"; text: string; spots: string[] }
  | { is: "rules"; sections: Section[] }
  | { is: "closed"; text: string }
  | { is: "pong" };
