// The switches, sliders and buttons that stand in for the game.

/** @import { Command, Complaint, Outline, View } from "./protocol" */
/** @import { Widget } from "./widgets.js" */
import { find, make } from "./dom.js";
import { send } from "./server.js";
import { docs, widget } from "./widgets.js";

/** @type {Widget[]} */
let inputs = [];
/** @type {Widget[][]} */
let payloads = [];
/** @type {Map<number, HTMLElement>} */
let clips = new Map();
let built = "";

/**
 * Builds the controls of a machine. A save that changes none leaves them, with their focus and drafts.
 * @param {Outline | null} outline
 */
export function buildControls(outline) {
  const wanted = outline ?? { id: "", inputs: [], events: [], clips: [] };
  const key = JSON.stringify([wanted.id, wanted.inputs, wanted.events, wanted.clips]);
  if (key === built) return;
  built = key;

  inputs = wanted.inputs.map((control, input) => widget(control, (text) => void send({ do: "set", input, text })));
  payloads = [];
  const events = wanted.events.map(({ name, doc, fields }, event) => {
    const widgets = fields.map((control, field) =>
      widget(control, (text) => void send({ do: "fill", event, field, text })),
    );
    payloads.push(widgets);
    const onclick = () => send({ do: "send", event, payload: widgets.map((field) => field.text()) });
    const parts = [make("button", { onclick }, name), ...docs(doc), ...widgets.map(({ element }) => element)];
    return make("div", { className: "event" }, ...parts);
  });
  clips = new Map(
    wanted.clips.map(({ name, clip }) => [
      clip,
      make("button", { onclick: () => send({ do: "end_clip", clip }) }, name),
    ]),
  );
  find("inputs", HTMLElement).replaceChildren(...inputs.map(({ element }) => element));
  find("events", HTMLElement).replaceChildren(...events);
  find("clips", HTMLElement).replaceChildren(...clips.values());
}

/** @param {View} view */
export function showControls(view) {
  view.inputs.forEach((reading, input) => inputs[input]?.show(reading));
  view.payloads.forEach((readings, event) => {
    readings.forEach((reading, field) => payloads[event]?.[field]?.show(reading));
  });
  for (const [clip, button] of clips) button.classList.toggle("playing", view.clips.includes(clip));
}

/**
 * @param {Complaint[]} complaints
 * @param {Command} command the one that drew them
 */
export function showComplaints(complaints, command) {
  const typed = "text" in command ? command.text : undefined;
  for (const complaint of complaints) {
    if (complaint.at === "input") inputs[complaint.input]?.complain(complaint.message, typed);
    if (complaint.at !== "field") continue;
    const text = command.do === "send" ? command.payload[complaint.field] : typed;
    payloads[complaint.event]?.[complaint.field]?.complain(complaint.message, text);
  }
}
