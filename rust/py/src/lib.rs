//! The module `premsel._core`: bindings and nothing else. The friendly API is in Python.

mod corpus;
mod features;
mod library;
mod method;
mod output;
mod prediction;
mod problem;
mod proof;
mod slicer;
mod task;
mod threads;
mod walk;

use premsel_learn::Ranked;
use pyo3::exceptions::{PyBrokenPipeError, PyValueError};
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::create_exception!(
    premsel,
    InputError,
    PyValueError,
    "Bad input. The message names its place and cause."
);

/// An error of the core on its way to Python.
struct Failure(PyErr);

type Result<T> = std::result::Result<T, Failure>;

impl From<premsel_problem::Error> for Failure {
    fn from(error: premsel_problem::Error) -> Self {
        match error {
            premsel_problem::Error::ClosedPipe => Self(PyBrokenPipeError::new_err(error.to_string())),
            _ => error.to_string().into(),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(InputError::new_err(message))
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        error.to_string().into()
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// Names and their scores. Plain lists keep numpy out of a command's start-up.
type Ranking = (Vec<String>, Vec<f32>);

/// The theorems that used a premise, with their similarity; and the features that it shares.
type Evidence = (Vec<(String, f32)>, Vec<String>);

fn unscored(facts: Vec<u32>) -> Vec<Ranked> {
    facts.into_iter().map(|fact| Ranked { fact: premsel_learn::FactId(fact), score: 0.0 }).collect()
}

fn named<'a>(ranking: &[Ranked], name: impl Fn(premsel_learn::FactId) -> &'a str) -> Ranking {
    ranking.iter().map(|ranked| (name(ranked.fact).to_owned(), ranked.score)).unzip()
}

#[pymodule]
mod _core {
    use std::path::PathBuf;

    use premsel_select::Family;
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        InputError,
        corpus::Corpus,
        features::{Features, TermIndex},
        library::Library,
        method::{Method, Weights},
        output::Output,
        problem::{Document, Problem},
        proof::{AnswerEvaluator, Draft, Obligation, Proof, ProofDefect, format_step, validate_proof},
        task::{SharedAxioms, Shelf, Task},
        walk::Walk,
    };
    use crate::Result;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// A panic reaches Python as an exception that carries its message, so nothing is printed here.
    #[pymodule_init]
    fn initialise(_module: &Bound<PyModule>) -> PyResult<()> {
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }

    #[pyfunction]
    fn families() -> Vec<&'static str> {
        Family::ALL.map(Family::name).into()
    }

    /// How many premises each member of a fusion ranks, when the fusion is to rank `count`.
    #[pyfunction]
    fn get_fusion_length(count: usize) -> usize {
        premsel_learn::fusion::get_member_length(count)
    }

    /// Fuses the members' `rankings` of the first `fact_count` facts into one of `count`.
    #[pyfunction]
    fn fuse(rankings: Vec<Vec<u32>>, mean: &str, fact_count: usize, count: usize) -> Result<Vec<(u32, f32)>> {
        let mean: premsel_learn::fusion::Mean = serde_json::from_value(mean.into())?;
        let fused =
            mean.fuse_selectors(|_| rankings.into_iter().map(crate::unscored).collect(), fact_count, count);
        Ok(fused.iter().map(|ranked| (ranked.fact.0, ranked.score)).collect())
    }

    #[pyfunction]
    fn signals() -> (Vec<&'static str>, [usize; 3]) {
        (premsel_learn::boost::signal_names(), premsel_learn::boost::WIDTHS)
    }

    #[pyfunction]
    fn read_text(py: Python, path: PathBuf) -> Result<String> {
        Ok(py.detach(|| premsel_problem::source::read_text(&path))?)
    }

    #[pyfunction]
    fn read_prefix(path: PathBuf, max_bytes: usize) -> Result<String> {
        Ok(premsel_problem::source::read_prefix(&path, max_bytes)?)
    }

    #[pyfunction]
    fn write_atomically(path: PathBuf, content: &[u8]) -> Result<()> {
        Ok(premsel_select::output::write_whole(&path, content)?)
    }

    /// A fast hash of some bytes.
    #[pyfunction]
    fn digest(py: Python, content: &[u8]) -> String {
        format!("{:032x}", py.detach(|| xxhash_rust::xxh3::xxh3_128(content)))
    }

    #[pyfunction]
    fn split_features(line: &str) -> Result<Vec<&str>> {
        let mut features = Vec::new();
        premsel_select::corpus::lists::split_features(line, |feature| features.push(feature))?;
        Ok(features)
    }
}
