//! `fsm lsp`: the language server. The protocol's types stay in this folder.

mod check_thread;
mod client;
mod completion;
mod describe;
mod diagnostics;
mod document_symbols;
mod findings;
mod formatting;
mod glossary;
mod highlighting;
mod hover;
mod loose_names;
mod markup;
mod navigation;
mod rename;
mod server;
mod touch_macro;
mod uri;
mod view;
mod workspace;

use gen_lsp_types as lsp;
use lsp_server::{Connection, Response};

use self::client::Client;
use self::server::Server;
use crate::outcome::{Failure, Outcome};

/// Serve an editor: the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Your editor starts this. In Neovim, for example:
  vim.filetype.add({ extension = { fsm = 'fsm' } })
  vim.lsp.config('fsm', { cmd = { 'fsm', 'lsp' }, filetypes = { 'fsm' } })
  vim.lsp.enable('fsm')")]
pub struct Args {
    /// Many editors pass this, and it is the only way there is
    #[arg(long, hide = true)]
    stdio: bool,
}

/// Runs the command.
pub fn run(_: &Args) -> Outcome {
    let (connection, threads) = Connection::stdio();
    let served = serve(&connection);
    let is_input_over = matches!(served, Ok(()) | Err(server::Stop::Disconnected));
    drop(connection);
    // The thread that reads knows why the input ended, but cannot be waited for until it has.
    if is_input_over && let Err(error) = threads.join() {
        return Err(Failure::Error(format!(
            "cannot talk to the editor: {error}"
        )));
    }
    served.map_err(|stop| Failure::Error(stop.to_string()))
}

fn serve(connection: &Connection) -> Result<(), server::Stop> {
    let (id, greeting) = connection.initialize_start()?;
    let client = Client::new(&greeting["capabilities"]);
    let answer = lsp::InitializeResult {
        capabilities: capabilities(&client),
        server_info: Some(lsp::ServerInfo {
            name: "fsm".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    };
    // `initialize_finish` would give up if any message came before `initialized`.
    _ = connection.sender.send(Response::new_ok(id, answer).into());
    Server::new(connection, client, &greeting).run()
}

fn capabilities(client: &Client) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        trigger_characters: Some([":", ".", "(", "\"", "/"].map(str::to_owned).into()),
        ..Default::default()
    };
    let rename = lsp::RenameOptions {
        prepare_provider: Some(true),
        ..Default::default()
    };
    let fixes = lsp::CodeActionOptions {
        code_action_kinds: Some(vec![lsp::CodeActionKind::QuickFix]),
        ..Default::default()
    };
    let folders = lsp::WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    };
    let highlighting = lsp::SemanticTokensOptions {
        legend: highlighting::legend(),
        full: Some(true.into()),
        ..Default::default()
    };
    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        code_action_provider: client.has_action_literals.then(|| fixes.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(match client.can_prepare_rename {
            true => rename.into(),
            false => true.into(),
        }),
        workspace: Some(lsp::WorkspaceOptions {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(highlighting.into()),
        ..Default::default()
    }
}
