// Space, ← and → move through time, whatever was clicked last.
// A control that was reached with Tab keeps the keys that it needs.

import { isGone } from "./server.js";
import { stride, togglePlay } from "./transport.js";

let wasTabbed = false;

/**
 * @param {Element} control
 * @param {string} key
 */
function keeps(control, key) {
  if (control.closest("dialog")) return true;
  if (key === " ") {
    return control.matches(".edited") || (wasTabbed && control.matches("button, summary, select, [type=checkbox]"));
  }
  return control.matches(".box") || (wasTabbed && control.matches("[type=range]"));
}

/**
 * Whether this is a key of the clock.
 * @param {KeyboardEvent} event
 */
function isForClock({ key, target, altKey, ctrlKey, metaKey }) {
  if (![" ", "ArrowLeft", "ArrowRight"].includes(key) || altKey || ctrlKey || metaKey) return false;
  return target instanceof Element && !keeps(target, key);
}

document.addEventListener("pointerdown", () => (wasTabbed = false), { capture: true });
document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") wasTabbed = true;
  if (!isForClock(event)) return;
  event.preventDefault();
  if (isGone()) return;
  if (event.key !== " ") stride(event.key === "ArrowRight", event.shiftKey);
  else if (!event.repeat) togglePlay();
});
// A button is pressed when Space comes up.
document.addEventListener("keyup", (event) => {
  if (isForClock(event)) event.preventDefault();
});
