//! The declarations at the top of a machine.

use std::collections::HashMap;

use index_vec::IndexVec;

use super::attributes::plain_decl;
use super::checker::Site;
use super::draft::{Declaration, DraftNodeId};
use super::expr::stub;
use super::hidden::qualified;
use super::lets::lets_named;
use super::machine::Builder;
use super::numbering::Drafts;
use super::report::declared_twice;
use super::scope::Want;
use crate::syntax::tree::{self, MemberKind, VariableKind};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::QUERY_PARAMETERS;
use fsm_dsl_ir::model::{
    Assertion, Claim, Cooldown, Decl, Extent, Field, Input, Latch, Let, Member, Message, NodeId,
    Param, Phrase, Query, Routine, Type, Value, Var,
};

impl<'t> Builder<'_, 't> {
    /// Enters each declaration with its name and written type, and stubs for its expressions.
    pub fn declare(&mut self, drafts: &Drafts<'_, 't>) -> Vec<(Member, &'t MemberKind)> {
        let mut declared = Vec::new();
        for &(owner, node, ref around) in &drafts.nodes {
            for Declaration {
                heading,
                kind,
                span,
            } in &node.declarations
            {
                let mut decl = self.draft.decl(heading, around);
                decl.name = qualified(&self.machine, owner, &decl.name);
                let blank = stub(Type::Error, decl.span);
                let member = match kind {
                    MemberKind::Variable(variable) => self.declare_variable(decl, owner, variable),
                    MemberKind::Let(..) => Member::Let(self.machine.lets.push(Let {
                        decl,
                        owner,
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
                    MemberKind::Routine(written, _) => {
                        let Message { decl, fields } = self.message(decl, written);
                        Member::Routine(self.machine.routines.push(Routine {
                            decl,
                            owner,
                            parameters: Some(fields),
                            body: Vec::new(),
                        }))
                    }
                    _ => continue,
                };
                self.define(heading, member);
                declared.push((member, *kind));
            }
        }
        declared
    }

    fn declare_variable(&mut self, decl: Decl, owner: NodeId, written: &tree::Variable) -> Member {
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
                    owner,
                    is_hidden: false,
                }))
            }
            VariableKind::Param => {
                if let (Type::Host(_), Some(name)) = (ty, &written.ty) {
                    let error =
                        Diagnostic::new(Code::Type, name.span, "a param cannot have a host type");
                    self.report.error(
                        error.help("only the game can make such a value, so make this an `input`"),
                    );
                    ty = Type::Error;
                }
                Member::Param(self.machine.params.push(Param {
                    decl,
                    ty,
                    owner,
                    value: ty.zero(),
                }))
            }
        }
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
                    Some(self.constant(written, NodeId::ROOT, self.machine.inputs[id].ty))
            }
            Member::Query(id) => {
                self.machine.queries[id].default =
                    Some(self.constant(written, NodeId::ROOT, self.machine.queries[id].ty))
            }
            Member::Var(id) => {
                let Var { owner, ty, .. } = self.machine.vars[id];
                self.machine.vars[id].initial = self.constant(written, owner, ty);
            }
            Member::Param(id) => {
                let Param { owner, ty, .. } = self.machine.params[id];
                self.machine.params[id].value = self.constant(written, owner, ty);
            }
            _ => {}
        }
    }

    /// The value of a constant expression, or a stub.
    fn constant(&mut self, written: &tree::Expr, owner: NodeId, ty: Type) -> Value {
        for (id, _) in lets_named(written, owner, &self.scope) {
            self.machine.lets[id].is_in_constant = true;
        }
        let mut checker = self.checker(Site::Stateless("a constant")).within(owner);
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
                    match self.checker(Site::Assertion).find_path(Want::State, name) {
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
                is_thorough: member.attributes.is_thorough,
            });
        }
    }
}
