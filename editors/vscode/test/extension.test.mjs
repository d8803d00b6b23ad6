// Runs the extension against a stand-in for VS Code and its language client.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { execPath } from "node:process";
import { test } from "node:test";
import { compileFunction } from "node:vm";
import { buildSync } from "esbuild";

const [bundle] = buildSync({
  entryPoints: ["src/extension.ts"],
  external: ["vscode", "vscode-languageclient"],
  bundle: true,
  platform: "node",
  write: false,
}).outputFiles;

/**
 * The requests and commands that follow when a document is saved.
 * @param {{ languageId?: string, isWanted?: boolean, analyzer?: { isActive: boolean } | null }} setup
 * @returns {Promise<string[]>}
 */
async function commandsAfterSave({ languageId = "fsm", isWanted = true, analyzer = { isActive: true } }) {
  /** @type {string[]} */
  const run = [];
  /** @type {((document: object) => Promise<void>)[]} */
  const listeners = [];
  const settings = new Map(Object.entries({ path: execPath, refreshRustAnalyzer: isWanted }));
  const ignore = () => undefined;
  const vscode = {
    commands: { registerCommand: ignore, executeCommand: run.push.bind(run) },
    extensions: { getExtension: (/** @type {string} */ id) => (id === "rust-lang.rust-analyzer" ? analyzer : null) },
    LanguageClient: class {
      start = ignore;
      /** @type {(method: string, params: { uri: string }) => void} */
      sendRequest = (method, { uri }) => void run.push(`${method} ${uri}`);
    },
    workspace: {
      getConfiguration: () => settings,
      onDidChangeConfiguration: ignore,
      onDidSaveTextDocument: listeners.push.bind(listeners),
    },
  };
  /** @type {(name: string) => unknown} */
  const load = (name) => (name.startsWith("vscode") ? vscode : createRequire(import.meta.url)(name));
  /** @type {{ exports?: { activate: (context: object) => Promise<void> } }} */
  const module = {};
  Reflect.apply(compileFunction(bundle.text, ["module", "require"]), null, [module, load]);
  await module.exports?.activate({ subscriptions: [] });
  await Promise.all(listeners.map((listener) => listener({ languageId, uri: "file:///a.fsm" })));
  return run;
}

await test("saving a .fsm file has rust-analyzer expand macros again", async () => {
  assert.deepEqual(await commandsAfterSave({}), ["fsm/touchMacro file:///a.fsm", "rust-analyzer.rebuildProcMacros"]);
});

await test("rust-analyzer is otherwise left alone", async () => {
  const setups = [{ languageId: "rust" }, { isWanted: false }, { analyzer: null }, { analyzer: { isActive: false } }];
  for (const setup of setups) {
    assert.deepEqual(await commandsAfterSave(setup), [], JSON.stringify(setup));
  }
});
