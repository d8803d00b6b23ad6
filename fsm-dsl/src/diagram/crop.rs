//! Hides what the options leave out, but no rule that leads into or out of what is still shown.

use std::collections::HashSet;
use std::mem;

use index_vec::IndexVec;

use super::{Caption, Card, Diagram, End, Options, View};
use fsm_dsl_ir::model::NodeId;

/// Crops a diagram that has no arrows yet.
pub fn crop(diagram: &mut Diagram, options: &Options) {
    let focus = options.focus.unwrap_or(NodeId::ROOT);
    set_views(diagram, options, focus);
    for end in diagram.ends() {
        fold(diagram, end);
    }
    for end in diagram.ends() {
        aim_at_what_is_shown(diagram, end);
    }
    if focus != NodeId::ROOT {
        trim_surroundings(diagram, focus);
    }
}

fn set_views(diagram: &mut Diagram, options: &Options, focus: NodeId) {
    let machine = diagram.machine;
    let mut levels: IndexVec<NodeId, usize> = machine.nodes.iter().map(|_| 0).collect();
    for (id, node) in machine.nodes.iter_enumerated() {
        let Some(parent) = node.parent else { continue };
        let is_level = node.is_state() && machine.strictly_contains(focus, id);
        levels[id] = levels[parent] + usize::from(is_level);
        let is_last = is_level && options.depth.is_some_and(|depth| levels[id] >= depth);
        diagram.cards[id].view = if node.step.is_some() || diagram.cards[parent].view != View::Open
        {
            View::Hidden
        } else if !machine.contains(focus, id) && !machine.contains(id, focus) {
            View::Outside
        } else if diagram.is_foldable(id) && (is_last || options.folded.contains(&id)) {
            View::Folded
        } else {
            View::Open
        };
    }
    for junction in &mut diagram.junctions {
        if diagram.cards[junction.home].view != View::Open {
            junction.card.view = View::Hidden;
        }
    }
}

/// The box that stands for an end: its own, or the one that hides it.
fn stand_in(diagram: &Diagram, mut end: End) -> End {
    while diagram.card(end).view == View::Hidden {
        end = End::Node(diagram.home(end));
    }
    end
}

/// Takes the steps from a folded box, and gives it the hidden rules that lead out of it.
fn fold(diagram: &mut Diagram, end: End) {
    if diagram.card(end).view == View::Open {
        return;
    }
    let cover = stand_in(diagram, end);
    for line in mem::take(&mut diagram.card_mut(end).lines) {
        let is_hidden = line.is_step || cover != end;
        let leaves = (line.end()).is_some_and(|to| to == cover || stand_in(diagram, to) != cover);
        if is_hidden && !leaves {
            continue;
        }
        let mut line = line.out_of_listing();
        if cover != end {
            line.text = format!("{}: {}", diagram.name(end), line.text);
            line.turn = None;
        }
        diagram.card_mut(cover).lines.push(line);
    }
}

fn aim_at_what_is_shown(diagram: &mut Diagram, end: End) {
    let mut lines = mem::take(&mut diagram.card_mut(end).lines);
    for goal in lines.iter_mut().filter_map(|line| line.goal.as_mut()) {
        let Some(to) = goal.end else { continue };
        let cover = stand_in(diagram, to);
        goal.end = Some(cover);
        goal.cover = (cover != to).then(|| diagram.name(cover).to_owned());
    }
    diagram.card_mut(end).lines = lines;
}

/// Keeps of the rest only the frames around the focus, and what leads in or is led to.
fn trim_surroundings(diagram: &mut Diagram, focus: NodeId) {
    let machine = diagram.machine;
    let ends = || diagram.ends().filter(|&end| diagram.is_shown(end));
    let (inside, around): (Vec<_>, Vec<_>) = ends().partition(|&end| match end {
        End::Node(node) => machine.contains(focus, node),
        End::Junction(_) => machine.contains(focus, diagram.home(end)),
    });
    let frames = machine.lineage(focus).map(End::Node);
    let core = HashSet::<End>::from_iter(frames.chain(inside.iter().copied()));
    let goals = |end| diagram.card(end).lines.iter().filter_map(Caption::end);
    let enters = |end| goals(end).any(|to| core.contains(&to));
    let mut kept = core.clone();
    kept.extend(inside.iter().flat_map(|&end| goals(end)));
    kept.extend(around.iter().filter(|&&end| enters(end)));
    let entrances = HashSet::<End>::from_iter(
        ends().filter(|&end| core.contains(&end) || (diagram.is_odds(end) && enters(end))),
    );

    // Nodes come first, so a rule that is kept keeps its `pick`.
    for end in around {
        let mut card = mem::take(diagram.card_mut(end));
        if card.view == View::Outside {
            (card.lines).retain(|line| line.end().is_some_and(|to| entrances.contains(&to)));
            (card.doc, card.remark) = Default::default();
            kept.extend((!card.lines.is_empty()).then_some(end));
        }
        for goal in card.lines.iter_mut().filter_map(|line| line.goal.as_mut()) {
            match goal.end {
                Some(to) if diagram.is_odds(to) => drop(kept.insert(to)),
                Some(to) if !core.contains(&to) => {
                    (goal.end, goal.cover, goal.is_stub) = (None, None, true);
                }
                _ => {}
            }
        }
        let is_kept = kept.contains(&end);
        *diagram.card_mut(end) = if is_kept { card } else { Card::default() };
    }
}
