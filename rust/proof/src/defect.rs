//! Why a proof is not accepted.

use std::fmt::Display;

use premsel_problem::{Document, Error, FormulaErrorKind};

#[derive(Debug, PartialEq, Eq)]
pub enum Defect {
    /// The proof is malformed, or takes a step that is not sound.
    Invalid(String),
    /// The proof uses something that the validator cannot judge.
    Unsupported(String),
}

impl Defect {
    /// `cause` continues the sentence that starts with the name of the statement at `position`.
    pub(crate) fn invalid_at(document: &Document, position: u32, cause: impl Display) -> Self {
        Self::Invalid(document.refusal(position, cause).to_string())
    }

    /// `cause` continues the sentence that starts with the name of the statement at `position`.
    pub(crate) fn unsupported_at(document: &Document, position: u32, cause: impl Display) -> Self {
        Self::Unsupported(document.refusal(position, cause).to_string())
    }
}

impl From<Error> for Defect {
    fn from(error: Error) -> Self {
        match error {
            Error::Formula { kind: FormulaErrorKind::Unsupported, .. } => {
                Self::Unsupported(error.to_string())
            }
            _ => Self::Invalid(error.to_string()),
        }
    }
}
