//! Adds, extends and overrides the states, regions and choices of a draft.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::draft::{DraftChoice, DraftNode, DraftNodeId, Heading, Place, joined};
use super::merge::Merger;
use super::report::{declared_twice, with_article};
use super::scope::Space;
use crate::syntax::tree::{self, Attributes, Name, Reuse};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::NodeKind;
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::source::Span;

fn word(reuse: Reuse) -> &'static str {
    match reuse {
        Reuse::Extend => "extend",
        Reuse::Override => "override",
    }
}

impl<'t> Merger<'_, 't> {
    /// Adds a state or region that is written inside `parent`.
    pub fn node(&mut self, parent: DraftNodeId, written: &'t tree::Node, attributes: &Attributes) {
        let id = self.place_node(parent, written, attributes);
        if let Some(word) = written.initial {
            self.mark_initial(id, word);
        }
        self.body(id, &written.body);
    }

    fn place_node(
        &mut self,
        parent: DraftNodeId,
        written: &'t tree::Node,
        attributes: &Attributes,
    ) -> DraftNodeId {
        let kind = match written.kind {
            tree::NodeKind::State => NodeKind::State {
                is_final: written.is_final.is_some(),
            },
            tree::NodeKind::Region => NodeKind::Region {
                one_way: written.one_way.is_some(),
            },
        };
        let mut heading = self.heading(&written.name, attributes);
        let Some((reuse, Place::Node(id))) =
            self.inherited(written.reuse, kind.keyword(), &mut heading)
        else {
            let id = self
                .draft
                .nodes
                .push(DraftNode::new(heading, kind, Some(parent)));
            self.draft.nodes[parent].children.push(id);
            return id;
        };
        let node = &mut self.draft.nodes[id];
        if reuse == Reuse::Override {
            heading.former_names.append(&mut node.heading.former_names);
            *node = DraftNode::new(heading, kind, node.parent);
            return id;
        }
        node.heading.extend(heading);
        if let Some(word) = written.is_final.or(written.one_way)
            && kind != node.kind
        {
            let title = format!(
                "`extend` cannot change what kind of {} this is",
                kind.keyword()
            );
            let error = Diagnostic::new(Code::Structure, word, title);
            self.report
                .error(error.help("remove this word, or use `override`"));
        }
        id
    }

    fn mark_initial(&mut self, id: DraftNodeId, word: Span) {
        let parent = self.draft.nodes[id].parent.unwrap_or(DraftNodeId::ROOT);
        let parent = &mut self.draft.nodes[parent];
        match parent.initial {
            Some((other, first, layer)) if layer == self.layer && other != id => {
                let title = format!("`{}` has two initial states", parent.heading.name.text);
                self.report.error(
                    Diagnostic::new(Code::Structure, word, title)
                        .related(first, "the first one")
                        .help("keep one; states that are active together go in regions"),
                );
            }
            _ => parent.initial = Some((id, word, self.layer)),
        }
    }

    /// Adds a choice that is written inside `node`.
    pub fn choice(
        &mut self,
        node: DraftNodeId,
        written: &'t tree::Choice,
        attributes: &Attributes,
    ) {
        let mut heading = self.heading(&written.name, attributes);
        let inherited = self.inherited(written.reuse, "choice", &mut heading);
        let arms = written
            .arms
            .iter()
            .map(|arm| (arm, self.mark(&arm.attributes)))
            .collect();
        let new = DraftChoice {
            heading,
            arms,
            has_errors: written.has_errors,
        };
        match inherited {
            Some((Reuse::Override, Place::Choice(id))) => self.draft.choices[id] = new,
            Some((Reuse::Extend, Place::Choice(id))) => {
                let choice = &mut self.draft.choices[id];
                let inherited_else = choice.arms.pop_if(|(arm, _)| arm.condition.is_none());
                let has_else = new.arms.iter().any(|(arm, _)| arm.condition.is_none());
                choice.arms.extend(new.arms);
                choice.arms.extend(inherited_else.filter(|_| !has_else));
                choice.heading.extend(new.heading);
                choice.has_errors |= new.has_errors;
            }
            _ => {
                let id = self.draft.choices.push(new);
                self.draft.nodes[node].choices.push(id);
            }
        }
    }

    /// What an `extend` or `override` names. If nothing, `heading` becomes a stub.
    fn inherited(
        &mut self,
        reuse: Option<(Reuse, Span)>,
        keyword: &str,
        heading: &mut Heading<'t>,
    ) -> Option<(Reuse, Place)> {
        let (reuse, _) = reuse?;
        let name = heading.name;
        heading.is_stub = true;
        let Some(&place) = self.draft.places.get(name.text.as_str()) else {
            self.not_inherited(reuse, keyword, name);
            return None;
        };
        let (found, definition) = (
            self.draft.keyword(place),
            self.draft.heading(place).name.span,
        );
        let error = match self.reused.get(&place) {
            _ if found != keyword => {
                let title = format!(
                    "`{}` is {}, not {}",
                    name.text,
                    with_article(found),
                    with_article(keyword)
                );
                Diagnostic::new(Code::Name, name.span, title).related(definition, "declared here")
            }
            Some(&(earlier, first)) if earlier == Reuse::Override || reuse == Reuse::Override => {
                let title = format!("`{}` is changed twice, once with `override`", name.text);
                Diagnostic::new(Code::Structure, name.span, title)
                    .related(first.span, "first changed here")
                    .help("write everything in the one `override`")
            }
            _ => {
                self.reused.entry(place).or_insert((reuse, name));
                heading.is_stub = false;
                heading.replaces = Some(definition);
                return Some((reuse, place));
            }
        };
        self.report.error(error);
        None
    }

    fn not_inherited(&mut self, reuse: Reuse, keyword: &str, name: &Name) {
        if self.draft.is_partial || self.visibility.may_have_lost(name.span.file, &name.text) {
            return self.report.already_reported();
        }
        let places = self.draft.places.iter();
        let alike = places.filter(|&(_, &place)| self.draft.keyword(place) == keyword);
        let noun = format!("inherited {keyword}");
        let mut error = self
            .report
            .unknown(&noun, name, alike.map(|(&name, _)| name));
        if self.layer == 0 {
            error = error.note(format!(
                "`{}` extends no machine",
                self.draft.layers[0].text
            ));
        }
        if error.help.is_none() {
            error = error.help(format!(
                "to add a new {keyword}, leave out `{}`",
                word(reuse)
            ));
        }
        self.report.error(error);
    }

    /// Finds the places by name once the layer is merged, since an `override` anywhere in it frees
    /// the names inside what it replaces.
    pub fn index_places(&mut self) {
        let mut places = self.attached_places();
        let attached: HashSet<_> = places.iter().map(|&(place, _)| place).collect();
        for (place, &(reuse, name)) in &self.reused {
            if !attached.contains(place) && !self.draft.is_partial {
                let title = format!(
                    "`{}` is inside a state that this machine overrides",
                    name.text
                );
                let help = format!(
                    "declare it anew inside the `override`, without `{}`",
                    word(reuse)
                );
                self.draft.doubtful.insert((Space::Place, &name.text));
                self.report
                    .error(Diagnostic::new(Code::Structure, name.span, title).help(help));
            }
        }
        sort_by_key(&mut places, |&(place, _)| {
            let heading = self.draft.heading(place);
            (heading.is_stub, heading.mark.layer, heading.name.span)
        });
        let mut by_name = HashMap::new();
        let mut repeated = HashSet::new();
        for (place, holder) in places {
            let heading = self.draft.heading(place);
            let first = *by_name.entry(heading.name.text.as_str()).or_insert(place);
            if heading.is_stub {
                repeated.insert(place);
            } else if first != place {
                // A copied state repeats the names inside it too, yet is one mistake.
                if !repeated.contains(&Place::Node(holder)) {
                    self.report.error(self.repeated_place(place, first));
                }
                repeated.insert(place);
            }
        }
        for place in repeated {
            let heading = match place {
                Place::Node(id) => &mut self.draft.nodes[id].heading,
                Place::Choice(id) => &mut self.draft.choices[id].heading,
            };
            heading.is_stub = true;
            self.draft
                .doubtful
                .insert((Space::Place, &heading.name.text));
        }
        self.draft.places = by_name;
    }

    /// The places that the root leads to, each with its holder. Cuts off what is nested too deep.
    fn attached_places(&mut self) -> Vec<(Place, DraftNodeId)> {
        let mut places = Vec::new();
        let mut pending = vec![(DraftNodeId::ROOT, 0)];
        while let Some((id, depth)) = pending.pop() {
            if depth == limits::NESTING
                && let Some(&first) = mem::take(&mut self.draft.nodes[id].children).first()
            {
                self.draft.is_partial = true;
                let title = format!("states are nested more than {depth} deep");
                let span = self.draft.nodes[first].heading.name.span;
                self.report.error(Diagnostic::new(Code::Limit, span, title));
            }
            let node = &self.draft.nodes[id];
            places.extend(
                node.choices
                    .iter()
                    .map(|&choice| (Place::Choice(choice), id)),
            );
            places.extend(node.children.iter().map(|&child| (Place::Node(child), id)));
            pending.extend(node.children.iter().map(|&child| (child, depth + 1)));
        }
        places
    }

    fn repeated_place(&self, place: Place, first: Place) -> Diagnostic {
        let (heading, earlier) = (self.draft.heading(place), self.draft.heading(first));
        let error = declared_twice(heading.name, earlier.name.span);
        let (keyword, name) = (self.draft.keyword(first), &heading.name.text);
        if earlier.mark.layer < heading.mark.layer && keyword == self.draft.keyword(place) {
            error.help(format!(
                "write `extend {keyword} {name}` to add to the inherited one, \
                 or `override {keyword} {name}` to replace it"
            ))
        } else {
            error
                .note("states, regions and choices share one set of names, however they are nested")
        }
    }
}

impl<'t> Heading<'t> {
    fn extend(&mut self, extension: Heading<'t>) {
        self.mentions.push(extension.name.span);
        self.former_names.extend(extension.former_names);
        self.mark.allowed = joined(&self.mark.allowed, &extension.mark.allowed);
        if !self.doc.is_empty() && !extension.doc.is_empty() {
            self.doc.push_str("\n\n");
        }
        self.doc.push_str(&extension.doc);
    }
}
