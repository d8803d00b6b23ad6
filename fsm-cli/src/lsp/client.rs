//! What the editor has said that it understands, and plainer answers for one that does not.

use gen_lsp_types::{self as lsp, CompletionItemKind, SymbolKind};
use serde_json::Value;

use super::markup::Markup;
use super::uri;

pub struct Client {
    pub can_watch_files: bool,
    pub can_prepare_rename: bool,
    /// Whether a code action may hold an edit, as all of ours do.
    pub has_action_literals: bool,
    pub hover_markup: Markup,
    completion_markup: Markup,
    /// Whether it knows, or can pass over, the kinds that the protocol's first version lacked.
    has_later_completion_kinds: bool,
    has_later_symbol_kinds: bool,
    has_symbol_trees: bool,
    has_related_places: bool,
    has_diagnostic_tags: bool,
}

impl Client {
    /// What is missing from `capabilities`, or is malformed, counts as not supported.
    pub fn new(capabilities: &Value) -> Self {
        let text = &capabilities["textDocument"];
        let (completion, symbols) = (&text["completion"], &text["documentSymbol"]);
        let watching = &capabilities["workspace"]["didChangeWatchedFiles"];
        let markup = |formats: &Value| match formats.as_array() {
            Some(formats) if formats.iter().any(|it| it == "markdown") => Markup::Markdown,
            _ => Markup::Plain,
        };
        Self {
            can_watch_files: watching["dynamicRegistration"] == true,
            can_prepare_rename: text["rename"]["prepareSupport"] == true,
            has_action_literals: text["codeAction"]["codeActionLiteralSupport"].is_object(),
            hover_markup: markup(&text["hover"]["contentFormat"]),
            completion_markup: markup(&completion["completionItem"]["documentationFormat"]),
            has_later_completion_kinds: completion["completionItemKind"]["valueSet"].is_array(),
            has_later_symbol_kinds: symbols["symbolKind"]["valueSet"].is_array(),
            has_symbol_trees: symbols["hierarchicalDocumentSymbolSupport"] == true,
            has_related_places: text["publishDiagnostics"]["relatedInformation"] == true,
            has_diagnostic_tags: text["publishDiagnostics"]["tagSupport"].is_object(),
        }
    }

    pub fn completions(&self, mut items: Vec<lsp::CompletionItem>) -> lsp::CompletionResponse {
        for item in &mut items {
            if !self.has_later_completion_kinds {
                item.kind = item.kind.map(basic_completion_kind);
            }
            if let Some(lsp::Documentation::String(doc)) = &mut item.documentation
                && self.completion_markup == Markup::Markdown
            {
                let doc = Markup::Markdown.content(std::mem::take(doc));
                item.documentation = Some(doc.into());
            }
        }
        items.into()
    }

    pub fn symbols(
        &self,
        file: &lsp::Uri,
        mut tree: Vec<lsp::DocumentSymbol>,
    ) -> lsp::DocumentSymbolResponse {
        if !self.has_later_symbol_kinds {
            use_basic_kinds(&mut tree);
        }
        match self.has_symbol_trees {
            true => tree.into(),
            false => flatten(file, tree, None).into(),
        }
    }

    pub fn adapt_diagnostic(&self, diagnostic: &mut lsp::Diagnostic) {
        diagnostic.tags.take_if(|_| !self.has_diagnostic_tags);
        let related = &mut diagnostic.related_information;
        let related = related.take_if(|_| !self.has_related_places);
        if let lsp::Message::String(message) = &mut diagnostic.message {
            for place in related.into_iter().flatten() {
                let path = uri::to_path(&place.location.uri);
                let line = place.location.range.start.line + 1;
                *message += &format!("\n{}:{line}: {}", path.display(), place.message);
            }
        }
    }
}

fn basic_completion_kind(kind: CompletionItemKind) -> CompletionItemKind {
    use CompletionItemKind as Kind;
    match kind {
        Kind::Folder => Kind::File,
        Kind::EnumMember | Kind::Constant => Kind::Value,
        Kind::Struct | Kind::TypeParameter => Kind::Class,
        Kind::Event | Kind::Operator => Kind::Function,
        basic => basic,
    }
}

fn use_basic_kinds(tree: &mut [lsp::DocumentSymbol]) {
    for symbol in tree {
        symbol.kind = match symbol.kind {
            SymbolKind::EnumMember => SymbolKind::Constant,
            SymbolKind::Struct | SymbolKind::TypeParameter => SymbolKind::Class,
            SymbolKind::Event | SymbolKind::Operator => SymbolKind::Function,
            basic => basic,
        };
        use_basic_kinds(symbol.children.as_deref_mut().unwrap_or_default());
    }
}

fn flatten(
    file: &lsp::Uri,
    tree: Vec<lsp::DocumentSymbol>,
    container: Option<&str>,
) -> Vec<lsp::SymbolInformation> {
    let mut list = Vec::new();
    for symbol in tree {
        #[allow(deprecated, reason = "a field that must be given all the same")]
        list.push(lsp::SymbolInformation {
            deprecated: None,
            location: lsp::Location::new(file.clone(), symbol.range),
            base_symbol_information: lsp::BaseSymbolInformation {
                name: symbol.name.clone(),
                kind: symbol.kind,
                tags: None,
                container_name: container.map(str::to_owned),
            },
        });
        let children = symbol.children.unwrap_or_default();
        list.extend(flatten(file, children, Some(&symbol.name)));
    }
    list
}
