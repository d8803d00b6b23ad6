// Pans and zooms the diagram. It pans by itself to show what changes, but never undoes the user's zoom.

import { clamp, find } from "./dom.js";

/** At this scale the smallest labels, of 11 points, are 10 pixels high. */
const READABLE = 0.69;
const MOST_FITTED = 1.2;
/** Pixels to keep around what is brought into view. */
const MARGIN = 28;
/** Pixels at the bottom of the frame, where buttons lie over the picture. */
const BUTTONS = 40;
/** Pixels that a press may wander and still be a click. */
const SLOP = 4;

/**
 * `readable` fits the picture as far as its labels allow, `whole` fits it regardless, and `free` is the user's own.
 * @typedef {{ mode: "readable" | "whole" | "free", x: number, y: number, scale: number }} Camera
 */

const frame = find("diagram", HTMLElement);
/** @type {Map<string, Camera>} */
const cameras = new Map();
let camera = cameraFor("");
/** @type {{ x: number, y: number, isDrag: boolean } | undefined} */
let press;
/**
 * What to keep in view if the frame shrinks, until the user looks elsewhere.
 * @type {Element[]}
 */
let revealed = [];

/** @param {string} machine */
function cameraFor(machine) {
  const found = cameras.get(machine) ?? { mode: "readable", x: 0, y: 0, scale: 1 };
  cameras.set(machine, found);
  return found;
}

function picture() {
  const svg = frame.querySelector("svg");
  return svg && { svg, width: svg.width.baseVal.value, height: svg.height.baseVal.value };
}

/** Puts the picture where the camera has it, within what its mode allows. */
function apply(isGentle = false) {
  const shown = picture();
  if (!shown) return;
  if (camera.mode !== "free") {
    const fitted = Math.min(frame.clientWidth / shown.width, frame.clientHeight / shown.height, MOST_FITTED);
    camera.scale = camera.mode === "whole" ? fitted : Math.max(fitted, READABLE);
    /** @type {(offset: number, spare: number) => number} */
    const place = (offset, spare) => (spare >= 0 ? spare / 2 : clamp(offset, spare, 0));
    camera.x = place(camera.x, frame.clientWidth - shown.width * camera.scale);
    camera.y = place(camera.y, frame.clientHeight - shown.height * camera.scale);
  }
  const { x, y, scale } = camera;
  shown.svg.classList.toggle("gentle", isGentle);
  shown.svg.style.transform = `translate(${String(x)}px, ${String(y)}px) scale(${String(scale)})`;
}

/**
 * Frames a new picture with the camera that its machine had.
 * @param {string} machine
 */
export function reframe(machine) {
  camera = cameraFor(machine);
  revealed = [];
  apply();
}

/** Whether the user has placed the picture. */
export function isPlacedByHand() {
  return camera.mode === "free";
}

/**
 * Pans just enough to show the first of these parts, and as many of the others as fit beside it.
 * @param {Element[]} parts
 */
export function reveal(parts, isGentle = true) {
  const shown = picture();
  if (!shown || press?.isDrag) return;
  revealed = parts;
  const [width, height] = [frame.clientWidth, frame.clientHeight - BUTTONS];
  // Measured against the picture, which may be on its way somewhere.
  const origin = shown.svg.getBoundingClientRect();
  const ratio = (shown.width * camera.scale) / origin.width;
  const [first, ...others] = parts.map((part) => {
    const { left, top, width, height } = part.getBoundingClientRect();
    return new DOMRect((left - origin.left) * ratio, (top - origin.top) * ratio, width * ratio, height * ratio);
  });
  if (!first) return;
  const wanted = others.reduce((all, box) => {
    const [left, top] = [Math.min(all.left, box.left), Math.min(all.top, box.top)];
    const both = new DOMRect(left, top, Math.max(all.right, box.right) - left, Math.max(all.bottom, box.bottom) - top);
    return both.width + MARGIN <= width && both.height + MARGIN <= height ? both : all;
  }, first);
  camera.x = panTo(camera.x, wanted.left, wanted.right, width);
  camera.y = panTo(camera.y, wanted.top, wanted.bottom, height);
  apply(isGentle);
}

/**
 * The offset along one axis that shows a stretch of the picture, or the start of one that is too long.
 * @param {number} offset
 * @param {number} from
 * @param {number} to
 * @param {number} room
 */
function panTo(offset, from, to, room) {
  if (from + offset >= 0 && to + offset <= room) return offset;
  const margin = clamp((room - (to - from)) / 2, 0, 2 * MARGIN);
  return clamp(offset, margin - from, room - margin - to);
}

/**
 * Zooms about a point of the frame.
 * @param {number} factor
 */
function zoom(factor, atX = frame.clientWidth / 2, atY = frame.clientHeight / 2) {
  const { x, y, scale } = camera;
  const change = clamp(scale * factor, 0.02, 4) / scale;
  placeByHand(atX - (atX - x) * change, atY - (atY - y) * change, scale * change);
}

/** @type {(x: number, y: number, scale: number) => void} */
function placeByHand(x, y, scale) {
  Object.assign(camera, { mode: "free", x, y, scale });
  revealed = [];
  apply();
}

frame.addEventListener("wheel", (event) => {
  if (!picture()) return;
  event.preventDefault();
  const { left, top } = frame.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
});
frame.addEventListener("pointerdown", ({ clientX, clientY, button }) => {
  press = picture() && button === 0 ? { x: clientX, y: clientY, isDrag: false } : undefined;
});
frame.addEventListener("pointermove", ({ clientX, clientY, pointerId, buttons }) => {
  if (buttons === 0) press = undefined;
  if (!press || (!press.isDrag && Math.hypot(clientX - press.x, clientY - press.y) < SLOP)) return;
  // From here on the frame gets the events, so the end of a drag is no click on a state.
  frame.setPointerCapture(pointerId);
  placeByHand(camera.x + clientX - press.x, camera.y + clientY - press.y, camera.scale);
  press = { x: clientX, y: clientY, isDrag: true };
});
frame.addEventListener("lostpointercapture", () => (press = undefined));
find("zoom-in", HTMLButtonElement).onclick = () => zoom(1.3);
find("zoom-out", HTMLButtonElement).onclick = () => zoom(1 / 1.3);
find("fit", HTMLButtonElement).onclick = () => {
  camera.mode = "whole";
  apply();
};
new ResizeObserver(() => {
  apply();
  reveal(revealed, false);
}).observe(frame);
