//! Adds, extends and overrides the states, regions and choices of a draft.

use std::collections::{HashMap, HashSet};

use super::draft::{DraftChoice, DraftNode, DraftNodeId, Heading, Place, joined};
use super::merge::Merger;
use super::paths::ambiguous;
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
        if self.draft.lineage(parent).count() > limits::NESTING {
            if !std::mem::replace(&mut self.draft.is_partial, true) {
                let title = format!("states are nested more than {} deep", limits::NESTING);
                self.report
                    .error(Diagnostic::new(Code::Limit, written.name.span, title));
            }
            return;
        }
        let id = self.place_node(parent, written, attributes);
        if let Some(word) = written.initial {
            self.mark_initial(id, word);
        }
        if let Some(base) = &written.base {
            let misfit = match (written.kind, written.reuse) {
                (tree::NodeKind::Region, _) => Some((
                    "a region cannot extend a state",
                    "put a state inside it that does",
                )),
                (_, Some((Reuse::Extend, _))) => Some((
                    "an inherited state cannot gain a base",
                    "write `override` in place of `extend`",
                )),
                _ => None,
            };
            if let Some((title, help)) = misfit {
                self.report
                    .error(Diagnostic::new(Code::Structure, base.span, title).help(help));
            }
        }
        self.fill(id, written);
    }

    /// Adds a state's members to a node, after those of its base.
    pub fn fill(&mut self, id: DraftNodeId, written: &'t tree::Node) {
        match &written.base {
            Some(base) => self.extend_state(id, base, &written.body),
            None => self.body(id, &written.body),
        }
    }

    fn add_place(&mut self, name: &'t Name, place: Place) {
        let holder = self.draft.holder(place);
        self.draft.nodes[holder]
            .places
            .entry(&name.text)
            .or_insert(place);
        self.draft.places.entry(&name.text).or_default().push(place);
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
            self.inherited(parent, written.reuse, kind.keyword(), &mut heading)
        else {
            let id = self
                .draft
                .nodes
                .push(DraftNode::new(heading, kind, Some(parent)));
            self.draft.nodes[parent].children.push(id);
            self.add_place(&written.name, Place::Node(id));
            return id;
        };
        if reuse == Reuse::Override {
            let inside = self.draft.places_in(id).into_iter();
            self.overridden
                .extend(inside.map(|place| (place, self.generation)));
            let node = &mut self.draft.nodes[id];
            heading.former_names.append(&mut node.heading.former_names);
            *node = DraftNode::new(heading, kind, node.parent);
            return id;
        }
        let node = &mut self.draft.nodes[id];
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
            Some((other, first, generation)) if generation == self.generation && other != id => {
                let title = format!("`{}` has two initial states", parent.heading.name.text);
                self.report.error(
                    Diagnostic::new(Code::Structure, word, title)
                        .related(first, "the first one")
                        .help("keep one; states that are active together go in regions"),
                );
            }
            _ => parent.initial = Some((id, word, self.generation)),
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
        let inherited = self.inherited(node, written.reuse, "choice", &mut heading);
        let arms = written
            .arms
            .iter()
            .map(|arm| (arm, self.mark(&arm.attributes)))
            .collect();
        let holder = inherited.map_or(node, |(_, place)| self.draft.holder(place));
        let new = DraftChoice {
            heading,
            holder,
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
                self.add_place(&written.name, Place::Choice(id));
            }
        }
    }

    /// What an `extend` or `override` names. If nothing, `heading` becomes a stub.
    fn inherited(
        &mut self,
        from: DraftNodeId,
        reuse: Option<(Reuse, Span)>,
        keyword: &str,
        heading: &mut Heading<'t>,
    ) -> Option<(Reuse, Place)> {
        let (reuse, _) = reuse?;
        let name = heading.name;
        heading.is_stub = true;
        let place = self.find_inherited(from, reuse, keyword, name)?;
        let (found, definition) = (
            self.draft.keyword(place),
            self.draft.heading(place).name.span,
        );
        let error = match self.reused.get(&(place, self.generation)) {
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
                self.reused
                    .entry((place, self.generation))
                    .or_insert((reuse, name));
                heading.is_stub = false;
                heading.replaces = Some(definition);
                return Some((reuse, place));
            }
        };
        self.report.error(error);
        None
    }

    /// The nearest inherited place of a name, or else the only one.
    fn find_inherited(
        &mut self,
        from: DraftNodeId,
        reuse: Reuse,
        keyword: &str,
        name: &Name,
    ) -> Option<Place> {
        let (draft, text) = (&*self.draft, name.text.as_str());
        let around = draft
            .lineage(from)
            .filter_map(|node| draft.nodes[node].places.get(text));
        if let nearest @ Some(_) = around.copied().find(|&place| self.is_inherited(place)) {
            return nearest;
        }
        let all = draft.places.get(text).into_iter().flatten().copied();
        let inherited = Vec::from_iter(all.filter(|&place| self.is_inherited(place)));
        match inherited[..] {
            [] => self.not_inherited(reuse, keyword, name),
            [only] => return Some(only),
            [first, second, ..] => {
                let holder = &draft.nodes[draft.holder(first)];
                let help = format!(
                    "say which, by writing it inside its holder: `extend {} {} {{ {} {keyword} {text} {{ .. }} }}`",
                    holder.kind.keyword(),
                    holder.heading.name.text,
                    word(reuse)
                );
                let places = [first, second].map(|it| draft.heading(it).name.span);
                self.report.error(ambiguous(name, places).help(help));
            }
        }
        None
    }

    /// Whether a place comes from a base of the machine, or of the state being filled.
    fn is_inherited(&self, place: Place) -> bool {
        let mark = &self.draft.heading(place).mark;
        let is_in_copy = || {
            self.draft
                .lineage(self.draft.holder(place))
                .any(|node| Some(node) == self.copy)
        };
        let is_earlier =
            mark.layer < self.layer || (mark.generation < self.generation && is_in_copy());
        (is_earlier || self.reused.contains_key(&(place, self.generation)))
            && self
                .overridden
                .get(&place)
                .is_none_or(|&by| by == self.generation)
    }

    fn not_inherited(&mut self, reuse: Reuse, keyword: &str, name: &Name) {
        if self.draft.is_partial
            || self
                .library
                .states
                .visibility
                .may_have_lost(name.span.file, &name.text)
        {
            return self.report.already_reported();
        }
        let places = self.draft.places.iter();
        let alike = places.filter(|&(_, all)| {
            all.iter()
                .any(|&it| self.draft.keyword(it) == keyword && self.is_inherited(it))
        });
        let alike = Vec::from_iter(alike.map(|(&name, _)| name));
        let noun = format!("inherited {keyword}");
        let mut error = self.report.unknown(&noun, name, alike);
        if self.layer == 0 && self.copy.is_none() {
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
        for (&(place, generation), &(reuse, name)) in &self.reused {
            if self.overridden.get(&place) == Some(&generation) && !self.draft.is_partial {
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
        let mut places = self.draft.places_in(DraftNodeId::ROOT);
        sort_by_key(&mut places, |&place| {
            let heading = self.draft.heading(place);
            (heading.is_stub, heading.mark.generation, heading.name.span)
        });
        let (mut by_name, mut siblings) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        let mut repeated = HashSet::new();
        for place in places {
            let heading = self.draft.heading(place);
            let name = heading.name.text.as_str();
            by_name.entry(name).or_default().push(place);
            let first = *siblings
                .entry((self.draft.holder(place), name))
                .or_insert(place);
            if heading.is_stub {
                repeated.insert(place);
            } else if first != place {
                self.report.error(self.repeated_place(place, first));
                repeated.insert(place);
                // A copied state repeats the names inside it too, yet is one mistake.
                if let Place::Node(id) = place {
                    repeated.extend(self.draft.places_in(id));
                }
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

    fn repeated_place(&self, place: Place, first: Place) -> Diagnostic {
        let (heading, earlier) = (self.draft.heading(place), self.draft.heading(first));
        let error = declared_twice(heading.name, earlier.name.span);
        let (keyword, name) = (self.draft.keyword(first), &heading.name.text);
        if earlier.mark.generation < heading.mark.generation && keyword == self.draft.keyword(place)
        {
            error.help(format!(
                "write `extend {keyword} {name}` to add to the inherited one, \
                 or `override {keyword} {name}` to replace it"
            ))
        } else {
            error.note("the states, regions and choices in one place share one set of names")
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
