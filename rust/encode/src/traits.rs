//! A few numbers that tell what kind of problem this is. They decide which attempts come first.

use premsel_logic::typed::{Arena, Expr, Head, Holds, deeper};
use premsel_problem::{Excerpt, Result};

use crate::theory::Theory;

/// A formula with this many calls within each other has deep terms, as encodings of types and lambdas do.
const DEEP: usize = 5;

fn depth(arena: &Arena, expr: Expr) -> usize {
    let within = arena.operands(expr).iter().map(|&operand| deeper(|| depth(arena, operand))).max();
    within.unwrap_or(0) + usize::from(matches!(arena.head(expr), Head::Call(..)))
}

/// By trait: the share of the formulas that have it.
pub fn traits(excerpt: &Excerpt) -> Result<Vec<(&'static str, f32)>> {
    let Theory { arena, formulas, .. } = Theory::of(excerpt)?;
    let share = |has: &dyn Fn(Expr) -> bool| {
        formulas.iter().filter(|formula| has(formula.expr)).count() as f32 / formulas.len().max(1) as f32
    };
    let is_equation = |part| arena.head(part) == Head::Equal;
    Ok(vec![
        ("higher_order", share(&|formula| arena.holds(formula).intersects(Holds::FUNCTION))),
        ("polymorphic", share(&|formula| arena.holds(formula).intersects(Holds::POLYMORPHISM))),
        ("ground", share(&|formula| !arena.holds(formula).contains(Holds::VARIABLE))),
        ("equational", share(&|formula| arena.parts(formula, Holds::empty()).any(is_equation))),
        ("deep", share(&|formula| depth(&arena, formula) >= DEEP)),
    ])
}
