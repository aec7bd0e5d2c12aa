//! Validates a derivation against a problem. It accepts only what it knows to be sound.
//!
//! Take a model of the problem's axioms and of the negated conjunction of its conjectures. In the order of
//! the steps, the model is extended so that each step is true in it, which `$false` cannot be:
//!
//! - An input step follows from a statement of the problem. A conjecture is never asserted; it serves only
//!   as a negated parent, together with all the others.
//! - A definition and a Skolemisation choose the interpretation of symbols that no input, and no earlier
//!   definition or Skolemisation, has. Such symbols are uninterpreted, so a proof can add no numeral or
//!   distinct object.
//! - Any other step follows from its parents.
//! - A lowering step is among the formulas that premsel's own lowering makes of the problem. Those have a
//!   model if the problem has, but another one, so their descendants have no other input as a parent.
//!
//! What [`entailment`] does not decide becomes an [`Obligation`] for a prover.

mod clauses;
mod definitions;
mod entailment;
mod inputs;
mod matching;
mod normal_form;
mod obligations;
mod quantifiers;
mod shapes;
mod sorts;
mod steps;
mod subsumption;
mod workspace;

use premsel_problem::{Document, Excerpt};

use crate::Defect;
use crate::derivation::Derivation;
pub use obligations::{Obligation, ObligationKind};
use steps::StepValidator;
use workspace::Workspace;

/// The proof refutes the problem, and its answers are right, if each of the `obligations` is a theorem.
pub struct Validation {
    pub document: Document,
    pub obligations: Vec<Obligation>,
}

pub fn validate(problem: &Excerpt, derivation: &Derivation) -> Result<Validation, Defect> {
    let validator = StepValidator::new(Workspace::new(problem, derivation)?, problem, derivation)?;
    let (document, obligations) = validator.validate()?;
    Ok(Validation { document, obligations })
}
