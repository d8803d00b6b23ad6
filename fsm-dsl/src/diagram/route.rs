//! Which lines become arrows, and which stay in their boxes as stubs that name their targets.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem;

use super::{Arrow, Caption, Diagram, End};
use fsm_dsl_ir::model::NodeId;

/// Arrows from more boxes than this merge into a bundle before they arrive.
const MOST_SOURCES: usize = 4;
/// In a diagram of more links than `MANY_LINKS`, arrows are longer, and so fewer can be followed.
const MOST_SOURCES_AMONG_MANY: usize = 2;
const MANY_LINKS: usize = 60;
/// More arrows than this merge too, however few boxes they come from.
const MOST_ARRIVALS: usize = 5;
/// A table with more targets than this would spread them over too wide a row.
const MOST_TARGETS: usize = 5;
/// In a frame of more states than this, arrows from its tab would cross the rest.
const MOST_STATES: usize = 8;
/// The order of more arms than this cannot be read off the arrows of a diamond.
const MOST_ARMS: usize = 2;

/// The two ends of one or more lines.
type Link = (End, End);

/// Adds the arrows.
pub fn route(diagram: &mut Diagram) {
    let stubs = stubs(diagram);
    let targets = HashSet::<End>::from_iter(stubs.iter().map(|&(_, to)| to));
    for from in diagram.ends() {
        let mut lines = mem::take(&mut diagram.card_mut(from).lines);
        for goal in lines.iter_mut().filter_map(|line| line.goal.as_mut()) {
            let Some(to) = goal.end.filter(|&to| stubs.contains(&(from, to))) else {
                continue;
            };
            goal.is_stub = true;
            let sources = &mut diagram.card_mut(to).stub_sources;
            if sources.last() != Some(&from) {
                sources.push(from);
            }
        }
        let is_diamond = !diagram.is_odds(from)
            && !targets.contains(&from)
            && lines.len() <= MOST_ARMS
            && (lines.iter()).all(|line| arrow_end(diagram, from, line).is_some());
        match from {
            End::Junction(_) if !is_diamond => point_from_table(diagram, from, &lines),
            _ => lines = lift_into_arrows(diagram, from, lines),
        }
        diagram.card_mut(from).lines = lines;
    }
}

/// Where a line's arrow ends, if it gets one. A loop on a whole frame or a folded box gets none.
fn arrow_end(diagram: &Diagram, from: End, line: &Caption) -> Option<End> {
    let goal = line.goal.as_ref().filter(|goal| !goal.is_stub)?;
    goal.end.filter(|&to| match to {
        End::Node(node) if to == from => !diagram.is_group(node) && !diagram.is_folded(node),
        _ => true,
    })
}

/// Makes an arrow of each line that can be one, and gives back the rest.
fn lift_into_arrows(diagram: &mut Diagram, from: End, lines: Vec<Caption>) -> Vec<Caption> {
    let mut rest = Vec::new();
    for line in lines {
        let Some(to) = arrow_end(diagram, from, &line) else {
            rest.push(line);
            continue;
        };
        if let (End::Node(node), End::Junction(odds), true) = (from, to, diagram.is_odds(to)) {
            diagram.junctions[odds].home = place_of_odds(diagram, node, to);
        }
        if line.is_step {
            let id = None;
            rest.push(Caption { id, ..line.clone() });
        }
        let mut caption = line.out_of_listing();
        // One `when` and its `else` need no numbers.
        caption.turn = caption.turn.filter(|_| matches!(from, End::Node(_)));
        diagram.arrows.push(Arrow {
            from,
            to,
            ids: Vec::from_iter(caption.id.clone()),
            caption: Some(caption),
        });
    }
    rest
}

/// A `pick` stands by its rule, or in a frame there that holds all its targets.
fn place_of_odds(diagram: &Diagram, from: NodeId, odds: End) -> NodeId {
    let (machine, beside) = (diagram.machine, diagram.home(End::Node(from)));
    let targets = diagram.card(odds).lines.iter().filter_map(Caption::end);
    let homes = targets.map(|to| diagram.home(to));
    let around = homes.reduce(|a, b| machine.common_ancestor(a, b));
    around
        .filter(|&frame| machine.contains(beside, frame))
        .unwrap_or(beside)
}

/// A table's rows say it all, so each target gets one arrow, with no words.
fn point_from_table(diagram: &mut Diagram, from: End, rows: &[Caption]) {
    let mut arrows = HashMap::new();
    for row in rows {
        let Some(to) = arrow_end(diagram, from, row) else {
            continue;
        };
        let index = *arrows.entry(to).or_insert(diagram.arrows.len());
        if index == diagram.arrows.len() {
            diagram.arrows.push(Arrow {
                from,
                to,
                ids: Vec::new(),
                caption: None,
            });
        }
        diagram.arrows[index].ids.extend(row.id.clone());
    }
}

/// The links that are better named than drawn. A `pick` has no name, so none leads to one.
fn stubs(diagram: &Diagram) -> HashSet<Link> {
    let mut stubs = HashSet::new();
    let mut sources = HashMap::<End, Vec<End>>::new();
    for from in diagram.ends() {
        let goals = diagram.card(from).lines.iter().filter_map(Caption::end);
        let targets = HashSet::<End>::from_iter(goals.filter(|&to| to != from));
        let crowded_frame = match from {
            End::Node(node) if diagram.children(node).count() > MOST_STATES => Some(node),
            _ => None,
        };
        let is_fan = matches!(from, End::Junction(_)) && targets.len() > MOST_TARGETS;
        for to in targets.into_iter().filter(|&to| !diagram.is_odds(to)) {
            let is_inside = |frame| diagram.machine.contains(frame, diagram.home(to));
            if is_fan || crowded_frame.is_some_and(is_inside) {
                stubs.insert((from, to));
            } else {
                sources.entry(to).or_default().push(from);
            }
        }
    }

    // A hub keeps the arrow that first leads to it. The others are returns.
    let order = order_of_discovery(diagram);
    let place = |end: End| order.get(&end).copied().unwrap_or(usize::MAX);
    let most = match sources.values().map(Vec::len).sum() {
        0..=MANY_LINKS => MOST_SOURCES,
        _ => MOST_SOURCES_AMONG_MANY,
    };
    for (hub, sources) in sources {
        let arrivals: usize = sources.iter().map(|&from| arrows(diagram, from, hub)).sum();
        if sources.len() > most || arrivals > MOST_ARRIVALS {
            let first = sources.iter().copied().min_by_key(|&from| place(from));
            let way_in = first.filter(|&from| place(from) < place(hub));
            let returns = sources.into_iter().filter(|&from| Some(from) != way_in);
            stubs.extend(returns.map(|from| (from, hub)));
        } else {
            // A row names its target already, and an arrow back would cross those that lead on.
            let returns = (sources.into_iter())
                .filter(|&from| has_many_arms(diagram, from) && place(hub) < place(from));
            stubs.extend(returns.map(|from| (from, hub)));
        }
    }
    stubs
}

/// Whether an end is a junction with too many arms for a diamond.
fn has_many_arms(diagram: &Diagram, end: End) -> bool {
    matches!(end, End::Junction(_)) && diagram.card(end).lines.len() > MOST_ARMS
}

/// How many arrows a link takes. The rows of a table share one.
fn arrows(diagram: &Diagram, from: End, to: End) -> usize {
    let lines = diagram.card(from).lines.iter();
    match from {
        End::Node(_) => lines.filter(|line| line.end() == Some(to)).count(),
        End::Junction(_) => 1,
    }
}

/// Numbers the boxes that can be reached, those fewest moves from the start first.
fn order_of_discovery(diagram: &Diagram) -> HashMap<End, usize> {
    let mut order = HashMap::new();
    let mut pending = VecDeque::from([End::Node(NodeId::ROOT)]);
    while let Some(end) = pending.pop_front() {
        if order.contains_key(&end) {
            continue;
        }
        order.insert(end, order.len());
        pending.extend(diagram.card(end).lines.iter().filter_map(Caption::end));
        // What becomes active with it takes no move.
        if let End::Node(node) = end {
            let has_regions = diagram.machine.nodes[node].has_regions();
            let regions = diagram.children(node).filter(|_| has_regions);
            for other in regions.chain(diagram.initial(node)) {
                pending.push_front(End::Node(other));
            }
            pending.push_front(End::Node(diagram.home(end)));
        }
    }
    order
}
