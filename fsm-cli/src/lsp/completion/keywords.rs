//! Which of the keywords that the grammar takes the model would take too.

use fsm_dsl::model::NodeKind;
use fsm_dsl::syntax::words;

use super::Place;

pub(super) fn is_legal(keyword: &str, place: &Place<'_>) -> bool {
    if place.around.is_block {
        return place.around.is_sequence || !words::STEPS.contains(&keyword);
    }
    let Some((_, machine)) = place.machine else {
        return !words::DECLARATIONS.contains(&keyword) || is_declared_here(keyword, place);
    };
    if place.around.is_script {
        let is_repeated = place.is_in(&["repeat"]) && ["given", "seed", "rate"].contains(&keyword);
        let is_negated = place.around.previous_word == "not" && words::COMMANDS.contains(&keyword);
        return !is_repeated && !is_negated;
    }
    let node = &machine.nodes[place.node];
    // A `do` that the state only inherits can be replaced.
    let own_text = place
        .scope
        .holders
        .last()
        .and_then(|it| place.view.compilation.node_at(it.name));
    let has_other_do = node.sequence.is_some_and(|span| {
        span.start != place.word.start && own_text.is_none_or(|(it, _)| it.body.span.contains(span))
    });
    let is_open = !node.is_final() && node.sequence.is_none();
    let has_states = node.initial.is_some() || matches!(node.kind, NodeKind::Region { .. });
    let modifier = place.around.entry.as_deref();
    let modifier = modifier.filter(|word| words::MODIFIERS.contains(word));
    match (keyword, modifier) {
        ("extend" | "override", _) => place.inherits() && modifier.is_none(),
        ("state" | "region" | "choice", Some("extend" | "override")) => true,
        (_, Some("one_way")) => keyword == "region",
        ("region" | "choice" | "one_way", Some("initial" | "final")) => false,
        (_, Some(modifier)) => keyword != modifier,
        _ if words::DECLARATIONS.contains(&keyword) => is_declared_here(keyword, place),
        ("state" | "initial" | "final", _) => is_open && !node.has_regions(),
        ("region" | "one_way", _) => is_open && !has_states,
        ("do", _) => !node.is_final() && node.shown_children().is_empty() && !has_other_do,
        ("on" | "default" | "pause" | "when" | "after" | "every" | "update", _) => !node.is_final(),
        ("else", _) => !node.is_final() || place.around.entry.is_some(),
        _ => true,
    }
}

fn is_declared_here(keyword: &str, place: &Place<'_>) -> bool {
    place.scope.holders.is_empty() || ["var", "param", "let", "fn"].contains(&keyword)
}
