// Builds elements. Text only ever goes in as text nodes, so a name can never become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * `h("button.primary", { onclick: go }, "Deal")`. An attribute that is false or null is left out.
 * One named `--x` is a CSS variable, since the content policy forbids `style` attributes.
 * @param {string} selector
 * @param {Record<string, any>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.classList.add(...classes);
  if (tag === "button" && !attributes.type) element.setAttribute("type", "button");
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @param {HTMLElement} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
  return element;
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export const all = (parent, selector) => [
  .../** @type {any} */ (parent.querySelectorAll(selector)),
];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * The value of the form field that an event came from.
 * @param {Event} event
 */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/**
 * Redraws, and gives the focus back to the element that has the same `data-key` afterwards.
 * Returns false if the focused element is gone.
 * @param {HTMLElement} within
 * @param {() => void} redraw
 */
export function keepingFocus(within, redraw) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  redraw();
  if (focused.isConnected) return true;
  const { key } = focused.dataset;
  const twin = all(within, "[data-key]").find((element) => element.dataset.key === key);
  twin?.focus({ preventScroll: true });
  return document.activeElement === twin;
}

const ICONS = {
  home: "M4 11l8-7 8 7M6 10v10h12V10",
  hint: "M9 18h6M10 21h4M8.5 14.5a6 6 0 1 1 7 0L15 18H9z",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11H9",
  rules: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  story: "M5 6h14M5 12h14M5 18h9",
  seats:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M2 20c0-8 14-8 14 0M16 4.5a3.5 3.5 0 0 1 0 6M19 15c2 1 3 3 3 5",
  close: "M6 6l12 12M18 6 6 18",
  enlarge: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13M15.5 15.5 21 21M8 10.5h5M10.5 8v5",
  eye: "M3 12s3.5-6 9-6 9 6 9 6-3.5 6-9 6-9-6-9-6M12 14.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5",
  cover: "M3 12s3.5-6 9-6 9 6 9 6-3.5 6-9 6-9-6-9-6M4 20 20 4",
  play: "M8 5v14l11-7z",
  bot: "M5 9h14v10H5zM12 9V5M9 13v1M15 13v1M2 13v3M22 13v3",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("d", ICONS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}
