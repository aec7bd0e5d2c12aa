use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use premsel_learn::boost::{Codes, Model, WIDTHS};
use premsel_select::{self as core, Family, Saved};
use pyo3::prelude::*;

use crate::Result;
use crate::corpus::Corpus;
use crate::threads::unlocked;

#[pyclass(frozen, module = "premsel._core")]
pub struct Weights(pub Arc<Model>);

#[pymethods]
impl Weights {
    /// From the trees of the first stages, as JSON.
    #[new]
    fn new(stages: &str) -> Result<Self> {
        Ok(Self(Model::new(serde_json::from_str(stages)?)?.into()))
    }

    #[staticmethod]
    fn load(path: PathBuf) -> Result<Self> {
        Ok(Self(Model::load(&path)?.into()))
    }

    #[staticmethod]
    fn shipped() -> Self {
        Self(core::weights::shipped())
    }

    /// The trees of each stage, as JSON.
    fn stages(&self) -> Result<String> {
        Ok(serde_json::to_string(self.0.stages())?)
    }

    /// The file's content, with a record of the theorems of each corpus that they were fitted on, and of
    /// those that `base` was, if they add to its trees.
    fn to_bytes(&self, fitted: Vec<(PyRef<Corpus>, Vec<String>)>, base: Option<&Self>) -> Result<Vec<u8>> {
        let mut model = Model::clone(&self.0);
        model.fitted = base.map(|base| base.0.fitted.clone()).unwrap_or_default();
        for (corpus, theorems) in fitted {
            corpus.0.mark_fitted(&corpus.0.require_all(&theorems)?, &mut model.fitted);
        }
        Ok(model.to_bytes())
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        stage: usize,
        codes: PyReadonlyArray2<u8>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let padded =
            |row: &[u8]| -> Codes { std::array::from_fn(|signal| row.get(signal).copied().unwrap_or(0)) };
        let rows: Vec<_> = codes.as_slice()?.chunks(codes.shape()[1].max(1)).map(padded).collect();
        Ok(PyArray1::from_vec(py, self.0.evaluate(stage.min(WIDTHS.len() - 1), &rows)))
    }
}

#[pyclass(frozen, module = "premsel._core")]
pub struct Method(pub core::Method);

#[pymethods]
impl Method {
    #[new]
    fn new(selector: &str, families: Option<Vec<String>>, weights: Option<&Weights>) -> Result<Self> {
        let families = families.map(|names| Family::union(&names)).transpose()?;
        // By way of a value, so that an error names no column of a text that the user never wrote.
        let selector: serde_json::Value = serde_json::from_str(selector)?;
        let selector = serde_path_to_error::deserialize(selector).map_err(|error| {
            let option = error.path().iter().next_back().map(ToString::to_string);
            format!("`{}`: {}", option.unwrap_or_default(), error.inner())
        })?;
        Ok(Self(core::Method::new(selector, families, weights.map(|it| it.0.clone()))?))
    }

    /// Those of `theorems`, by default of all facts with a proof, that its weights were fitted on.
    fn fitted(&self, py: Python, corpus: &Corpus, theorems: Option<Vec<String>>) -> Result<Vec<u32>> {
        let Some(model) = self.0.get_model() else { return Ok(Vec::new()) };
        let corpus = &corpus.0;
        let facts = match theorems {
            Some(names) => corpus.require_all(&names)?,
            None => corpus.proofs.iter().map(|(theorem, _)| theorem).collect(),
        };
        let fitted = facts.into_iter().filter(|&fact| corpus.was_fitted(fact, &model.fitted));
        Ok(unlocked(py, || fitted.map(|fact| fact.0).collect()))
    }

    /// The selector with every option, as JSON; and the feature families.
    fn settings(&self) -> Result<(String, Vec<&'static str>)> {
        Ok((
            serde_json::to_string(&self.0.selector)?,
            self.0.families.iter().map(|family| family.name()).collect(),
        ))
    }
}
