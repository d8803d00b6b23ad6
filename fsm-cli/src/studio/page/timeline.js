// A track for each state, with a bar for each visit. Dragging across it moves through the run.

/** @import { Outline, View } from "./protocol" */
import { fill, find, make, percent } from "./dom.js";

const scrub = find("scrub", HTMLInputElement);

/** @param {(step: number) => void} seek */
export function onScrub(seek) {
  scrub.oninput = () => seek(scrub.valueAsNumber);
}

/**
 * @param {Outline} outline
 * @param {View} view
 */
export function showTimeline(outline, view) {
  const width = view.steps + 1;
  const names = outline.states.map((state) => ({ ...state, on: view.active.includes(state.id) }));
  fill(find("names", HTMLElement), names, ({ name, depth, on }) =>
    make("div", { className: on ? "active" : "" }, "   ".repeat(depth) + name),
  );
  fill(find("bars", HTMLElement), view.visits, (visits) => {
    const bars = visits.map(([from, to]) => {
      const bar = make("span", {});
      bar.style.left = percent(from, width);
      bar.style.width = percent(to - from, width);
      return bar;
    });
    return make("div", {}, ...bars);
  });
  find("cursor", HTMLElement).style.left = percent(view.step + 0.5, width);
  scrub.max = String(view.steps);
  if (!scrub.matches(":active")) scrub.valueAsNumber = view.step;
}

/**
 * The nearest step before or after this one in which a state was entered, or else the run's end.
 * @param {View} view
 * @param {boolean} isForward
 */
export function nearestMove(view, isForward) {
  const moves = view.visits.flat().map(([from]) => from);
  return isForward
    ? moves.reduce((best, at) => (at > view.step ? Math.min(best, at) : best), view.steps)
    : moves.reduce((best, at) => (at < view.step ? Math.max(best, at) : best), 0);
}
