//! The vars that sequences and picks keep things in.

use std::collections::HashMap;

use index_vec::Idx;

use fsm_dsl_ir::model::{Decl, Expr, ExprKind, Machine, NodeId, Origin, Type, Var, VarId};
use fsm_dsl_ir::source::Span;

/// Those that will follow the declared ones.
#[derive(Default)]
pub struct HiddenVars {
    pub vars: Vec<Var>,
    /// The positions of those that were given each name.
    named: HashMap<String, Vec<usize>>,
}

/// A name that a node gives, as all of the machine knows it.
pub fn qualified(machine: &Machine, owner: NodeId, name: &str) -> String {
    match owner {
        NodeId::ROOT => name.to_owned(),
        _ => format!("{}.{name}", machine.name_of(owner)),
    }
}

/// A read of a var.
pub fn read(var: VarId, ty: Type, span: Span) -> Expr {
    Expr {
        kind: ExprKind::Var(var),
        ty,
        span,
    }
}

impl HiddenVars {
    /// The var for the rounds that are left of a `repeat`. Those at one depth share it.
    pub fn rounds(&mut self, machine: &Machine, node: NodeId, depth: usize, span: Span) -> VarId {
        self.share(machine, node, &format!("rounds {depth}"), Type::Int, span)
    }

    /// A new one. `words` has a space in it, so that no declared name is the same.
    pub fn add(
        &mut self,
        machine: &Machine,
        owner: NodeId,
        words: &str,
        ty: Type,
        span: Span,
    ) -> VarId {
        let mut name = qualified(machine, owner, words);
        let alike = self.named.entry(name.clone()).or_default();
        alike.push(self.vars.len());
        if alike.len() > 1 {
            name = format!("{name} ({})", alike.len());
        }
        self.vars.push(Var {
            decl: Decl {
                name,
                span,
                doc: String::new(),
                origin: Origin::default(),
                former_names: Vec::new(),
            },
            ty,
            initial: ty.zero(),
            is_public: false,
            owner,
            is_hidden: true,
        });
        VarId::from_usize(machine.vars.len() + self.vars.len() - 1)
    }

    /// The same for uses that are never live together, and so can share one.
    pub fn share(
        &mut self,
        machine: &Machine,
        owner: NodeId,
        words: &str,
        ty: Type,
        span: Span,
    ) -> VarId {
        let mut alike = self
            .named
            .get(&qualified(machine, owner, words))
            .into_iter()
            .flatten();
        match alike.find(|&&at| self.vars[at].ty == ty) {
            Some(at) => VarId::from_usize(machine.vars.len() + at),
            None => self.add(machine, owner, words, ty, span),
        }
    }
}
