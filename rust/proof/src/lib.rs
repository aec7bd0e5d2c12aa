//! Proofs as terms. A [`Derivation`] is built from a prover's output or parsed from TSTP, and is printed and
//! validated. [`validate`] decides the steps that transform formulas, and leaves the rest as small problems
//! for provers.
//!
//! ```
//! use premsel_problem::Excerpt;
//! use premsel_proof::{Defect, parse, validate};
//!
//! let text = "fof(a, axiom, ![X]: ?[Y]: r(X, Y)). fof(g, conjecture, ?[Y]: r(c, Y)).";
//! let document = premsel_tptp::parse(text)?;
//! let problem = Excerpt { document: &document, goal: &document.goal(), premises: &[0] };
//! let text = "
//!     fof(a, axiom, ![X]: ?[Y]: r(X, Y)).
//!     fof(g, conjecture, ?[Y]: r(c, Y)).
//!     cnf(skolemized, plain, r(X, f(X)), inference(skolemize, [status(esa)], [a])).
//!     cnf(negated, plain, ~ r(c, Y), inference(negate, [status(cth)], [g])).
//!     cnf(end, plain, $false, inference(resolve, [status(thm)], [skolemized, negated])).";
//! let validation = validate(&problem, &parse("proof", text).unwrap()).unwrap();
//! let steps: Vec<_> = validation.obligations.iter().map(|obligation| obligation.step.as_deref()).collect();
//! assert_eq!(steps, [Some("end")]);
//!
//! let forgery = parse("forgery", &text.replace("status(cth)", "status(thm)")).unwrap();
//! assert!(matches!(validate(&problem, &forgery), Err(Defect::Invalid(_))));
//! # Ok::<(), premsel_problem::Error>(())
//! ```

mod build;
mod conventions;
mod defect;
mod derivation;
mod evaluate;
mod lowering;
mod naming;
mod parse;
mod print;
mod sexpr;
mod validate;

pub use build::{Draft, PremiseUse, Proof, build_draft};
pub use defect::Defect;
pub use derivation::Derivation;
pub use evaluate::{AnswerEvaluator, Query};
pub use parse::parse;
pub use print::StepText;
pub use validate::{Obligation, ObligationKind, Validation, validate};
