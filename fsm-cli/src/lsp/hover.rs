//! What a name or keyword means, and a state's ways in and out.

use std::cmp::Reverse;
use std::collections::HashSet;

use fsm_dsl::model::{Machine, Member, NodeId, ParamId, Rule, Symbol, Target, TargetKind};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::roles;
use gen_lsp_types as lsp;

use super::describe::describe;
use super::glossary;
use super::markup::Markup;
use super::view::View;
use super::workspace::Workspace;

/// The most lines in one list.
const LISTED: usize = 12;

pub fn at(
    workspace: &mut Workspace,
    request: &lsp::HoverParams,
    markup: Markup,
) -> Option<lsp::Hover> {
    let place = &request.text_document_position_params;
    let view = workspace.view(&place.text_document.uri);
    let (span, parts) = match meaning_at(&view, place.position) {
        Some((span, symbol)) => (span, of_symbol(&view, symbol, span, markup)),
        None => of_word(&view, view.offset(place.position), markup)?,
    };
    let parts: Vec<_> = parts.into_iter().filter(|it| !it.is_empty()).collect();
    let contents = markup.content(parts.join("\n\n")).into();
    Some(lsp::Hover::new(contents, Some(view.range(span))))
}

/// What a name means in the machine whose text it is in, rather than in an heir.
fn meaning_at(view: &View, position: lsp::Position) -> Option<(Span, Symbol)> {
    let machines = &view.compilation.unit.machines;
    let ancestors = |symbol| match symbol {
        Symbol::Member(id, _) => std::iter::successors(Some(id), |&id| machines[id].base).count(),
        _ => 0,
    };
    let meanings = view.references_at(position).iter();
    let own = meanings.min_by_key(|found| ancestors(found.symbol))?;
    Some((own.span, own.symbol))
}

fn of_word(view: &View, offset: usize, markup: Markup) -> Option<(Span, Vec<String>)> {
    let mut words = roles(&view.compilation.sources, view.root()).into_iter();
    let (span, role) = words.find(|(span, _)| span.range().contains(&offset))?;
    let entry = glossary::find(view.text(span), role)?;
    Some((
        span,
        vec![markup.code(entry.form), entry.meaning.to_owned()],
    ))
}

fn of_symbol(view: &View, symbol: Symbol, span: Span, markup: Markup) -> Vec<String> {
    let about = describe(view, symbol, span);
    let mut parts = vec![markup.code(&about.form), about.doc.to_owned()];
    let base = about.inherited_from;
    parts.extend(base.map(|base| format!("Inherited from `{base}`.")));
    if let Symbol::Member(machine, member) = symbol {
        let machine = &view.compilation.unit.machines[machine];
        match member {
            Member::Node(state) if machine.nodes[state].is_state() => {
                parts.push(list(markup, "Ways in", ways_in(view, machine, state)));
                parts.push(list(markup, "Ways out", ways_out(view, machine, state)));
            }
            Member::Param(param) => {
                parts.push(list(markup, "Set in", settings(view, machine, param)))
            }
            _ => {}
        }
    }
    parts
}

fn ways_in(view: &View, machine: &Machine, state: NodeId) -> Vec<String> {
    let mut ways = Vec::new();
    let parent = machine.nodes[state].parent.unwrap_or(NodeId::ROOT);
    if machine.nodes[parent].initial == Some(state) {
        ways.push(format!("as `{}` starts", machine.name_of(parent)));
    }
    for rule in &machine.rules {
        let is_from_inside = machine.contains(state, rule.node);
        let enters = |to| to == state || (machine.contains(state, to) && !is_from_inside);
        if leads(machine, rule, enters) {
            ways.push(way(view, machine, rule));
        }
    }
    ways
}

/// The rules that can be tried while it is active and can leave it, in the order that they are.
fn ways_out(view: &View, machine: &Machine, state: NodeId) -> Vec<String> {
    let mut nodes: Vec<_> = machine.lineage(state).skip(1).collect();
    nodes.reverse();
    nodes.extend(machine.subtree(state));
    let rules = nodes
        .into_iter()
        .flat_map(|node| &machine.nodes[node].rules);
    let rules = rules.map(|&rule| &machine.rules[rule]);
    // A `default on` is tried after all that is inside its state.
    let mut rules = Vec::from_iter(rules);
    rules.sort_by_key(|rule| rule.is_default.then_some(Reverse(rule.node)));
    let leaving = rules.into_iter().filter(|rule| {
        leads(machine, rule, |to| match machine.contains(to, state) {
            true => to != state && !rule.holds(),
            false => !machine.contains(state, to) && machine.parallel_regions(state, to).is_none(),
        })
    });
    leaving.map(|rule| way(view, machine, rule)).collect()
}

fn leads(machine: &Machine, rule: &Rule, is_wanted: impl Fn(NodeId) -> bool) -> bool {
    let mut destinations = rule.target.iter().flat_map(|it| machine.destinations(it));
    !rule.goes_onward() && destinations.any(|to| is_wanted(to.state))
}

fn way(view: &View, machine: &Machine, rule: &Rule) -> String {
    let shown = |target: &Target| match target.kind {
        TargetKind::Pick(_) => "pick { .. }".to_owned(),
        TargetKind::Best(_) => "best { .. }".to_owned(),
        _ => view.compilation.sources.one_line(target.span),
    };
    let target = rule.target.as_ref().map(shown).unwrap_or_default();
    let owner = machine.name_of(machine.shown_as(rule.node));
    if machine.nodes[rule.node].step.is_some() {
        return format!("in the `do` of `{owner}`: `-> {target}`");
    }
    let head = view.compilation.sources.one_line(rule.head);
    format!("in `{owner}`: `{head} -> {target}`")
}

fn settings(view: &View, machine: &Machine, param: ParamId) -> Vec<String> {
    let settings = machine.nodes.iter().filter_map(|node| {
        let setting = node.settings.iter().find(|it| it.param == param)?;
        let written = || view.compilation.sources.one_line(setting.value.span);
        let value = machine
            .constant_value(&setting.value)
            .map_or_else(|_| written(), |it| machine.types.show(it));
        Some(format!("`{}`: `{value}`", node.decl.name))
    });
    settings.collect()
}

fn list(markup: Markup, title: &str, mut lines: Vec<String>) -> String {
    // A sequence has a copy of a rule for each of its clips.
    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    if lines.is_empty() {
        return String::new();
    }
    if lines.len() > LISTED {
        let rest = lines.drain(LISTED - 1..).count();
        lines.push(format!("and {rest} more"));
    }
    format!("{}\n- {}", markup.heading(title), lines.join("\n- "))
}
