// Paints a timeline: a row of times, a row of bars for each level of states, and a row of sends.

/** @import { Outline, Timeline, View } from "./protocol" */
import { clamp } from "./dom.js";

/** Pixels, as in studio.css. */
const ROW = 18;
/** The pixels of the thinnest bar, and how far beside a thing the pointer still finds it. */
const THIN = 2;
const HUES = [145, 40, 210, 350, 270, 180, 85, 20];
/** The most things that one tooltip names. */
const MOST_NAMED = 6;

/**
 * A thing on the timeline. With several colours it is striped.
 * @typedef {object} Bar
 * @property {number} row
 * @property {number} left
 * @property {number} right
 * @property {string[]} colours
 * @property {string} label
 * @property {number} labelRight where the room for the label ends
 * @property {string} detail
 */

/**
 * Where each thing goes on a timeline that is so many pixels wide.
 * @param {Outline} outline
 * @param {Timeline} timeline
 * @param {number} width
 * @returns {Bar[]}
 */
export function layOut({ states, rows }, timeline, width) {
  const x = (/** @type {number} */ step) => place(timeline, step, width);
  const nameOf = (/** @type {number} */ state) => states[state]?.name ?? "";
  const colourOf = (/** @type {number} */ state) => `hsl(${String(HUES[state % HUES.length])} 62% 78%)`;
  /** @type {(from: number, to: number) => Pick<Bar, "left" | "right" | "labelRight">} */
  const span = (from, to) => {
    const left = Math.min(x(from), width - THIN);
    const right = Math.max(x(to) - 1, left + THIN);
    return { left, right, labelRight: right };
  };

  const visits = timeline.visits.map(([state, from, to, seconds]) => {
    const steps = to - from > 1 ? `steps ${String(from)} to ${String(to - 1)}` : `step ${String(from)}`;
    const detail = `${nameOf(state)}: ${from === to ? "passed through" : `${seconds.toFixed(2)}s`}, ${steps}`;
    const row = (states[state]?.row ?? 0) + 1;
    return { row, ...span(from, to), colours: [colourOf(state)], label: nameOf(state), detail };
  });
  const flurries = timeline.flurries.map(({ row, from, to, visits, states }) => {
    const label = `${String(visits)} visits to ${states.map(nameOf).join(", ")}`;
    const colours = [...states.map(colourOf), "white"];
    return { row: row + 1, ...span(from, to), colours, label, detail: `${label}; zoom in to see each` };
  });
  /** @type {(marks: [number, string][], row: number, colour: string) => Bar[]} */
  const marks = (marks, row, colour) =>
    marks.map(([step, label], at) => ({
      row,
      ...span(step, step),
      labelRight: row === 0 ? 0 : x(marks[at + 1]?.[0] ?? timeline.to),
      colours: [colour],
      label,
      detail: `${label}, step ${String(step)}`,
    }));
  // The thinnest come last, so that nothing covers them.
  const bars = [...visits, ...flurries].sort((a, b) => b.right - b.left - (a.right - a.left));
  return [...bars, ...marks(timeline.sends, rows.length + 1, "#1259b8"), ...marks(timeline.failures, 0, "#b3261e")];
}

/**
 * What is at a point, a line for each thing.
 * @param {Bar[]} bars
 * @param {number} x
 * @param {number} y
 */
export function describe(bars, x, y) {
  const row = Math.floor(y / ROW);
  const near = bars.filter((bar) => bar.row === row && bar.left - THIN <= x && x <= bar.right + THIN);
  const lines = near.sort((a, b) => a.left - b.left).map(({ detail }) => detail);
  const more = lines.length > MOST_NAMED ? [`and ${String(lines.length - MOST_NAMED)} more`] : [];
  return [...lines.slice(0, MOST_NAMED), ...more].join("\n");
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Bar[]} bars
 * @param {View} view
 */
export function paint(canvas, bars, { timeline, step }) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  const style = getComputedStyle(canvas);
  const x = (/** @type {number} */ step) => place(timeline, step, width);
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";

  /** @type {(colour: string, ...box: [number, number, number, number]) => void} */
  const block = (colour, ...box) => {
    pen.fillStyle = colour;
    pen.fillRect(...box);
  };
  /** @type {(colour: string, text: string, left: number, right: number, row: number, isBacked?: boolean) => void} */
  const label = (colour, text, left, right, row, isBacked = false) => {
    const length = right - left < 16 ? Infinity : pen.measureText(text).width;
    if (length > right - left - 6) return;
    if (isBacked) block("#fffd", left + 2, row * ROW + 4, length + 4, ROW - 7);
    pen.fillStyle = style.getPropertyValue(colour);
    pen.fillText(text, left + 4, (row + 0.5) * ROW + 1);
  };

  timeline.times.forEach(([step, time], at) => {
    block(style.getPropertyValue("--line"), Math.round(x(step)), 4, 1, height);
    label("--faint", time, x(step), x(timeline.times[at + 1]?.[0] ?? timeline.to), 0);
  });
  for (const { row, left, right, colours } of bars) {
    const stripe = colours.length > 1 ? THIN : right - left;
    for (let at = 0; left + at * stripe < right - 0.01; at++) {
      const from = left + at * stripe;
      block(colours[at % colours.length] ?? "", from, row * ROW + 1, Math.min(stripe, right - from), ROW - 2);
    }
  }
  for (const bar of bars) label("--ink", bar.label, bar.left, bar.labelRight, bar.row, bar.colours.length > 1);

  if (step < timeline.from || step >= timeline.to) return;
  const playhead = style.getPropertyValue("--fired");
  if (timeline.to - timeline.from > 1) block(`${playhead}18`, x(step), 0, x(step + 1) - x(step), height);
  block(playhead, Math.min(Math.round(x(step)), width - THIN), 0, THIN, height);
}

/**
 * @param {Timeline} timeline
 * @param {number} step
 * @param {number} width
 */
function place({ from, to }, step, width) {
  return clamp(((step - from) * width) / (to - from), 0, width);
}
