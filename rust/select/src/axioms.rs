//! Premises that several problems share.

use std::sync::{Arc, OnceLock};

use premsel_problem::{Document, Result, Role};

use crate::{Part, Shelf};

pub enum SharedAxioms {
    /// The facts of the shelf's corpus that the goal's scope allows.
    Corpus,
    /// The axioms and hypotheses of a document. It serves one shelf, and those that are restricted from it.
    Document { document: Arc<Document>, part: OnceLock<Arc<Part>> },
}

fn is_asserted(role: Role) -> bool {
    role.is_premise() || role.is_hypothesis()
}

impl SharedAxioms {
    /// `document` must have only declarations, axioms and hypotheses.
    pub fn from_document(document: Arc<Document>) -> Result<Self> {
        match document.positions(|role| role != Role::TYPE && !is_asserted(role)).first() {
            Some(&goal) => Err(document.refusal(goal, "is a goal, and cannot stand among shared axioms")),
            None => Ok(Self::Document { document, part: OnceLock::new() }),
        }
    }

    /// Its premises as facts of `shelf`, or of `restricted`, if the goal has such a shelf of its own.
    pub(crate) fn get_part(&self, shelf: &Shelf, restricted: Option<&Shelf>) -> Result<Arc<Part>> {
        let Self::Document { document, part } = self else { return Ok(shelf.get_corpus_part()) };
        let adopt =
            |shelf: &Shelf| shelf.part(document.clone(), document.positions(is_asserted)).map(Arc::new);
        match (restricted, part.get()) {
            (Some(restricted), _) => adopt(restricted),
            (None, Some(part)) => Ok(part.clone()),
            (None, None) => adopt(shelf).map(|adopted| part.get_or_init(|| adopted).clone()),
        }
    }
}
