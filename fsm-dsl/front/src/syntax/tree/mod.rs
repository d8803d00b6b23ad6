//! What a file says, before any name is resolved.
//!
//! The tree holds whatever could be read. An `Error` variant or a missing part stands where a
//! syntax error has been reported already, so later stages say nothing more about it. The parser
//! does not judge where a member stands: an `input` inside a state is the model's to refuse.

mod expr;
mod member;
mod script;

use std::collections::HashSet;

pub use expr::{Assign, BinaryOp, Block, Call, Expr, ExprKind, Step, Stmt, StmtKind, UnaryOp};
pub use member::{
    Arm, Body, Choice, Field, Hook, Member, MemberKind, Message, Node, NodeKind, Odds, Phrase,
    Reuse, Rule, Setting, Target, TargetKind, Trigger, Variable, VariableKind, Wait,
};
pub use script::{Command, CommandKind, Fact, Output, Script, Subject};

use fsm_dsl_ir::source::Span;

/// A whole `.fsm` file.
#[derive(Clone, Debug, Default)]
pub struct File {
    /// What it holds, in the order written.
    pub items: Vec<Item>,
    /// Every comment, `///` lines too, in the order written.
    pub comments: Vec<Span>,
    /// Every word in text that a syntax error made the parser skip. Any of them may have been
    /// declared there, so none is worth reporting as unknown or unused.
    pub lost_words: HashSet<String>,
}

/// A name as written, without any `r#`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// The name.
    pub text: String,
    /// Its place, with any `r#`.
    pub span: Span,
}

/// `Cut`, or `Slash.Cut`: a state or a choice.
#[derive(Clone, Debug)]
pub struct Path {
    /// The first name.
    pub first: Name,
    /// The name after each dot.
    pub inner: Vec<Name>,
}

impl Path {
    /// The name of what it leads to.
    pub fn last(&self) -> &Name {
        self.inner.last().unwrap_or(&self.first)
    }
}

/// A string literal.
#[derive(Clone, Debug)]
pub struct Text {
    /// Its value, with escapes resolved.
    pub value: String,
    /// Its place, with the quotes.
    pub span: Span,
}

/// What may stand before an item, a member, a variant or a field.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// The `///` lines, each without its slashes and one space, joined by line breaks.
    pub doc: String,
    /// The names in each `#[allow(..)]`, not yet checked.
    pub allowed: Vec<Name>,
    /// The names in each `#[was(..)]`.
    pub former_names: Vec<Name>,
    /// Whether there is a `#[thorough]`.
    pub is_thorough: bool,
}

/// Something at the top of a file.
#[derive(Clone, Debug)]
pub struct Item {
    /// Its docs and `#[allow]`s.
    pub attributes: Attributes,
    /// What it is.
    pub kind: ItemKind,
    /// Its text, without the attributes.
    pub span: Span,
    /// Whether a syntax error was reported inside it.
    pub has_errors: bool,
}

/// What an [`Item`] is.
#[derive(Clone, Debug)]
pub enum ItemKind {
    /// `import "other.fsm"`.
    Import(Text),
    /// `machine Grunt { .. }`.
    Machine(Machine),
    /// `abstract state Swing { .. }`.
    AbstractState(Node),
    /// `test "name" for Grunt { .. }`.
    Test(Test),
    /// `enum Facing { .. }`.
    Enum(Enum),
    /// `type Target = Option<Entity>`.
    HostType(HostType),
    /// An `import` whose path could not be read, so any name may be declared out of sight.
    LostImport,
    /// Text that could not be read.
    Error,
}

/// `[abstract] machine Archer [extends Enemy] { .. }`.
#[derive(Clone, Debug)]
pub struct Machine {
    /// Whether it is `abstract`.
    pub is_abstract: bool,
    /// Its name.
    pub name: Name,
    /// What it `extends`.
    pub base: Option<Name>,
    /// Whether text between its name and its `{` was skipped, which may have named a base.
    pub lost_base: bool,
    /// Its members.
    pub body: Body,
}

/// `test "name" for Grunt { .. }`.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its name.
    pub name: Text,
    /// The machine that it runs.
    pub machine: Name,
    /// Its body.
    pub script: Script,
}

/// `enum Facing { Right = 0, Up = 1 }`.
#[derive(Clone, Debug)]
pub struct Enum {
    /// Its name.
    pub name: Name,
    /// The variants that could be read.
    pub variants: Vec<Variant>,
    /// Whether a syntax error may have hidden a variant.
    pub has_errors: bool,
}

/// `Up = 1`.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its docs.
    pub attributes: Attributes,
    /// Its name.
    pub name: Name,
    /// What follows `=`.
    pub number: Option<Expr>,
}

/// `type Target = Option<Entity>`.
#[derive(Clone, Debug)]
pub struct HostType {
    /// Its name.
    pub name: Name,
    /// The Rust type with tidy spacing and no comments; `None` after a syntax error.
    pub rust: Option<Text>,
}
