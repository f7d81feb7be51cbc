// Sizes the cards to the screen: first the hand, then the middle in the room that is left.

import { all } from "./dom.js";

const TALL = 88 / 63;
// The least of a fanned card that must show, for a finger to hit it.
const FINGER = 25;
// The share of a plain card's width that has its rank.
const CORNER = 0.4;
// A row of a fan covers the foot of the row behind, and leaves this share of it.
const ROW_SHOWS = 0.56;
const GAP = 5;
const SMALLEST_FONT = 10;
// More cards than this in the middle are a market.
const MARKET = 20;

// For each degree of crowding: the share of the table's height that the hand may take, and the
// least width of a card in the middle. If the last does not fit, the middle scrolls.
const PLAIN = [
  { hand: 0.24, least: 54 },
  { hand: 0.2, least: 42 },
  { hand: 0.12, least: 32 },
];
const PICTURED = [
  { hand: 0.32, least: 96 },
  { hand: 0.24, least: 66 },
  { hand: 0.15, least: 54 },
];

export const MOST_CROWDED = PLAIN.length - 1;

/**
 * Sets the hand's measures and `--w`, the width of a card in the middle. Returns whether all fits.
 * @param {HTMLElement} felt
 * @param {boolean} isPlain
 * @param {number} crowding
 */
export function fitTable(felt, isPlain, crowding) {
  const share = Math.min(felt.clientWidth / 4.2, Math.max(felt.clientHeight / 6.6, 80));
  const { hand, least } = (isPlain ? PLAIN : PICTURED)[crowding];
  // A prompt gets all the room that it needs. What a tap brings later lies over the table.
  felt.style.setProperty("--prompt", "0px");
  felt.style.setProperty("--prompt", `${all(felt, ".prompt")[0]?.offsetHeight ?? 0}px`);
  fitHand(felt, hand * felt.clientHeight);
  if (fitCards(felt, share * (isPlain ? 1 : 3), least)) {
    // A hand that must be read takes whatever room the middle has left.
    for (const more of isPlain
      ? []
      : [0.38, 0.3, 0.22].filter((each) => each > hand).concat(hand)) {
      fitHand(felt, more * felt.clientHeight);
      if (isAllInSight(felt)) break;
    }
    return true;
  }
  // A market that scrolls in any case may as well be easy to read.
  if (!isPlain && all(felt, ".middle .card").length > MARKET) {
    const room = all(felt, ".middle")[0].clientWidth - 3 * GAP;
    felt.style.setProperty("--w", `${Math.floor(room / Math.round(room / (0.8 * share))) - GAP}px`);
  }
  return false;
}

/**
 * Sets each button's words as large as fit it, and lets what is still too long scroll.
 * @param {HTMLElement} felt
 */
export function fitWords(felt) {
  for (const button of all(felt, ".commits > *, .pick"))
    for (let size = 14; size >= SMALLEST_FONT && overflows(button); size--)
      button.style.fontSize = `${size}px`;
  for (const part of all(felt, ".others, .middle, .words, .all-options").filter(overflows)) {
    part.classList.add("scrolls");
    part.tabIndex = 0;
    // Of what has lately been said, the latest matters most.
    if (part.matches(".words:not(.moment, .result)")) part.scrollTop = part.scrollHeight;
    markMore(part);
  }
}

/**
 * Says whether there is more below, since a phone shows no scroll bar.
 * @param {HTMLElement} part
 */
export function markMore(part) {
  part.classList.toggle("has-more", part.scrollHeight - part.scrollTop > part.clientHeight + 8);
}

/** @param {HTMLElement} part */
export const overflows = (part) =>
  part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;

// The parts that are squeezed first when the table lacks room. With no cards in the middle, that is
// the words. With no words either, the notices spill out of the centre.
const SQUEEZED =
  ".middle, .moment, .result, .centre:not(:has(.middle .card)) .words, .centre:not(:has(.words))";

/** @param {HTMLElement} felt */
const isAllInSight = (felt) => ![felt, ...all(felt, SQUEEZED)].some(overflows);

/**
 * Finds the largest width at which all the cards show. Returns false if there is none.
 * @param {HTMLElement} felt
 * @param {number} largest
 * @param {number} smallest
 */
function fitCards(felt, largest, smallest) {
  /** @param {number} width */
  const fits = (width) => {
    felt.style.setProperty("--w", `${Math.floor(width)}px`);
    return isAllInSight(felt);
  };
  let [low, high] = [smallest, Math.max(largest, smallest)];
  if (fits(high)) return true;
  if (!fits(low)) return false;
  while (high - low > 3) {
    const width = (low + high) / 2;
    if (fits(width)) low = width;
    else high = width;
  }
  return fits(low);
}

/**
 * Chooses the number of rows that gives the largest cards, with every card in sight.
 * @param {HTMLElement} felt
 * @param {number} height
 */
function fitHand(felt, height) {
  const [hand] = all(felt, ".own");
  if (!hand) return;
  const isFan = hand.matches(".fanned");
  const count = all(hand, ".slot").length;
  const gaps = 2 * GAP * all(hand, ".gap").length;
  const room = hand.clientWidth - gaps - GAP;
  const [least, most] = isFan ? [44, Math.min(room / 4.6, 104)] : [44, Math.min(room / 3, 170)];
  const ways = Array.from({ length: count }, (_, n) => {
    const [rows, across] = [n + 1, Math.ceil(count / (n + 1))];
    const byWidth = isFan
      ? Math.min(room - (across - 1) * FINGER, room / (1 + (across - 1) * CORNER))
      : room / across - GAP;
    const byHeight = isFan ? height / (1 + n * ROW_SHOWS) : height / rows - GAP;
    const width = Math.floor(Math.min(most, byWidth, Math.max(byHeight / TALL, least)));
    // Another row must earn its place.
    return { rows, across, width, worth: width * (isFan ? 0.65 : 0.9) ** n };
  });
  const fitting = ways.filter(({ width }) => width >= least);
  const { rows, across, width } = fitting.sort((a, b) => b.worth - a.worth)[0] ?? ways[count - 1];
  const step = isFan
    ? Math.min((room - width) / Math.max(across - 1, 1), width * 0.7)
    : width + GAP;
  const measures = {
    "--hand": `${width}px`,
    "--hand-step": `${Math.floor(step * 10) / 10}px`,
    "--hand-width": `${across * step + Math.abs(width - step) + gaps + 1}px`,
    "--hand-bend": rows === 1 && step > FINGER + 2 ? "1" : "0",
  };
  for (const [name, value] of Object.entries(measures)) felt.style.setProperty(name, value);
}
