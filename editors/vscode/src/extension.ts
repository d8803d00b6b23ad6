// Starts `fsm lsp`, which does all the work.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { refreshRustAnalyzer } from "./rust-analyzer";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("fsm.restart", restart),
    workspace.onDidSaveTextDocument((saved) => refreshRustAnalyzer(saved, client)),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("fsm.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.dispose();
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("fsm").get("path", "fsm");
  try {
    // The client's own message for a missing command names neither it nor the setting.
    await promisify(execFile)(command, ["--version"]);
  } catch {
    void window.showErrorMessage(
      `Cannot run "${command}". Install the fsm command, or give its path in the setting fsm.path.`,
    );
    return;
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "fsm" }));
  client = new LanguageClient("fsm", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}
