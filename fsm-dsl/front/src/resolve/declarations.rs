//! The declarations at the top of a machine.

use std::collections::HashMap;

use index_vec::IndexVec;

use super::attributes::plain_decl;
use super::checker::Site;
use super::draft::{Declaration, DraftNodeId};
use super::expr::stub;
use super::lets::lets_named;
use super::machine::Builder;
use super::report::declared_twice;
use super::scope::Want;
use crate::syntax::tree::{self, MemberKind, VariableKind};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::QUERY_PARAMETERS;
use fsm_dsl_ir::model::{
    Assertion, Claim, Cooldown, Decl, Extent, Field, Input, Latch, Let, Member, Message, Param,
    Phrase, Query, Type, Value, Var,
};
use fsm_dsl_ir::source::Span;

impl<'t> Builder<'_, 't> {
    /// Enters each declaration with its name and written type, and stubs for its expressions.
    pub fn declare(&mut self) -> Vec<(Member, &'t MemberKind)> {
        let draft = self.draft;
        let around = &draft.nodes[DraftNodeId::ROOT].heading.mark.allowed;
        let mut declared = Vec::new();
        for Declaration {
            heading,
            kind,
            span,
        } in &draft.declarations
        {
            let decl = draft.decl(heading, around);
            let blank = stub(Type::Error, decl.span);
            let member = match kind {
                MemberKind::Variable(variable) => self.declare_variable(decl, variable),
                MemberKind::Let(..) => Member::Let(self.machine.lets.push(Let {
                    decl,
                    span: *span,
                    value: blank,
                    reads_input: false,
                    asks: false,
                    is_in_constant: false,
                    extent: Extent::LEAF,
                })),
                MemberKind::Latch(..) => {
                    let on = Phrase {
                        condition: blank,
                        lasting: None,
                    };
                    Member::Latch(self.machine.latches.push(Latch {
                        decl,
                        off: on.clone(),
                        on,
                    }))
                }
                MemberKind::Cooldown(..) => {
                    Member::Cooldown(self.machine.cooldowns.push(Cooldown {
                        decl,
                        duration: blank,
                    }))
                }
                MemberKind::Event(written) => {
                    let event = self.message(decl, written);
                    Member::Event(self.machine.events.push(event))
                }
                MemberKind::Action(written) => {
                    let action = self.message(decl, written);
                    Member::Action(self.machine.actions.push(action))
                }
                _ => continue,
            };
            self.define(heading, member);
            declared.push((member, *kind));
        }
        declared
    }

    fn declare_variable(&mut self, decl: Decl, written: &tree::Variable) -> Member {
        let mut ty = self.types.resolve(written.ty.as_ref(), self.report);
        let default = matches!(ty, Type::Bool | Type::Enum(_) | Type::Error).then(|| ty.zero());
        if let Some(message) = &written.message {
            if message.fields.len() > QUERY_PARAMETERS {
                let title = format!("a query has at most {QUERY_PARAMETERS} parameters");
                let error = Diagnostic::new(Code::Limit, decl.span, title);
                self.report
                    .error(error.help("pass several as one value of a Rust type"));
            }
            let message = self.message(decl, message);
            return Member::Query(self.machine.queries.push(Query {
                message,
                ty,
                default,
            }));
        }
        match written.kind {
            VariableKind::Input | VariableKind::Query => {
                Member::Input(self.machine.inputs.push(Input { decl, ty, default }))
            }
            VariableKind::Var | VariableKind::PublicVar => {
                Member::Var(self.machine.vars.push(Var {
                    decl,
                    ty,
                    initial: ty.zero(),
                    is_public: written.kind == VariableKind::PublicVar,
                }))
            }
            VariableKind::Param => {
                let span = written.ty.as_ref().map_or(decl.span, |name| name.span);
                if let Some(error) = self.misfit_param(&decl, ty, span) {
                    self.report.error(error);
                    ty = Type::Error;
                }
                Member::Param(self.machine.params.push(Param {
                    decl,
                    ty,
                    value: ty.zero(),
                }))
            }
        }
    }

    fn misfit_param(&self, decl: &Decl, ty: Type, span: Span) -> Option<Diagnostic> {
        if let Type::Host(_) = ty {
            let error = Diagnostic::new(Code::Type, span, "a param cannot have a host type");
            return Some(
                error.help("only the game can make such a value, so make this an `input`"),
            );
        }
        let inherited = self.base?.params.get(self.machine.params.next_idx())?;
        if ty == inherited.ty || ty == Type::Error || inherited.ty == Type::Error {
            return None;
        }
        let name = self.machine.types.name(inherited.ty);
        let title = format!("`{}` must keep its inherited type, `{name}`", decl.name);
        Some(
            Diagnostic::new(Code::Type, span, title)
                .related(inherited.decl.span, "inherited from here"),
        )
    }

    fn message(&mut self, decl: Decl, written: &tree::Message) -> Message {
        let mut names = HashMap::new();
        let mut fields = Vec::new();
        for field in &written.fields {
            let decl = plain_decl(&field.name, &field.attributes, self.report);
            if let Some(first) = names.insert(&field.name.text, field.name.span) {
                self.report.error(declared_twice(&field.name, first));
            }
            let ty = self.types.resolve(field.ty.as_ref(), self.report);
            fields.push(Field { decl, ty });
        }
        Message { decl, fields }
    }

    /// Fills in the expressions of the declarations.
    pub fn check_declarations(&mut self, declared: &[(Member, &MemberKind)]) {
        let lets = declared.iter().filter_map(|(_, kind)| match kind {
            MemberKind::Let(_, value) => Some(value),
            _ => None,
        });
        self.check_lets(&IndexVec::from_iter(lets));
        for &declaration in declared {
            match declaration {
                (
                    member,
                    MemberKind::Variable(tree::Variable {
                        value: Some(value), ..
                    }),
                ) => self.check_value(member, value),
                (Member::Latch(id), MemberKind::Latch(_, phrases)) => {
                    let mut checker = self.checker(Site::Stateless("a latch"));
                    let [on, off] = phrases.each_ref().map(|phrase| checker.phrase(phrase));
                    let latch = &mut self.machine.latches[id];
                    (latch.on, latch.off) = (on, off);
                }
                (Member::Cooldown(id), MemberKind::Cooldown(_, duration)) => {
                    let mut checker = self.checker(Site::Stateless("a cooldown"));
                    self.machine.cooldowns[id].duration = checker.expr(duration, Type::Duration);
                }
                _ => {}
            }
        }
    }

    fn check_value(&mut self, member: Member, written: &tree::Expr) {
        match member {
            Member::Input(id) => {
                self.machine.inputs[id].default =
                    Some(self.constant(written, self.machine.inputs[id].ty))
            }
            Member::Query(id) => {
                self.machine.queries[id].default =
                    Some(self.constant(written, self.machine.queries[id].ty))
            }
            Member::Var(id) => {
                self.machine.vars[id].initial = self.constant(written, self.machine.vars[id].ty)
            }
            Member::Param(id) => {
                self.machine.params[id].value = self.constant(written, self.machine.params[id].ty)
            }
            _ => {}
        }
    }

    /// The value of a constant expression, or a stub.
    pub fn constant(&mut self, written: &tree::Expr, ty: Type) -> Value {
        for (id, _) in lets_named(written, &self.scope) {
            self.machine.lets[id].is_in_constant = true;
        }
        let mut checker = self.checker(Site::Stateless("a constant"));
        checker.constant(written, ty).unwrap_or(ty.zero())
    }

    /// Adds each `assume` and `assert`.
    pub fn check_claims(&mut self) {
        let draft = self.draft;
        for (member, mark) in &draft.claims {
            let claim = match &member.kind {
                MemberKind::Assume(condition) => {
                    let assumption = self
                        .checker(Site::Stateless("an `assume`"))
                        .expr(condition, Type::Bool);
                    self.machine.assumptions.push(assumption);
                    continue;
                }
                MemberKind::AssertNever(condition) => {
                    Claim::Never(self.checker(Site::Assertion).expr(condition, Type::Bool))
                }
                MemberKind::AssertCanReach(name) => {
                    match self.checker(Site::Assertion).find(Want::State, name) {
                        Some(Member::Node(state)) => Claim::CanReach(state),
                        _ => continue,
                    }
                }
                _ => continue,
            };
            let origin = draft.origin(mark, &draft.nodes[DraftNodeId::ROOT].heading.mark.allowed);
            self.machine.assertions.push(Assertion {
                claim,
                span: member.span,
                origin,
            });
        }
    }
}
