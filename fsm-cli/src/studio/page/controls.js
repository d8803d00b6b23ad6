// The switches, sliders and buttons that stand in for the game.

/** @import { Control, Outline, Reading, Send, View } from "./protocol" */
import { fill, find, make, percent } from "./dom.js";

/** @typedef {{ element: HTMLElement, show: (reading: Reading) => void }} Widget */

/**
 * Builds the controls of a machine, and gives the function that keeps them up to date.
 * @param {Outline} outline
 * @param {Send} send
 * @returns {(view: View) => void}
 */
export function buildControls(outline, send) {
  const inputs = outline.inputs.map((control, input) =>
    widget(control, (value) => void send({ do: "set", input, value })),
  );
  const events = outline.events.map(({ name, doc, fields }, event) => {
    const widgets = fields.map((control, field) =>
      widget(control, (value) => void send({ do: "fill", event, field, value })),
    );
    const button = make("button", { onclick: () => send({ do: "send", event }) }, name);
    const parts = [button, ...docs(doc), ...widgets.map(({ element }) => element)];
    return { element: make("div", { className: "event" }, ...parts), widgets };
  });
  const clips = outline.clips.map(({ name, clip }) =>
    make("button", { onclick: () => send({ do: "end_clip", clip }) }, name),
  );
  find("inputs", HTMLElement).replaceChildren(...inputs.map(({ element }) => element));
  find("events", HTMLElement).replaceChildren(...events.map(({ element }) => element));
  find("clips", HTMLElement).replaceChildren(...clips);

  return (view) => {
    view.inputs.forEach((reading, input) => inputs[input]?.show(reading));
    view.payloads.forEach((readings, event) => {
      readings.forEach((reading, field) => events[event]?.widgets[field]?.show(reading));
    });
    outline.clips.forEach(({ clip }, at) => clips[at]?.classList.toggle("playing", view.clips.includes(clip)));
  };
}

/** @param {string} doc */
function docs(doc) {
  return doc ? [make("p", { className: "doc" }, doc)] : [];
}

/**
 * @param {Control} control
 * @param {(value: number) => void} set
 * @returns {Widget}
 */
function widget(control, set) {
  const { name } = control;
  /** @type {(field: HTMLElement, ...below: HTMLElement[]) => HTMLElement} */
  const frame = (field, ...below) => {
    const title = control.kind === "slider" && control.unit ? `${name} (${control.unit})` : name;
    const row = make("label", { className: "row" }, make("code", {}, title), field);
    return make("div", { className: "control" }, row, ...docs(control.doc), ...below);
  };
  switch (control.kind) {
    case "opaque":
      return { element: frame(make("span", { className: "faint" }, "the game's own")), show() {} };
    case "switch": {
      const box = make("input", { type: "checkbox", role: "switch", name });
      box.onchange = () => set(Number(box.checked));
      return { element: frame(box), show: ({ value }) => (box.checked = value === 1) };
    }
    case "menu": {
      const menu = make("select", { name }, ...control.options.map((text) => new Option(text)));
      menu.onchange = () => set(menu.selectedIndex);
      return { element: frame(menu), show: ({ value }) => (menu.selectedIndex = value ?? 0) };
    }
    case "slider":
      return slider(control, set, frame);
  }
}

/**
 * A slider, and beside it a field for a number that the slider does not reach.
 * @param {Control & { kind: "slider" }} control
 * @param {(value: number) => void} set
 * @param {(field: HTMLElement, ...below: HTMLElement[]) => HTMLElement} frame
 * @returns {Widget}
 */
function slider({ name, min, max, step }, set, frame) {
  const bounds = { min: String(min), max: String(max), step: String(step) };
  const range = make("input", { type: "range", name, ariaLabel: name, ...bounds });
  const number = make("input", { type: "number", step: "any" });
  const marks = make("div", { className: "marks" });
  let isTyping = false;
  range.oninput = () => set(range.valueAsNumber);
  number.oninput = () => (isTyping = true);
  number.onblur = () => (isTyping = false);
  number.onchange = () => {
    isTyping = false;
    if (Number.isFinite(number.valueAsNumber)) set(number.valueAsNumber);
  };

  /** @param {Reading} reading */
  const show = (reading) => {
    const text = String(reading.value ?? "");
    if (!range.matches(":active")) range.value = text;
    if (!isTyping && number.value !== text) number.value = text;
    // A number that would touch the one before drops to a second line, or else is left out.
    const last = { upper: -Infinity, lower: -Infinity, bare: -Infinity };
    const inRange = reading.marks.filter(({ at }) => min <= at && at <= max);
    const placed = inRange.map(({ at, why }) => {
      const hasRoom = (/** @type {number} */ before) => at - before >= (max - min) / 11;
      const line = hasRoom(last.upper) ? "upper" : hasRoom(last.lower) ? "lower" : "bare";
      last[line] = at;
      return { at, why, line };
    });
    fill(marks, placed, ({ at, why, line }) => {
      const mark = make("span", { title: why, className: line }, make("b", {}, String(at)));
      mark.style.left = percent(at - min, max - min);
      return mark;
    });
  };
  return { element: frame(number, range, marks), show };
}
