//! A derivation is a document whose formulas each have a source: the problem, a definition or an inference.

use std::sync::Arc;

use premsel_logic::TermId;
use premsel_problem::{Document, Statement};
use premsel_tptp::AnswerTuple;

/// The SZS relation that an inference claims between its parents and its conclusion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// `thm`: the conclusion follows from the parents. Negated parents make it `cth`.
    Consequence,
    /// No status, as in most steps of Vampire. It is accepted if it is a consequence, which it does not claim.
    Unstated,
    /// `esa`: the conclusion has a model if the parents have one.
    Equisatisfiable,
    /// Any other status, which the validator does not accept.
    Unknown(String),
}

#[derive(Clone, Debug)]
pub struct Inference {
    pub rule: String,
    pub status: Status,
    /// Indices of steps.
    pub parents: Vec<usize>,
    /// Indices of the steps whose conjunction is negated before it serves as a parent.
    pub negated_parents: Vec<usize>,
    /// The encoding options of a lowering step.
    pub options: Vec<String>,
}

impl Inference {
    pub(crate) fn new(rule: &str, status: Status, parents: Vec<usize>) -> Self {
        Self { rule: rule.into(), status, parents, negated_parents: Vec::new(), options: Vec::new() }
    }

    pub(crate) fn all_parents(&self) -> impl Iterator<Item = usize> {
        self.negated_parents.iter().chain(&self.parents).copied()
    }
}

#[derive(Clone, Debug)]
pub enum Source {
    /// A formula of the problem, which has the name `name` in `file`.
    Input {
        file: String,
        name: String,
    },
    /// A definition of `new_symbols`. Not every prover lists them.
    Introduced {
        new_symbols: Vec<String>,
    },
    Inference(Inference),
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The position of its statement in the derivation's document.
    pub position: u32,
    pub source: Source,
    /// For an instance that premsel built: each variable of its clause, with its value if it has one.
    pub bindings: Vec<(String, Option<TermId>)>,
}

impl Step {
    pub(crate) fn new(position: u32, source: Source) -> Self {
        Self { position, source, bindings: Vec::new() }
    }

    pub(crate) fn is_input(&self) -> bool {
        matches!(self.source, Source::Input { .. })
    }

    pub(crate) fn inference(&self) -> Option<&Inference> {
        if let Source::Inference(inference) = &self.source { Some(inference) } else { None }
    }

    pub(crate) fn parents(&self) -> impl Iterator<Item = usize> {
        self.inference().into_iter().flat_map(Inference::all_parents)
    }
}

#[derive(Clone)]
pub struct Derivation {
    /// The type declarations, and the statement of each step.
    pub document: Arc<Document>,
    /// Parents come before their children.
    pub steps: Vec<Step>,
    /// The answers that are claimed for a question. Each is a disjunction of tuples.
    pub answers: Vec<Vec<AnswerTuple>>,
}

impl Derivation {
    pub(crate) fn get_name(&self, index: usize) -> &str {
        self.document.name(self.steps[index].position)
    }

    pub(crate) fn get_statement(&self, index: usize) -> &Statement {
        self.document.statement(self.steps[index].position)
    }
}

/// The steps at the indices in `order`, renumbered. `order` must list a step's parents before the step.
pub(crate) fn select_steps(steps: &[Step], order: &[usize]) -> Vec<Step> {
    let mut new_indices = vec![usize::MAX; steps.len()];
    order.iter().enumerate().for_each(|(new_index, &index)| new_indices[index] = new_index);
    let renumber_step = |&index: &usize| {
        let mut step = steps[index].clone();
        if let Source::Inference(Inference { parents, negated_parents, .. }) = &mut step.source {
            parents.iter_mut().chain(negated_parents).for_each(|parent| *parent = new_indices[*parent]);
        }
        step
    };
    order.iter().map(renumber_step).collect()
}
