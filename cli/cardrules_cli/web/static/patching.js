// Makes what is on the page match a fresh drawing, and keeps the elements that are in both.
// So a press, a drag, the focus and a scroll position all outlast a message from the host.
// Listeners are not carried over: listen on the root.

/**
 * An element keeps its identity by its `data-key`, or else by its tag and first class.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  return `${node.nodeName} ${node.dataset.key ?? node.classList[0]}`;
}

/**
 * @param {Element} parent
 * @param {Node[]} fresh Its new children.
 */
export function patchChildren(parent, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of parent.childNodes)
    spare.set(keyOf(child), [...(spare.get(keyOf(child)) ?? []), child]);
  const kept = fresh.map((node) => spare.get(keyOf(node))?.shift());
  for (const child of [...spare.values()].flat()) child.remove();
  fresh.forEach((node, n) => {
    const child = patched(kept[n], node);
    if (child !== kept[n]) kept[n]?.remove();
    if (parent.childNodes[n] !== child) parent.insertBefore(child, parent.childNodes[n] ?? null);
  });
}

/**
 * @param {ChildNode | undefined} old
 * @param {Node} fresh
 */
function patched(old, fresh) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement))
    return old?.isEqualNode(fresh) ? old : fresh;
  // `paintFaces` fills these, and they are the costly part of a card.
  if (old.matches(".painted")) return old;
  for (const name of old.getAttributeNames())
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content policy forbids setting the attribute, but not the property.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && old.value !== old.defaultValue)
    old.value = old.defaultValue;
  patchChildren(old, [...fresh.childNodes]);
  return old;
}
