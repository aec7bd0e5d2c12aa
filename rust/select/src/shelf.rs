//! One library for any number of problems. Their axioms become its facts as they come, each formula
//! once, and it learns from their proofs. What a problem may use is still only its own [`Part`]s.
//!
//! A goal that is a fact of the corpus gets a shelf of its own, with only what its scope lets it learn from.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use premsel_learn::FactId;
use premsel_problem::{Document, Result};
use rustc_hash::FxHashSet;

use crate::matcher::{Matcher, add_missing};
use crate::scope::GoalScopes;
use crate::{Corpus, Features, Library, Method, Part, Saved};

/// What a shelf starts with.
pub enum Source {
    Corpus(Arc<Corpus>),
    /// It brings its own method.
    Library(Arc<Library>),
}

#[derive(Default)]
struct Contents {
    /// It is built on first use, since a goal with a shelf of its own does not need it.
    library: Option<Arc<Library>>,
    matcher: Matcher,
    /// The library of the latest goal that was a fact of the corpus. The next such goal starts from it.
    prefix_library: Option<Arc<Library>>,
    /// The proofs that were found for facts of the corpus, from older facts.
    found_proofs: Vec<(FactId, Vec<FactId>)>,
    /// How many of `found_proofs` the library has learned.
    learned_proof_count: usize,
}

pub struct Shelf {
    method: Method,
    /// Over the corpus that it started with.
    pub scopes: GoalScopes,
    /// Whether that is a library's, which may hold facts that serve only for ranking.
    pub is_from_library: bool,
    contents: Mutex<Contents>,
    corpus_part: OnceLock<Arc<Part>>,
}

impl Shelf {
    pub fn new(source: Option<Source>, method: &Method) -> Result<Self> {
        let (corpus, library) = match source {
            Some(Source::Library(library)) => (library.corpus().clone(), Some(library)),
            Some(Source::Corpus(corpus)) => {
                (Features::check_families(&corpus, &method.families).map(|()| corpus)?, None)
            }
            None => (Arc::default(), None),
        };
        Ok(Self {
            method: library.as_ref().map_or(method, |library| &library.method).clone(),
            scopes: GoalScopes::new(corpus),
            is_from_library: library.is_some(),
            contents: Mutex::new(Contents { library, ..Contents::default() }),
            corpus_part: OnceLock::new(),
        })
    }

    fn lock_contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn build_library(&self, corpus: Arc<Corpus>) -> Arc<Library> {
        Library::unchecked(corpus, &self.method).into()
    }

    /// Builds the library if need be, and has it learn the proofs found since the last call.
    fn update_library<'a>(&self, contents: &'a mut Contents) -> (&'a mut Arc<Library>, &'a mut Matcher) {
        let library = contents.library.get_or_insert_with(|| self.build_library(self.scopes.corpus.clone()));
        add_proofs(library, &contents.found_proofs[contents.learned_proof_count..]);
        contents.learned_proof_count = contents.found_proofs.len();
        (library, &mut contents.matcher)
    }

    /// As it is now. While this is held, a change has to copy it.
    pub fn library(&self) -> Arc<Library> {
        self.update_library(&mut self.lock_contents()).0.clone()
    }

    /// The facts of the library, which this does not build.
    pub fn corpus(&self) -> Arc<Corpus> {
        self.lock_contents().library.as_ref().map_or(&self.scopes.corpus, |library| library.corpus()).clone()
    }

    /// The corpus's facts that may be premises. Facts that came later are true only in their own problems.
    pub fn get_corpus_part(&self) -> Arc<Part> {
        let make_part = || {
            let (corpus, facts) = (&self.scopes.corpus, self.scopes.resolve(None).premises);
            Part::new(
                corpus.document.clone(),
                facts.to_vec(),
                facts.iter().map(|&fact| corpus.statement(fact)),
            )
            .into()
        };
        self.corpus_part.get_or_init(make_part).clone()
    }

    /// A shelf for the corpus's fact `goal`. The facts that both shelves start with have the same ids.
    pub fn restrict_to(&self, goal: FactId) -> Result<Self> {
        let scope = self.scopes.resolve(Some(goal));
        let corpus = Arc::new(self.scopes.corpus.copy_prefix(scope.history, scope.proofs));
        let mut contents = self.lock_contents();
        let mut library = match &mut contents.prefix_library {
            Some(library) => {
                Arc::make_mut(library).switch_prefix(corpus);
                library.clone()
            }
            empty => empty.insert(self.build_library(corpus)).clone(),
        };
        let older_proofs =
            contents.found_proofs.iter().filter(|(theorem, _)| theorem.index() < scope.history.facts);
        add_proofs(&mut library, &older_proofs.cloned().collect::<Vec<_>>());
        Self::new(Some(Source::Library(library)), &self.method)
    }

    /// A fact for each of these statements.
    fn adopt(&self, document: &Arc<Document>, positions: &[u32]) -> Result<Vec<FactId>> {
        let mut contents = self.lock_contents();
        let (library, matcher) = self.update_library(&mut contents);
        if library.corpus().count() == 0 {
            *library = Arc::new(Library::new(
                Corpus::from_positions(document.clone(), positions).into(),
                &self.method,
            )?);
            return Ok(library.corpus().ids().collect());
        }
        let mut facts = matcher.find(library.corpus(), document, positions);
        if facts.contains(&None) {
            Arc::make_mut(library).change(|corpus| {
                add_missing(corpus, document, positions, &mut facts);
                Ok(())
            })?;
        }
        Ok(facts.into_iter().flatten().collect())
    }

    /// Makes some statements premises. Of those that are written alike, the first stands for all.
    pub fn part(&self, document: Arc<Document>, mut positions: Vec<u32>) -> Result<Part> {
        let mut seen = FxHashSet::default();
        positions.retain(|&position| {
            // A numeral is a number only in a typed formula.
            let statement = document.statement(position);
            seen.insert((statement.formula, statement.dialect.is_typed()))
        });
        let facts = self.adopt(&document, &positions)?;
        Ok(Part::new(document, facts, positions.into_iter().map(Some)))
    }

    /// Learns that the statement `theorem` of `document`, which is no fact of the corpus, follows from
    /// `premises`.
    pub fn learn(&self, document: &Arc<Document>, theorem: u32, mut premises: Vec<FactId>) -> Result<()> {
        let theorem = self.adopt(document, &[theorem])?[0];
        premises.retain(|&premise| premise != theorem);
        add_proofs(self.update_library(&mut self.lock_contents()).0, &[(theorem, premises)]);
        Ok(())
    }

    /// Learns that the corpus's fact `theorem` follows from `premises`, which are ids on its own shelf.
    pub fn learn_fact(&self, theorem: FactId, mut premises: Vec<FactId>) {
        premises.retain(|&premise| premise < theorem);
        self.lock_contents().found_proofs.push((theorem, premises));
    }

    /// A hash of the corpus that it started with, and of its method.
    pub fn compute_digest(&self) -> u128 {
        let Method { selector, families, weights, .. } = &self.method;
        let (corpus, weights) = (&self.scopes.corpus, weights.as_deref().map(Saved::to_bytes));
        let settings =
            (corpus.fingerprint(), corpus.document.compute_digest(), format!("{selector:?} {families:?}"));
        xxhash_rust::xxh3::xxh3_128(&crate::envelope::extend(weights.unwrap_or_default(), &settings))
    }
}

fn add_proofs(library: &mut Arc<Library>, proofs: &[(FactId, Vec<FactId>)]) {
    if !proofs.is_empty() {
        Arc::make_mut(library).add_proofs(proofs);
    }
}
