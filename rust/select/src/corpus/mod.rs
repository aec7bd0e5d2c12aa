//! A corpus is facts in order, with their proofs. A fact has a statement, tags, or both. Tags are
//! features given as text, which is all that a hammer's files hold.

mod fingerprint;
mod folder;
mod lending;
pub mod lists;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;

use premsel_learn::{Extent, FactId, Proofs};
use premsel_problem::{Document, DocumentSize, Error, Result, Role};
use premsel_store::{Rows, Strings};

pub(crate) use fingerprint::Fingerprinter;

const NO_STATEMENT: u32 = u32::MAX;
/// Weights beyond this range would overflow a similarity.
const WEIGHTS: std::ops::RangeInclusive<f32> = 1e-6..=1e6;

#[derive(Clone, Copy)]
struct Fact {
    name: u32,
    statement: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Tag {
    pub text: u32,
    pub weight: f32,
}

#[derive(Clone, Default)]
pub struct Corpus {
    pub document: Arc<Document>,
    facts: Vec<Fact>,
    names: Strings,
    /// By name: its first fact. Only the axioms of a problem, and Lean's facts, can share a name.
    named: Vec<FactId>,
    /// The later facts with a name, oldest first.
    namesakes: Vec<FactId>,
    pub(crate) texts: Strings,
    pub(crate) tags: Rows<Tag>,
    pub proofs: Proofs,
    /// The files that it was read from, which no output may replace.
    pub inputs: Vec<PathBuf>,
}

/// A point that a corpus can be cut back to.
#[derive(Clone, Copy)]
pub(crate) struct CorpusSize {
    pub document: DocumentSize,
    pub texts: usize,
    pub facts: usize,
    pub proofs: usize,
}

pub(crate) fn check_weights(tags: &[(String, f32)]) -> Result<()> {
    match tags.iter().find(|(_, weight)| !WEIGHTS.contains(weight)) {
        Some((text, weight)) => {
            Err(Error::Request(format!("the weight of `{text}` must be between 1e-6 and 1e6, not {weight}")))
        }
        None => Ok(()),
    }
}

impl Corpus {
    /// Every formula of a document is a fact. A name may come again only with the same formula.
    pub fn from_document(document: Arc<Document>) -> Result<Self> {
        let inputs = document.files().map(PathBuf::from).collect();
        let mut corpus = Self { document: document.clone(), inputs, ..Self::default() };
        for position in document.positions(|role| role != Role::TYPE) {
            match corpus.repeated(&document, position, document.name(position))? {
                None => _ = corpus.push(document.name(position), Some(position), []),
                Some(fact) if corpus.is_outranked(fact, &document, position) => {
                    corpus.restate(fact, position)
                }
                Some(_) => {}
            }
        }
        Ok(corpus)
    }

    /// These formulas of a problem are the facts, whatever their names.
    pub fn from_positions(document: Arc<Document>, positions: &[u32]) -> Self {
        let mut corpus = Self { document: document.clone(), ..Self::default() };
        positions.iter().for_each(|&position| _ = corpus.push(document.name(position), Some(position), []));
        corpus
    }

    pub fn count(&self) -> usize {
        self.facts.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FactId> + use<> {
        (0..self.count()).map(FactId::new)
    }

    pub fn name(&self, fact: FactId) -> &str {
        &self.names[self.facts[fact.index()].name]
    }

    #[inline]
    pub fn name_bytes(&self, fact: FactId) -> &[u8] {
        self.names.bytes(self.facts[fact.index()].name)
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<FactId> {
        self.names.find(name).map(|name| self.named[name as usize])
    }

    /// Of the facts with a name, the last.
    pub(crate) fn find_newest(&self, name: &str) -> Option<FactId> {
        let name = self.names.find(name)?;
        let later = self.namesakes.iter().rfind(|fact| self.facts[fact.index()].name == name);
        Some(*later.unwrap_or(&self.named[name as usize]))
    }

    pub fn require(&self, name: &str) -> Result<FactId> {
        self.find(name).ok_or_else(|| Error::Request(format!("there is no fact `{name}`")))
    }

    pub fn require_all(&self, names: &[impl AsRef<str>]) -> Result<Vec<FactId>> {
        names.iter().map(|name| self.require(name.as_ref())).collect()
    }

    /// The position of a fact's statement in the document.
    pub fn statement(&self, fact: FactId) -> Option<u32> {
        Some(self.facts[fact.index()].statement).filter(|&position| position != NO_STATEMENT)
    }

    pub fn require_statement(&self, fact: FactId) -> Result<u32> {
        let name = self.name(fact);
        self.statement(fact).ok_or_else(|| {
            Error::Request(format!("the corpus has only features for `{name}`, and no statement"))
        })
    }

    pub fn tags_of(&self, fact: FactId) -> impl Iterator<Item = (&str, f32)> {
        self.tags[fact.index()].iter().map(|tag| (&self.texts[tag.text], tag.weight))
    }

    pub fn has_statements(&self) -> bool {
        self.facts.iter().any(|fact| fact.statement != NO_STATEMENT)
    }

    pub(crate) fn push<'a>(
        &mut self,
        name: &str,
        statement: Option<u32>,
        tags: impl IntoIterator<Item = (&'a str, f32)>,
    ) -> FactId {
        let (fact, name) = (FactId::new(self.count()), self.names.intern(name));
        if name as usize == self.named.len() {
            self.named.push(fact);
        } else {
            self.namesakes.push(fact);
        }
        self.facts.push(Fact { name, statement: statement.unwrap_or(NO_STATEMENT) });
        self.tags
            .push_from(tags.into_iter().map(|(text, weight)| Tag { text: self.texts.intern(text), weight }));
        fact
    }

    fn restate(&mut self, fact: FactId, position: u32) {
        self.facts[fact.index()].statement = position;
    }

    /// The fact that already has this name and formula. With another formula, that is an error.
    fn repeated(&self, source: &Document, position: u32, name: &str) -> Result<Option<FactId>> {
        let Some(fact) = self.find(name) else { return Ok(None) };
        let earlier = self.statement(fact);
        let fingerprint = |document, position| Fingerprinter::new(document).of(position);
        if earlier
            .is_some_and(|earlier| fingerprint(&self.document, earlier) == fingerprint(source, position))
        {
            return Ok(Some(fact));
        }
        let place =
            earlier.map(|earlier| format!(", at {}", self.document.place(earlier))).unwrap_or_default();
        Err(source.error_at(position, format!("`{name}` already names a different fact{place}")))
    }

    pub(crate) fn import(&mut self, source: &Document, position: u32) -> u32 {
        Arc::make_mut(&mut self.document).import(source, position)
    }

    pub(crate) fn import_declarations(&mut self, source: &Document) {
        Arc::make_mut(&mut self.document).import_declarations(source);
    }

    /// Adds the declarations and formulas of a document. An error leaves the corpus as it was.
    pub fn extend(&mut self, source: &Document) -> Result<()> {
        let before = self.size();
        self.import_declarations(source);
        for position in source.positions(|role| role != Role::TYPE) {
            let name = source.name(position);
            if self.repeated(source, position, name).inspect_err(|_| self.truncate(before))?.is_none() {
                let statement = self.import(source, position);
                self.push(name, Some(statement), []);
            }
        }
        Ok(())
    }

    /// Adds one fact with a proof, if there are premises. An error leaves the corpus as it was.
    pub fn add(
        &mut self,
        name: &str,
        source: Option<&Document>,
        tags: &[(String, f32)],
        premises: &[String],
    ) -> Result<FactId> {
        check_weights(tags)?;
        let premises = self.require_all(premises)?;
        let formulas = source.map(|source| source.positions(|role| role != Role::TYPE));
        let statement = match (source, formulas.as_deref()) {
            (Some(source), Some(&[position])) => Some((source, position)),
            (Some(_), _) => {
                return Err(Error::Request(format!(
                    "the statement of `{name}` must hold exactly one formula"
                )));
            }
            _ => None,
        };
        let repeated =
            statement.map(|(source, position)| self.repeated(source, position, name)).transpose()?.flatten();
        if name.is_empty() || (repeated.is_none() && self.find(name).is_some()) {
            return Err(Error::Request(format!("the name `{name}` is empty or already taken")));
        }
        if let Some(fact) = repeated.filter(|_| !tags.is_empty()) {
            let sort_tags = |mut tags: Vec<(&str, f32)>| {
                tags.sort_by(|left, right| left.0.cmp(right.0).then(left.1.total_cmp(&right.1)));
                tags.into_iter().map(|(text, weight)| (text.to_owned(), weight)).collect::<Vec<_>>()
            };
            let new_tags = tags.iter().map(|(text, weight)| (text.as_str(), *weight)).collect();
            if sort_tags(new_tags) != sort_tags(self.tags_of(fact).collect()) {
                return Err(Error::Request(format!(
                    "the fact `{name}` exists with other features, and a fact's features cannot change; \
                     omit `features`, or roll back to a checkpoint before it"
                )));
            }
        }
        let fact = repeated.unwrap_or_else(|| {
            let statement = statement.map(|(source, position)| {
                self.import_declarations(source);
                self.import(source, position)
            });
            self.push(name, statement, tags.iter().map(|(text, weight)| (text.as_str(), *weight)))
        });
        self.proofs.push(fact, premises);
        Ok(fact)
    }

    pub fn add_proof(&mut self, theorem: &str, premises: &[String]) -> Result<()> {
        self.proofs.push(self.require(theorem)?, self.require_all(premises)?);
        Ok(())
    }

    pub(crate) fn size(&self) -> CorpusSize {
        CorpusSize {
            document: self.document.current_size(),
            texts: self.texts.len(),
            facts: self.count(),
            proofs: self.proofs.count(),
        }
    }

    pub(crate) fn truncate(&mut self, size: CorpusSize) {
        Arc::make_mut(&mut self.document).truncate(size.document);
        self.texts.truncate(size.texts);
        self.proofs.truncate(size.proofs);
        self.keep_facts(size.facts);
    }

    fn keep_facts(&mut self, count: usize) {
        self.facts.truncate(count);
        self.tags.truncate(count);
        self.named.truncate(self.named.partition_point(|fact| fact.index() < count));
        self.namesakes.truncate(self.namesakes.partition_point(|fact| fact.index() < count));
        self.names.truncate(self.named.len());
    }

    /// Its first `extent.facts` facts, with the first `extent.proofs` of `proofs`.
    pub(crate) fn copy_prefix(&self, extent: Extent, proofs: &Proofs) -> Self {
        let mut prefix = Self { proofs: proofs.clone(), ..self.clone() };
        prefix.proofs.truncate(extent.proofs);
        prefix.keep_facts(extent.facts);
        prefix
    }
}
