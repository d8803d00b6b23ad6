// The run from left to right. Dragging across it moves through the run, and the wheel zooms it.

/** @import { Outline, Request, View } from "./protocol" */
/** @import { Bar } from "./bars.js" */
import { describe, layOut, paint } from "./bars.js";
import { clamp, fill, find, make, write } from "./dom.js";
import { look, send } from "./server.js";

const FEWEST_STEPS = 4;
const SLICE_PIXELS = 3;
const MOST_SLICES = 2000;

const tracks = find("tracks", HTMLElement);
const footer = find("run", HTMLElement);
const canvas = find("bars", HTMLCanvasElement);
const tip = find("tip", HTMLElement);
const fitButton = find("timeline-fit", HTMLButtonElement);

/** @type {{ machine: string, view: View, bars: Bar[] } | undefined} */
let shown;
/**
 * The steps that the user has zoomed in on, with fractions so that small turns of the wheel add up.
 * @type {{ from: number, length: number } | null}
 */
let zoomed = null;
/** @type {{ x: number, y: number } | undefined} */
let pointer;

/** @returns {Pick<Request, "window" | "slices">} */
export function timelineRequest() {
  const from = Math.round(zoomed?.from ?? 0);
  return {
    window: zoomed && { from, to: from + Math.round(zoomed.length) },
    slices: clamp(Math.round(tracks.clientWidth / SLICE_PIXELS), 1, MOST_SLICES),
  };
}

/**
 * @param {Outline} outline
 * @param {View} view
 */
export function showTimeline(outline, view) {
  const hasMoved = view.step !== shown?.view.step;
  if (outline.id !== shown?.machine) zoomed = null;
  fill(find("names", HTMLElement), [...outline.rows, "sent"], (name) => make("div", { title: name }, name));
  shown = { machine: outline.id, view, bars: layOut(outline, view.timeline, canvas.clientWidth) };
  paint(canvas, shown.bars, view);
  showTip();
  tracks.ariaValueMin = String(view.first_step);
  tracks.ariaValueMax = String(view.steps);
  tracks.ariaValueNow = String(view.step);

  const { from, length } = stretch(view);
  const isLost = hasMoved && (view.step < Math.round(from) || view.step >= Math.round(from) + Math.round(length));
  setStretch(view, isLost ? view.step - length / 2 : from, length);
}

/**
 * The steps that are to be shown.
 * @param {View} view
 */
function stretch({ first_step, steps }) {
  return zoomed ?? { from: first_step, length: steps + 1 - first_step };
}

/**
 * Shows these steps, as far as the run has them.
 * @param {View} view
 * @param {number} from
 * @param {number} length
 */
function setStretch({ first_step, steps }, from, length) {
  const before = JSON.stringify(timelineRequest());
  const isWhole = length >= steps + 1 - first_step;
  zoomed = isWhole ? null : { from: clamp(from, first_step, steps + 1 - length), length };
  fitButton.ariaPressed = String(isWhole);
  if (JSON.stringify(timelineRequest()) !== before) look();
}

/**
 * @param {number} factor
 * @param {number} [share] how far across the point is that stays put; without it, the playhead does
 */
function zoom(factor, share) {
  if (!shown) return;
  const { from, length } = stretch(shown.view);
  const at = share ?? clamp((shown.view.step + 0.5 - from) / length, 0, 1);
  const next = Math.max(length / factor, FEWEST_STEPS);
  setStretch(shown.view, from + at * (length - next), next);
}

/** @param {MouseEvent} event */
function shareAt({ clientX }) {
  const { left, width } = tracks.getBoundingClientRect();
  return (clientX - left) / width;
}

/** @param {number} step */
function seek(step) {
  if (shown) void send({ do: "seek", step: clamp(step, shown.view.first_step, shown.view.steps) });
}

/** @param {PointerEvent} event */
function scrub(event) {
  if (!shown) return;
  const { from, to } = shown.view.timeline;
  seek(Math.min(Math.floor(from + clamp(shareAt(event), 0, 1) * (to - from)), to - 1));
}

function showTip() {
  if (!pointer || !shown) return write(tip, "");
  const { left, top } = tracks.getBoundingClientRect();
  write(tip, describe(shown.bars, pointer.x - left, pointer.y - top));
  tip.style.left = `${String(clamp(pointer.x - tip.offsetWidth / 2, 0, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${String(Math.max(top, footer.getBoundingClientRect().top) - tip.offsetHeight)}px`;
}

tracks.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  tracks.setPointerCapture(event.pointerId);
  scrub(event);
});
tracks.addEventListener("pointermove", (event) => {
  if (tracks.hasPointerCapture(event.pointerId)) scrub(event);
  pointer = { x: event.clientX, y: event.clientY };
  showTip();
});
tracks.addEventListener("pointerleave", () => {
  pointer = undefined;
  showTip();
});
tracks.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (!shown) return;
  if (!event.shiftKey && Math.abs(event.deltaY) >= Math.abs(event.deltaX)) {
    zoom(Math.exp(-event.deltaY / 300), shareAt(event));
    return;
  }
  const { from, length } = stretch(shown.view);
  setStretch(shown.view, from + ((event.deltaX || event.deltaY) * length) / tracks.clientWidth, length);
});
tracks.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey) return;
  const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
  const step = { Home: 0, End: Infinity }[event.key];
  if (factor !== undefined) zoom(factor);
  else if (step !== undefined) seek(step);
  else return;
  event.preventDefault();
});
find("timeline-in", HTMLButtonElement).onclick = () => zoom(2);
find("timeline-out", HTMLButtonElement).onclick = () => zoom(0.5);
fitButton.onclick = () => shown && setStretch(shown.view, 0, Infinity);
