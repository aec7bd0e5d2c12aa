//! TPTP is the input language of first- and higher-order provers. This crate reads all of its
//! classical dialects into a [`Document`](premsel_problem::Document), and prints documents.
//!
//! ```
//! use premsel_problem::Role;
//!
//! let document = premsel_tptp::parse("tff(all,lemma,![X:$int]:'p'(X),file('a.p')).")?;
//! let text = premsel_tptp::print(&document, [(0, Role::AXIOM)]);
//! assert_eq!(text, "tff(all, axiom, ! [X: $int] : p(X)).\n");
//! # Ok::<(), premsel_problem::Error>(())
//! ```

mod annotations;
mod formula;
mod lexer;
mod pieces;
mod print;
mod reader;
mod statements;

pub use annotations::{AnnotatedDocument, AnswerTuple, parse_annotated, parse_answers};
pub use print::{print, print_formula, print_term, spell_name};
pub use reader::{parse, parse_statements_or_formula, read_file, read_included, read_own};
