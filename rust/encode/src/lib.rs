//! From an excerpt to the text that a prover reads.
//!
//! Provers disagree about the corners of TPTP, and some answer wrongly there. So none of them sees
//! the user's syntax. The excerpt is type-checked into a theory, small passes take out whatever the
//! [`Target`] cannot be trusted with, and a writer spells out what is left.
//!
//! No pass makes a non-theorem provable. Some lose proofs, and then a prover's model of the text is
//! no model of the problem; [`Encoded::model_counts`] says whether it is.
//!
//! ```
//! use premsel_encode::{Target, encode};
//! use premsel_problem::Excerpt;
//!
//! let document = premsel_tptp::parse("fof(wet, axiom, [rain] --> [wet]). fof(goal, conjecture, wet).")?;
//! let excerpt = Excerpt { document: &document, goal: &document.goal(), premises: &[0] };
//! let encoded = encode(&excerpt, Target::default())?;
//! assert_eq!(encoded.text, "fof(a0, axiom, f0_rain => f1_wet).\nfof(g0, conjecture, f1_wet).\n");
//! assert!(encoded.model_counts);
//! # Ok::<(), premsel_problem::Error>(())
//! ```

pub mod clauses;
mod passes;
mod pipeline;
mod polarity;
mod prune;
mod question;
mod rule;
mod shape;
mod slices;
mod target;
pub mod theory;
mod traits;
pub mod write;

pub use pipeline::{Encoded, Lowering, encode};
pub use prune::{as_written, standalone};
pub use slices::{Slicer, Wanted};
pub use target::{Language, Reply, Target, Triggers};
pub use traits::traits;
