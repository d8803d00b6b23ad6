//! Semantic tokens. They cover keywords, literals and comments too, so an editor needs no grammar.

use fsm_dsl::model::{Member, Symbol};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::{TokenRole, roles};
use gen_lsp_types::{self as lsp, SemanticTokenTypes as Kind};

use super::view::{View, position, utf16_length};
use super::workspace::Workspace;

const KINDS: [Kind; 16] = [
    Kind::Keyword,
    Kind::Comment,
    Kind::String,
    Kind::Number,
    Kind::Class,
    Kind::Struct,
    Kind::Type,
    Kind::Enum,
    Kind::EnumMember,
    Kind::Property,
    Kind::Variable,
    Kind::Parameter,
    Kind::Event,
    Kind::Function,
    Kind::Label,
    Kind::Decorator,
];

const MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];
const DECLARATION: u32 = 1;
const READ_ONLY: u32 = 2;
const BUILT_IN: u32 = 4;

pub fn legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend {
        token_types: KINDS.map(String::from).into(),
        token_modifiers: MODIFIERS.map(String::from).into(),
    }
}

pub fn tokens(
    workspace: &mut Workspace,
    request: &lsp::SemanticTokensParams,
) -> Option<lsp::SemanticTokens> {
    let view = workspace.view(&request.text_document.uri);
    let sources = &view.compilation.sources;
    let mut data = Vec::new();
    let mut previous = lsp::Position::default();
    for (span, role) in roles(sources, view.root()) {
        let (kind, modifiers) = classify(&view, span, role);
        let mut start = position(&sources[span.file], span.start);
        // Not every editor takes a token of several lines.
        for line in view.text(span).split('\n') {
            if !line.is_empty() {
                let is_same_line = start.line == previous.line;
                data.push(lsp::SemanticToken {
                    delta_line: start.line - previous.line,
                    delta_start: start.character
                        - if is_same_line { previous.character } else { 0 },
                    length: utf16_length(line),
                    token_type: KINDS.iter().position(|known| *known == kind)? as u32,
                    token_modifiers_bitset: modifiers,
                });
                previous = start;
            }
            start = lsp::Position::new(start.line + 1, 0);
        }
    }
    Some(lsp::SemanticTokens::new(None, data))
}

fn classify(view: &View, span: Span, role: TokenRole) -> (Kind, u32) {
    let meanings = view.compilation.unit.references.at(span.file, span.start);
    let declaration = if role == TokenRole::NewName {
        DECLARATION
    } else {
        0
    };
    if let Some(found) = meanings.iter().find(|found| found.span == span) {
        let (kind, modifiers) = of_symbol(found.symbol);
        return (kind, modifiers | declaration);
    }
    let is_built_in = super::glossary::is_built_in(view.text(span), role);
    (
        of_role(role),
        if is_built_in { BUILT_IN } else { declaration },
    )
}

fn of_symbol(symbol: Symbol) -> (Kind, u32) {
    match symbol {
        Symbol::Machine(_) => (Kind::Class, 0),
        Symbol::AbstractState(_) => (Kind::Struct, 0),
        Symbol::Enum(_) => (Kind::Enum, 0),
        Symbol::Variant(..) => (Kind::EnumMember, 0),
        Symbol::Host(_) => (Kind::Type, 0),
        Symbol::Member(_, member) => match member {
            Member::Input(_) | Member::Query(_) => (Kind::Property, 0),
            Member::Var(_) | Member::Latch(_) | Member::Cooldown(_) => (Kind::Variable, 0),
            Member::Param(_) | Member::Let(_) | Member::Local(_) => (Kind::Variable, READ_ONLY),
            Member::Binding(..) => (Kind::Parameter, 0),
            Member::Event(_) => (Kind::Event, 0),
            Member::Action(_) | Member::Routine(_) => (Kind::Function, 0),
            Member::Clip(_) => (Kind::Label, 0),
            Member::Node(_) | Member::Choice(_) => (Kind::Struct, 0),
        },
    }
}

/// For what is no name, or a name that is not known yet.
fn of_role(role: TokenRole) -> Kind {
    match role {
        TokenRole::Comment => Kind::Comment,
        TokenRole::Keyword => Kind::Keyword,
        TokenRole::Number => Kind::Number,
        TokenRole::Text => Kind::String,
        TokenRole::RustType | TokenRole::Type => Kind::Type,
        TokenRole::Field => Kind::Parameter,
        TokenRole::Base | TokenRole::Tested => Kind::Class,
        TokenRole::Variant => Kind::EnumMember,
        TokenRole::BaseState | TokenRole::Inherited | TokenRole::State | TokenRole::Target => {
            Kind::Struct
        }
        TokenRole::Event => Kind::Event,
        TokenRole::Action | TokenRole::Function | TokenRole::Fact => Kind::Function,
        TokenRole::Clip => Kind::Label,
        TokenRole::Input | TokenRole::Query => Kind::Property,
        TokenRole::NewName
        | TokenRole::Var
        | TokenRole::Param
        | TokenRole::Cooldown
        | TokenRole::Value => Kind::Variable,
        TokenRole::Warning => Kind::Decorator,
    }
}
