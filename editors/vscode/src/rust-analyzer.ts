// rust-analyzer does not know that `fsm!` reads files, and keeps its old expansion after they change.

import { commands, extensions, workspace, type TextDocument } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

/** Has rust-analyzer, if it is in use, expand macros again after a `.fsm` file is saved. */
export async function refreshRustAnalyzer(saved: TextDocument, server: LanguageClient | undefined): Promise<void> {
  if (
    saved.languageId === "fsm" &&
    workspace.getConfiguration("fsm").get<boolean>("refreshRustAnalyzer", true) &&
    extensions.getExtension("rust-lang.rust-analyzer")?.isActive
  ) {
    await server?.sendRequest("fsm/touchMacro", { uri: saved.uri.toString() });
    await commands.executeCommand("rust-analyzer.rebuildProcMacros");
  }
}
