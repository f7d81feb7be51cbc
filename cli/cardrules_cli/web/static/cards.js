// Draws one card, from the faces that the host has sent.

import { all, fill, h } from "./dom.js";
import { t } from "./words.js";

// From this width a card gets its full face. A narrower one gets the bolder face.
const FULL_FROM = { plain: 76, withText: 130, pictured: 180 };

/** A table sends each face before it names the card. @type {Map<CardId, Face>} */
const faces = new Map();
/** @type {Map<string, Element>} */
const drawings = new Map();
/** The drawing that each card has now. @type {WeakMap<Element, string>} */
const painted = new WeakMap();
let back = "";

/** @param {View} view */
export function learnFaces(view) {
  for (const [card, face] of Object.entries(view.faces ?? {})) faces.set(card, face);
  back = view.back ?? back;
}

export function forgetFaces() {
  faces.clear();
  drawings.clear();
}

/** @param {CardId | null | undefined} card */
export const faceOf = (card) => (card ? faces.get(card) : undefined);

/** @param {CardId | null} card */
export const spokenName = (card) =>
  card === null ? t("a hidden card") : (faceOf(card)?.spoken ?? card);

/** Whether any card seen so far has rules of its own. */
export const hasTexts = () => [...faces.values()].some((face) => face.text);

/** @param {Spot} spot */
export const cardAt = (spot) => (spot.startsWith("card:") ? spot.slice("card:".length) : null);

/**
 * @param {CardId | null | undefined} card
 * @param {boolean} isFull
 */
const sourceOf = (card, isFull) => faceOf(card)?.[isFull ? "full" : "small"] ?? back;

/**
 * @param {CardId | null | undefined} card
 * @param {boolean} isFull
 */
export function drawing(card, isFull) {
  const svg = sourceOf(card, isFull);
  let drawn = drawings.get(svg);
  if (!drawn) {
    drawn = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    drawings.set(svg, drawn);
  }
  return document.importNode(drawn, true);
}

/**
 * The part of a card that `paintFaces` draws on.
 * @param {CardId | null} card
 */
export const canvasFor = (card) => h("span.painted", { "data-key": `face ${card}` });

/**
 * A card only to look at.
 * @param {CardId | null} card
 */
export function stillCard(card) {
  const named = { role: "img", "aria-label": spokenName(card), "data-card": card };
  return h(".card", named, canvasFor(card));
}

/**
 * Draws each card under `root`, now that its size is known, and marks the field that matters.
 * @param {HTMLElement} root
 * @param {View} view
 */
export function paintFaces(root, view) {
  const cards = all(root, ".card");
  const least = FULL_FROM[view.plain ? "plain" : hasTexts() ? "withText" : "pictured"];
  const areFull = cards.map((card) => card.offsetWidth >= least);
  cards.forEach((element, n) => {
    const [canvas] = all(element, ".painted");
    // Cards that a player has put aside are not in the contest, and must not look it.
    const isAside = element.closest(".band:not(.shared) :is(.row, .stack):not(.roomy)");
    const { card, marked = isAside ? null : view.category } = element.dataset;
    const source = sourceOf(card, areFull[n]);
    const state = `${marked} ${view.fields} ${source}`;
    if (painted.get(canvas) === state) return;
    painted.set(canvas, state);
    fill(canvas, drawing(card, areFull[n]));
    const rows = all(canvas, "[data-category]");
    for (const row of rows) row.classList.toggle("in-play", row.dataset.category === marked);
    // A small face has room for only a few fields. One that matters is written over its picture.
    const lacking = [...new Set([marked ?? "", ...view.fields])]
      .filter((field) => !rows.some((row) => row.dataset.category === field))
      .flatMap(
        (field) =>
          faceOf(card)
            ?.fields[field]?.join(" ")
            .replace(/ \(.*\)/, "") ?? [],
      );
    if (lacking.length && !areFull[n])
      canvas.append(h("span.lacking", { "aria-hidden": "true" }, lacking.join("\n")));
  });
}
