//! The tree of what a file declares.

use fsm_dsl::source::Span;
use fsm_dsl::syntax::tree::{
    Body, Enum, Item, ItemKind, Member, MemberKind, Name, NodeKind, VariableKind,
};
use gen_lsp_types::{self as lsp, DocumentSymbol, SymbolKind};

use super::view::View;
use super::workspace::Workspace;

pub fn of(workspace: &mut Workspace, request: &lsp::DocumentSymbolParams) -> Vec<DocumentSymbol> {
    let view = workspace.view(&request.text_document.uri);
    let items = view.compilation.trees[view.root()].items.iter();
    items.filter_map(|it| item(&view, it)).collect()
}

fn item(view: &View, item: &Item) -> Option<DocumentSymbol> {
    let entry = |name, kind, children| symbol(view, item.span, name, kind, children);
    Some(match &item.kind {
        ItemKind::Machine(it) => entry(&it.name, SymbolKind::Class, members(view, &it.body)),
        ItemKind::AbstractState(it) => entry(&it.name, SymbolKind::Struct, members(view, &it.body)),
        ItemKind::Enum(it) => entry(&it.name, SymbolKind::Enum, variants(view, it)),
        ItemKind::HostType(it) => entry(&it.name, SymbolKind::TypeParameter, Vec::new()),
        ItemKind::Test(test) => {
            // With its quotes, since a symbol's name may not be empty.
            let (text, span) = (view.text(test.name.span).to_owned(), test.name.span);
            entry(&Name { text, span }, SymbolKind::Method, Vec::new())
        }
        ItemKind::Import(_) | ItemKind::LostImport | ItemKind::Error => return None,
    })
}

fn members(view: &View, body: &Body) -> Vec<DocumentSymbol> {
    let members = body.members.iter();
    members.filter_map(|it| member(view, it)).collect()
}

fn member(view: &View, member: &Member) -> Option<DocumentSymbol> {
    let entry = |name, kind, children| symbol(view, member.span, name, kind, children);
    let leaf = |name, kind| entry(name, kind, Vec::new());
    Some(match &member.kind {
        MemberKind::Node(node) | MemberKind::AbstractState(node) => {
            let kind = match node.kind {
                NodeKind::State => SymbolKind::Struct,
                NodeKind::Region => SymbolKind::Namespace,
            };
            entry(&node.name, kind, members(view, &node.body))
        }
        MemberKind::Variable(it) => match it.kind {
            VariableKind::Input | VariableKind::Query => leaf(&it.name, SymbolKind::Property),
            VariableKind::Var | VariableKind::PublicVar => leaf(&it.name, SymbolKind::Variable),
            VariableKind::Param => leaf(&it.name, SymbolKind::Constant),
        },
        MemberKind::Let(name, _) | MemberKind::Latch(name, _) | MemberKind::Cooldown(name, _) => {
            leaf(name, SymbolKind::Variable)
        }
        MemberKind::Event(it) => leaf(&it.name, SymbolKind::Event),
        MemberKind::Action(it) | MemberKind::Routine(it, _) => leaf(&it.name, SymbolKind::Function),
        MemberKind::Choice(it) => leaf(&it.name, SymbolKind::Operator),
        MemberKind::HostType(it) => leaf(&it.name, SymbolKind::TypeParameter),
        MemberKind::Enum(it) => entry(&it.name, SymbolKind::Enum, variants(view, it)),
        _ => return None,
    })
}

fn variants(view: &View, declared: &Enum) -> Vec<DocumentSymbol> {
    let names = declared.variants.iter().map(|variant| &variant.name);
    let variant = |name: &Name| symbol(view, name.span, name, SymbolKind::EnumMember, Vec::new());
    names.map(variant).collect()
}

/// Its detail is the words before its name, such as `final state`.
fn symbol(
    view: &View,
    whole: Span,
    name: &Name,
    kind: SymbolKind,
    children: Vec<DocumentSymbol>,
) -> DocumentSymbol {
    let end = name.span.start;
    let keywords = view.text(Span { end, ..whole }).split_whitespace();
    #[allow(deprecated, reason = "a field that must be given all the same")]
    DocumentSymbol {
        name: name.text.clone(),
        detail: Some(Vec::from_iter(keywords).join(" ")),
        kind,
        tags: None,
        deprecated: None,
        range: view.range(whole),
        selection_range: view.range(name.span),
        children: Some(children),
    }
}
