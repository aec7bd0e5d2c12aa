//! Formulas as weighted clauses, the form in which Z3's E-matching does best.
//!
//! Z3 instantiates a quantifier when known terms match its trigger. It picks poor triggers for nested
//! quantifiers, and good ones for a flat clause. It delays an instance by the quantifier's weight, and
//! the delays add up along a chain of instances. So weights that rise with a premise's rank make it
//! search from the likeliest premises outwards.
//!
//! The clauses have a model exactly if the formulas do. A formula that would grow too much stands
//! whole in its clause, as a literal.

mod distribution;
mod equalities;
mod normal_form;
mod skolem;
mod triggers;

use premsel_logic::typed::{Arena, Expr, Head};

use crate::Target;
use crate::theory::{Lowered, Origin, Source, Theory};
use equalities::Equalities;
use triggers::Trigger;

#[derive(Clone, Copy, Debug)]
pub struct Literal {
    pub is_positive: bool,
    pub atom: Expr,
}

impl Literal {
    /// The formula that one of them holds.
    pub fn any(arena: &mut Arena, literals: &[Self]) -> Expr {
        let signed =
            |literal: &Self| if literal.is_positive { literal.atom } else { arena.not(literal.atom) };
        let formulas: Vec<_> = literals.iter().map(signed).collect();
        arena.make(Head::Or, &formulas)
    }
}

/// One of its literals holds, for all values of its variables.
#[derive(Clone, Debug)]
pub struct Clause {
    pub literals: Vec<Literal>,
    pub variables: Vec<Expr>,
    pub weight: usize,
    /// Without one, Z3 chooses.
    pub triggers: Vec<Trigger>,
}

/// The clauses of each formula, in the theory's order; and those that serve them all.
pub struct Clauses {
    pub by_formula: Vec<Vec<Clause>>,
    pub shared: Vec<Clause>,
    pub equalities: Equalities,
}

/// The best of several rising functions on mizar40's `train`. The cap stays under Z3's lazy threshold.
fn weight(origin: &Origin, is_ranked: bool) -> usize {
    let rank = |source: &Source| match source {
        Source::Premise(rank) if is_ranked => *rank as usize,
        _ => 0,
    };
    (1 + origin.sources().iter().map(rank).max().unwrap_or(0).isqrt() / 2).min(16)
}

fn convert(theory: &mut Theory, formula: Literal) -> Lowered<Vec<Vec<Literal>>> {
    theory.allow_work_for(formula.atom);
    let tree = normal_form::of(theory, formula)?;
    let tree = skolem::remove_quantifiers(theory, tree)?;
    distribution::clauses(theory, &tree)
}

/// The parts of a formula that are asserted each by itself.
fn conjuncts(theory: &Theory, formula: Expr) -> Vec<Literal> {
    let (mut pending, mut found) = (vec![Literal { is_positive: true, atom: formula }], Vec::new());
    while let Some(literal @ Literal { is_positive, atom }) = pending.pop() {
        let operands = theory.arena.operands(atom).iter().rev();
        match (theory.arena.head(atom), is_positive) {
            (Head::Not, _) => {
                pending.extend(operands.map(|&atom| Literal { is_positive: !is_positive, atom }))
            }
            (Head::And, true) | (Head::Or, false) => {
                pending.extend(operands.map(|&atom| Literal { is_positive, atom }))
            }
            _ => found.push(literal),
        }
    }
    found
}

pub fn clausify(theory: &mut Theory, target: Target) -> Clauses {
    let (mut by_formula, mut equalities) = (Vec::new(), Equalities::default());
    for formula in theory.formulas.clone() {
        let (weight, mut clauses) = (weight(&formula.origin, target.is_ranked), Vec::new());
        let defined = theory.definitions.as_ref().map_or(0, Vec::len);
        let is_goal =
            formula.origin.is_goal() || matches!(formula.origin, Origin::Stated(Source::Hypothesis(_)));
        for conjunct in conjuncts(theory, formula.expr) {
            if let Some(unfolding) =
                target.is_eager.then(|| triggers::unfolding(&theory.arena, conjunct)).flatten()
            {
                clauses.push(unfolding);
                continue;
            }
            for literals in convert(theory, conjunct).unwrap_or_else(|_| vec![vec![conjunct]]) {
                let atoms: Vec<_> = literals.iter().map(|literal| literal.atom).collect();
                let clause = Clause {
                    literals,
                    variables: theory.arena.free_variables(&atoms),
                    weight,
                    triggers: Vec::new(),
                };
                for clause in equalities.variants(theory, clause, is_goal) {
                    clauses.push(Clause {
                        triggers: triggers::choose(&theory.arena, &clause, target.triggers),
                        ..clause
                    });
                }
            }
        }
        let definitions = theory.definitions.iter_mut().flatten().skip(defined);
        definitions.for_each(|definition| definition.for_clauses_of = Some(by_formula.len()));
        by_formula.push(clauses);
    }
    Clauses { by_formula, shared: equalities.definitions(theory), equalities }
}
