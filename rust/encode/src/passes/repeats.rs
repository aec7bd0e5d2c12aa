//! Marks the quantified formulas that stand both in the goal and in a premise.
//!
//! Clauses have new Skolem functions for each copy, so a prover would have to prove the copies
//! equivalent, which can be hard. Here each copy gets the same new atom as a short cut: `atom & formula`
//! where it is asserted, and `atom | formula` where it is denied. The result implies what it came from,
//! and says the same where the atom means the formula.

use premsel_logic::typed::{Expr, FunctionId, Head, Holds, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::polarity::Polarity;
use crate::shape::{self, Shape};
use crate::theory::{Lowered, Models, Origin, Source, Theory};

/// Only this many of the goal's quantified formulas are looked for, which keeps the search linear.
const MOST_SOUGHT: usize = 32;

struct Repeats {
    /// Most formulas can be passed over by their size.
    sizes: FxHashSet<usize>,
    /// By shape: its atom's predicate, once a premise has had it.
    predicates: FxHashMap<Shape, Option<FunctionId>>,
}

fn is_quantified(theory: &Theory, expr: Expr) -> bool {
    matches!(theory.arena.head(expr), Head::Forall | Head::Exists)
        && !theory.arena.holds(expr).intersects(Holds::TYPE_VARIABLE | Holds::TYPE_QUANTIFIER)
}

fn quantified_parts(theory: &Theory, are_premises: bool) -> impl Iterator<Item = Expr> {
    let is_premise = |origin: &Origin| matches!(origin, Origin::Stated(Source::Premise(_)));
    let formulas = theory.formulas.iter().filter(move |formula| is_premise(&formula.origin) == are_premises);
    let parts = formulas.flat_map(|formula| theory.arena.parts(formula.expr, Holds::VARIABLE));
    parts.filter(|&part| is_quantified(theory, part))
}

impl Repeats {
    fn find(theory: &mut Theory) -> Self {
        let sought: Vec<_> = quantified_parts(theory, false).take(MOST_SOUGHT).collect();
        let sizes: FxHashSet<_> = sought.iter().map(|&part| theory.arena.size(part)).collect();
        let mut predicates: FxHashMap<_, _> =
            sought.iter().map(|&part| (shape::of(&theory.arena, part).0, None)).collect();
        let candidates = quantified_parts(theory, true).filter(|&it| sizes.contains(&theory.arena.size(it)));
        for candidate in candidates.collect::<Vec<_>>() {
            let (shape, variables) = shape::of(&theory.arena, candidate);
            if let Some(predicate @ None) = predicates.get_mut(&shape) {
                let (function, atom) = theory.fresh("repeat", &variables, Type::BOOLEAN);
                theory.record(&[atom], |arena| arena.make(Head::Iff, &[atom, candidate]));
                *predicate = Some(function);
            }
        }
        Self { sizes, predicates }
    }

    fn mark(&self, theory: &mut Theory, expr: Expr, polarity: Polarity) -> Lowered {
        if polarity == Polarity::Both {
            return Ok(expr);
        }
        let marked = theory.map_signed(expr, polarity, |theory, part, sign| self.mark(theory, part, sign))?;
        if !is_quantified(theory, expr) || !self.sizes.contains(&theory.arena.size(expr)) {
            return Ok(marked);
        }
        let (shape, variables) = shape::of(&theory.arena, expr);
        let Some(&Some(predicate)) = self.predicates.get(&shape) else { return Ok(marked) };
        let atom = theory.arena.call(predicate, Type::NO_ARGUMENTS, &variables);
        Ok(theory
            .arena
            .make(if polarity == Polarity::Positive { Head::And } else { Head::Or }, &[atom, marked]))
    }
}

pub fn mark(theory: &mut Theory) -> Models {
    let repeats = Repeats::find(theory);
    if repeats.predicates.values().any(Option::is_some) {
        theory.lower_each(Holds::VARIABLE, |theory, formula| {
            repeats.mark(theory, formula, Polarity::Positive).or(Ok(formula))
        });
    }
    Models::Kept
}
