use std::path::PathBuf;
use std::sync::Arc;

use premsel_encode::Wanted;
use premsel_learn::FactId;
use premsel_problem::{Excerpt, Goal};
use premsel_select::{self as core, CheckedTask, Source};
use pyo3::prelude::*;

use crate::corpus::Corpus;
use crate::library::{Library, evidence};
use crate::method::Method;
use crate::problem::{Document, Problem, kinds_of_logic};
use crate::slicer::Slicer;
use crate::threads::unlocked;
use crate::{Evidence, Result};

fn facts(numbers: Vec<u32>) -> Vec<FactId> {
    numbers.into_iter().map(FactId).collect()
}

#[pyclass(frozen, module = "premsel._core")]
pub struct SharedAxioms(core::SharedAxioms);

#[pymethods]
impl SharedAxioms {
    /// The axioms and hypotheses of `document`, or without one the facts of the shelf's corpus.
    #[new]
    fn new(document: Option<&Document>) -> Result<Self> {
        let axioms = document.map(|document| core::SharedAxioms::from_document(document.0.clone()));
        Ok(Self(axioms.transpose()?.unwrap_or(core::SharedAxioms::Corpus)))
    }
}

#[pyclass(frozen, module = "premsel._core")]
pub struct Shelf {
    shelf: Arc<core::Shelf>,
    slicer: Arc<Slicer>,
}

impl Shelf {
    fn wrap_task(&self, task: core::Task) -> Task {
        let slicer = if Arc::ptr_eq(&task.shelf, &self.shelf) { self.slicer.clone() } else { Arc::default() };
        Task { task, slicer }
    }
}

#[pymethods]
impl Shelf {
    /// With both `corpus` and `library`, it is that library's corpus, to be learned again with `method`.
    #[new]
    fn new(py: Python, corpus: Option<&Corpus>, library: Option<&Library>, method: &Method) -> Result<Self> {
        let mut shelf = unlocked(py, || {
            let source = corpus.map(|corpus| Source::Corpus(corpus.0.clone()));
            core::Shelf::new(
                source.or_else(|| library.map(|library| Source::Library(library.snapshot()))),
                &method.0,
            )
        })?;
        shelf.is_from_library = library.is_some();
        Ok(Self { shelf: shelf.into(), slicer: Arc::default() })
    }

    fn open_problem(&self, py: Python, problem: &Document, shared: Vec<PyRef<SharedAxioms>>) -> Result<Task> {
        let shared: Vec<_> = shared.iter().map(|axioms| &axioms.0).collect();
        Ok(self.wrap_task(unlocked(py, || core::Task::new(&self.shelf, problem.0.clone(), &shared))?))
    }

    fn open_fact(&self, theorem: u32) -> Result<Task> {
        Ok(self.wrap_task(core::Task::from_fact(&self.shelf, FactId(theorem))?))
    }

    /// The facts of the corpus that a goal outside it may use.
    fn list_premises(&self) -> Vec<u32> {
        self.shelf.scopes.resolve(None).premises.iter().map(|fact| fact.0).collect()
    }

    /// The corpus's first fact as a goal, with any facts as its `premises`. It is only for measuring them.
    fn make_sample_problem(&self, premises: Vec<u32>) -> Result<Problem> {
        let corpus = &self.shelf.scopes.corpus;
        let goal = Goal { conjectures: vec![corpus.require_statement(FactId(0))?], ..Goal::default() };
        let premises = facts(premises).into_iter().map(|fact| corpus.require_statement(fact));
        Ok(Problem {
            document: corpus.document.clone(),
            goal,
            premises: premises.collect::<premsel_problem::Result<_>>()?,
        })
    }

    fn compute_digest(&self, py: Python) -> String {
        format!("{:032x}", unlocked(py, || self.shelf.compute_digest()))
    }
}

#[pyclass(frozen, module = "premsel._core")]
pub struct Task {
    task: core::Task,
    slicer: Arc<Slicer>,
}

/// A task with only usable premises, the kinds of logic in it, and each fact that was left out with the
/// reason.
type Checked = (Task, Vec<&'static str>, Vec<(String, String)>);

#[pymethods]
impl Task {
    /// Each as four bytes, which Python reads without a copy.
    fn premises(&self) -> &[u8] {
        bytemuck::cast_slice(&self.task.premises)
    }

    fn is_corpus_idle(&self) -> bool {
        self.task.is_corpus_idle()
    }

    fn check(&self, py: Python) -> Result<Checked> {
        let CheckedTask { task, constructs, unusable_facts } = unlocked(py, || self.task.check())?;
        let unusable_facts =
            unusable_facts.into_iter().map(|(name, error)| (name, error.to_string())).collect();
        Ok((Self { task, slicer: self.slicer.clone() }, kinds_of_logic(constructs), unusable_facts))
    }

    fn compute_digest(&self, py: Python) -> String {
        format!("{:032x}", unlocked(py, || self.task.compute_digest()))
    }

    fn rank(
        &self,
        py: Python,
        other: Option<&Method>,
        count: usize,
        seeds: Vec<u32>,
    ) -> Result<Vec<(u32, f32)>> {
        let ranking = unlocked(py, || self.task.rank(other.map(|method| &method.0), count, &facts(seeds)))?;
        Ok(ranking.iter().map(|ranked| (ranked.fact.0, ranked.score)).collect())
    }

    fn slice(&self, py: Python, ranking: Vec<u32>, count: usize, extras: (bool, bool)) -> Vec<u32> {
        unlocked(py, || {
            let goal = Excerpt { document: &self.task.document, goal: &self.task.goal, premises: &[] };
            let is_available = &|fact| self.task.is_premise(FactId(fact));
            let wanted = Wanted {
                goal,
                ranking: &ranking,
                count,
                has_definitions: extras.0,
                has_induction: extras.1,
                is_available,
            };
            self.slicer.cut(&self.task.shelf.corpus(), &wanted)
        })
    }

    fn name(&self, premise: u32) -> String {
        self.task.name(FactId(premise))
    }

    fn statement(&self, premise: u32) -> Option<String> {
        let (document, position) = self.task.statements(FactId(premise)).next()?;
        Some(premsel_tptp::print_formula(document, position))
    }

    fn explain(&self, premise: u32) -> Evidence {
        let library = self.task.shelf.library();
        evidence(&library, &self.task.goal_features(&library), FactId(premise))
    }

    fn problem(&self, py: Python, premises: Vec<u32>) -> Result<Problem> {
        let (document, goal, premises) = unlocked(py, || self.task.problem(&facts(premises)))?;
        Ok(Problem { document, goal, premises })
    }

    /// All that the shelf knows, premises or not.
    fn corpus(&self) -> Corpus {
        Corpus(self.task.shelf.library().corpus().clone())
    }

    /// The name and the formula of the first conjecture, or else of another part of the goal.
    fn goal(&self) -> Result<(&str, String)> {
        let (document, goal) = (&self.task.document, &self.task.goal);
        let position = goal.conjectures.first().copied().or(goal.statements().last());
        let position = position.ok_or("the problem has no goal to choose premises for".to_owned())?;
        Ok((document.name(position), premsel_tptp::print_formula(document, position)))
    }

    fn find(&self, name: &str) -> Option<u32> {
        self.task.find(name).or_else(|| self.task.shelf.corpus().find(name)).map(|fact| fact.0)
    }

    /// The goal's ranking in a file of `theorem:premise premise ...` lines.
    fn read_ranking(&self, path: PathBuf) -> Result<Vec<u32>> {
        let ranking =
            core::corpus::lists::read_ranking(&path, self.goal()?.0, |name| self.find(name).map(FactId))?;
        Ok(ranking.into_iter().map(|fact| fact.0).collect())
    }

    /// Those of `facts` that the goal may use.
    fn filter_premises(&self, mut facts: Vec<u32>) -> Vec<u32> {
        facts.retain(|&fact| self.task.is_premise(FactId(fact)));
        facts
    }

    fn files(&self) -> Vec<&str> {
        self.task.files().collect()
    }

    fn shared_names(&self, names: Vec<String>) -> Vec<String> {
        self.task.shared_names(names)
    }

    fn lonely_symbols(&self) -> Vec<String> {
        self.task.lonely_symbols()
    }

    fn record_proof(&self, py: Python, used: Vec<String>) -> Result<()> {
        Ok(unlocked(py, || self.task.record_proof(&used))?)
    }
}
