//! Text for a person to read, in Markdown or without it.

use gen_lsp_types::{MarkupContent, MarkupKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Plain,
}

impl Markup {
    pub fn code(self, text: &str) -> String {
        match self {
            Markup::Markdown => format!("```fsm\n{text}\n```"),
            Markup::Plain => text.to_owned(),
        }
    }

    pub fn heading(self, text: &str) -> String {
        match self {
            Markup::Markdown => format!("**{text}**"),
            Markup::Plain => format!("{text}:"),
        }
    }

    pub fn content(self, text: String) -> MarkupContent {
        let kind = match self {
            Markup::Markdown => MarkupKind::Markdown,
            Markup::Plain => MarkupKind::PlainText,
        };
        MarkupContent::new(kind, text)
    }
}
