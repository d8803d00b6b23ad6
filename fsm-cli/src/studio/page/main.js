// The studio's page. It only shows things: the run lives in the server, on the Rust interpreter.

/** @import { Command, Design, Outline, Reply, Send, View } from "./protocol" */
import { resetCamera } from "./camera.js";
import { buildControls } from "./controls.js";
import { lightDiagram, loadDiagram } from "./diagram.js";
import { connectDialogs, listTests } from "./dialogs.js";
import { find } from "./dom.js";
import { showPanels, showProblems } from "./panels.js";
import { onScrub, showTimeline } from "./timeline.js";

const PLAYING_PAUSE_MS = 25;
const IDLE_PAUSE_MS = 250;

const notice = find("notice", HTMLElement);
const machines = find("machine", HTMLSelectElement);
const seed = find("seed", HTMLInputElement);
const playButton = find("play", HTMLButtonElement);

let revision = "";
let isPlaying = false;
/** @type {{ outline: Outline, showControls: (view: View) => void } | undefined} */
let machine;
/** @type {View | null} */
let view = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Command[]} */
const unsent = [];

/**
 * Sends commands one at a time, so that they happen in the order given.
 * @type {Send}
 */
function send(command) {
  unsent.push(command);
  const reply = queue.then(() => {
    unsent.shift();
    return isOutdated(command, unsent[0]) ? undefined : exchange(command);
  });
  queue = reply;
  return reply;
}

/**
 * A drag gives commands faster than they are answered, and only its latest one matters.
 * @param {Command} command
 * @param {Command | undefined} next
 */
function isOutdated(command, next) {
  if (command.do === "set") return next?.do === "set" && next.input === command.input;
  return command.do === "seek" && next?.do === "seek";
}

/** @param {Command} command */
async function exchange(command) {
  try {
    const response = await fetch("command", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ revision, command }),
    });
    if (!response.ok) throw new Error(await response.text());
    const reply = await /** @type {Promise<Reply>} */ (response.json());
    show(reply);
    return reply;
  } catch (error) {
    setPlaying(false);
    notice.textContent = `No answer from fsm studio: ${String(error)}`;
    return undefined;
  }
}

/** @param {Reply} reply */
function show(reply) {
  revision = reply.revision;
  view = reply.view;
  if (notice.textContent !== reply.notice) notice.textContent = reply.notice;
  if (reply.design) showDesign(reply.design);
  if (!view || !machine) return;
  const time = `${view.seconds.toFixed(2)}s, step ${String(view.step)} of ${String(view.steps)}`;
  find("clock", HTMLElement).textContent = view.is_done ? `${time}, done` : time;
  if (document.activeElement !== seed) seed.value = view.seed;
  // This view knows nothing of a control that has been moved since, and would put it back.
  if (unsent.length === 0) machine.showControls(view);
  lightDiagram(view);
  showPanels(view, seek);
  showTimeline(machine.outline, view);
}

/** @param {Design} design */
function showDesign({ file, problems, machines: names, is_stale, outline }) {
  find("file", HTMLElement).textContent = file;
  showProblems(problems, (script, name) => {
    setPlaying(false);
    if (name !== null) void send({ do: "choose", machine: name });
    void send({ do: "load", script });
  });
  machines.replaceChildren(...names.map((name) => new Option(name)));
  find("chance", HTMLElement).hidden = !outline?.uses_chance;
  if (!outline) return;
  document.title = `${outline.name} · fsm studio`;
  machines.value = outline.name;
  if (outline.name !== machine?.outline.name) resetCamera();
  machine = { outline, showControls: buildControls(outline, touch) };
  listTests(outline.tests);
  void loadDiagram(is_stale);
}

/**
 * The first touch of a control starts the clock, so that the enemy is seen to react.
 * @type {Send}
 */
function touch(command) {
  if (view?.steps === 0 && command.do !== "fill") setPlaying(true);
  return send(command);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  isPlaying = playing;
  playButton.textContent = playing ? "Pause" : "Play";
}

/** @param {Command} command */
function pauseAndSend(command) {
  setPlaying(false);
  void send(command);
}

/** @param {number} step */
function seek(step) {
  pauseAndSend({ do: "seek", step });
}

/**
 * @param {boolean} isForward
 * @param {boolean} toMove
 */
function stride(isForward, toMove) {
  pauseAndSend(toMove ? { do: "leap", is_forward: isForward } : { do: isForward ? "step" : "back" });
}

/** Lets time pass while playing, and otherwise asks now and then whether the file was saved. */
async function beat() {
  let last = performance.now();
  for (;;) {
    const pause = isPlaying ? PLAYING_PAUSE_MS : IDLE_PAUSE_MS;
    const wasPlaying = isPlaying;
    await new Promise((resolve) => setTimeout(resolve, pause));
    // A hidden tab's timers are slow; its run slows with them instead of leaping.
    const passed = Math.min(performance.now() - last, wasPlaying ? IDLE_PAUSE_MS : PLAYING_PAUSE_MS);
    last = performance.now();
    const micros = Math.round(passed * 1000 * Number(find("speed", HTMLSelectElement).value));
    const clip_micros = Number(find("clip-length", HTMLSelectElement).value) * 1e6 || null;
    const reply = await send(isPlaying ? { do: "play", micros, clip_micros } : { do: "look" });
    if (reply?.has_stopped) setPlaying(false);
  }
}

playButton.onclick = () => setPlaying(!isPlaying);
find("step", HTMLButtonElement).onclick = (event) => stride(true, event.shiftKey);
find("back", HTMLButtonElement).onclick = (event) => stride(false, event.shiftKey);
find("restart", HTMLButtonElement).onclick = seed.onchange = () =>
  pauseAndSend({ do: "restart", seed: seed.value || "0" });
machines.onchange = () => pauseAndSend({ do: "choose", machine: machines.value });
document.onkeydown = (event) => {
  if (!(event.target instanceof Element) || event.target.closest("dialog, select")) return;
  if (event.key === " " && !event.target.matches("button, [type=checkbox]")) setPlaying(!isPlaying);
  else if (event.target.matches("input")) return;
  else if (event.key === "ArrowRight") stride(true, event.shiftKey);
  else if (event.key === "ArrowLeft") stride(false, event.shiftKey);
  else return;
  event.preventDefault();
};
onScrub(seek);
connectDialogs(send, () => setPlaying(false));
void send({ do: "look" }).then(beat);
