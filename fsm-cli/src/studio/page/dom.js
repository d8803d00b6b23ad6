// Builds the page's elements. Text always goes in as text, never as markup.

/**
 * The page's element with this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Sets the text of an element, or of the one with this id. The same text is left alone, so that it
 * stays selected and is not read out again.
 * @param {Element | string} target
 * @param {string} text
 */
export function write(target, text) {
  const element = typeof target === "string" ? find(target, HTMLElement) : target;
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string[]>} */
const shown = new WeakMap();

/**
 * Gives an element a child for each item. A child that already shows its item is kept: replacing
 * it would drop a selection, a tooltip or a click that is half done.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => Element} build
 */
export function fill(parent, items, build) {
  const before = shown.get(parent) ?? [];
  const keys = items.map((item, at) => {
    const key = JSON.stringify(item);
    const child = parent.children[at];
    if (!child) parent.append(build(item));
    else if (key !== before[at]) child.replaceWith(build(item));
    return key;
  });
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  shown.set(parent, keys);
}

/**
 * A CSS percentage.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return `${String((100 * part) / whole)}%`;
}

/**
 * The nearest number to a value within bounds.
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(Math.min(value, most), least);
}
