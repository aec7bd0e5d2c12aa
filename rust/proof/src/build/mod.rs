//! Builds a proof that people and other provers can read, from the one that Z3 prints.
//!
//! Z3's own steps are not kept. The derivation goes from the problem's formulas to clauses, from those to
//! the instances that Z3 needed, and from those to `$false` in one step with no quantifier left.
//!
//! In first-order logic, each step follows from its parents or defines a new symbol. In other logics
//! the first step, lowering, changes the signature, and only preserves the problem's satisfiability.

mod answers;
mod draft;
mod instances;
mod steps;

use premsel_encode::clauses::clausify;
use premsel_encode::{Lowering, Target, write};
use premsel_logic::TermId;
use premsel_problem::{Excerpt, Result};

use crate::derivation::Derivation;
pub use draft::Draft;

/// One use of a formula of the problem.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PremiseUse {
    /// The position of the formula in the derivation's document.
    pub position: u32,
    /// The value of each of its variables that has one.
    pub bindings: Vec<(String, TermId)>,
}

#[derive(Clone)]
pub struct Proof {
    pub derivation: Derivation,
    pub uses: Vec<PremiseUse>,
    /// The premises that the refutation depends on, as indices among those of the problem.
    pub premise_indices: Vec<u32>,
}

/// `z3_proof` is what Z3 printed for the text that `problem` and `target` give. It may be empty.
pub fn build_draft(problem: &Excerpt, target: Target, z3_proof: &str) -> Result<Draft> {
    let mut lowering = Lowering::of(problem, target)?;
    let clauses = clausify(&mut lowering.theory, target);
    let (_, names) = write::smt::script(&lowering.theory, Some(&clauses), target);
    let functions = names.into_iter().map(|(function, name)| (name, function)).collect();
    let numbered_clauses: Vec<_> = clauses.by_formula.iter().flatten().collect();
    let (instances, arbitrary_constants) =
        instances::read_instances(&mut lowering.theory, &functions, &numbered_clauses, z3_proof);
    Ok(steps::build_steps(problem, target, lowering, &clauses, instances, &arbitrary_constants))
}
