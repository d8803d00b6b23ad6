//! Links the names in broken text, such as `when distance <`, which the model passes over.

use std::collections::{BTreeSet, HashMap};

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::Code;
use fsm_dsl::model::{MachineId, Member, NodeId, Reference, Symbol};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::{TokenRole, roles};
use fsm_dsl::syntax::tree::ItemKind;
use fsm_dsl::syntax::words;

use super::describe::holder_of;

/// Adds a reference for each such name that its machine declares.
pub fn link(compilation: &mut Compilation) {
    let errors = compilation.diagnostics.iter();
    let errors = errors.filter(|error| error.code == Code::Syntax);
    let files: BTreeSet<_> = errors.map(|error| error.primary.span.file).collect();
    if files.is_empty() {
        return;
    }
    let (sources, known) = (&compilation.sources, &compilation.unit.references);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for found in known.iter().filter(|found| found.span == found.definition) {
        let namesakes = by_name.entry(sources.text(found.span));
        namesakes.or_default().push(found);
    }
    let mut loose = Vec::new();
    let mut bindings = Vec::new();
    for (span, role) in files.into_iter().flat_map(|file| roles(sources, file)) {
        let word = sources.text(span);
        match role {
            TokenRole::Field => bindings.push(span),
            TokenRole::Keyword if ends_bindings(word) => bindings.clear(),
            _ if known
                .at(span.file, span.start)
                .iter()
                .any(|it| it.span == span) => {}
            _ => {
                let binding = bindings.iter().rfind(|&&it| sources.text(it) == word);
                let binding = binding.filter(|_| role == TokenRole::Value);
                let namesakes = by_name.get(word).into_iter().flatten();
                let meanings = namesakes.filter(|found| match (binding, found.symbol) {
                    (Some(&binding), _) => found.span == binding,
                    (None, Symbol::Member(machine, member)) => {
                        can_play(member, role) && machine_at(compilation, span) == Some(machine)
                    }
                    (None, Symbol::Enum(_)) => role == TokenRole::Type,
                    _ => false,
                });
                let meanings = Vec::from_iter(meanings.map(|&&found| Reference { span, ..found }));
                loose.extend(nearest(compilation, &meanings));
            }
        }
    }
    compilation.unit.references = known.iter().copied().chain(loose).collect();
}

fn ends_bindings(keyword: &str) -> bool {
    let is_statement = ["else", "let", "play", "loop"].contains(&keyword);
    !is_statement && words::member_starts().any(|it| it == keyword)
}

/// Of the meanings of a name, the one that the innermost state around it declares. What a state
/// elsewhere declares is out of sight, unless it is the only state or choice of that name.
fn nearest(compilation: &Compilation, meanings: &[Reference]) -> Option<Reference> {
    let holder = |found: &Reference| {
        let Symbol::Member(machine, member) = found.symbol else {
            return None;
        };
        let machine = &compilation.unit.machines[machine];
        let node = holder_of(machine, member).filter(|&node| node != NodeId::ROOT)?;
        Some(
            compilation
                .node_at(machine.nodes[node].decl.span)?
                .0
                .body
                .span,
        )
    };
    let in_sight =
        (meanings.iter()).filter(|it| holder(it).is_none_or(|body| body.contains(it.span)));
    let is_place = |it: &&Reference| {
        matches!(
            it.symbol,
            Symbol::Member(_, Member::Node(_) | Member::Choice(_))
        )
    };
    let only = meanings
        .first()
        .filter(|_| meanings.len() == 1)
        .filter(is_place);
    in_sight.rev().max_by_key(|it| holder(it)).or(only).copied()
}

fn can_play(member: Member, role: TokenRole) -> bool {
    match member {
        Member::Input(_) => matches!(role, TokenRole::Value | TokenRole::Input),
        Member::Query(_) => matches!(
            role,
            TokenRole::Value | TokenRole::Function | TokenRole::Input | TokenRole::Query
        ),
        Member::Var(_) => matches!(
            role,
            TokenRole::Value | TokenRole::Var | TokenRole::Input | TokenRole::Fact
        ),
        Member::Param(_) => matches!(role, TokenRole::Value | TokenRole::Param),
        Member::Let(_) => role == TokenRole::Value,
        Member::Latch(_) => matches!(role, TokenRole::Value | TokenRole::Fact),
        Member::Cooldown(_) => role == TokenRole::Cooldown,
        Member::Event(_) => role == TokenRole::Event,
        Member::Action(_) | Member::Routine(_) => role == TokenRole::Action,
        Member::Clip(_) => role == TokenRole::Clip,
        Member::Node(_) | Member::Choice(_) => matches!(role, TokenRole::State | TokenRole::Target),
        Member::Binding(..) | Member::Local(_) => false,
    }
}

/// The machine that a place is in, or that the test around it is for.
fn machine_at(compilation: &Compilation, span: Span) -> Option<MachineId> {
    let items = &compilation.trees[span.file].items;
    let item = items[..items.partition_point(|item| item.span.start <= span.start)].last()?;
    let name = match &item.kind {
        ItemKind::Machine(machine) => &machine.name,
        ItemKind::Test(test) => &test.machine,
        _ => return None,
    };
    let meanings = compilation.unit.references.at(span.file, name.span.start);
    meanings.iter().find_map(|found| match found.symbol {
        Symbol::Machine(id) => Some(id),
        _ => None,
    })
}
