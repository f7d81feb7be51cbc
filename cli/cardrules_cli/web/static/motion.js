// Moves cards visibly. Before a redraw, note where everything lies; after it, fly each card from
// there. A face-down card has no identity, so a back flies from pile to pile in its stead.

import { drawing } from "./cards.js";
import { all, h } from "./dom.js";

const FLIGHT = 340;
const MOST_FLYING = 28;
const EASE = "cubic-bezier(0.2, 0.7, 0.2, 1)";

const isReduced = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Ends every flight at once. */
export function land() {
  for (const element of all(document, ".ghost")) element.remove();
}

/**
 * Shows that the dice were thrown, even if they fall as before.
 * @param {HTMLElement} root
 */
export function tumble(root) {
  const transform = ["translateY(-30px) rotate(-270deg) scale(0.5)", "none"];
  for (const die of isReduced() ? [] : all(root, ".die"))
    die.animate({ transform }, { duration: FLIGHT, easing: EASE });
}

/** @param {HTMLElement} root */
export function positions(root) {
  /** @type {Map<string, DOMRect>} */
  const found = new Map();
  for (const seat of all(root, "[data-seat]")) {
    found.set(
      `seat:${seat.dataset.seat}`,
      (seat.querySelector(".avatar") ?? seat).getBoundingClientRect(),
    );
  }
  for (const pile of all(root, "[data-zones]")) {
    const box = (all(pile, ".card, .space").at(-1) ?? pile).getBoundingClientRect();
    for (const zone of pile.dataset.zones?.split(" ") ?? []) found.set(`zone:${zone}`, box);
  }
  for (const card of cardsIn(root))
    found.set(`card:${card.dataset.card}`, card.getBoundingClientRect());
  return found;
}

/** @param {HTMLElement} root */
const cardsIn = (root) =>
  all(root, "[data-card]").filter((card) => !card.closest(".enlarged, .words"));

/**
 * @param {HTMLElement} root
 * @param {Map<string, DOMRect>} before
 * @param {Transfer[]} transfers
 * @param {Pile[]} piles
 */
export function fly(root, before, transfers, piles) {
  if (isReduced()) return;
  const after = positions(root);
  /**
   * A pile that is not drawn is with its owner, or in the middle.
   * @param {number} zone
   * @param {Map<string, DOMRect>[]} times
   */
  const placeOf = (zone, ...times) => {
    const owner = piles.find((pile) => pile.zone === zone)?.seats[0];
    const middle = root.getBoundingClientRect();
    return (
      times.map((time) => time.get(`zone:${zone}`)).find(Boolean) ??
      after.get(`seat:${owner}`) ??
      new DOMRect(middle.x + middle.width / 2 - 20, middle.y + middle.height * 0.35, 40, 56)
    );
  };
  const flights = transfers
    .flatMap(({ cards, from, to }) =>
      cards.map((card, n) => ({ card, from: from[n % from.length], to })),
    )
    // After a shuffle, only where each card went last is worth seeing.
    .filter(
      ({ card }, n, each) =>
        card === null || !each.slice(n + 1).some((later) => later.card === card),
    );
  const stagger = Math.min(45, 400 / flights.length);
  const drawn = new Map(cardsIn(root).map((card) => [card.dataset.card, card]));
  let ghosts = 0;
  flights.forEach(({ card, from, to }, n) => {
    const start = before.get(`card:${card}`) ?? placeOf(from, before, after);
    const element = card !== null && drawn.get(card);
    if (element) {
      slide(element, start, n * stagger);
      drawn.delete(card);
    } else if (flights.length - n <= MOST_FLYING || ghosts++ < 4) {
      ghost(
        before.has(`card:${card}`) ? card : null,
        start,
        placeOf(to, after, before),
        n * stagger,
      );
    }
  });
  for (const [card, element] of drawn) {
    const start = before.get(`card:${card}`);
    if (start) slide(element, start, 0);
  }
}

/**
 * The transform that puts a card at `box` where `other` is.
 * @param {DOMRect} box
 * @param {DOMRect} other
 */
function shift(box, other) {
  const x = other.x + other.width / 2 - box.x - box.width / 2;
  const y = other.y + other.height / 2 - box.y - box.height / 2;
  const isStill = Math.abs(x) + Math.abs(y) < 2;
  return isStill ? null : `translate(${x}px, ${y}px) scale(${other.height / box.height})`;
}

/**
 * @param {HTMLElement} card
 * @param {DOMRect} start
 * @param {number} delay
 */
function slide(card, start, delay) {
  const transform = shift(card.getBoundingClientRect(), start);
  if (!transform) return;
  card.animate(
    { transform: [transform, "none"] },
    { duration: FLIGHT, delay, easing: EASE, fill: "backwards" },
  );
}

/**
 * @param {CardId | null} card
 * @param {DOMRect} start
 * @param {DOMRect} end
 * @param {number} delay
 */
function ghost(card, start, end, delay) {
  const transform = shift(start, end);
  if (!transform) return;
  const width = (start.height * 63) / 88;
  const place = {
    "--w": `${width}px`,
    "--x": `${start.x + (start.width - width) / 2}px`,
    "--y": `${start.y}px`,
  };
  const element = h(".card.ghost", { ...place, "aria-hidden": "true" }, drawing(card, false));
  document.body.append(element);
  const frames = { transform: ["none", transform], opacity: [1, 1, 1, 1, 0] };
  const flight = element.animate(frames, {
    duration: FLIGHT + 80,
    delay,
    easing: "ease-in-out",
    fill: "both",
  });
  flight.onfinish = flight.oncancel = () => element.remove();
}
