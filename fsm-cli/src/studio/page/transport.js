// The buttons that play, step and restart the run, and the clock beside them.

/** @import { Command, Reply } from "./protocol" */
import { TextBox } from "./box.js";
import { find, write } from "./dom.js";
import { send } from "./server.js";

const speed = find("speed", HTMLSelectElement);
const clipLength = find("clip-length", HTMLSelectElement);
const seed = new TextBox(find("seed", HTMLInputElement), (text) => void send({ do: "restart", seed: text }));

let isPlaying = false;

/**
 * @param {Reply} reply
 * @param {Command} command
 * @param {boolean} isSettled
 */
export function showTransport({ clock, view, complaints }, command, isSettled) {
  if (command.do === "restart") for (const { message } of complaints) seed.complain(message, command.seed);
  if (isSettled) {
    showPlaying(clock.is_playing);
    select(speed, String(clock.speed));
    select(clipLength, String(clock.clip_seconds ?? ""));
    if (view) seed.show(view.seed);
  }
  const time = view ? `${view.seconds.toFixed(2)}s, step ${String(view.step)} of ${String(view.steps)}` : "";
  write("clock", view?.is_done ? `${time}, done` : time);
  write("bring-back", view?.replaced ? `Bring back the earlier run (${view.replaced})` : "");
}

/** Plays, or pauses. */
export function togglePlay() {
  showPlaying(!isPlaying);
  void send({ do: isPlaying ? "play" : "pause" });
}

/**
 * Goes one step, or to the nearest move.
 * @param {boolean} isForward
 * @param {boolean} toMove
 */
export function stride(isForward, toMove) {
  showPlaying(false);
  void send(toMove ? { do: "leap", is_forward: isForward } : { do: isForward ? "step" : "back" });
}

/** @param {boolean} playing */
function showPlaying(playing) {
  isPlaying = playing;
  write("play", playing ? "Pause" : "Play");
}

/**
 * Writing the value that a menu already has would disturb it while it is open.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
function select(menu, value) {
  if (menu.dataset.value !== value) menu.value = menu.dataset.value = value;
}

find("play", HTMLButtonElement).onclick = togglePlay;
find("step", HTMLButtonElement).onclick = (event) => stride(true, event.shiftKey);
find("back", HTMLButtonElement).onclick = (event) => stride(false, event.shiftKey);
find("restart", HTMLButtonElement).onclick = () => send({ do: "restart", seed: seed.text });
find("bring-back", HTMLButtonElement).onclick = () => send({ do: "bring_back" });
speed.onchange = () => send({ do: "speed", speed: Number(speed.value) });
clipLength.onchange = () => send({ do: "clip_length", seconds: Number(clipLength.value) || null });
