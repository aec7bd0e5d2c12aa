use std::sync::{Arc, OnceLock};

use numpy::{IntoPyArray, PyArray1};
use premsel_learn::FeatureId;
use premsel_logic::Relation;
use premsel_select as core;
use pyo3::prelude::*;

use crate::Result;
use crate::corpus::Corpus;
use crate::method::Method;
use crate::threads::unlocked;

type Arrays<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i32>>, Bound<'py, PyArray1<i64>>);

#[pyclass(frozen, module = "premsel._core")]
pub struct Features {
    pub inner: Arc<core::Features>,
    escaped_names: OnceLock<premsel_store::Rows<u8>>,
}

#[pymethods]
impl Features {
    #[new]
    fn new(py: Python, corpus: &Corpus, method: &Method, whole_corpus: bool) -> Result<Self> {
        let inner = unlocked(py, || core::Features::new(corpus.0.clone(), &method.0.families, whole_corpus))?;
        Ok(Self { inner: inner.into(), escaped_names: OnceLock::new() })
    }

    fn __len__(&self) -> usize {
        self.inner.count()
    }

    fn names(&self) -> Vec<String> {
        (0..self.inner.count()).map(|id| self.inner.name(FeatureId::new(id))).collect()
    }

    fn of(&self, name: &str) -> Result<Vec<String>> {
        Ok(self
            .inner
            .rows
            .get(self.inner.corpus.require(name)?)
            .features
            .iter()
            .map(|&id| self.inner.name(id))
            .collect())
    }

    fn frequencies(&self) -> Vec<u32> {
        self.inner.rows.frequencies()
    }

    fn lines(&self, py: Python, start: usize, stop: usize) -> Vec<u8> {
        let facts = start..stop.min(self.inner.rows.count());
        unlocked(py, || {
            self.inner.lines(facts, self.escaped_names.get_or_init(|| self.inner.escaped_names()))
        })
    }

    fn csr<'py>(&self, py: Python<'py>) -> Arrays<'py> {
        let (mut values, mut columns, mut bounds) = (Vec::new(), Vec::new(), vec![0]);
        for fact in self.inner.corpus.ids() {
            let mut row: Vec<_> = self.inner.rows.get(fact).weighted().collect();
            row.sort_unstable_by_key(|&(feature, _)| feature);
            columns.extend(row.iter().map(|(feature, _)| feature.0 as i32));
            values.extend(row.iter().map(|(_, weight)| weight));
            bounds.push(columns.len() as i64);
        }
        (values.into_pyarray(py), columns.into_pyarray(py), bounds.into_pyarray(py))
    }
}

#[pyclass(frozen, module = "premsel._core")]
pub struct TermIndex(core::TermIndex);

#[pymethods]
impl TermIndex {
    #[new]
    fn new(py: Python, corpus: &Corpus) -> Self {
        Self(unlocked(py, || core::TermIndex::new(corpus.0.clone())))
    }

    /// `relation` is 0 for generalisations, 1 for instances and 2 for unifiers.
    fn find(&self, py: Python, term: &str, relation: usize) -> Result<Vec<(String, Vec<u32>)>> {
        let relation = [Relation::Generalises, Relation::Instance, Relation::Unifies][relation];
        let found = unlocked(py, || self.0.find(term, relation))?;
        Ok(found.into_iter().map(|(term, facts)| (term, facts.iter().map(|fact| fact.0).collect())).collect())
    }
}
