//! The loop that reads messages and hands each to its feature.

use std::fmt;

use crossbeam_channel::{RecvError, select_biased};
use gen_lsp_types::{self as lsp, Notification as _, Request as _};
use lsp_server::{Connection, ErrorCode, Message, Notification, ProtocolError, Request, Response};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::check_thread::CheckThread;
use super::client::Client;
use super::diagnostics::Diagnostics;
use super::workspace::Workspace;
use super::{
    completion, document_symbols, formatting, highlighting, hover, navigation, rename, touch_macro,
    uri,
};

pub struct Server<'a> {
    connection: &'a Connection,
    workspace: Workspace,
    diagnostics: Diagnostics,
    check_thread: CheckThread,
    client: Client,
}

/// Why the server ends without having been shut down.
pub enum Stop {
    Disconnected,
    Protocol(ProtocolError),
    ChecksFailed,
}

impl<'a> Server<'a> {
    /// `greeting` is what came with `initialize`. Only the parts that matter must be well formed.
    pub fn new(connection: &'a Connection, client: Client, greeting: &Value) -> Self {
        let folders = greeting["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten();
        let folders = folders.map(|it| &it["uri"]).chain([&greeting["rootUri"]]);
        let folders = folders.filter_map(|it| Some(uri::to_path(&it.as_str()?.into())));
        Self {
            connection,
            workspace: Workspace::new(folders.collect()),
            diagnostics: Diagnostics::default(),
            check_thread: CheckThread::start(),
            client,
        }
    }

    /// Serves until the editor asks for a shutdown. Diagnostics are worked on only while no message
    /// waits, so a burst of keystrokes costs one compilation.
    pub fn run(mut self) -> Result<(), Stop> {
        loop {
            let idle = match self.diagnostics.has_work(&self.check_thread) {
                true => crossbeam_channel::after(std::time::Duration::ZERO),
                false => crossbeam_channel::never(),
            };
            select_biased! {
                recv(self.connection.receiver) -> message => match message? {
                    Message::Request(request) if request.method == lsp::ShutdownRequest::METHOD.as_str() => {
                        self.shut_down(request);
                        return Ok(());
                    }
                    Message::Request(request) => self.answer(request),
                    Message::Notification(notification) => self.note(notification),
                    Message::Response(_) => {}
                },
                recv(self.check_thread.results) -> checked => {
                    self.check_thread.is_busy = false;
                    self.diagnostics.accept(&checked.map_err(|_| Stop::ChecksFailed)?);
                }
                recv(idle) -> _ => self.diagnostics.work(&mut self.workspace, &mut self.check_thread),
            }
            for mut news in self.diagnostics.news(&self.workspace) {
                for diagnostic in &mut news.diagnostics {
                    self.client.adapt_diagnostic(diagnostic);
                }
                let method = lsp::PublishDiagnosticsNotification::METHOD;
                self.send(Notification::new(method.to_string(), news));
            }
        }
    }

    /// Refuses all further requests. The messages end with `exit`.
    fn shut_down(&self, request: Request) {
        self.send(Response::new_ok(request.id, ()));
        for message in &self.connection.receiver {
            if let Message::Request(late) = message {
                let reason = "the server has been shut down".to_owned();
                self.send(Response::new_err(
                    late.id,
                    ErrorCode::InvalidRequest as i32,
                    reason,
                ));
            }
        }
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the next read says so.
        _ = self.connection.sender.send(message.into());
    }

    fn watch_files(&self) {
        let watch = lsp::Registration {
            id: "files".to_owned(),
            method: lsp::DidChangeWatchedFilesNotification::METHOD.to_string(),
            register_options: Some(json!({ "watchers": [{ "globPattern": "**/*.[fF][sS][mM]" }] })),
        };
        let registrations = vec![watch];
        let method = lsp::RegistrationRequest::METHOD.to_string();
        let params = lsp::RegistrationParams { registrations };
        self.send(Request::new(0.into(), method, params));
    }

    fn answer(&mut self, request: Request) {
        use lsp::LspRequestMethod as Method;
        let Self {
            workspace,
            diagnostics,
            client,
            ..
        } = self;
        let response = match request.method.as_str().into() {
            Method::TextDocumentCompletion => reply::<lsp::CompletionRequest>(request, |it| {
                Ok(completion::at(workspace, &it).map(|items| client.completions(items)))
            }),
            Method::TextDocumentHover => reply::<lsp::HoverRequest>(request, |it| {
                Ok(hover::at(workspace, &it, client.hover_markup))
            }),
            Method::TextDocumentDefinition => reply::<lsp::DefinitionRequest>(request, |it| {
                Ok(navigation::definition(workspace, &it))
            }),
            Method::TextDocumentReferences => reply::<lsp::ReferencesRequest>(request, |it| {
                Ok(navigation::references(workspace, &it))
            }),
            Method::TextDocumentDocumentHighlight => {
                reply::<lsp::DocumentHighlightRequest>(request, |it| {
                    Ok(navigation::highlights(workspace, &it))
                })
            }
            Method::TextDocumentPrepareRename => {
                reply::<lsp::PrepareRenameRequest>(request, |it| rename::prepare(workspace, &it))
            }
            Method::TextDocumentRename => {
                reply::<lsp::RenameRequest>(request, |it| rename::apply(workspace, &it))
            }
            Method::TextDocumentDocumentSymbol => {
                reply::<lsp::DocumentSymbolRequest>(request, |it| {
                    let tree = document_symbols::of(workspace, &it);
                    Ok(Some(client.symbols(&it.text_document.uri, tree)))
                })
            }
            Method::TextDocumentSemanticTokensFull => {
                reply::<lsp::SemanticTokensRequest>(request, |it| {
                    Ok(highlighting::tokens(workspace, &it))
                })
            }
            Method::TextDocumentFormatting => {
                reply::<lsp::DocumentFormattingRequest>(request, |it| {
                    Ok(formatting::edits(workspace, &it))
                })
            }
            Method::TextDocumentCodeAction => reply::<lsp::CodeActionRequest>(request, |it| {
                Ok(client.has_action_literals.then(|| diagnostics.fixes(&it)))
            }),
            _ if request.method == touch_macro::METHOD => {
                respond(request, |it| touch_macro::around(&it))
            }
            _ => {
                let reason = format!("there is no method `{}`", request.method);
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, reason)
            }
        };
        self.send(response);
    }

    fn note(&mut self, notification: Notification) {
        if let Err(error) = self.try_note(notification) {
            crate::console::error(&format!("a notification cannot be read: {error}"));
        }
    }

    fn try_note(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        use lsp::LspNotificationMethod as Method;
        match method.as_str().into() {
            Method::Initialized if self.client.can_watch_files => self.watch_files(),
            Method::WorkspaceDidChangeWorkspaceFolders => {
                let change: lsp::DidChangeWorkspaceFoldersParams = serde_json::from_value(params)?;
                self.workspace.change_folders(&change.event);
            }
            Method::TextDocumentDidOpen => {
                let opened: lsp::DidOpenTextDocumentParams = serde_json::from_value(params)?;
                let document = opened.text_document;
                (self.workspace).set(document.uri, document.version, document.text);
            }
            Method::TextDocumentDidChange => {
                self.change(serde_json::from_value(params)?);
                return Ok(());
            }
            Method::TextDocumentDidClose => {
                let closed: lsp::DidCloseTextDocumentParams = serde_json::from_value(params)?;
                self.workspace.close(&closed.text_document.uri);
            }
            Method::TextDocumentDidSave | Method::WorkspaceDidChangeWatchedFiles => {
                self.workspace.forget_views();
            }
            _ => return Ok(()),
        }
        self.diagnostics.start_over();
        Ok(())
    }

    fn change(&mut self, mut change: lsp::DidChangeTextDocumentParams) {
        use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
        if let Some(Whole(whole)) = change.content_changes.pop() {
            let uri = change.text_document.text_document_identifier.uri;
            self.diagnostics.edited(&uri);
            (self.workspace).set(uri, change.text_document.version, whole.text);
        }
    }
}

/// The response to a request of the kind `R`. `answer` may refuse, with words for the user.
fn reply<R: lsp::Request>(
    request: Request,
    answer: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Response {
    respond(request, answer)
}

fn respond<P: DeserializeOwned, R: Serialize>(
    Request { id, params, .. }: Request,
    answer: impl FnOnce(P) -> Result<R, String>,
) -> Response {
    match serde_json::from_value(params).map(answer) {
        Ok(Ok(result)) => Response::new_ok(id, result),
        Ok(Err(reason)) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

impl From<RecvError> for Stop {
    fn from(_: RecvError) -> Self {
        Stop::Disconnected
    }
}

impl From<ProtocolError> for Stop {
    fn from(error: ProtocolError) -> Self {
        match error.channel_is_disconnected() {
            true => Stop::Disconnected,
            false => Stop::Protocol(error),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Stop::Disconnected => write!(out, "the editor left without asking for a shutdown"),
            Stop::Protocol(error) => write!(out, "the editor broke the protocol: {error}"),
            Stop::ChecksFailed => write!(out, "the design checks failed"),
        }
    }
}
