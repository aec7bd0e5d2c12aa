use std::sync::Arc;
use std::time::Duration;

use numpy::{IntoPyArray, PyArray1};
use premsel_learn::boost::{WIDTHS, training};
use premsel_learn::metrics::Placement;
use premsel_learn::walk::{self, Stop};
use premsel_learn::{FactId, Proofs};
use premsel_select as core;
use pyo3::prelude::*;

use crate::Result;
use crate::corpus::Corpus;
use crate::features::Features;
use crate::method::{Method, Weights};
use crate::prediction::{Prediction, prediction};
use crate::threads::unlocked;

/// Between steps, Python looks for Ctrl-C and draws its progress bar.
const STEP: Duration = Duration::from_millis(100);

/// Signals, labels, weights and prior log-odds of one theorem's rows, and its number of premises.
type TrainingRows<'py> = (
    Bound<'py, PyArray1<u8>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<f32>>,
    Bound<'py, PyArray1<f32>>,
    usize,
);

#[pyclass(module = "premsel._core")]
pub struct Walk {
    features: Arc<core::Features>,
    walk: walk::Walk,
}

impl Walk {
    fn step<T: Send>(&mut self, py: Python, visit: impl Fn(&Stop, &Proofs) -> T + Sync + Send) -> Vec<T> {
        unlocked(py, || self.walk.step(&self.features.rows, STEP, visit))
    }
}

#[pymethods]
impl Walk {
    #[new]
    fn new(
        features: &Features,
        method: &Method,
        theorems: Option<Vec<String>>,
        history: &str,
    ) -> Result<Self> {
        let corpus = &features.inner.corpus;
        let theorems: Option<Vec<FactId>> = theorems.map(|names| corpus.require_all(&names)).transpose()?;
        let walk = walk::Walk::new(
            method.0.blank(),
            &corpus.proofs,
            theorems,
            serde_json::from_value(history.into())?,
        );
        Ok(Self { features: features.inner.clone(), walk })
    }

    #[staticmethod]
    fn measures() -> [&'static str; 10] {
        Placement::MEASURES
    }

    fn remaining(&self) -> usize {
        self.walk.remaining()
    }

    fn predict(&mut self, py: Python, count: usize, wants_lines: bool) -> Vec<Prediction> {
        let corpus = self.features.corpus.clone();
        self.step(py, |stop, proofs| {
            prediction(&corpus, proofs, stop.theorem, &stop.rank(count), wants_lines)
        })
    }

    fn rank(&mut self, py: Python, count: usize) -> Vec<(u32, Vec<u32>)> {
        self.step(py, |stop, _| {
            (stop.theorem.0, stop.rank(count).iter().map(|ranked| ranked.fact.0).collect())
        })
    }

    /// The rows are labelled by the proofs of `teacher`, which has the same facts, or else by the walk's own.
    fn training_rows<'py>(
        &mut self,
        py: Python<'py>,
        weights: &Weights,
        stage: usize,
        is_named: bool,
        teacher: Option<&Corpus>,
    ) -> Vec<TrainingRows<'py>> {
        let labels = teacher.map(|corpus| corpus.0.proofs.chronological());
        let rows = self.step(py, |stop, proofs| {
            training::rows(
                &weights.0,
                stage.min(WIDTHS.len() - 1),
                stop,
                labels.as_ref().unwrap_or(proofs),
                is_named,
            )
        });
        rows.into_iter()
            .map(|it| {
                (
                    it.codes.into_pyarray(py),
                    it.is_used.into_pyarray(py),
                    it.weights.into_pyarray(py),
                    it.priors.into_pyarray(py),
                    it.needed,
                )
            })
            .collect()
    }
}
