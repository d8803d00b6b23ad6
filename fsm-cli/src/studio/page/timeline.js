// The run as rows of bars, one for each visit to a state. Dragging across it moves through the run.

/** @import { Outline, View } from "./protocol" */
import { fill, find, make } from "./dom.js";

/** Pixels, as in studio.css. */
const ROW = 20;
const HUES = [145, 40, 210, 350, 270, 180, 85, 20];

const scrub = find("scrub", HTMLInputElement);
const canvas = find("bars", HTMLCanvasElement);
const style = getComputedStyle(canvas);

/** @param {(step: number) => void} seek */
export function onScrub(seek) {
  scrub.oninput = () => seek(scrub.valueAsNumber);
}

/**
 * @param {Outline} outline
 * @param {View} view
 */
export function showTimeline(outline, view) {
  const { width: steps, visits, sends, times } = view.timeline;
  fill(find("names", HTMLElement), ["", ...outline.rows, "sent"], (name) => make("div", { title: name }, name));
  scrub.max = String(steps);
  if (!scrub.matches(":active")) scrub.valueAsNumber = view.step;

  const pen = canvas.getContext("2d");
  if (!pen) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";

  /** @type {(step: number) => number} */
  const x = (step) => (step * width) / steps;
  /** @type {(colour: string, step: number, top: number, length: number, thickness?: number) => void} */
  const stroke = (colour, step, top, length, thickness = 1) => {
    pen.fillStyle = style.getPropertyValue(colour);
    pen.fillRect(Math.min(Math.round(x(step)), width - thickness), top, thickness, length);
  };
  /** @type {(colour: string, text: string, from: number, to: number, top: number) => void} */
  const label = (colour, text, from, to, top) => {
    const room = x(to) - x(from) - 6;
    if (room < 12 || pen.measureText(text).width > room) return;
    pen.fillStyle = style.getPropertyValue(colour);
    pen.fillText(text, x(from) + 4, top + ROW / 2);
  };

  for (const [step, time] of times) {
    stroke("--line", step, 4, height);
    label("--faint", time, step, steps, 0);
  }
  for (const [state, from, to] of visits) {
    const { name, row } = outline.states[state] ?? { name: "", row: 0 };
    const top = (row + 1) * ROW;
    pen.fillStyle = `hsl(${String(HUES[state % HUES.length])} 62% 80%)`;
    pen.fillRect(x(from), top + 1, Math.max(x(to) - x(from) - 1, 1.5), ROW - 2);
    label("--ink", name, from, to, top);
  }
  sends.forEach(([step, name], at) => {
    stroke("--accent", step, height - ROW + 2, ROW - 4, 2);
    label("--accent", name, step, sends[at + 1]?.[0] ?? steps, height - ROW);
  });
  stroke("--fired", view.step, 0, height, 2);
}
