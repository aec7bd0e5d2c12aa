use std::path::PathBuf;
use std::sync::Arc;

use premsel_learn::{FactId, Proofs};
use premsel_problem::Role;
use premsel_select as core;
use pyo3::prelude::*;

use crate::prediction::{Prediction, prediction};
use crate::problem::{Document, kinds_of_logic};
use crate::threads::unlocked;
use crate::{Result, unscored};

/// A name, a statement and weighted features.
type Described<'a> = (&'a str, Option<String>, Vec<(&'a str, f32)>);

/// A name, a statement, weighted features, and the premises of a proof.
#[derive(FromPyObject)]
pub struct NewFact(String, Option<String>, Vec<(String, f32)>, Vec<String>);

impl NewFact {
    pub fn add_to(&self, corpus: &mut core::Corpus) -> premsel_problem::Result<FactId> {
        let Self(name, statement, tags, premises) = self;
        let document = statement
            .as_ref()
            .map(|text| premsel_tptp::parse_statements_or_formula(text, name, Role::AXIOM))
            .transpose();
        let document = document.map_err(|error| {
            premsel_problem::Error::Request(format!("in the statement of `{name}`: {error}"))
        })?;
        corpus.add(name, document.as_ref(), tags, premises)
    }
}

#[pyclass(frozen, module = "premsel._core")]
pub struct Corpus(pub Arc<core::Corpus>);

impl Corpus {
    fn names_of(&self, facts: &[FactId]) -> Vec<&str> {
        facts.iter().map(|&fact| self.0.name(fact)).collect()
    }
}

#[pymethods]
impl Corpus {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, deps: Option<PathBuf>, features: Option<PathBuf>) -> Result<Self> {
        Ok(Self(unlocked(py, || core::Corpus::load(&path, deps.as_deref(), features.as_deref()))?.into()))
    }

    #[staticmethod]
    fn from_lists(py: Python, seq: PathBuf, features: PathBuf, deps: Option<PathBuf>) -> Result<Self> {
        Ok(Self(unlocked(py, || core::Corpus::from_lists(&seq, &features, deps.as_deref()))?.into()))
    }

    #[staticmethod]
    fn from_problem(problem: &Document) -> Self {
        Self(
            core::Corpus::from_positions(problem.0.clone(), &problem.0.positions(|role| role != Role::TYPE))
                .into(),
        )
    }

    #[staticmethod]
    fn from_facts(py: Python, facts: Vec<NewFact>) -> Result<Self> {
        let mut corpus = core::Corpus::default();
        unlocked(py, || facts.iter().try_for_each(|fact| fact.add_to(&mut corpus).map(drop)))?;
        Ok(Self(corpus.into()))
    }

    #[staticmethod]
    fn from_lean(py: Python, modules: Vec<(String, String)>) -> Result<Self> {
        let mut corpus = core::Corpus::default();
        unlocked(py, || modules.iter().try_for_each(|(name, text)| corpus.add_lean(name, text)))?;
        Ok(Self(corpus.into()))
    }

    /// The same facts, with only the premises of each proof that are older than its theorem.
    fn with_chronological_proofs(&self) -> Self {
        let mut corpus = core::Corpus::clone(&self.0);
        corpus.proofs = self.0.proofs.chronological();
        Self(corpus.into())
    }

    fn with_proofs(&self, proofs: Vec<(String, Vec<String>)>) -> Result<Self> {
        let mut corpus = core::Corpus::clone(&self.0);
        corpus.proofs = Proofs::default();
        proofs.iter().try_for_each(|(theorem, premises)| corpus.add_proof(theorem, premises))?;
        Ok(Self(corpus.into()))
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn names(&self) -> Vec<&str> {
        self.0.ids().map(|fact| self.0.name(fact)).collect()
    }

    fn statement(&self, name: &str) -> Result<Option<String>> {
        let position = self.0.statement(self.0.require(name)?);
        Ok(position.map(|position| premsel_tptp::print_formula(&self.0.document, position)))
    }

    fn facts(&self) -> Vec<Described<'_>> {
        let text = |position| premsel_tptp::print_formula(&self.0.document, position);
        let describe =
            |fact| (self.0.name(fact), self.0.statement(fact).map(text), self.0.tags_of(fact).collect());
        self.0.ids().map(describe).collect()
    }

    /// The content of `statements.p`, and that of `tags` or `features`.
    fn as_files(&self, py: Python) -> Result<(String, Vec<u8>)> {
        Ok(unlocked(py, || self.0.as_files())?)
    }

    fn document(&self) -> Document {
        Document(self.0.document.clone())
    }

    /// Each ranking is of facts that are older than its theorem.
    fn score(&self, rankings: Vec<(u32, Vec<u32>)>) -> Vec<Prediction> {
        let proofs = self.0.proofs.chronological();
        let score = |(theorem, facts)| prediction(&self.0, &proofs, FactId(theorem), &unscored(facts), true);
        rankings.into_iter().map(score).collect()
    }

    fn position(&self, name: &str) -> Result<u32> {
        Ok(self.0.require(name)?.0)
    }

    fn proofs(&self) -> Vec<(&str, Vec<&str>)> {
        self.0
            .proofs
            .iter()
            .map(|(theorem, premises)| (self.0.name(theorem), self.names_of(premises)))
            .collect()
    }

    /// The number of proofs, and of the premises in them that are not older than their theorem.
    fn proof_counts(&self) -> (usize, usize) {
        let late = self
            .0
            .proofs
            .iter()
            .map(|(theorem, premises)| premises.iter().filter(|&&it| it > theorem).count());
        (self.0.proofs.count(), late.sum())
    }

    fn fingerprint(&self, py: Python) -> String {
        format!("{:032x}", unlocked(py, || self.0.fingerprint()))
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.0.inputs.clone()
    }

    /// Proofs as the lines of a `deps` file.
    fn lines(&self, proofs: Vec<(String, Vec<String>)>) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for (theorem, premises) in proofs {
            text.extend(self.0.line(self.0.require(&theorem)?, self.0.require_all(&premises)?.into_iter()));
        }
        Ok(text)
    }

    fn has_statements(&self) -> bool {
        self.0.has_statements()
    }

    fn read_names(&self, path: PathBuf) -> Result<Vec<&str>> {
        Ok(self.names_of(&self.0.read_names(&path)?))
    }

    fn read_deps(&self, path: PathBuf) -> Result<Vec<(&str, Vec<&str>)>> {
        let mut lines = Vec::new();
        self.0.each_proof(&path, |theorem, premises| {
            lines.push((self.0.name(theorem), self.names_of(&premises)))
        })?;
        Ok(lines)
    }

    /// Checks the types of all statements, and returns the kinds of logic that they use.
    fn check(&self, py: Python) -> Result<Vec<&'static str>> {
        let document = &self.0.document;
        Ok(kinds_of_logic(unlocked(py, || premsel_problem::check(document, document.positions(|_| true)))?))
    }
}
