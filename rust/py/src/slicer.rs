use std::sync::{Mutex, PoisonError};

use premsel_encode::{self as encode, Wanted};
use premsel_select as core;

/// It serves one corpus, which may grow, and knows premises by their numbers as facts.
#[derive(Default)]
pub struct Slicer(Mutex<encode::Slicer>);

impl Slicer {
    pub fn cut(&self, corpus: &core::Corpus, wanted: &Wanted) -> Vec<u32> {
        let mut slicer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        corpus
            .ids()
            .skip(slicer.count())
            .for_each(|fact| slicer.add(&corpus.document, corpus.statement(fact)));
        slicer.slice(&corpus.document, wanted)
    }
}
