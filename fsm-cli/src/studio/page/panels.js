// The lists: problems, values, rules and the log.

/** @import { Problem, View } from "./protocol" */
import { pointAt, revealRule } from "./diagram.js";
import { fill, find, make, write } from "./dom.js";
import { browse } from "./list.js";
import { send } from "./server.js";

const rules = find("rules", HTMLElement);
const log = find("log", HTMLElement);

const refreshRules = browse(rules, {
  point: (rule) => pointAt(rule?.dataset.id),
  choose: (rule) => revealRule(rule.dataset.id ?? ""),
});
const refreshLog = browse(log, {
  // The log ends at the step that is shown, so this entry becomes its first.
  choose: (entry) => void send({ do: "seek", step: Number(entry.dataset.step) }).then(() => refreshLog(0)),
});

/**
 * A text in parts, so that no line ends between the `-` and the `>` of an arrow.
 * @param {string} text
 */
function withWholeArrows(text) {
  return text.split(/(->)/).map((part) => (part === "->" ? make("span", { className: "arrow" }, part) : part));
}

/** @param {Problem[]} problems */
export function showProblems(problems) {
  const numbered = problems.map((problem, at) => ({ ...problem, at }));
  fill(find("problems", HTMLElement), numbered, ({ is_error, title, place, text, has_evidence, at }) => {
    const summary = make("summary", {}, title, " ", make("code", { className: "faint" }, place));
    if (has_evidence) {
      const onclick = () => send({ do: "load_evidence", problem: at });
      summary.append(make("button", { onclick }, "Load the evidence"));
    }
    const className = is_error ? "error" : "warning";
    // A machine with evidence against it still runs, and its diagram needs the room.
    return make("details", { className, open: is_error && !has_evidence }, summary, make("pre", {}, text));
  });
}

/** @param {View} view */
export function showPanels(view) {
  fill(find("values", HTMLElement), view.values, ({ kind, name, value }) => {
    const title = make("span", {}, make("small", {}, `${kind} `), make("code", {}, name));
    return make("div", { className: "row" }, title, make("code", { className: value === "true" ? "on" : "" }, value));
  });

  const rulesAndStates = view.rules.flatMap(({ state, rules }) => [state, ...rules]);
  fill(rules, rulesAndStates, (rule) => {
    if (typeof rule === "string") return make("h3", {}, rule);
    const parts = [make("code", {}, ...withWholeArrows(rule.text)), make("p", {}, ...withWholeArrows(rule.why))];
    const option = make("div", { className: `rule ${rule.status}`, role: "option" }, ...parts);
    option.dataset.id = rule.id;
    return option;
  });
  refreshRules();

  fill(log, view.log, ({ step, seconds, lines }) => {
    const rows = lines.map(({ kind, text, remark }) =>
      make("div", { className: kind }, make("span", {}, ...withWholeArrows(text)), " ", make("small", {}, remark)),
    );
    const time = make("time", {}, `${seconds.toFixed(2)}s`);
    const option = make("div", { className: "entry", role: "option" }, time, make("div", {}, ...rows));
    option.dataset.step = String(step);
    return option;
  });
  refreshLog();
  write("log-note", view.log_omitted || (view.log.length > 0 ? "" : "Nothing yet. Move a control, or press Play."));
}
