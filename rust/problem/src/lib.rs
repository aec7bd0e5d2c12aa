//! What premsel reads, in whichever language it was written.
//!
//! A reader fills a [`Builder`], and gets a [`Document`]: named statements over one bank of terms. A
//! [`Goal`] with some of the premises is an [`Excerpt`]. Ranking stops there. For a prover, the
//! [`Checker`] gives each statement its types and its meaning, or refuses it.
//!
//! ```
//! use premsel_logic::{Operator, SymbolKind};
//! use premsel_problem::{Builder, Dialect, Error, Role, check};
//!
//! let mut builder = Builder::new("people");
//! let [ann, bob] = ["Ann", "Bob"].map(|name| builder.term(SymbolKind::Plain, name, &[]));
//! let same = builder.operation(Operator::Equal, &[ann, bob]);
//! builder.add("same", Dialect::Tff, Role::AXIOM, same)?;
//!
//! let one = builder.term(SymbolKind::Number, "1", &[]);
//! let confused = builder.operation(Operator::Equal, &[ann, one]);
//! builder.line = 2;
//! builder.add("confused", Dialect::Tff, Role::CONJECTURE, confused)?;
//!
//! let document = builder.finish();
//! assert_eq!(document.goal().conjectures, [1]);
//! assert!(check(&document, [0]).is_ok());
//! assert!(matches!(check(&document, [1]), Err(Error::Formula { line: 2, .. })));
//! # Ok::<(), Error>(())
//! ```

mod builder;
mod check;
mod document;
mod error;
mod excerpt;
pub mod source;
mod statement;

pub use builder::Builder;
pub use check::{Checker, check, find_type_error};
pub use document::{Document, DocumentSize};
pub use error::{Error, FormulaErrorKind, Result};
pub use excerpt::{Excerpt, Goal};
pub use statement::{Dialect, Role, Statement};
