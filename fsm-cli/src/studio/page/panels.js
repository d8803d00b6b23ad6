// The lists: problems, values, rules and the log.

/** @import { Problem, View } from "./protocol" */
import { fill, find, make } from "./dom.js";

/**
 * @param {Problem[]} problems
 * @param {(script: string, machine: string | null) => void} showEvidence
 */
export function showProblems(problems, showEvidence) {
  fill(find("problems", HTMLElement), problems, ({ is_error, title, text, evidence, machine }) => {
    const summary = make("summary", {}, title);
    if (evidence !== null) {
      const onclick = () => showEvidence(evidence, machine);
      summary.append(make("button", { onclick }, "Load the evidence"));
    }
    const className = is_error ? "error" : "warning";
    return make("details", { className, open: is_error }, summary, make("pre", {}, text));
  });
}

/**
 * @param {View} view
 * @param {(step: number) => void} seek
 */
export function showPanels(view, seek) {
  fill(find("values", HTMLElement), view.values, ({ kind, name, value }) => {
    const title = make("span", {}, make("small", {}, `${kind} `), make("code", {}, name));
    return make("div", { className: "row" }, title, make("code", {}, value));
  });
  fill(find("rules", HTMLElement), view.rules, ({ state, rules }) => {
    const rows = rules.map(({ text, status, why }) =>
      make("div", { className: `rule ${status}` }, make("code", {}, text), make("p", {}, why)),
    );
    return make("div", {}, make("h3", {}, state), ...rows);
  });
  fill(find("log", HTMLElement), view.log, ({ step, seconds, text }) => {
    const time = make("time", {}, `${seconds.toFixed(2)}s`);
    return make("div", { className: "entry", onpointerdown: () => seek(step) }, time, text);
  });
}
