// The studio's page. It only shows things: the runs and the clock live in the server.

/** @import { Design, Outline } from "./protocol" */
import { buildControls, showComplaints, showControls } from "./controls.js";
import { lightDiagram, showDiagram } from "./diagram.js";
import { listTests } from "./dialogs.js";
import { find, write } from "./dom.js";
import { gameRequest } from "./game.js";
import "./keys.js";
import { showPanels, showProblems } from "./panels.js";
import { connect, listen, send } from "./server.js";
import { showTimeline, timelineRequest } from "./timeline.js";
import { showTransport } from "./transport.js";

const machines = find("machine", HTMLSelectElement);

/** @type {Outline | null} */
let outline = null;

/** @param {Design} design */
function showDesign(design) {
  outline = design.outline;
  document.title = outline ? `${outline.name} · fsm studio` : "fsm studio";
  write("file", design.file);
  machines.replaceChildren(...design.machines.map(({ id, label }) => new Option(label, id)));
  machines.value = outline?.id ?? "";
  find("chance", HTMLElement).hidden = !outline?.uses_chance;
  showProblems(design.problems);
  buildControls(outline);
  listTests(outline?.tests ?? []);
  showDiagram(outline, design.is_stale);
}

listen((reply, { command, isSettled }) => {
  const { design, view } = reply;
  if (design) showDesign(design);
  write("notice", reply.notice);
  // A dialog shows its own refusals.
  if (command.do !== "look") write("refusal", document.querySelector("dialog[open]") ? "" : (reply.refusal ?? ""));
  showComplaints(reply.complaints, command);
  showTransport(reply, command, isSettled);
  document.body.classList.toggle("empty", !view);
  if (!view || !outline) return;
  if (isSettled) showControls(view);
  lightDiagram(view);
  showPanels(view);
  showTimeline(outline, view);
});

machines.onchange = () => send({ do: "choose", machine: machines.value });
connect(() => ({ ...timelineRequest(), ...gameRequest() }));
