//! Code that forks and never joins.

use fsm_dsl_ir::program::{Block, Expr, Stmt, Wait};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tree<L> {
    /// Runs the code, and then takes an arm by an `If` or a `Pick` whose own blocks are empty.
    Fork(Block, Stmt, Vec<Tree<L>>),
    Leaf(L),
}

impl<L: PartialEq> Tree<L> {
    pub fn test(condition: Expr, then: Self, otherwise: Self) -> Self {
        match condition {
            Expr::Const(value) if value.is_true() => then,
            Expr::Const(_) => otherwise,
            _ if then == otherwise => then,
            _ => Self::Fork(Block::new(), test(condition), vec![then, otherwise]),
        }
    }
}

impl<L> Tree<L> {
    /// The condition and the arms, if nothing is done before the condition is tested.
    pub fn as_test(&self) -> Option<(&Expr, &Self, &Self)> {
        match self {
            Self::Fork(code, Stmt::If(condition, ..), arms) if code.is_empty() => {
                Some((condition, &arms[0], &arms[1]))
            }
            _ => None,
        }
    }

    pub fn leaves(&self) -> Vec<&L> {
        match self {
            Self::Fork(_, _, arms) => arms.iter().flat_map(Self::leaves).collect(),
            Self::Leaf(leaf) => vec![leaf],
        }
    }

    /// The same forks with other leaves, if there is one for each.
    pub fn try_map<T>(&self, map: &impl Fn(&L) -> Option<T>) -> Option<Tree<T>> {
        Some(match self {
            Self::Fork(code, fork, arms) => {
                let arms = arms.iter().map(|arm| arm.try_map(map));
                Tree::Fork(code.clone(), fork.clone(), arms.collect::<Option<_>>()?)
            }
            Self::Leaf(leaf) => Tree::Leaf(map(leaf)?),
        })
    }

    /// The statements of the forks, and not of the leaves.
    pub fn statements(&self) -> Vec<&Stmt> {
        let Self::Fork(code, fork, arms) = self else {
            return Vec::new();
        };
        let inner = arms.iter().flat_map(Self::statements);
        code.iter().chain([fork]).chain(inner).collect()
    }
}

/// An `If` for a [`Tree::Fork`].
pub(super) fn test(condition: Expr) -> Stmt {
    Stmt::If(condition, Block::new(), Block::new())
}

/// Visits the parts of a folded expression that have no operands.
pub(super) fn edit_terms(expr: &mut Expr, edit: &mut impl FnMut(&mut Expr)) {
    let operands = match expr {
        Expr::Not(operand) => std::slice::from_mut(&mut **operand),
        Expr::Compare(_, operands) => &mut operands[..],
        Expr::If(_, operands) => &mut operands[..],
        Expr::All(operands)
        | Expr::Any(operands)
        | Expr::ByState(_, operands)
        | Expr::Apply(_, operands) => operands,
        _ => return edit(expr),
    };
    for operand in operands {
        edit_terms(operand, edit);
    }
}

/// [`Stmt::exprs`], of the statements that a tree can hold.
pub(super) fn exprs_mut(stmt: &mut Stmt) -> Vec<&mut Expr> {
    match stmt {
        Stmt::If(value, ..) | Stmt::Set(_, value) | Stmt::Arm(_, Wait::Exactly(value)) => {
            vec![value]
        }
        Stmt::Arm(_, Wait::Between(low, high)) => vec![low, high],
        Stmt::Draw(range, _) => range.iter_mut().collect(),
        Stmt::Pick(arms, _) => arms.iter_mut().map(|(weight, _)| weight).collect(),
        Stmt::Ask(_, values, _) | Stmt::Call(_, values) => values.iter_mut().collect(),
        _ => Vec::new(),
    }
}
