// Draws one place on the table: a stack, fan, row or column of cards, with its count.

import { canvasFor, cardAt, spokenName, stillCard } from "./cards.js";
import { h, icon } from "./dom.js";
import { t } from "./words.js";

/** @typedef {import("./marks.js").Marks} Marks */

/**
 * @typedef {object} Manner
 * @property {import("./dom.js").Child | import("./dom.js").Child[]} [caption]
 * @property {Spot[]} [beneath] What else a tap here is on.
 * @property {number} [mostBacks] More face-down cards than this add nothing to the count.
 * @property {boolean} [isHeld] Whether a tap is meant for one of its cards, and never for the pile.
 */

// A longer row of plain cards overlaps.
const MOST_APART = 8;

/** @param {Pile} pile */
export const nameOf = (pile) => (pile.position ? `${pile.label} ${pile.position}` : pile.label);

/** @param {Pile} pile */
export const facesIn = (pile) => pile.cards.flatMap((card) => card ?? []);

/**
 * @param {Pile} pile
 * @param {number} depth
 */
function spotsAt(pile, depth) {
  const cards = [pile.cards[depth] ?? [], pile.copies?.[depth] ?? []].flat();
  return [...cards.map((card) => `card:${card}`), `zone:${pile.zone}:${depth}`];
}

/**
 * Whether this turn may call for a tap on one of its cards, as against the pile as a whole.
 * @param {Pile} pile
 * @param {Marks} marks
 */
export const isPickedFrom = (pile, marks) =>
  pile.cards.some((_, depth) => spotsAt(pile, depth).some((spot) => marks.targets.has(spot)));

/**
 * One place. Several zones can share it, the first lying underneath.
 * @param {Pile[]} layers
 * @param {Marks} marks
 * @param {Manner} [manner]
 */
export function placeOf(layers, marks, { caption, beneath = [], mostBacks = 13, isHeld } = {}) {
  const top = layers[layers.length - 1];
  const count = layers.reduce((sum, pile) => sum + pile.count, 0);
  const zones = layers
    .map((pile) => `zone:${pile.zone}`)
    .filter((spot) => !isHeld || marks.targets.has(spot))
    .reverse();
  const isHeap = top.shape === "stack" || (top.shape === "grid" && top.position !== null);
  let laid = layers.flatMap((pile) => inOrder(pile, marks, mostBacks));
  if (isHeap && top.shape === "grid") laid = laid.slice(-1);
  // The card that lies on top stands for the whole pile.
  const slots = laid.map(({ pile, depth, meld, isGap }, n) => {
    const own = [...spotsAt(pile, depth), ...(n === laid.length - 1 ? zones : [])];
    const card = cardOf(pile, depth, marks, own, [...zones, ...beneath]);
    const place = { "--turn": (n + 0.5) / laid.length - 0.5, "data-meld": meld };
    const kind = [isGap && "gap", pile.cards[depth] === null && !pile.facts && "down"];
    return h(".slot", { ...place, "data-key": pile.cards[depth], class: classes(kind) }, card);
  });
  const isTarget = zones.some((spot) => marks.tappable.has(spot));
  const space = isTarget ? marks.button(".space", zones, nameOf(top), beneath) : h(".space");
  const heaped = layers.reduce((sum, pile) => sum + (pile.copies?.flat().length ?? 0), 0);
  const isCounted =
    count > laid.length + heaped ||
    (count > 1 && top.shape === "hand" && top.cards.includes(null) && !top.facts) ||
    (count > 2 && top.shape === "row" && top.position !== null && !top.copies);
  const isApart = top.facts || (top.shape === "row" && !top.position && !top.seats.length);
  const kind = [
    isHeap ? "stack" : top.shape,
    isApart && count <= MOST_APART && "apart",
    (top.open && top.shape === "hand") || layers.some((pile) => isPickedFrom(pile, marks))
      ? "roomy"
      : null,
  ];
  return h(
    ".pile",
    {
      class: classes(kind),
      role: "group",
      "aria-label": t("{name}, cards: {count}", { name: nameOf(top), count }),
      "data-key": `place ${top.zone}`,
      "data-zones": layers.map((pile) => pile.zone).join(" "),
      "data-depth": isHeap && (count > 12 ? 3 : Math.min(count - laid.length, 2)),
    },
    h(
      ".cards",
      {},
      count ? slots : h(".slot", {}, space),
      isCounted && h("span.count", { "aria-hidden": "true" }, String(count)),
    ),
    [caption].flat().some(Boolean) && h("span.caption", {}, caption),
  );
}

/** @param {unknown[]} names */
const classes = (names) => names.filter(Boolean).join(" ");

/**
 * A pile's cards in the order that they are drawn, melds first. The last lies on top.
 * @param {Pile} pile
 * @param {Marks} marks
 * @param {number} mostBacks
 */
function inOrder(pile, marks, mostBacks) {
  let depths = pile.cards.map((_, depth) => depth);
  if (pile.shape !== "column" && !pile.facts && !isPickedFrom(pile, marks)) {
    const unneeded = depths.filter((depth) => pile.cards[depth] === null).slice(mostBacks);
    depths = depths.filter((depth) => !unneeded.includes(depth));
  }
  if (pile.reversed || pile.shape === "stack") depths.reverse();
  const melds = (pile.melds ?? []).map((meld) => meld.map((card) => pile.cards.indexOf(card)));
  const groups = [...melds, depths.filter((depth) => !melds.flat().includes(depth))];
  return groups.flatMap((group, n) =>
    group.map((depth, at) => ({
      pile,
      depth,
      meld: n < melds.length && String(n % 3),
      isGap: n > 0 && at === 0,
    })),
  );
}

/**
 * @param {Pile} pile
 * @param {number} depth
 * @param {Marks} marks
 * @param {Spot[]} spots
 * @param {Spot[]} beneath
 */
function cardOf(pile, depth, marks, spots, beneath) {
  const [card, fact, copies] = [pile.cards[depth], pile.facts?.[depth], pile.copies?.[depth]];
  const where = pile.shape === "stack" ? `${nameOf(pile)}: ` : "";
  const isInert =
    card === null && !fact && ![...spots, ...beneath].some((spot) => marks.tappable.has(spot));
  const element = isInert
    ? h(".card")
    : marks.button(".card", spots, where + spokenName(card), beneath);
  if (card !== null) element.dataset.card = card;
  if (pile.category) element.dataset.marked = pile.category;
  const turns = marks.chosen
    .filter(cardAt)
    .flatMap((spot, n) => (marks.isOrdered && spots.includes(spot) ? String(n + 1) : []));
  const badges = (pile.badges?.[depth] ?? []).map(({ text, changed }) =>
    h("span.badge", { class: changed && "changed" }, text),
  );
  const parts = [
    canvasFor(card),
    badges.length > 0 && h("span.badges", {}, badges),
    Boolean(copies?.length) && h("span.count", {}, `×${(copies?.length ?? 0) + 1}`),
    turns.length > 0 && h("span.order", {}, turns.join(" ")),
    fact && h("span.fact", {}, fact),
    marks.drawn.includes(card) && !turns.length && h("span.new", {}, t("new")),
  ];
  element.append(...parts.flatMap((part) => part || []));
  return element;
}

/**
 * A button that stands for a pile, and shows its cards when it is pressed.
 * @param {Pile} pile
 */
export function foldedOf(pile) {
  const { zone, count, label } = pile;
  const named = { "data-do": "unfold", "data-zone": zone, "data-key": `folded ${zone}` };
  return h(
    "button.folded",
    named,
    icon("eye"),
    ` ${label.split(",")[0]} `,
    h("b", {}, String(count)),
  );
}

/**
 * Cards to choose from that are in no pile.
 * @param {CardId[]} cards
 * @param {Marks} marks
 */
export function namesOf(cards, marks) {
  const slots = cards.map((card) => {
    const button = marks.button(".card", [`card:${card}`], spokenName(card));
    button.dataset.card = card;
    button.append(canvasFor(card));
    return h(".slot", { "data-key": card }, button);
  });
  const caption = h("span.caption", {}, t("To choose from"));
  return h(".pile.row.roomy", { "data-key": "names" }, h(".cards", {}, slots), caption);
}

/**
 * Cards laid out to be read, each meld apart.
 * @param {CardId[][]} groups
 */
export function spreadOf(groups) {
  /** @param {CardId} card */
  const slot = (card) => h(".slot", { "data-key": card }, stillCard(card));
  const fans = groups.filter((cards) => cards.length);
  return h(
    ".spread",
    {},
    fans.map((cards) => h(".pile.row", {}, h(".cards", {}, cards.map(slot)))),
  );
}
