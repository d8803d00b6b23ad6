//! A checked machine and its declarations.

use std::sync::Arc;

use index_vec::IndexVec;

use super::{Choice, ChoiceId, Expr, Node, NodeId, Rule, RuleId, Stmt, Type, Types, Value};
use crate::diagnostic::Code;
use crate::source::Span;

ids! {
    /// A machine of a compilation.
    MachineId,
    /// An input of a [`Machine`].
    InputId,
    /// A query of a [`Machine`].
    QueryId,
    /// A var of a [`Machine`].
    VarId,
    /// A param of a [`Machine`].
    ParamId,
    /// A `let` of a [`Machine`].
    LetId,
    /// A latch of a [`Machine`].
    LatchId,
    /// A cooldown of a [`Machine`].
    CooldownId,
    /// An event of a [`Machine`].
    EventId,
    /// An action of a [`Machine`].
    ActionId,
    /// A clip of a [`Machine`].
    ClipId,
    /// A [`Routine`] of a [`Machine`].
    RoutineId,
}

/// A machine with everything that it inherits merged in. Tables follow the order written.
#[derive(Clone, Debug)]
pub struct Machine {
    /// Its name and place.
    pub decl: Decl,
    /// Its own text, from brace to brace.
    pub body: Span,
    /// Where its own first member starts, and where a new input, var, `let` or latch would go.
    pub insertion: Option<[usize; 2]>,
    /// Whether it is `abstract`. Then it may hold stubs for what only its heirs define.
    pub is_abstract: bool,
    /// The machine that it `extends`.
    pub base: Option<MachineId>,
    /// Whether a mistake was reported in its text. Then it holds stubs, and is not lowered.
    pub has_errors: bool,
    /// The enums and host types of the whole compilation.
    pub types: Arc<Types>,
    /// The inputs.
    pub inputs: IndexVec<InputId, Input>,
    /// The queries.
    pub queries: IndexVec<QueryId, Query>,
    /// The vars.
    pub vars: IndexVec<VarId, Var>,
    /// The params.
    pub params: IndexVec<ParamId, Param>,
    /// The `let`s. One may name a later one, but none leads back to itself.
    pub lets: IndexVec<LetId, Let>,
    /// The latches.
    pub latches: IndexVec<LatchId, Latch>,
    /// The cooldowns.
    pub cooldowns: IndexVec<CooldownId, Cooldown>,
    /// The events, without `anim_end`.
    pub events: IndexVec<EventId, Message>,
    /// The actions, without `Play`.
    pub actions: IndexVec<ActionId, Message>,
    /// The clips that its states name.
    pub clips: IndexVec<ClipId, Clip>,
    /// The machine itself, then its states and regions, each followed by all that is inside it.
    pub nodes: IndexVec<NodeId, Node>,
    /// The rules of all nodes.
    pub rules: IndexVec<RuleId, Rule>,
    /// The choices. None leads back to itself.
    pub choices: IndexVec<ChoiceId, Choice>,
    /// The `fn`s, and then the shared parts of sequences. None leads back to itself.
    pub routines: IndexVec<RoutineId, Routine>,
    /// Each `assume`.
    pub assumptions: Vec<Expr>,
    /// Each `assert`.
    pub assertions: Vec<Assertion>,
}

/// What every named thing has.
#[derive(Clone, Debug)]
pub struct Decl {
    /// The name as written. That of a state's own value, or of a state, region or choice whose name
    /// repeats, follows its holder's and a dot: `Slash.Cut`.
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// Its `///` lines without the slashes, joined by line breaks; empty if there are none.
    pub doc: String,
    /// Where it comes from and what it silences.
    pub origin: Origin,
    /// The names in its `#[was(..)]`s, each with its place.
    pub former_names: Vec<(String, Span)>,
}

/// Where a member comes from, and which warnings are silenced on it.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The base machine in whose text it stands; `None` if it is the machine's own.
    pub inherited_from: Option<String>,
    /// The `#[allow]`s on it and on the states and machine around it.
    pub allowed: Vec<Code>,
}

impl Decl {
    /// Its name without its holder's.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Its name, and then its former ones.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let former = self.former_names.iter().map(|(name, _)| name.as_str());
        [self.name.as_str()].into_iter().chain(former)
    }
}

/// `input distance: f32 = 99.0`.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its name and place.
    pub decl: Decl,
    /// Its type.
    pub ty: Type,
    /// The value written, or else `false` or an enum's first variant.
    pub default: Option<Value>,
}

/// `query sight(of: Id): bool`.
#[derive(Clone, Debug)]
pub struct Query {
    /// Its name, place and parameters.
    pub message: Message,
    /// The type of its answer.
    pub ty: Type,
    /// What a script answers until told otherwise, as for an [`Input`].
    pub default: Option<Value>,
}

impl Query {
    /// Its default, or else zero.
    pub fn unanswered(&self) -> Value {
        self.default.unwrap_or(self.ty.zero())
    }

    /// As it is declared: `sight(of: Id): bool`.
    pub fn signature(&self, types: &Types) -> String {
        let head = self.message.signature(types);
        format!("{}: {}", head.trim_end_matches("()"), types.name(self.ty))
    }
}

/// `var hits: i32 = 0`.
#[derive(Clone, Debug)]
pub struct Var {
    /// Its name and place.
    pub decl: Decl,
    /// Its type.
    pub ty: Type,
    /// The value written, or else [`Type::zero`].
    pub initial: Value,
    /// Whether the game may write it too.
    pub is_public: bool,
    /// The node that declares it.
    pub owner: NodeId,
    /// Whether the compiler has added it, for a sequence or a `pick` to keep something in.
    pub is_hidden: bool,
}

/// `param speed: f32 = 2.0`.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name and place.
    pub decl: Decl,
    /// Its type.
    pub ty: Type,
    /// The node that declares it.
    pub owner: NodeId,
    /// Its value where no active state sets it.
    pub value: Value,
}

/// `let sees = distance < 10`.
#[derive(Clone, Debug)]
pub struct Let {
    /// Its name and place.
    pub decl: Decl,
    /// The node that declares it.
    pub owner: NodeId,
    /// Its text, attributes included.
    pub span: Span,
    /// The expression, which names no `elapsed`, `done` or payload.
    pub value: Expr,
    /// Whether it reads an input or a query, itself or through another `let`. If so it has no getter.
    pub reads_input: bool,
    /// Whether it reads a query, likewise.
    pub asks: bool,
    /// Whether a constant names it. That is a use, of which only the value is left.
    pub is_in_constant: bool,
    /// How large it is with each `let` in it written out.
    pub extent: Extent,
}

/// How large an expression or a target is.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// How deep its parts nest.
    pub depth: usize,
    /// How many parts it has.
    pub size: usize,
}

impl Extent {
    /// One part with nothing inside it.
    pub const LEAF: Extent = Extent { depth: 1, size: 1 };

    /// Grows by a part that stands directly inside.
    pub fn hold(&mut self, part: Extent) {
        self.depth = self.depth.max(part.depth + 1);
        self.size = self.size.saturating_add(part.size);
    }
}

/// `latch close = ON until OFF`.
#[derive(Clone, Debug)]
pub struct Latch {
    /// Its name and place.
    pub decl: Decl,
    /// What switches it on.
    pub on: Phrase,
    /// What switches it off.
    pub off: Phrase,
}

/// `C [for D]`.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// C.
    pub condition: Expr,
    /// D.
    pub lasting: Option<Expr>,
}

/// `cooldown shot = 1.5s`.
#[derive(Clone, Debug)]
pub struct Cooldown {
    /// Its name and place.
    pub decl: Decl,
    /// Read at each `start`.
    pub duration: Expr,
}

/// An event or an action.
#[derive(Clone, Debug)]
pub struct Message {
    /// Its name and place.
    pub decl: Decl,
    /// The payload.
    pub fields: Vec<Field>,
}

impl Message {
    /// As it is declared: `hit(amount: i32)`.
    pub fn signature(&self, types: &Types) -> String {
        let fields = self.fields.iter();
        let fields = fields.map(|field| format!("{}: {}", field.decl.name, types.name(field.ty)));
        format!("{}({})", self.decl.name, Vec::from_iter(fields).join(", "))
    }
}

/// One field of a payload.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name and place.
    pub decl: Decl,
    /// Its type.
    pub ty: Type,
}

/// An animation clip.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Its name, and the first place that names it.
    pub decl: Decl,
    /// Whether it is named by `loop`, and not by `play`.
    pub is_looping: bool,
    /// Its [layer](Machine::layer_of).
    pub layer: Option<String>,
}

/// Statements that are run from several places.
#[derive(Clone, Debug)]
pub struct Routine {
    /// The name and place of the `fn`, or of the sequence's state.
    pub decl: Decl,
    /// The node in whose text it stands.
    pub owner: NodeId,
    /// The parameters of a `fn`; `None` for a part of a sequence.
    pub parameters: Option<Vec<Field>>,
    /// What it does.
    pub body: Vec<Stmt>,
}

/// An `assert`.
#[derive(Clone, Debug)]
pub struct Assertion {
    /// What it says.
    pub claim: Claim,
    /// Its text.
    pub span: Span,
    /// Where it comes from and what it silences.
    pub origin: Origin,
    /// Whether it is `#[thorough]`: it is expected to need more work than a build gives it.
    pub is_thorough: bool,
}

/// What an [`Assertion`] says.
#[derive(Clone, Debug)]
pub enum Claim {
    /// `assert never EXPR`.
    Never(Expr),
    /// `assert can_reach State`.
    CanReach(NodeId),
}
