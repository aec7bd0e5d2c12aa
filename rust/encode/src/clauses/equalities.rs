//! No trigger can be an equation, so an axiom such as extensionality would never fire.
//!
//! The goal's disequations are therefore spelled with a predicate that means equality, and so is a copy
//! of each clause that can refute one.

use indexmap::IndexMap;
use premsel_logic::typed::{Arena, FunctionId, Head, Type};
use rustc_hash::FxBuildHasher;

use super::{Clause, Literal};
use crate::theory::Theory;

/// By sort: its predicate.
#[derive(Default)]
pub struct Equalities(IndexMap<Type, FunctionId, FxBuildHasher>);

/// For an equation in an uninterpreted sort: whether a side is a variable.
fn has_variable_side(arena: &Arena, literal: &Literal) -> Option<bool> {
    let sides = arena.operands(literal.atom);
    let is_spellable = arena.head(literal.atom) == Head::Equal && !arena.type_of(sides[0]).is_numeric();
    is_spellable.then(|| sides.iter().any(|&side| arena.is_variable(side)))
}

impl Equalities {
    /// The clause, and its copy if it needs one.
    pub fn variants(
        &mut self,
        theory: &mut Theory,
        clause: Clause,
        is_goal: bool,
    ) -> impl Iterator<Item = Clause> + use<> {
        let is_wanted = |arena: &Arena, literal: &Literal| {
            is_goal && !literal.is_positive && has_variable_side(arena, literal) == Some(false)
        };
        let is_offered = |arena: &Arena, literal: &Literal| {
            literal.is_positive
                && has_variable_side(arena, literal) == Some(true)
                && arena.free_variables(&[literal.atom]) == clause.variables
        };
        let needs_copy = clause.literals.iter().any(|literal| is_offered(&theory.arena, literal));
        let copy = needs_copy.then(|| self.spelled(theory, clause.clone(), is_offered));
        std::iter::once(self.spelled(theory, clause, is_wanted)).chain(copy)
    }

    fn spelled(
        &mut self,
        theory: &mut Theory,
        mut clause: Clause,
        is_chosen: impl Fn(&Arena, &Literal) -> bool,
    ) -> Clause {
        for literal in &mut clause.literals {
            if is_chosen(&theory.arena, literal) {
                let (_, sides) = theory.arena.open(literal.atom);
                let ty = theory.arena.type_of(sides[0]);
                let equal = *self
                    .0
                    .entry(ty)
                    .or_insert_with(|| theory.helper("equal", &[], &[ty, ty], Type::BOOLEAN));
                literal.atom = theory.arena.call(equal, Type::NO_ARGUMENTS, &sides);
            }
        }
        clause
    }

    /// The literal with an equation in place of such a predicate.
    pub fn unspelled(&self, arena: &mut Arena, literal: Literal) -> Literal {
        match arena.open(literal.atom) {
            (Head::Call(function, _), sides) if self.0.values().any(|&equal| equal == function) => {
                Literal { atom: arena.equal(sides[0], sides[1]), ..literal }
            }
            _ => literal,
        }
    }

    /// What each predicate means. Where it occurs, its mirror image comes to occur too.
    pub fn definitions(&self, theory: &mut Theory) -> Vec<Clause> {
        let arena = &mut theory.arena;
        let definition = |(&ty, &equal)| {
            let (left, right) = (arena.variable("A", ty), arena.variable("B", ty));
            let calls =
                [[left, right], [right, left]].map(|sides| arena.call(equal, Type::NO_ARGUMENTS, &sides));
            let equation = arena.equal(left, right);
            let meanings = calls.map(|call| arena.equal(call, equation));
            let literals = vec![Literal { is_positive: true, atom: arena.make(Head::And, &meanings) }];
            Clause { literals, variables: vec![left, right], weight: 0, triggers: vec![vec![calls[0]]] }
        };
        self.0.iter().map(definition).collect()
    }
}
