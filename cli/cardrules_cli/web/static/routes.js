// Going from page to page. A route follows the `#`, so the site works under any path on any host.

let visit = new AbortController();

/** It is aborted when the page that is showing is left. */
export const leaving = () => visit.signal;

export function leave() {
  visit.abort();
  visit = new AbortController();
}

/** @param {string} route Such as "/game/KEY". */
export const go = (route) => location.assign(`#${route}`);

/** Shows this page afresh. A reload would start a published site's Python again. */
export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));

/**
 * Calls `act` every so often while this page is showing, and never twice at once.
 * @param {number} milliseconds
 * @param {() => unknown} act
 */
export async function every(milliseconds, act) {
  const left = leaving();
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    if (left.aborted) return;
    if (!document.hidden) await act();
  }
}
