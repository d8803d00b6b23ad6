// The lists: problems, values, rules and the log.

/** @import { Problem, View } from "./protocol" */
import { pointAt } from "./diagram.js";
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
    return make("div", { className: "row" }, title, make("code", { className: value === "true" ? "on" : "" }, value));
  });
  const rules = view.rules.flatMap(({ state, rules }) => [state, ...rules]);
  fill(find("rules", HTMLElement), rules, (rule) => {
    if (typeof rule === "string") return make("h3", {}, rule);
    const properties = { className: `rule ${rule.status}`, onpointerover: () => pointAt([rule.id]) };
    return make("div", properties, make("code", {}, rule.text), make("p", {}, rule.why));
  });
  fill(find("log", HTMLElement), view.log, ({ step, seconds, lines }) => {
    const rows = lines.map(({ kind, text, remark }) =>
      make("div", { className: kind }, make("span", {}, text), " ", make("small", {}, remark)),
    );
    const time = make("time", {}, `${seconds.toFixed(2)}s`);
    return make("div", { className: "entry", onpointerdown: () => seek(step) }, time, make("div", {}, ...rows));
  });
}

find("rules", HTMLElement).onpointerleave = () => pointAt([]);
