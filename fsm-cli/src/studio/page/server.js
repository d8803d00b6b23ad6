// Talks to `fsm studio`: one command at a time, and a `look` whenever there is nothing else to say.

/** @import { Command, Reply, Request, Send } from "./protocol" */
import { find } from "./dom.js";

const PLAYING_PAUSE_MS = 25;
const IDLE_PAUSE_MS = 250;
/** How long an answer may take before the page says that it is waiting. */
const PATIENCE_MS = 2000;

/**
 * `isSettled` is false while further commands wait. Such a reply knows nothing of a control that
 * has been moved since, and would put it back.
 * @typedef {(reply: Reply, about: { command: Command, isSettled: boolean }) => void} Listener
 */

/** @type {Listener[]} */
const listeners = [];
/** @type {Command[]} */
const unsent = [];
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Reply | undefined} */
let latest;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let nextLook;
/** @type {() => Pick<Request, "window" | "slices" | "filter">} */
let timelineRequest = () => ({});

/**
 * Calls a function with every reply.
 * @param {Listener} listener
 */
export function listen(listener) {
  listeners.push(listener);
}

/**
 * Starts asking, and never stops: a studio that has gone may come back.
 * @param {typeof timelineRequest} timeline what to ask of the timeline each time
 */
export function connect(timeline) {
  timelineRequest = timeline;
  look();
}

/** Asks how things stand. */
export function look() {
  void send({ do: "look" });
}

/**
 * Sends commands in the order given. There is no reply to one that a later one outdates, or that
 * cannot be delivered.
 * @type {Send}
 */
export function send(command) {
  // Positions in the command are those of the design that is shown now, not when its turn comes.
  const revision = latest?.revision ?? "";
  unsent.push(command);
  const reply = queue.then(async () => {
    unsent.shift();
    if (isOutdated(command, unsent[0])) return undefined;
    clearTimeout(nextLook);
    try {
      return await exchange({ revision, command, ...timelineRequest() });
    } finally {
      nextLook = setTimeout(look, latest?.clock.is_playing ? PLAYING_PAUSE_MS : IDLE_PAUSE_MS);
    }
  });
  queue = reply.catch(reportError);
  return reply;
}

/** Whether the last request went unanswered. */
export function isGone() {
  return document.body.dataset.server === "gone";
}

/**
 * A drag gives commands faster than they are answered, and only its latest one matters.
 * @param {Command} command
 * @param {Command | undefined} next
 */
function isOutdated(command, next) {
  if (command.do === "set") return next?.do === "set" && next.input === command.input;
  if (command.do === "seek") return next?.do === "seek";
  return command.do === "look" && next !== undefined;
}

/** @param {Request} request */
async function exchange(request) {
  const patience = setTimeout(() => isGone() || showHealth("slow", "Waiting for fsm studio…"), PATIENCE_MS);
  let reply;
  try {
    reply = await post(request);
  } catch (error) {
    // `fetch` has no more to say than that it failed.
    const reason = error instanceof Error && !(error instanceof TypeError) ? ` (${error.message})` : "";
    showHealth("gone", `fsm studio does not answer${reason}. Start it again on this port, and the page will find it.`);
    latest = undefined;
    return undefined;
  } finally {
    clearTimeout(patience);
  }
  showHealth("live", "");
  if (reply.revision === latest?.revision) reply.design = null;
  latest = reply;
  const isSettled = unsent.every((command) => command.do === "look");
  for (const listener of listeners) listener(reply, { command: request.command, isSettled });
  return reply;
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function post(request) {
  const response = await fetch("command", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  });
  if (response.ok) return await /** @type {Promise<Reply>} */ (response.json());
  const refusal = await response.text();
  if (!latest || request.command.do === "look") throw new Error(refusal);
  return { ...latest, complaints: [], test: null, refusal };
}

/**
 * @param {"live" | "slow" | "gone"} health
 * @param {string} message
 */
function showHealth(health, message) {
  const banner = find("health", HTMLElement);
  if (document.body.dataset.server === health && banner.textContent === message) return;
  document.body.dataset.server = health;
  banner.textContent = message;
  for (const part of document.querySelectorAll("header, aside, footer, #problems, #bring-back")) {
    part.toggleAttribute("inert", health === "gone");
  }
}
