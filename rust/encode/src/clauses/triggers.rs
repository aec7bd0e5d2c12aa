//! Triggers of our own choosing. Z3 takes the smallest terms that hold a clause's variables, whichever
//! way the clause is meant to be used. These choices prove other theorems.

use premsel_logic::typed::{Arena, Expr, FunctionId, Head, Holds};
use rustc_hash::FxHashSet;

use super::{Clause, Literal};
use crate::Triggers;
use crate::rule::Rule;

/// Terms that must all be matched.
pub type Trigger = Vec<Expr>;

fn can_trigger(arena: &Arena, term: Expr) -> bool {
    let is_plain = |part| matches!(arena.head(part), Head::Call(..) | Head::Variable(_) | Head::Number(_));
    matches!(arena.head(term), Head::Call(..))
        && arena.holds(term).contains(Holds::VARIABLE)
        && arena.parts(term, Holds::empty()).all(is_plain)
}

/// The atoms, and the sides of the equations, of the literals that have a sign.
fn terms(arena: &Arena, clause: &Clause, is_positive: bool) -> Vec<Expr> {
    let atoms = clause.literals.iter().filter(|it| it.is_positive == is_positive).map(|it| &it.atom);
    let parts = atoms.flat_map(|atom| match arena.head(*atom) {
        Head::Equal => arena.operands(*atom),
        _ => std::slice::from_ref(atom),
    });
    parts.copied().filter(|&term| can_trigger(arena, term)).collect()
}

/// With none, Z3 chooses.
pub fn choose(arena: &Arena, clause: &Clause, wanted: Triggers) -> Vec<Trigger> {
    let candidates = match wanted {
        Triggers::Smallest => Vec::new(),
        Triggers::Forward => vec![terms(arena, clause, false)],
        Triggers::Backward => terms(arena, clause, true).into_iter().map(|term| vec![term]).collect(),
        Triggers::Largest => {
            [true, false].into_iter().flat_map(|sign| terms(arena, clause, sign)).map(|it| vec![it]).collect()
        }
    };
    let binds_all =
        |trigger: &Trigger| !trigger.is_empty() && arena.free_variables(trigger) == clause.variables;
    candidates.into_iter().filter(binds_all).collect()
}

fn functions(arena: &Arena, expr: Expr) -> impl Iterator<Item = FunctionId> {
    arena.parts(expr, Holds::empty()).filter_map(|part| match arena.head(part) {
        Head::Call(function, _) => Some(function),
        _ => None,
    })
}

/// An equation whose right side does without a function of its left side, as one that is unfolded
/// wherever the left side occurs, at no cost.
pub fn unfolding(arena: &Arena, formula: Literal) -> Option<Clause> {
    let Rule { conditions, conclusion, .. } = Rule::of(arena, formula.atom);
    let (Head::Equal | Head::Iff, &[left, right]) = (arena.head(conclusion), arena.operands(conclusion))
    else {
        return None;
    };
    let (variables, used) =
        (arena.free_variables(&[conclusion]), functions(arena, right).collect::<FxHashSet<_>>());
    let is_definition = formula.is_positive
        && conditions.is_empty()
        && can_trigger(arena, left)
        && arena.free_variables(&[left]) == variables
        && functions(arena, left).any(|function| !used.contains(&function));
    let literals = vec![Literal { is_positive: true, atom: conclusion }];
    is_definition.then(|| Clause { literals, variables, weight: 0, triggers: vec![vec![left]] })
}
