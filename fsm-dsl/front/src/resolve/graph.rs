//! Dependency order, and the cycles that prevent one.

use index_vec::{Idx, IndexVec};

use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::source::Span;

/// For each node, what it names and where.
pub type Edges<I> = IndexVec<I, Vec<(I, Span)>>;

/// The most links of a cycle that a message shows.
const SHOWN_LINKS: usize = 8;

/// A way from a node back to itself.
pub struct Cycle<I> {
    /// The node.
    pub start: I,
    /// The first links, each with the node that it leads to.
    links: Vec<(I, Span)>,
}

#[derive(Clone, Copy)]
enum Mark {
    New,
    /// On the current path, at this position.
    Open(usize),
    Settled,
}

/// Every node, each after all that it names unless that closes a cycle, and one cycle for each
/// node that is led back to. It does not recurse, since the chains are not bounded yet.
pub fn dependency_order<I: Idx>(edges: &Edges<I>) -> (Vec<I>, Vec<Cycle<I>>) {
    let mut marks: IndexVec<I, Mark> = edges.iter().map(|_| Mark::New).collect();
    let (mut order, mut cycles) = (Vec::new(), Vec::new());
    // Each node of the path, and how many of its edges have been taken.
    let mut path: Vec<(I, usize)> = Vec::new();
    for root in edges.indices() {
        if let Mark::New = marks[root] {
            marks[root] = Mark::Open(0);
            path.push((root, 0));
        }
        while let Some((node, taken)) = path.last_mut() {
            let Some(&(next, _)) = edges[*node].get(*taken) else {
                marks[*node] = Mark::Settled;
                order.push(*node);
                path.pop();
                continue;
            };
            *taken += 1;
            match marks[next] {
                Mark::New => {
                    marks[next] = Mark::Open(path.len());
                    path.push((next, 0));
                }
                Mark::Open(position) => {
                    marks[next] = Mark::Settled;
                    let shown = path[position..].iter().take(SHOWN_LINKS);
                    let links = shown.map(|&(node, taken)| edges[node][taken - 1]).collect();
                    cycles.push(Cycle { start: next, links });
                }
                Mark::Settled => {}
            }
        }
    }
    (order, cycles)
}

impl<I: Idx> Cycle<I> {
    /// The error, with each link worded as "`a` imports `b`" if `verb` is "imports".
    pub fn diagnostic(&self, verb: &str, name: impl Fn(I) -> String) -> Diagnostic {
        let title = format!("`{}` {verb} itself", name(self.start));
        let mut diagnostic = Diagnostic::new(Code::Cycle, self.links[0].1, title);
        if self.links.len() > 1 {
            let link = |from, to| format!("`{}` {verb} `{}`", name(from), name(to));
            diagnostic = diagnostic.label(link(self.start, self.links[0].0));
            for pair in self.links.windows(2) {
                diagnostic = diagnostic.related(pair[1].1, link(pair[0].0, pair[1].0));
            }
        }
        diagnostic
    }
}
