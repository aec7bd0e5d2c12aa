//! Features describe a formula to a learner. Each [`Family`] keeps its own; here they get ids in
//! common, in the order of the facts that brought them.
//!
//! A fact's features are fixed when it arrives: a more general term that comes later does not
//! become a feature of it. Only `whole_corpus` indexes all terms first, as the paper did.

mod batch;
mod census;
mod export;
mod extractor;
mod family;
mod syntactic;
mod words;

use std::mem::take;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use premsel_learn::{Data, FactId, FeatureId, FeatureRows, Marks, Row};
use premsel_problem::{Document, Error, Result};
use premsel_store::raw;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Corpus;
pub(crate) use batch::Batch;
pub(crate) use export::spellings;
use extractor::{Extractor, Found};
pub use family::Family;
use words::Vocabulary;

const UNSEEN: FeatureId = FeatureId(u32::MAX);
/// In place of an extractor's number: the feature is a tag.
const TAG: u32 = u32::MAX;
/// Facts whose rows are made in parallel, while those before them are stored.
const CHUNK: usize = 4096;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Origin {
    extractor: u32,
    number: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Ids(#[serde(with = "raw")] Vec<FeatureId>);

/// A corpus with the features of its facts. Serialised, it is only the features.
#[derive(Clone, Serialize, Deserialize)]
pub struct Features {
    #[serde(skip)]
    pub corpus: Arc<Corpus>,
    pub rows: FeatureRows,
    families: Vec<Family>,
    /// Each with the id of each of its features.
    extractors: Vec<(Extractor, Ids)>,
    /// By text of the corpus: its id as a tag.
    tag_ids: Ids,
    #[serde(with = "raw")]
    origins: Vec<Origin>,
    /// By fact: the first id that was still free after it.
    horizons: Ids,
    vocabulary: Vocabulary,
}

/// Where features are all that there is, those that look like plain names stand for the symbols.
fn tag_marks(text: &[u8], has_statement: bool) -> Marks {
    if has_statement {
        Marks::NONE
    } else if text.iter().any(|byte| matches!(byte, b'(' | b'-' | b'+' | b'=' | b' ')) {
        Marks::OWN
    } else {
        Marks::SYMBOL
    }
}

impl Features {
    pub fn new(corpus: Arc<Corpus>, families: &[Family], whole_corpus: bool) -> Result<Self> {
        Self::check_families(&corpus, families)?;
        Ok(Self::unchecked(corpus, families, whole_corpus))
    }

    pub(crate) fn check_families(corpus: &Corpus, families: &[Family]) -> Result<()> {
        if corpus.count() > 0 && !corpus.has_statements() && !families.contains(&Family::Tag) {
            return Err(Error::Request(
                "feature families need statements, and this corpus has only ready-made features".into(),
            ));
        }
        Ok(())
    }

    /// A library that grew from nothing may have any families, though its facts have only tags.
    pub(crate) fn unchecked(corpus: Arc<Corpus>, families: &[Family], whole_corpus: bool) -> Self {
        let families = families.to_vec();
        let extractors = families
            .iter()
            .filter(|&&it| it != Family::Tag)
            .map(|&it| (Extractor::new(it), Ids::default()))
            .collect();
        let mut features = Self {
            corpus,
            rows: FeatureRows::default(),
            families,
            extractors,
            tag_ids: Ids::default(),
            origins: Vec::new(),
            horizons: Ids::default(),
            vocabulary: Vocabulary::default(),
        };
        features.catch_up(whole_corpus);
        features
    }

    pub fn data(&self) -> Data<'_> {
        Data { rows: &self.rows, proofs: &self.corpus.proofs }
    }

    pub fn count(&self) -> usize {
        self.origins.len()
    }

    pub fn name(&self, feature: FeatureId) -> String {
        let Origin { extractor, number } = self.origins[feature.index()];
        match self.extractors.get(extractor as usize) {
            Some((extractor, _)) => extractor.name(number, &self.corpus.document.bank.symbols),
            None => self.corpus.texts[number].into(),
        }
    }

    /// A fact without a statement has nothing else, so it always has its tags.
    fn uses_tags(&self, fact: FactId) -> bool {
        self.families.contains(&Family::Tag) || self.corpus.statement(fact).is_none()
    }

    /// Gives features to the facts that the corpus has gained.
    pub(crate) fn catch_up(&mut self, whole_corpus: bool) {
        let corpus = self.corpus.clone();
        let facts: Vec<_> = (self.rows.count()..corpus.count()).map(FactId::new).collect();
        let batch = Batch::new(
            &corpus.document,
            None,
            facts.iter().map(|&fact| corpus.statement(fact)),
            &self.families,
        );
        // Handing a few facts to other threads costs more than it saves.
        let together = if facts.len() < 64 { usize::MAX / 4 } else { 1 };
        let extractors = self.extractors.par_iter_mut().with_min_len(together);
        let (found, counts): (Vec<_>, Vec<_>) =
            extractors.map(|(it, _)| it.extend(&batch, whole_corpus)).unzip();

        let first_new = self.count();
        self.tag_ids.0.resize(corpus.texts.len(), UNSEEN);
        let horizons: Vec<_> = facts
            .iter()
            .enumerate()
            .map(|(row, &fact)| self.number(fact, counts.iter().map(|it| it[row])))
            .collect();
        self.horizons.0.extend(&horizons);
        self.learn_symbols(first_new);
        let tag_marks = |fact, text| tag_marks(corpus.texts.bytes(text), corpus.statement(fact).is_some());
        let (mut rows, mut vocabulary) = (take(&mut self.rows), take(&mut self.vocabulary));
        let make_row = |row: usize| {
            let (fact, horizon) = (facts[row], if whole_corpus { UNSEEN } else { horizons[row] });
            let mut entries = self.collect(&batch, row, &found, horizon);
            let tags = corpus.tags[fact.index()].iter().filter(|_| self.uses_tags(fact));
            entries.extend(
                tags.map(|tag| (self.tag_ids.0[tag.text as usize], tag_marks(fact, tag.text), tag.weight)),
            );
            Row::new(entries)
        };
        let make_chunk = |start: usize| -> Vec<_> {
            (start..facts.len().min(start + CHUNK)).into_par_iter().with_min_len(256).map(make_row).collect()
        };
        let mut store = |chunk: Vec<Row>| {
            for row in chunk {
                let name = vocabulary.learn(corpus.name(FactId::new(rows.count())));
                rows.push(row.sample().named(&name));
            }
        };
        let mut chunk = make_chunk(0);
        for start in (CHUNK..facts.len()).step_by(CHUNK) {
            chunk = rayon::join(|| store(chunk), || make_chunk(start)).1;
        }
        store(chunk);
        (self.rows, self.vocabulary) = (rows, vocabulary);
    }

    /// Notes the words in the names of the symbols among the features from `first` on.
    fn learn_symbols(&mut self, first: usize) {
        for feature in (first..self.count()).map(FeatureId::new) {
            let Origin { extractor, number } = self.origins[feature.index()];
            let is_symbol = match self.extractors.get(extractor as usize) {
                Some((extractor, _)) => extractor.family == Family::Sym,
                None => tag_marks(self.corpus.texts.bytes(number), false) == Marks::SYMBOL,
            };
            if is_symbol {
                let name = self.name(feature);
                self.rows.name_symbol(feature, &self.vocabulary.learn(name.trim_start_matches("sym:")));
            }
        }
    }

    /// Gives ids to the features that a fact brings, and returns the first id that is still free.
    fn number(&mut self, fact: FactId, counts: impl Iterator<Item = u32>) -> FeatureId {
        let uses_tags = self.uses_tags(fact);
        let mut new_id = |extractor, number| {
            self.origins.push(Origin { extractor, number });
            FeatureId::new(self.origins.len() - 1)
        };
        for (((_, Ids(ids)), count), extractor) in self.extractors.iter_mut().zip(counts).zip(0..) {
            ids.extend((ids.len() as u32..count).map(|number| new_id(extractor, number)));
        }
        for tag in self.corpus.tags[fact.index()].iter().filter(|_| uses_tags) {
            if self.tag_ids.0[tag.text as usize] == UNSEEN {
                self.tag_ids.0[tag.text as usize] = new_id(TAG, tag.text);
            }
        }
        FeatureId::new(self.origins.len())
    }

    /// The features below `horizon` of a row's terms.
    fn collect(
        &self,
        batch: &Batch,
        row: usize,
        found: &[Found],
        horizon: FeatureId,
    ) -> Vec<(FeatureId, Marks, f32)> {
        let mut entries = Vec::with_capacity(2 * batch.rows[row].len() * self.extractors.len());
        for ((extractor, Ids(ids)), found) in self.extractors.iter().zip(found) {
            for &occurrence in &batch.rows[row] {
                extractor.each(found, batch, occurrence, |number, marks| {
                    if ids[number as usize] < horizon {
                        entries.push((ids[number as usize], marks, 1.0));
                    }
                });
            }
        }
        entries
    }

    /// The known features of a goal: some statements of any document, and tags. Nothing changes.
    pub fn goal(&self, statements: Option<(&Document, &[u32])>, tags: &[(String, f32)]) -> Row {
        let mut entries = Vec::new();
        let mut tags = tags.to_vec();
        let is_compared_as_text = !self.corpus.has_statements();
        if let Some((document, positions)) = statements {
            if is_compared_as_text {
                tags.extend(spellings(document, positions).into_iter().map(|text| (text, 1.0)));
            }
            let translation = document.bank.symbols.translation(&self.corpus.document.bank.symbols);
            let batch = Batch::new(
                document,
                Some(translation),
                [positions.iter().copied()].into_iter(),
                &self.families,
            );
            let found: Vec<_> =
                self.extractors.iter().map(|(extractor, _)| extractor.look_up(&batch, None)).collect();
            entries = self.collect(&batch, 0, &found, UNSEEN);
        }
        for (text, weight) in &tags {
            let id = self.corpus.texts.find(text).and_then(|text| self.tag_ids.0.get(text as usize));
            let marks = tag_marks(text.as_bytes(), statements.is_some() && !is_compared_as_text);
            entries.extend(id.filter(|&&id| id != UNSEEN).map(|&id| (id, marks, *weight)));
        }
        let name = statements.and_then(|(document, positions)| {
            let is_conjecture = |&&position: &&u32| document.statement(position).role.is_conjecture();
            positions.iter().find(is_conjecture).map(|&position| document.name(position))
        });
        Row::new(entries).named(self.vocabulary.known(name.unwrap_or_default()))
    }

    /// Forgets the facts that the corpus has lost, and the features that they brought.
    pub(crate) fn truncate(&mut self) {
        self.horizons.0.truncate(self.corpus.count());
        let count = self.horizons.0.last().map_or(0, |horizon| horizon.index());
        self.rows.truncate(self.corpus.count());
        self.rows.forget_symbols(FeatureId::new(count));
        for Origin { number, .. } in self.origins.drain(count..).filter(|origin| origin.extractor == TAG) {
            self.tag_ids.0[number as usize] = UNSEEN;
        }
        for (extractor, Ids(ids)) in &mut self.extractors {
            ids.truncate(ids.partition_point(|id| id.index() < count));
            extractor.truncate(ids.len());
        }
    }
}
