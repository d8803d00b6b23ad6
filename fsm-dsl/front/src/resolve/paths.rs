//! Finds the state or choice that `Cut` or `Slash.Cut` means.

use super::checker::TypeChecker;
use super::scope::{Found, Space, Want};
use crate::syntax::tree::{Name, Path};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Member, NodeId};
use fsm_dsl_ir::source::Span;

/// The error for a name that could mean either of two places.
pub fn ambiguous(name: &Name, [first, second]: [Span; 2]) -> Diagnostic {
    let title = format!(
        "there is more than one `{}`, and none is nearest",
        name.text
    );
    let error = Diagnostic::new(Code::Name, name.span, title);
    match first == second {
        true => error.related(first, "each state that extends this has one"),
        false => error
            .related(first, "declared here")
            .related(second, "and here"),
    }
}

impl TypeChecker<'_> {
    /// What a path stands for, if that is what is wanted.
    pub fn find_path(&mut self, want: Want, path: &Path) -> Option<Member> {
        let Some((last, between)) = path.inner.split_last() else {
            return self.find(want, &path.first);
        };
        let first = &path.first.text;
        let mut holder = match self.scope.machine_names.contains(first)
            && !self.scope.places.contains_key(first)
        {
            true => Member::Node(NodeId::ROOT),
            false => self.find(Want::Holder, &path.first)?,
        };
        for name in between {
            holder = self.find_inside(Want::Holder, holder, name)?;
        }
        self.find_inside(want, holder, last)
    }

    /// A node's child of a name, or else the only one further inside it.
    fn find_inside(&mut self, want: Want, holder: Member, name: &Name) -> Option<Member> {
        let (Member::Node(holder), scope) = (holder, self.scope) else {
            return None;
        };
        let alike = scope.places.get(&name.text).into_iter().flatten().copied();
        let found = match scope.own(holder, Space::Place).get(&name.text) {
            Some(&child) => vec![child],
            None => alike
                .filter(|&(place, _)| self.machine.contains(holder, self.scope.holders[&place]))
                .collect(),
        };
        let error = match found[..] {
            [only] => return self.accept(want, name, only),
            _ if self.is_excused(Space::Place, name) => return None,
            [first, second, ..] => self.ambiguous_place(name, [first, second]),
            [] => {
                let noun = format!("state in `{}`", self.machine.name_of(holder));
                let children = scope.own(holder, Space::Place).keys();
                self.report
                    .unknown(&noun, name, children.map(String::as_str))
            }
        };
        self.report.error(error);
        None
    }

    pub fn ambiguous_place(&self, name: &Name, places: [Found; 2]) -> Diagnostic {
        let [first, second] =
            places.map(|(place, _)| self.machine.name_of(self.scope.holders[&place]));
        let text = &name.text;
        ambiguous(name, places.map(|(_, span)| span))
            .help(format!("say which: `{first}.{text}` or `{second}.{text}`"))
    }
}
