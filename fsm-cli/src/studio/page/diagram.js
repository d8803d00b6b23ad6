// The Graphviz picture, with the active states and the latest rules lit.

/** @import { Outline, View } from "./protocol" */
import { isPlacedByHand, reframe, reveal } from "./camera.js";
import { find } from "./dom.js";
import { foldedClasses, stateClass, toggleFold } from "./folds.js";

const frame = find("diagram", HTMLElement);

/** @type {Outline | null} */
let outline = null;
/**
 * The outline that the picture is of. Until a new picture comes, a view's classes mean other things in it.
 * @type {Outline | null}
 */
let drawn = null;
/** @type {View | undefined} */
let latest;
let requests = 0;
/** @type {Map<string, string>} */
const lit = new Map();

/**
 * @param {Outline | null} machine
 * @param {boolean} isStale whether the file has errors, so that this is its last good picture
 */
export function showDiagram(machine, isStale) {
  outline = machine;
  frame.classList.toggle("stale", isStale);
  void load();
}

/**
 * Fetches the picture. That can take a while, so the rest of the page does not wait for it.
 * @param {string} [toggled] the class of the state that was just folded or opened
 */
async function load(toggled) {
  const request = ++requests;
  frame.ariaBusy = "true";
  const picture = outline ? await fetchPicture(outline) : "";
  if (request !== requests) return;
  frame.ariaBusy = "false";
  if (picture === undefined) return;
  const hadFocus = frame.contains(document.activeElement);
  const isSameMachine = drawn?.id === outline?.id;
  frame.replaceChildren(picture);
  drawn = outline;
  lit.clear();
  reframe(outline?.id ?? "");
  if (latest) lightParts(latest);
  const name = toggled ? frame.querySelector(`.node.${toggled}`) : null;
  if (name instanceof SVGElement) {
    reveal([name, ...frame.querySelectorAll(`.cluster.${String(toggled)}`)], false);
    if (hadFocus) name.focus({ preventScroll: true });
  } else if (!isSameMachine || !isPlacedByHand()) follow(false);
}

/**
 * The picture, or the reason why there is none; nothing if the server has gone.
 * @param {Outline} machine
 */
async function fetchPicture(machine) {
  let response, text;
  try {
    response = await fetch(`diagram.svg?folded=${foldedClasses(machine).join()}`);
    text = await response.text();
  } catch {
    return undefined;
  }
  if (!response.ok) return text;
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  // These are Graphviz's own names for things, which would show as tooltips.
  for (const title of svg.querySelectorAll("title")) title.remove();
  for (const name of svg.querySelectorAll(".node.foldable")) {
    name.setAttribute("tabindex", "0");
    name.setAttribute("role", "button");
    name.setAttribute("aria-expanded", String(!name.classList.contains("folded")));
  }
  return svg;
}

/** @param {View} view */
export function lightDiagram(view) {
  const hasMoved = view.entered.join() !== latest?.entered.join();
  latest = view;
  if (drawn === outline && (lightParts(view) || hasMoved)) follow(true);
}

/**
 * False if the same states are active as before.
 * @param {View} view
 */
function lightParts(view) {
  light("fired", view.fired);
  return light("active", view.active);
}

/**
 * Shows the innermost state that the latest move entered, and as much of the rest as fits.
 * @param {boolean} isGentle
 */
function follow(isGentle) {
  if (!latest) return;
  /** @type {(ids: string[]) => Element[]} */
  const boxes = (ids) => ids.toReversed().flatMap((id) => [...frame.querySelectorAll(`.node.${id}`)]);
  // A state with no box is inside a folded one.
  const folded = frame.querySelectorAll(".node.folded.active");
  const fired = frame.querySelectorAll(".node.fired");
  const innermost = latest.active.filter((id) => !frame.querySelector(`.cluster.${id}`));
  reveal([...boxes(latest.entered), ...folded, ...boxes(innermost), ...fired], isGentle);
}

/**
 * Singles out a rule, or none.
 * @param {string | undefined} id
 */
export function pointAt(id) {
  light("pointed", id ? [id] : []);
}

/**
 * Brings a rule into view, its label first.
 * @param {string} id
 */
export function revealRule(id) {
  reveal(partsOf(id).toSorted((a, b) => Number(a.matches(".edge")) - Number(b.matches(".edge"))));
}

/** @param {string} id */
function partsOf(id) {
  return [...frame.querySelectorAll(`.${id}, [id^="a_${id}-"]`)];
}

/**
 * Gives a class to just these parts. False if they had it already.
 * @param {string} className
 * @param {string[]} ids
 */
function light(className, ids) {
  if (lit.get(className) === ids.join()) return false;
  lit.set(className, ids.join());
  const parts = new Set(ids.flatMap(partsOf));
  for (const part of [...frame.querySelectorAll(`.${className}`), ...parts]) {
    part.classList.toggle(className, parts.has(part));
  }
  return true;
}

/** @param {Event} event */
function foldableAt({ target }) {
  return target instanceof Element ? target.closest(".node.foldable") : null;
}

/** @param {Event} event */
function fold(event) {
  const name = foldableAt(event);
  const state = name && stateClass(name);
  if (!state || !drawn) return;
  toggleFold(drawn, state);
  void load(state);
}

frame.addEventListener("click", fold);
frame.addEventListener("keydown", (event) => {
  if (event.key === "Enter") fold(event);
});
frame.addEventListener("focusin", (event) => {
  const name = foldableAt(event);
  if (name?.matches(":focus-visible")) reveal([name]);
});
