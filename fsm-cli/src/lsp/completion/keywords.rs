//! Which of the keywords that the grammar takes the model would take too.

use fsm_dsl::model::NodeKind;
use fsm_dsl::syntax::words;

use super::Place;

pub(super) fn is_legal(keyword: &str, place: &Place<'_>) -> bool {
    let Some((_, machine)) = place.machine else {
        return true;
    };
    if place.around.is_script {
        let is_repeated = place.is_in(&["repeat"]) && ["seed", "rate"].contains(&keyword);
        let is_negated = place.around.previous_word == "not" && words::COMMANDS.contains(&keyword);
        return !is_repeated && !is_negated;
    }
    let node = &machine.nodes[place.node];
    let is_nested = place.around.node.is_some();
    let has_states = node.initial.is_some() || matches!(node.kind, NodeKind::Region { .. });
    let modifier = place.around.entry.as_deref();
    let modifier = modifier.filter(|word| words::MODIFIERS.contains(word));
    match (keyword, modifier) {
        ("extend" | "override", _) => machine.base.is_some() && modifier.is_none(),
        ("state" | "region" | "choice", Some("extend" | "override")) => true,
        (_, Some("one_way")) => keyword == "region",
        ("region" | "choice" | "one_way", Some("initial" | "final")) => false,
        (_, Some(modifier)) => keyword != modifier,
        _ if words::DECLARATIONS.contains(&keyword) => !is_nested,
        ("state" | "initial" | "final", _) => !node.is_final() && !node.has_regions(),
        ("region" | "one_way", _) => !node.is_final() && !has_states,
        ("on" | "when" | "after" | "every" | "update", _) => !node.is_final(),
        ("else", _) => !node.is_final() || place.around.entry.is_some(),
        _ => true,
    }
}
