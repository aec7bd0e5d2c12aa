//! Compares expressions whatever their variables are called.

use indexmap::IndexSet;
use premsel_logic::typed::{Arena, Expr, Head, Holds, Type};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Each head with its type and its number of operands. Variables are numbered as they are met.
pub type Shape = Vec<(Head, Type, usize)>;

/// The shape, and the free variables in the order that it numbers them.
pub fn of(arena: &Arena, expr: Expr) -> (Shape, Vec<Expr>) {
    let (mut variables, mut bound) = (IndexSet::<Expr, FxBuildHasher>::default(), FxHashSet::default());
    let entry = |part| {
        let (head, operands) = (arena.head(part), arena.operands(part));
        bound.extend(operands[..head.bound(operands.len())].iter().copied());
        let head =
            if arena.is_variable(part) { Head::Variable(variables.insert_full(part).0 as u32) } else { head };
        (head, arena.type_of(part), operands.len())
    };
    let shape = arena.parts(expr, Holds::empty()).map(entry).collect();
    (shape, variables.into_iter().filter(|variable| !bound.contains(variable)).collect())
}

/// Whether they differ only in their bound variables.
pub fn are_same(arena: &Arena, left: Expr, right: Expr) -> bool {
    left == right
        || (arena.size(left) == arena.size(right)
            && arena.head(left) == arena.head(right)
            && of(arena, left) == of(arena, right))
}
