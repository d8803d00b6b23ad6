//! A machine's text with all that it inherits merged in, before any name in it is resolved.

use std::collections::{HashMap, HashSet};

use index_vec::IndexVec;

use super::abstract_states::AbstractState;
use super::scope::Space;
use super::types::LocalTypes;
use crate::syntax::tree::{self, MemberKind, Name};
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::model::{Decl, NodeKind, Origin};
use fsm_dsl_ir::sort::sort;
use fsm_dsl_ir::source::Span;

fsm_dsl_ir::ids! {
    /// A node of a [`Draft`].
    DraftNodeId,
    /// A choice of a [`Draft`].
    DraftChoiceId,
}

impl DraftNodeId {
    /// The machine itself.
    pub const ROOT: Self = Self(0);
}

/// A machine's position in its line of descent: 0 for the one that extends nothing.
pub type Layer = usize;

/// A number for each body of text that can replace what earlier ones declare: a machine's, and each
/// of those that a state with `extends` is made of.
pub type Generation = usize;

/// The merged text. An heir's draft starts as a copy of its base's.
#[derive(Clone, Default)]
pub struct Draft<'t> {
    /// The name of each layer's machine; the last is this one.
    pub layers: Vec<&'t Name>,
    /// The bytes of all layers.
    pub bytes: usize,
    /// Whether some of the text is missing, so that any name may have been declared.
    pub is_partial: bool,
    /// The types that the layers declare.
    pub types: LocalTypes,
    /// The abstract states that the layers declare.
    pub abstract_states: HashMap<&'t str, AbstractState<'t>>,
    generations: Generation,
    /// The names whose meaning an error has left open.
    pub doubtful: HashSet<(Space, &'t str)>,
    /// Each `assume` and `assert`.
    pub claims: Vec<(&'t tree::Member, Mark)>,
    /// The nodes. Those that an `override` has replaced are no longer reached from the root.
    pub nodes: IndexVec<DraftNodeId, DraftNode<'t>>,
    /// The choices, likewise.
    pub choices: IndexVec<DraftChoiceId, DraftChoice<'t>>,
    /// The states, regions and choices of each name.
    pub places: HashMap<&'t str, Vec<Place>>,
}

/// A state, a region or a choice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Node(DraftNodeId),
    Choice(DraftChoiceId),
}

/// Where a member is written, and the `#[allow]`s on it.
#[derive(Clone, Default)]
pub struct Mark {
    pub layer: Layer,
    pub generation: Generation,
    pub allowed: Allowed,
}

/// Each silenced warning, and the last layer whose text it is silenced in: a base's `#[allow]`
/// does not reach what an heir adds.
pub type Allowed = Vec<(Code, Layer)>;

/// What every named part has.
#[derive(Clone)]
pub struct Heading<'t> {
    pub name: &'t Name,
    pub doc: String,
    pub former_names: Vec<(String, Span)>,
    pub mark: Mark,
    /// The name of the inherited declaration that it took the place of.
    pub replaces: Option<Span>,
    /// Its name in each `extend`.
    pub mentions: Vec<Span>,
    /// Whether it is only kept so that its text is checked: nothing is said about where it stands.
    pub is_stub: bool,
}

#[derive(Clone)]
pub struct Declaration<'t> {
    pub heading: Heading<'t>,
    pub kind: &'t MemberKind,
    pub span: Span,
}

#[derive(Clone)]
pub struct DraftNode<'t> {
    pub heading: Heading<'t>,
    pub kind: NodeKind,
    pub parent: Option<DraftNodeId>,
    pub children: Vec<DraftNodeId>,
    /// Its first child or choice of each name.
    pub places: HashMap<&'t str, Place>,
    /// Its inputs, vars, params, lets, latches, cooldowns, events, actions and fns.
    pub declarations: Vec<Declaration<'t>>,
    /// The position of each in `declarations`.
    pub declared: HashMap<(Space, &'t str), usize>,
    /// The child marked `initial`, with the place and generation of that word.
    pub initial: Option<(DraftNodeId, Span, Generation)>,
    pub pauses: Vec<&'t tree::Expr>,
    pub sequence: Option<DraftSequence<'t>>,
    pub hooks: Vec<(tree::Hook, &'t tree::Block, Span)>,
    pub settings: Vec<(&'t tree::Setting, Generation)>,
    pub clip: Option<DraftClip<'t>>,
    pub rules: Vec<DraftRule<'t>>,
    pub choices: Vec<DraftChoiceId>,
}

#[derive(Clone)]
pub struct DraftClip<'t> {
    pub heading: Heading<'t>,
    pub is_looping: bool,
}

#[derive(Clone)]
pub struct DraftSequence<'t> {
    pub block: &'t tree::Block,
    pub span: Span,
    pub mark: Mark,
    /// What its `play`s and `loop`s name.
    pub clips: Vec<DraftClip<'t>>,
}

#[derive(Clone)]
pub struct DraftRule<'t> {
    pub rule: &'t tree::Rule,
    pub span: Span,
    pub mark: Mark,
}

#[derive(Clone)]
pub struct DraftChoice<'t> {
    pub heading: Heading<'t>,
    pub holder: DraftNodeId,
    pub arms: Vec<(&'t tree::Arm, Mark)>,
    /// Whether a syntax error may have hidden an arm.
    pub has_errors: bool,
}

impl<'t> DraftNode<'t> {
    pub fn new(heading: Heading<'t>, kind: NodeKind, parent: Option<DraftNodeId>) -> Self {
        Self {
            heading,
            kind,
            parent,
            children: Vec::new(),
            places: HashMap::new(),
            declarations: Vec::new(),
            declared: HashMap::new(),
            initial: None,
            pauses: Vec::new(),
            sequence: None,
            hooks: Vec::new(),
            settings: Vec::new(),
            clip: None,
            rules: Vec::new(),
            choices: Vec::new(),
        }
    }

    /// Its own clip, and those of its sequence.
    pub fn clips(&self) -> impl Iterator<Item = &DraftClip<'t>> {
        self.clip
            .iter()
            .chain(self.sequence.iter().flat_map(|it| &it.clips))
    }
}

impl<'t> Draft<'t> {
    /// The layer of the machine's own text.
    pub fn layer(&self) -> Layer {
        self.layers.len() - 1
    }

    pub fn next_generation(&mut self) -> Generation {
        self.generations += 1;
        self.generations
    }

    /// A node, its parent, and so on up to the machine itself.
    pub fn lineage(&self, node: DraftNodeId) -> impl Iterator<Item = DraftNodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The node that a place stands in.
    pub fn holder(&self, place: Place) -> DraftNodeId {
        match place {
            Place::Node(id) => self.nodes[id].parent.unwrap_or(DraftNodeId::ROOT),
            Place::Choice(id) => self.choices[id].holder,
        }
    }

    /// The states, regions and choices inside a node, however deep.
    pub fn places_in(&self, node: DraftNodeId) -> Vec<Place> {
        let (mut places, mut pending) = (Vec::new(), vec![node]);
        while let Some(id) = pending.pop() {
            let node = &self.nodes[id];
            places.extend(node.choices.iter().copied().map(Place::Choice));
            places.extend(node.children.iter().copied().map(Place::Node));
            pending.extend(&node.children);
        }
        places
    }

    pub fn heading(&self, place: Place) -> &Heading<'t> {
        match place {
            Place::Node(id) => &self.nodes[id].heading,
            Place::Choice(id) => &self.choices[id].heading,
        }
    }

    /// The keyword that declares a place.
    pub fn keyword(&self, place: Place) -> &'static str {
        match place {
            Place::Node(id) => self.nodes[id].kind.keyword(),
            Place::Choice(_) => "choice",
        }
    }

    /// The origin of a member that stands inside the `#[allow]`s `around`.
    pub fn origin(&self, mark: &Mark, around: &Allowed) -> Origin {
        let in_reach = around
            .iter()
            .chain(&mark.allowed)
            .filter(|(_, last)| mark.layer <= *last);
        let mut allowed: Vec<_> = in_reach.map(|&(code, _)| code).collect();
        sort(&mut allowed);
        allowed.dedup();
        let base = (mark.layer < self.layer()).then(|| self.layers[mark.layer]);
        Origin {
            inherited_from: base.map(|name| name.text.clone()),
            allowed,
        }
    }

    pub fn decl(&self, heading: &Heading, around: &Allowed) -> Decl {
        Decl {
            name: heading.name.text.clone(),
            span: heading.name.span,
            doc: heading.doc.clone(),
            origin: self.origin(&heading.mark, around),
            former_names: heading.former_names.clone(),
        }
    }
}

/// Both lists of silenced warnings, with no repeats.
pub fn joined(outer: &Allowed, inner: &Allowed) -> Allowed {
    let mut both = [&outer[..], inner].concat();
    sort(&mut both);
    both.dedup();
    both
}
