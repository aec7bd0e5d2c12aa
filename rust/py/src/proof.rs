use std::sync::Arc;

use premsel_problem::Goal;
use premsel_proof::{self as core, Defect, ObligationKind, Query, StepText};
use pyo3::prelude::*;

use crate::Result;
use crate::problem::Problem;
use crate::threads::unlocked;

/// Mirrors `premsel.proofs.proof.ProofStep`.
#[derive(FromPyObject, IntoPyObject)]
pub struct StepFields {
    name: String,
    dialect: String,
    role: String,
    formula: String,
    status: String,
    rule: String,
    parents: Vec<String>,
    new_symbols: Vec<String>,
    bindings: Vec<(String, Option<String>)>,
    options: Vec<String>,
}

macro_rules! convert_step {
    ($step:expr, $source:ident => $target:ident) => {{
        let $source { name, dialect, role, formula, status, rule, parents, new_symbols, bindings, options } =
            $step;
        $target { name, dialect, role, formula, status, rule, parents, new_symbols, bindings, options }
    }};
}

/// A step as an annotated formula.
#[pyfunction]
pub fn format_step(step: StepFields) -> String {
    convert_step!(step, StepFields => StepText).to_string()
}

#[pyclass(frozen, module = "premsel._core")]
pub struct Draft {
    draft: core::Draft,
    problem: Py<Problem>,
}

#[pymethods]
impl Draft {
    /// `z3_proof` is what Z3 printed for `problem` and the JSON `target`.
    #[new]
    fn new(py: Python, problem: Py<Problem>, target: &str, z3_proof: &str) -> Result<Self> {
        let (target, excerpt) = (serde_json::from_str(target)?, problem.get().excerpt());
        Ok(Self { draft: unlocked(py, || core::build_draft(&excerpt, target, z3_proof))?, problem })
    }

    /// The ground formulas, as the premises of a problem with no goal.
    fn make_ground_problem(&self) -> Problem {
        let (document, premises) = (self.draft.document.clone(), self.draft.list_ground_formulas());
        Problem { document, goal: Goal::default(), premises }
    }

    /// `ground_core` has the indices of the ground formulas that are contradictory.
    fn finish(&self, py: Python, ground_core: Option<Vec<usize>>) -> Proof {
        Proof(unlocked(py, || self.draft.finish(&self.problem.get().excerpt(), ground_core.as_deref())))
    }
}

#[pyclass(frozen, module = "premsel._core")]
pub struct Proof(core::Proof);

#[pymethods]
impl Proof {
    fn print_declarations(&self) -> String {
        self.0.derivation.print_declarations()
    }

    fn print_steps(&self) -> Vec<StepFields> {
        self.0.derivation.print_steps().map(|step| convert_step!(step, StepText => StepFields)).collect()
    }

    /// Each use's name, with the terms for its variables.
    fn print_uses(&self) -> Vec<(String, Vec<(String, String)>)> {
        self.0.print_uses()
    }

    /// Tuples of which at least one is an answer.
    fn print_answer(&self) -> Vec<Vec<String>> {
        self.0.derivation.print_answers().into_iter().next().unwrap_or_default()
    }

    fn get_premise_indices(&self) -> Vec<u32> {
        self.0.premise_indices.clone()
    }

    fn has_unevaluated_answer(&self) -> bool {
        self.0.has_unevaluated_answer()
    }
}

fn wrap_query((document, goal, premises): Query) -> Problem {
    Problem { document, goal, premises }
}

#[pyclass(module = "premsel._core")]
pub struct AnswerEvaluator(core::AnswerEvaluator);

#[pymethods]
impl AnswerEvaluator {
    #[new]
    fn new(proof: &Proof, problem: &Problem) -> Self {
        Self(core::AnswerEvaluator::new(&proof.0, &problem.excerpt()))
    }

    fn make_model_query(&self) -> Option<Problem> {
        self.0.make_model_query().map(wrap_query)
    }

    fn read_model(&mut self, query: &Problem, target: &str, model: &str) -> Result<()> {
        Ok(self.0.read_model(&query.excerpt(), serde_json::from_str(target)?, model)?)
    }

    fn list_suggestions(&self) -> Vec<usize> {
        self.0.list_suggestions()
    }

    fn make_equation_query(&self, suggestions: Vec<usize>) -> Problem {
        wrap_query(self.0.make_equation_query(&suggestions))
    }

    fn apply_values(&self, proof: &Proof, suggestions: Vec<usize>, used_premises: Vec<usize>) -> Proof {
        Proof(self.0.apply_values(&proof.0, &suggestions, &used_premises))
    }
}

#[pyclass(frozen, get_all, module = "premsel._core")]
pub struct ProofDefect {
    /// Whether it shows that the proof is wrong. Otherwise the validator cannot judge it.
    is_invalid: bool,
    cause: String,
}

#[pyclass(frozen, get_all, module = "premsel._core")]
pub struct Obligation {
    /// The name and the inference rule of its step. An answer has none.
    step: Option<String>,
    rule: String,
    is_input: bool,
    /// Whether a counter-model refutes the proof.
    is_refutable: bool,
    problem: Py<Problem>,
}

#[derive(IntoPyObject)]
pub enum Validation {
    Defect(ProofDefect),
    Obligations(Vec<Obligation>),
}

/// Validates the TSTP `text`, which messages call `label`, as a proof of `problem`.
#[pyfunction]
pub fn validate_proof(py: Python, problem: &Problem, label: &str, text: &str) -> PyResult<Validation> {
    let core::Validation { document, obligations } =
        match unlocked(py, || core::validate(&problem.excerpt(), &core::parse(label, text)?)) {
            Ok(validation) => validation,
            Err(Defect::Invalid(cause)) => {
                return Ok(Validation::Defect(ProofDefect { is_invalid: true, cause }));
            }
            Err(Defect::Unsupported(cause)) => {
                return Ok(Validation::Defect(ProofDefect { is_invalid: false, cause }));
            }
        };
    let document = Arc::new(document);
    let wrap_obligation = |core::Obligation { step, rule, kind, premises, goal }| {
        let problem = Py::new(py, Problem { document: document.clone(), goal, premises })?;
        let (is_input, is_refutable) = (kind == ObligationKind::Input, kind != ObligationKind::Sufficient);
        Ok(Obligation { step, rule, is_input, is_refutable, problem })
    };
    obligations.into_iter().map(wrap_obligation).collect::<PyResult<_>>().map(Validation::Obligations)
}
