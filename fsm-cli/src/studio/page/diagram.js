// The Graphviz picture, with the active states and the latest rules lit.

/** @import { View } from "./protocol" */
import { follow, reframe } from "./camera.js";
import { find } from "./dom.js";

const frame = find("diagram", HTMLElement);

/** @type {View | undefined} */
let latest;
let requests = 0;
/** @type {Map<string, string>} */
const lit = new Map();

/**
 * Fetches the picture. That can take a while, so the rest of the page does not wait for it.
 * @param {boolean} isStale whether the file has errors, so that this is its last good picture
 */
export async function loadDiagram(isStale) {
  const request = ++requests;
  frame.classList.toggle("stale", isStale);
  const response = await fetch("diagram.svg");
  const text = await response.text();
  if (request !== requests) return;
  if (!response.ok) {
    frame.textContent = text;
    return;
  }
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  // These are Graphviz's own names for things, which would show as tooltips.
  for (const title of svg.querySelectorAll("title")) title.remove();
  frame.replaceChildren(svg);
  lit.clear();
  if (latest) lightDiagram(latest);
  reframe();
}

/** @param {View} view */
export function lightDiagram(view) {
  latest = view;
  light("fired", view.fired);
  if (light("active", view.active)) follow();
}

/**
 * Singles out the rule that the pointer is on.
 * @param {string[]} ids
 */
export function pointAt(ids) {
  light("pointed", ids);
}

/**
 * Gives a class to just these parts. False if they had it already.
 * @param {string} className
 * @param {string[]} ids
 */
function light(className, ids) {
  if (lit.get(className) === ids.join()) return false;
  lit.set(className, ids.join());
  const parts = new Set(ids.flatMap((id) => [...frame.querySelectorAll(`.${id}, [id^="a_${id}-"]`)]));
  for (const part of [...frame.querySelectorAll(`.${className}`), ...parts]) {
    part.classList.toggle(className, parts.has(part));
  }
  return true;
}
