// The control for one value: a switch, a menu, or a slider with a box.

/** @import { Control, Reading } from "./protocol" */
import { TextBox } from "./box.js";
import { fill, make, percent, write } from "./dom.js";

/** The share of a slider that one character of a mark takes. */
const CHARACTER = 1 / 28;

/**
 * @typedef {object} Widget
 * @property {HTMLElement} element
 * @property {(reading: Reading) => void} show
 * @property {() => string} text what it holds now
 * @property {(message: string, text: string | undefined) => void} complain about this text
 */

/** @param {string} doc */
export function docs(doc) {
  return doc ? [make("p", { className: "doc" }, doc)] : [];
}

/**
 * @param {Control} control
 * @param {(text: string) => void} set
 * @returns {Widget}
 */
export function widget(control, set) {
  const { name } = control;
  switch (control.kind) {
    case "opaque": {
      let held = "";
      const note = make("span", { className: "faint" }, "the game's own");
      return choice(control, note, set, { text: () => held, show: ({ text }) => (held = text) });
    }
    case "switch": {
      const box = make("input", { type: "checkbox", role: "switch", name });
      return choice(control, box, set, {
        text: () => String(box.checked),
        show: ({ value }) => (box.checked = value === 1),
      });
    }
    case "menu": {
      const menu = make("select", { name }, ...control.options.map((text) => new Option(text)));
      return choice(control, menu, set, {
        text: () => menu.value,
        show({ value }) {
          if (menu.selectedIndex !== value) menu.selectedIndex = value ?? -1;
        },
      });
    }
    case "slider":
      return slider(control, set);
  }
}

/**
 * @param {Control} control
 * @param {HTMLElement} field
 * @param {HTMLElement[]} below
 */
function frame(control, field, ...below) {
  const title = control.kind === "slider" && control.unit ? `${control.name} (${control.unit})` : control.name;
  const row = make("label", { className: "row" }, make("code", {}, title), field);
  return make("div", { className: "control" }, row, ...docs(control.doc), ...below);
}

/**
 * A widget into which nothing is typed.
 * @param {Control} control
 * @param {HTMLElement} field
 * @param {(text: string) => void} set
 * @param {Pick<Widget, "show" | "text">} access
 * @returns {Widget}
 */
function choice(control, field, set, access) {
  const message = make("p", { className: "complaint", role: "alert" });
  field.onchange = () => {
    write(message, "");
    set(access.text());
  };
  return { element: frame(control, field, message), ...access, complain: (text) => write(message, text) };
}

/**
 * A slider, and beside it a box for a number that the slider does not reach.
 * @param {Control & { kind: "slider" }} control
 * @param {(text: string) => void} set
 * @returns {Widget}
 */
function slider(control, set) {
  const { name, min, max, step } = control;
  const bounds = { min: String(min), max: String(max), step: String(step) };
  const range = make("input", { type: "range", name, ariaLabel: name, ...bounds });
  const input = make("input", {});
  const marks = make("div", { className: "marks" });
  const element = frame(control, input, range, marks);
  const box = new TextBox(input, set);

  /** @param {string} text */
  const move = (text) => {
    box.replace(text);
    set(text);
  };
  range.oninput = () => move(range.value);
  input.addEventListener("keydown", (event) => {
    const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const next = Number(box.text.trim() || NaN) + (way ?? NaN) * step;
    if (!Number.isFinite(next)) return;
    event.preventDefault();
    // Rounded, since 0.1 + 0.2 is not 0.3.
    move(String(Number(next.toPrecision(12))));
  });

  /** @param {Reading} reading */
  const show = (reading) => {
    if (!range.matches(":active")) range.value = String(reading.value ?? "");
    box.show(reading.text);
    showMarks(marks, reading.marks, min, max);
  };
  return { element, show, text: () => box.text, complain: box.complain.bind(box) };
}

/**
 * A number that would touch the one before drops to a second line, or else is left to its tooltip.
 * @param {HTMLElement} ruler
 * @param {Reading["marks"]} marks
 * @param {number} min
 * @param {number} max
 */
function showMarks(ruler, marks, min, max) {
  const taken = { upper: -Infinity, lower: -Infinity, bare: -Infinity };
  const inRange = marks.filter(({ at }) => min <= at && at <= max);
  const placed = inRange.map((mark) => {
    const half = ((mark.text.length + 0.5) * CHARACTER * (max - min)) / 2;
    const left = mark.at - half;
    const line = left >= taken.upper ? "upper" : left >= taken.lower ? "lower" : "bare";
    taken[line] = mark.at + half;
    return { ...mark, line };
  });
  fill(ruler, placed, ({ at, text, why, line }) => {
    const mark = make("span", { title: `${text}: ${why}`, className: line }, make("b", {}, text));
    mark.style.left = percent(at - min, max - min);
    return mark;
  });
}
