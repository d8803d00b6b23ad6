//! The members of machines, states and regions.

use super::{Attributes, Block, Enum, Expr, HostType, Name, Path};
use fsm_dsl_ir::source::Span;

/// `{ members }`.
#[derive(Clone, Debug)]
pub struct Body {
    /// The members, in the order written.
    pub members: Vec<Member>,
    /// Its text, with the braces.
    pub span: Span,
}

/// Something inside a machine, state or region.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its docs and `#[allow]`s.
    pub attributes: Attributes,
    /// What it is.
    pub kind: MemberKind,
    /// Its text, without the attributes or a `;`.
    pub span: Span,
}

/// What a [`Member`] is.
#[derive(Clone, Debug)]
pub enum MemberKind {
    /// An `input`, `query`, `var` or `param`.
    Variable(Variable),
    /// `let sees = distance < 10`.
    Let(Name, Expr),
    /// `latch close = ON until OFF`.
    Latch(Name, Box<[Phrase; 2]>),
    /// `cooldown shot = 1.5s`.
    Cooldown(Name, Expr),
    /// `event hit(amount: i32)`.
    Event(Message),
    /// `action fire(power: f32)`.
    Action(Message),
    /// `enum Facing { .. }`.
    Enum(Enum),
    /// `type Target = Option<Entity>`.
    HostType(HostType),
    /// `assume EXPR`.
    Assume(Expr),
    /// `assert never EXPR`.
    AssertNever(Expr),
    /// `assert can_reach State`.
    AssertCanReach(Path),
    /// A state or a region.
    Node(Node),
    /// `abstract state Swing { .. }`.
    AbstractState(Node),
    /// `do { .. }`.
    Sequence(Block),
    /// `fn jump(how: Leap) { .. }`. It has no block after a syntax error.
    Routine(Message, Option<Block>),
    /// `pause while C`.
    Pause(Expr),
    /// `choice Decide { .. }`.
    Choice(Choice),
    /// `enter { }`, `update { }` or `exit { }`.
    Hook(Hook, Block),
    /// `with speed = 5.0, rest = 1s`.
    With(Vec<Setting>),
    /// `play hurt`.
    Play(Name),
    /// `loop walk`.
    Loop(Name),
    /// An `on`, `when`, `else`, `after` or `every`.
    Rule(Box<Rule>),
    /// Text that could not be read.
    Error,
}

/// `input distance: f32 = 99.0`, and likewise `query`, `var` and `param`.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its keyword.
    pub kind: VariableKind,
    /// Its name.
    pub name: Name,
    /// The name again with the parameters, for a query.
    pub message: Option<Message>,
    /// Its type; `None` after a syntax error.
    pub ty: Option<Name>,
    /// What follows `=`. A `param` always has it.
    pub value: Option<Expr>,
}

/// The keyword of a [`Variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// `input`.
    Input,
    /// `query`.
    Query,
    /// `var`.
    Var,
    /// `pub var`.
    PublicVar,
    /// `param`.
    Param,
}

/// An event or an action. The parentheses of an empty payload are optional.
#[derive(Clone, Debug)]
pub struct Message {
    /// Its name.
    pub name: Name,
    /// The fields that could be read.
    pub fields: Vec<Field>,
    /// Whether a syntax error may have hidden a field.
    pub has_errors: bool,
}

/// `amount: i32`.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its docs.
    pub attributes: Attributes,
    /// Its name.
    pub name: Name,
    /// Its type; `None` after a syntax error.
    pub ty: Option<Name>,
}

/// A state or a region.
#[derive(Clone, Debug)]
pub struct Node {
    /// Which of the two it is.
    pub kind: NodeKind,
    /// The word `extend` or `override`.
    pub reuse: Option<(Reuse, Span)>,
    /// The word `initial`, which only a state has.
    pub initial: Option<Span>,
    /// The word `final`, which only a state has.
    pub is_final: Option<Span>,
    /// The word `one_way`, which only a region has.
    pub one_way: Option<Span>,
    /// Its name.
    pub name: Name,
    /// The abstract state that it `extends`.
    pub base: Option<Name>,
    /// Its members.
    pub body: Body,
}

/// The keyword of a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `state`.
    State,
    /// `region`.
    Region,
}

/// How an heir changes what it inherits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// `extend`.
    Extend,
    /// `override`.
    Override,
}

/// `choice Decide { when C -> TARGET .. else -> TARGET }`.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The word `extend` or `override`.
    pub reuse: Option<(Reuse, Span)>,
    /// Its name.
    pub name: Name,
    /// The arms that could be read. The parser does not check that just the last is an `else`.
    pub arms: Vec<Arm>,
    /// Whether a syntax error may have hidden an arm.
    pub has_errors: bool,
}

/// One line of a [`Choice`].
#[derive(Clone, Debug)]
pub struct Arm {
    /// Its docs and `#[allow]`s.
    pub attributes: Attributes,
    /// What follows `when`; `None` for `else`.
    pub condition: Option<Expr>,
    /// What follows `->`.
    pub target: Target,
    /// Its block.
    pub block: Option<Block>,
    /// Its text before the block.
    pub span: Span,
}

/// When a state's block runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// `enter`.
    Enter,
    /// `update`.
    Update,
    /// `exit`.
    Exit,
}

/// `speed = 5.0`, in a `with` or a script's `set`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// What is set.
    pub name: Name,
    /// The arguments of a query, if there are parentheses.
    pub arguments: Option<Vec<Expr>>,
    /// Its value.
    pub value: Expr,
    /// What follows each `then`.
    pub later: Vec<Expr>,
}

/// `C [for D]`.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// C.
    pub condition: Expr,
    /// D.
    pub lasting: Option<Expr>,
}

/// An `on`, `when`, `else`, `after` or `every`. It has a target, a block or both.
#[derive(Clone, Debug)]
pub struct Rule {
    /// When it is tried.
    pub trigger: Trigger,
    /// Whether it is a `default on`.
    pub is_default: bool,
    /// The `if` of an `on`, `after` or `every`.
    pub guard: Option<Expr>,
    /// Its text before the `->` or the block.
    pub head: Span,
    /// What follows `->`. An `else` always has it.
    pub target: Option<Target>,
    /// Its block.
    pub block: Option<Block>,
}

/// When a [`Rule`] is tried.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// `on hit(amount)`, and `on anim_end`.
    On {
        /// The event.
        event: Name,
        /// The names in parentheses, if there are parentheses. A name may be `_`.
        bindings: Option<Vec<Name>>,
    },
    /// `when C [for D]`.
    When(Phrase),
    /// `else`.
    Else,
    /// `after D`.
    After(Wait),
    /// `every D`.
    Every(Wait),
}

/// The D of an `after` or `every`.
#[derive(Clone, Debug)]
pub enum Wait {
    /// `2s`.
    Exactly(Expr),
    /// `1s..3s`.
    Between(Expr, Expr),
}

/// What follows `->`.
#[derive(Clone, Debug)]
pub struct Target {
    /// Where it leads.
    pub kind: TargetKind,
    /// Its text.
    pub span: Span,
}

/// Where a [`Target`] leads.
#[derive(Clone, Debug)]
pub enum TargetKind {
    /// A state or a choice.
    Name(Path),
    /// `resume [shallow] Name`.
    Resume {
        /// The state.
        name: Path,
        /// Whether `shallow` is written.
        shallow: bool,
    },
    /// `stay`.
    Stay,
    /// `pick { 3: Slash, 1: stay }`, with at least one entry.
    Pick(Vec<Odds>),
    /// `best { hunger: Eat, 0.1: Wander }`, likewise.
    Best(Vec<Odds>),
    /// Text that could not be read.
    Error,
}

/// `3 if streak < 2: Slash { .. }`.
#[derive(Clone, Debug)]
pub struct Odds {
    /// The weight or the score.
    pub value: Expr,
    /// Its `if`.
    pub guard: Option<Expr>,
    /// Where it leads.
    pub target: Target,
    /// Its block.
    pub block: Option<Block>,
    /// Its text before the block.
    pub span: Span,
}
