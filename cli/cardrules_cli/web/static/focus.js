// Moves the keyboard's focus about the table.

import { all } from "./dom.js";

const USABLE = "button.legal, [aria-pressed], .commits > :not([aria-disabled])";

/**
 * Left and right go from button to button. Up and down go from one part of the table to the next,
 * so that the buttons are one key away from the hand. Returns whether the key was an arrow.
 * @param {HTMLElement} felt
 * @param {string} key
 */
export function moveFocus(felt, key) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  /** @type {(stops: HTMLElement[], at: number) => HTMLElement | undefined} */
  const after = (stops, at) => stops.at((at + step) % stops.length);
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const stops = all(felt, "button:enabled");
    after(stops, stops.indexOf(focused))?.focus();
  } else if (key === "ArrowUp" || key === "ArrowDown") {
    const parts = all(felt, ".others, .band, .options, .commits, .own");
    const stops = parts.filter((part) => part.contains(focused) || part.querySelector(USABLE));
    const part = after(
      stops,
      stops.findIndex((each) => each.contains(focused)),
    );
    if (part) all(part, USABLE)[0]?.focus();
  } else return false;
  return true;
}

/**
 * When the focused thing is gone, the keyboard goes on from the next thing to pick.
 * @param {HTMLElement} felt
 */
export function passFocus(felt) {
  const focused = document.activeElement;
  if (focused !== document.body && focused !== felt && !focused?.matches(":disabled")) return;
  const [next = felt] = [".own .legal", USABLE].flatMap((selector) => all(felt, selector));
  next.focus({ preventScroll: true });
}
