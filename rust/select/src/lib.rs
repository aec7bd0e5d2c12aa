//! From formulas to premises: a [`Corpus`] of facts and proofs gets [`Features`], a selector learns
//! them in a [`Library`], and a [`Task`] ranks the premises of one problem.
//!
//! ```
//! use std::sync::Arc;
//!
//! use premsel_learn::Selector;
//! use premsel_select::{Method, Shelf, Task};
//!
//! let problem = premsel_tptp::parse(
//!     "fof(mortal, axiom, ![X]: (man(X) => mortal(X))).
//!      fof(weather, axiom, rains).
//!      fof(goal, conjecture, mortal(socrates)).",
//! )?;
//! let method = Method::new(Selector::Sine(Default::default()), None, None)?;
//! let task = Task::new(&Arc::new(Shelf::new(None, &method)?), Arc::new(problem), &[])?;
//! let ranking = task.rank(None, 10, &[])?;
//! assert_eq!(ranking.iter().map(|ranked| task.name(ranked.fact)).collect::<Vec<_>>(), ["mortal"]);
//! # Ok::<(), premsel_problem::Error>(())
//! ```

mod axioms;
pub mod corpus;
mod envelope;
pub mod features;
mod lean;
mod library;
mod matcher;
mod method;
pub mod output;
mod part;
mod saved;
pub mod scope;
mod shelf;
mod task;
mod term_index;
pub mod weights;

pub use axioms::SharedAxioms;
pub use corpus::Corpus;
pub use envelope::Saved;
pub use features::{Family, Features};
pub use library::{Library, Limits};
pub use method::Method;
pub use part::Part;
pub use shelf::{Shelf, Source};
pub use task::{CheckedTask, Task};
pub use term_index::TermIndex;
