// Between a table's Host and a page. The Host decides everything: which moment is on the table,
// whose eyes it is seen through, what is selected and what a tap means. The page draws the last
// `View` and the last `Choice` that it was sent, and keeps no queue.

type CardId = string;
// Something to tap: "card:7H", "zone:4", "zone:4:0" (that zone's top card, even face down),
// "seat:1", "category:speed", or the `spot` of an option's button.
type Spot = string;

interface Face {
  name: string;
  spoken: string;
  small: string;
  full: string;
  // Its rules, if it has any of its own.
  text: string;
  // For a card that is not plain: each field's label and value in words, for `View.fields`.
  fields: Record<string, [string, string]>;
}

interface Pile {
  zone: number;
  name: string;
  label: string;
  // Its owner, or the seats of its team. Empty in the middle of the table.
  seats: number[];
  // Its place in a row of zones, from 1.
  position: number | null;
  // "front": in the middle, facing the other players' zones of that name (a trick, a duel).
  // A player's open "row" is never drawn as a trick.
  shape: "stack" | "hand" | "front" | "row" | "column" | "grid";
  // Piles and tracks of one group belong together: draw those of one position as one place, or
  // with no positions, side by side. (Klondike's down and up; Rhyfela's prize, category, each
  // player's front and its total; Antur's foe and party.)
  group: number | null;
  main: boolean;
  kept: boolean;
  sorted: boolean;
  // Whether it is laid out from its last card to its first, so that the top card is at the right.
  reversed: boolean;
  open: boolean;
  // Whether moves name it by its position, so that the number must be drawn.
  numbered: boolean;
  count: number;
  // Top first. Of a stack, the top card, or up to three if they were just turned together.
  cards: (CardId | null)[];
  melds?: CardId[][];
  note?: string;
  facts?: string[];
  copies?: CardId[][];
  // The category to mark on these cards, in place of the view's.
  category?: string;
  // What to write on each of `cards`, such as "damage 2", and whether play has changed it.
  badges?: { text: string; changed: boolean }[][];
}

interface Track {
  label: string;
  text: string;
  seats: number[];
  position: number | null;
  group: number | null;
  // The rules want it always in sight (the pot, lives, the score). Never drop or cover it.
  pinned: boolean;
}

// For animation only. The piles are already true.
interface Transfer {
  cards: (CardId | null)[];
  from: number[];
  to: number;
}

// A line of words. `groups` are the cards that it speaks of, to lay out beside it (melds,
// fifteens, a poker hand). They are given only for cards that are not facing on the table.
interface Remark {
  text: string;
  groups: CardId[][];
  // At a result: whether it tells how that came out.
  main: boolean;
}

// A trick, duel, fight or showdown. The view's piles and tracks are as they stood then. It stays
// until the page sends `read`, and is sent again after a reload. Use no timer for a player.
interface Moment {
  id: number;
  // Cards that were shown where they lie, and that no remark lays out.
  shown: { label: string; groups: CardId[][] }[];
  // What it did to the numbers: "tricks", "2", "3".
  changes: { label: string; seats: number[]; from: string; to: string }[];
  // How many more wait behind it.
  more: number;
  // If it settles one place of a group of rows, such as a front: which, from 1.
  position: number | null;
}

interface View {
  is: "view";
  deal: number;
  // Who sits nearest. null for an onlooker, and on a shared device while everybody watches.
  seat: number | null;
  // Goes back with `tap` and `move`, so that a late tap does nothing.
  cursor: string;
  plain: boolean;
  // On the wire, null stands for a pile that is as it was in the view before.
  piles: Pile[];
  tracks: Track[];
  partners: number[];
  // Always to be shown, on anybody's turn: the contract, the suit led.
  statuses: string[];
  // The field that matters now, and others that small cards must show (those that settle ties).
  category: string | null;
  fields: string[];
  waiting: number[];
  // The words for the middle: a moment's own, or else what was said lately and not yet read.
  remarks: Remark[];
  // What has been called aloud since cards last moved, oldest first: an auction, a betting round.
  // Each seat's last one is its bubble.
  calls: { seat: number; text: string }[];
  // The dice as they lie.
  rolls: string[];
  // The cards that have just come into this seat's hand.
  fresh: CardId[];
  moment: Moment | null;
  // Set once every moment has been read. `reason` says why it ended, and may be empty.
  result: { winners: number[]; scores: string[]; text: string; reason: string } | null;
  // On a shared device: this view is the public one, and that seat is next. Only `lift` changes it.
  cover: number | null;
  // Whether this view has one seat's secrets on a shared device. `hide` puts the cover back.
  lifted: boolean;
  // At a trial table: whether every card is drawn face up.
  showsAll: boolean;
  // null when this screen has no move. It replaces any earlier choice, and keeps the selection.
  choice: Choice | null;
  // Since the view before: cards to fly, whether dice were thrown, and lines to add to the story.
  transfers: Transfer[];
  rolled: boolean;
  lines: string[];
  // Whether the story starts again with `lines` (first view, undo, new game).
  restart: boolean;
  faces?: Record<CardId, Face>;
  back?: string;
}

// A named button that commits. There is one for each action on offer, legal or not, always in the
// same order, so nothing moves under the finger.
interface Button {
  action: string;
  // "Knock", "Knock 7♥", "Lay 3 of 5", "Bid 2 hearts", "Call 12".
  label: string;
  // What to send in `move`. Empty if it cannot be made: then draw it dimmed, but tappable, and
  // show `reason` ("That leaves 11 deadwood…", "Choose a card first.").
  moves: string[];
  reason: string;
  // Whether the rules refuse it, as against its only lacking a selection.
  refused: boolean;
  // If not empty, ask this before sending (giving up).
  confirm: string;
  // The page keeps the amount, and adds " 55" to the move's text.
  amount: { fewest: number; most: number } | null;
}

interface Choice {
  // What to do, in words: "Choose 5 cards. The first that you choose fights first."
  prompt: string;
  // Selected, in order. With `ordered`, number them.
  chosen: Spot[];
  ordered: boolean;
  // What can be tapped to go on towards a legal move: cards, destinations, seats, categories.
  next: Spot[];
  // All that any legal move of this turn taps on the table, whatever is selected.
  targets: Spot[];
  // Those of `next` whose tap makes a move at once.
  instant: Spot[];
  // Rows of buttons that only select, for picks with nothing on the table (a bid's level and suit,
  // a rank, a category). One that is not in `next` or `chosen` is dimmed; its tap gives the reason.
  options: { label: string; values: { spot: Spot; label: string }[] }[];
  buttons: Button[];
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
  // A designer's own table, in a frame beside the rules. It has no cover and no other devices.
  trial: boolean;
  // `text` is the whole question, with any warning about a hidden card. `waiting` are the seats
  // yet to answer; `you` is whether this device is one. Nobody who has left is waited for.
  asking: { what: "undo" | "rematch"; text: string; waiting: number[]; you: boolean } | null;
  // The seat that this device had until it went to a bot. `sit` takes it back.
  lost: number | null;
  unsaved: boolean;
  fault: Problem[] | null;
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

// Mark the `spots`, and the button of `action`. `amount` is for the slider.
interface Hint {
  is: "hint";
  text: string;
  spots: Spot[];
  action: string;
  amount: number | null;
}

type Message =
  | View
  | Room
  // The answer to a `tap` or `clear` that made no move. `note` is why the tap was refused, or "".
  | { is: "choice"; cursor: string; choice: Choice; note: string }
  | { is: "refused"; text: string }
  | { is: "notice"; text: string }
  | Hint
  | { is: "rules"; sections: Section[] }
  | { is: "closed"; text: string }
  | { is: "pong" };

type Command =
  | { do: "hello"; token: string; key?: string; language: string } // as now
  // Any tap on a card, pile, seat, category or option while there is a choice. `spots` are all
  // that lie under the finger, innermost first. The answer is a `choice`, or a `view` if it moved.
  | { do: "tap"; spots: Spot[]; cursor: string }
  | { do: "clear" }
  | { do: "move"; moves: string[]; cursor: string }
  // With `all`, it skips those that wait behind too.
  | { do: "read"; moment: number; all?: boolean }
  | { do: "lift"; seat: number }
  | { do: "hide" }
  | { do: "reveal"; all: boolean }
  | { do: "hint" | "rules" | "ping" }
  | { do: "sit"; seat: number; name: string }
  | { do: "ask"; what: "undo" | "rematch" }
  | { do: "answer"; agrees: boolean }
  // The page asks first, before each of these.
  | { do: "stand" }
  | { do: "give"; seat: number; to: "bot" | "nobody" }
  | { do: "redeal" | "close" };
