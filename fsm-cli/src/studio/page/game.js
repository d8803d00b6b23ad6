// The running game: its enemies, the stretches of them that were watched, and the way back to live.

/** @import { Game } from "./protocol" */
import { fill, find, make, write } from "./dom.js";
import { browse } from "./list.js";
import { listen, look, send } from "./server.js";

const filter = find("enemy-filter", HTMLInputElement);
const enemies = find("enemies", HTMLElement);
const stretches = find("stretches", HTMLElement);
const liveButton = find("live", HTMLButtonElement);

const refreshEnemies = browse(enemies, {
  choose: (option) => void send({ do: "watch", enemy: Number(option.dataset.id) }),
});
const refreshStretches = browse(stretches, {
  choose: (option) => void send({ do: "show_stretch", stretch: Number(option.dataset.id) }),
});

/** What this tab asks of the list of enemies. */
export function gameRequest() {
  return { filter: filter.value };
}

/** @param {Game["enemies"][number]} item */
function option({ id, label, remark, is_current }) {
  const element = make("div", { className: "row", role: "option" }, label, make("small", {}, remark));
  element.dataset.id = String(id);
  element.ariaCurrent = String(is_current);
  return element;
}

/** @param {Game} game */
function count({ matching, offered, enemies: { length } }) {
  const number = (/** @type {number} */ value) => value.toLocaleString("en");
  if (offered === 0) return "No enemy is on offer.";
  const of = matching === offered ? `${number(offered)} on offer` : `${number(matching)} of ${number(offered)} match`;
  return length < matching ? `${of}; these are the first ${String(length)}.` : `${of}.`;
}

listen(({ game }) => {
  const isShown = game?.stretches.some((it) => it.is_current) ?? false;
  find("game", HTMLElement).hidden = !game;
  document.body.classList.toggle("watching", isShown);
  for (const id of ["inputs", "events", "clips"]) find(id, HTMLElement).inert = isShown;
  if (!game) return;
  write("game-title", game.is_running ? `Enemies of ${game.name}` : `${game.name} has gone`);
  write("enemy-count", game.is_running ? count(game) : "");
  filter.hidden = !game.is_running;
  fill(enemies, game.enemies, option);
  fill(stretches, game.stretches, option);
  find("history", HTMLElement).hidden = game.stretches.length === 0;
  refreshEnemies();
  refreshStretches();
  liveButton.disabled = game.following !== "behind";
  liveButton.className = game.following;
  write(liveButton, { live: "● Live", behind: "Back to live", over: "Not live" }[game.following]);
});

filter.oninput = look;
liveButton.onclick = () => send({ do: "live" });
