// The Graphviz picture, with the active states and the latest rules lit.

/** @import { View } from "./protocol" */
import { find } from "./dom.js";

const frame = find("diagram", HTMLElement);
frame.onclick = () => frame.classList.toggle("zoomed");

/** @type {View | undefined} */
let latest;
let requests = 0;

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
  frame.style.setProperty("--width", svg.getAttribute("width"));
  frame.replaceChildren(svg);
  if (latest) lightDiagram(latest);
}

/** @param {View} view */
export function lightDiagram(view) {
  latest = view;
  light("active", view.active);
  light("fired", view.fired);
}

/**
 * @param {string} className
 * @param {string[]} ids
 */
function light(className, ids) {
  const parts = new Set(ids.flatMap((id) => [...frame.querySelectorAll(`.${id}, #a_${id}`)]));
  for (const part of [...frame.querySelectorAll(`.${className}`), ...parts]) {
    part.classList.toggle(className, parts.has(part));
  }
}
