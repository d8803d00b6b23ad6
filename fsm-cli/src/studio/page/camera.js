// Pans and zooms the diagram. Until the user does either, all of it is fitted in if it can be read so.

import { find } from "./dom.js";

const LEAST_READABLE = 0.4;
const READABLE = 0.8;
const MOST_FITTED = 1.2;

const frame = find("diagram", HTMLElement);
let [x, y, scale] = [0, 0, 1];
let isFree = false;

function picture() {
  return frame.querySelector("svg");
}

function apply() {
  picture()?.style.setProperty("transform", `translate(${String(x)}px, ${String(y)}px) scale(${String(scale)})`);
}

/** Centres the whole picture. */
function fit() {
  const svg = picture();
  if (!svg) return;
  const [width, height] = [svg.width.baseVal.value, svg.height.baseVal.value];
  scale = Math.min(frame.clientWidth / width, frame.clientHeight / height, MOST_FITTED);
  x = (frame.clientWidth - width * scale) / 2;
  y = (frame.clientHeight - height * scale) / 2;
  apply();
}

/**
 * Zooms about a point of the frame.
 * @param {number} factor
 */
function zoom(factor, atX = frame.clientWidth / 2, atY = frame.clientHeight / 2) {
  const change = Math.min(Math.max(scale * factor, 0.02), 4) / scale;
  [x, y, scale] = [atX - (atX - x) * change, atY - (atY - y) * change, scale * change];
  apply();
}

/** Frames a new picture, or the same one in a new size of frame. */
export function reframe() {
  if (isFree) return apply();
  fit();
  if (scale < LEAST_READABLE) zoom(READABLE / scale);
  follow();
}

/** Brings an active state into view, if none is. */
export function follow() {
  const view = frame.getBoundingClientRect();
  const boxes = [...frame.querySelectorAll(".node.active > path")].map((box) => box.getBoundingClientRect());
  const isSeen = boxes.some(
    (box) => box.left > view.left && box.right < view.right && box.top > view.top && box.bottom < view.bottom,
  );
  const [box] = boxes;
  if (isSeen || !box) return;
  x += (view.left + view.right - box.left - box.right) / 2;
  y += (view.top + view.bottom - box.top - box.bottom) / 2;
  apply();
}

/** Forgets how the user left the camera. */
export function resetCamera() {
  isFree = false;
}

/** @type {(...parts: Parameters<typeof zoom>) => void} */
function zoomByHand(...parts) {
  isFree = true;
  zoom(...parts);
}

frame.addEventListener("wheel", (event) => {
  event.preventDefault();
  const { left, top } = frame.getBoundingClientRect();
  zoomByHand(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
});
frame.addEventListener("pointerdown", (event) => {
  if (picture()) frame.setPointerCapture(event.pointerId);
});
frame.addEventListener("pointermove", (event) => {
  if (!frame.hasPointerCapture(event.pointerId)) return;
  isFree = true;
  [x, y] = [x + event.movementX, y + event.movementY];
  apply();
});
find("zoom-in", HTMLButtonElement).onclick = () => zoomByHand(1.3);
find("zoom-out", HTMLButtonElement).onclick = () => zoomByHand(1 / 1.3);
find("fit", HTMLButtonElement).onclick = () => {
  resetCamera();
  fit();
};
new ResizeObserver(reframe).observe(frame);
