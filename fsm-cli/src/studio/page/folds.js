// Which states of each machine this tab has folded. They are kept by name, since a save renumbers them.

/** @import { Outline } from "./protocol" */

/** @type {Set<string>} */
const folded = new Set();

/**
 * For each state, its class in the diagram and a key that outlasts a save.
 * @param {Outline} outline
 */
function keys({ id, states }) {
  /** @type {Map<string, number>} */
  const namesakes = new Map();
  return new Map(
    states.map(({ name }, at) => {
      namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
      return [`n${String(at)}`, JSON.stringify([id, name, namesakes.get(name)])];
    }),
  );
}

/**
 * The class that says which state a part of the diagram is.
 * @param {Element} part
 */
export function stateClass(part) {
  return [...part.classList].find((name) => /^n\d+$/.test(name));
}

/** @param {Outline} outline */
export function foldedClasses(outline) {
  return [...keys(outline)].filter(([, key]) => folded.has(key)).map(([state]) => state);
}

/**
 * @param {Outline} outline
 * @param {string} state its class
 */
export function toggleFold(outline, state) {
  const key = keys(outline).get(state);
  if (key && !folded.delete(key)) folded.add(key);
}
