// Runs the highlighting grammar on VS Code's own engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

/** @param {string} path From the folder of the extension. */
const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url));

await oniguruma.loadWASM(read("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: () =>
    Promise.resolve(textmate.parseRawGrammar(read("fsm.tmLanguage.json").toString(), "fsm.json")),
});
const grammar = await registry.loadGrammar("source.fsm");

/**
 * Each piece of text that has a scope, with its innermost one.
 * @param {string} text
 * @returns {[string, string][]}
 */
function highlight(text) {
  assert(grammar);
  let stack = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    const scoped = tokens.filter((token) => token.scopes.length > 1);
    return scoped.map((token) => /** @type {[string, string]} */ ([
      line.slice(token.startIndex, token.endIndex),
      token.scopes.at(-1)?.replace(/\.fsm$/, ""),
    ]));
  });
}

await test("every keyword of the language is highlighted", () => {
  const sample = read("../../fsm-dsl/front/src/syntax/tests/everything.fsm").toString();
  const words = read("../../fsm-dsl/front/src/syntax/words.rs").toString();
  const keywords = new Set(words.match(/(?<=^ +")\w+(?=" => ")/gm));
  const highlighted = highlight(sample)
    .filter(([word, scope]) => /^(keyword|storage|constant\.language)/.test(scope) && /^\w/.test(word))
    .map(([word]) => word);
  assert.deepEqual(new Set(highlighted), keywords);
});

await test("a keyword that is used as a name looks like a name", () => {
  assert.deepEqual(highlight("when input && wait -> Été { start(type) }"), [
    ["when", "keyword.control"],
    ["input", "variable.other"],
    ["&&", "keyword.operator"],
    ["wait", "variable.other"],
    ["->", "keyword.operator"],
    ["Été", "entity.name.type"],
    ["start", "entity.name.function"],
    ["type", "variable.other"],
  ]);
});

await test("the words of sequences and decisions can still be names", () => {
  const scopes = highlight("default == pause || best && do < while || await * fn").map(([, scope]) => scope);
  assert.deepEqual(new Set(scopes), new Set(["variable.other", "keyword.operator"]));
});

await test("ranges and nested comments end where they should", () => {
  assert.deepEqual(highlight("1s..2.5s /*/**/\n*/1e-3"), [
    ["1s", "constant.numeric"],
    ["..", "keyword.operator"],
    ["2.5s", "constant.numeric"],
    ["/*", "comment.block"],
    ["/*", "comment.block"],
    ["*/", "comment.block"],
    ["*/", "comment.block"],
    ["1e-3", "constant.numeric"],
  ]);
});
