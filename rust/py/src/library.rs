use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use premsel_learn::forest::{Node, ROOT};
use premsel_learn::{FactId, Row};
use premsel_select::{self as core, Limits, Saved};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::corpus::{Corpus, NewFact};
use crate::method::Method;
use crate::threads::unlocked;
use crate::{Evidence, Ranking, Result, named};

pub fn evidence(library: &core::Library, goal: &Row, premise: FactId) -> Evidence {
    let explanation = library.explain(goal, premise, 3);
    let users =
        explanation.users.iter().map(|user| (library.corpus().name(user.fact).to_owned(), user.score));
    (users.collect(), explanation.shared.iter().map(|&feature| library.features().name(feature)).collect())
}

/// A statement, and weighted features.
type Goal = (Option<String>, Vec<(String, f32)>);

/// A node's depth; a branch's feature; a leaf's facts, each with its copies.
type TreeNode = (usize, Option<String>, Vec<(String, u32)>);

/// The lock is only ever taken without the GIL, so neither waits on the other.
#[pyclass(frozen, module = "premsel._core")]
pub struct Library(RwLock<Arc<core::Library>>);

impl Library {
    fn of(library: core::Library) -> Self {
        Self(RwLock::new(library.into()))
    }

    pub fn snapshot(&self) -> Arc<core::Library> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn read<T: Send>(&self, py: Python, work: impl FnOnce(&core::Library) -> T + Send) -> T {
        unlocked(py, || work(&self.0.read().unwrap_or_else(PoisonError::into_inner)))
    }

    fn write<T: Send>(&self, py: Python, work: impl FnOnce(&mut core::Library) -> T + Send) -> T {
        unlocked(py, || work(Arc::make_mut(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))))
    }
}

#[pymethods]
impl Library {
    #[new]
    fn new(py: Python, corpus: Option<&Corpus>, method: &Method) -> Result<Self> {
        let corpus = corpus.map(|corpus| corpus.0.clone()).unwrap_or_default();
        Ok(Self::of(unlocked(py, || core::Library::new(corpus, &method.0))?))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self::of(unlocked(py, || core::Library::load(&path))?))
    }

    /// `None` if `path` does not start as a saved library does.
    #[staticmethod]
    fn load_if_saved(py: Python, path: PathBuf) -> Result<Option<Self>> {
        core::Library::is_at(&path).then(|| Self::load(py, path)).transpose()
    }

    #[staticmethod]
    fn from_bytes(py: Python, content: &[u8]) -> Result<Self> {
        Ok(Self::of(unlocked(py, || core::Library::from_bytes(content))?))
    }

    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        Ok(self.read(py, |library| library.save(&path))?)
    }

    fn to_bytes(&self, py: Python) -> Vec<u8> {
        self.read(py, Saved::to_bytes)
    }

    fn __len__(&self, py: Python) -> usize {
        self.read(py, |library| library.corpus().count())
    }

    fn __contains__(&self, py: Python, name: &str) -> bool {
        self.read(py, |library| library.corpus().find(name).is_some())
    }

    fn corpus(&self, py: Python) -> Corpus {
        Corpus(self.read(py, |library| library.corpus().clone()))
    }

    fn method(&self, py: Python) -> Method {
        Method(self.read(py, |library| library.method.clone()))
    }

    fn add(&self, py: Python, fact: NewFact) -> Result<()> {
        Ok(self.write(py, |library| library.change_checked(|corpus| fact.add_to(corpus).map(drop)))?)
    }

    fn extend(&self, py: Python, text: &str) -> Result<()> {
        Ok(self.write(py, |library| {
            library.change_checked(|corpus| corpus.extend(&premsel_tptp::parse(text)?))
        })?)
    }

    fn add_proof(&self, py: Python, theorem: &str, premises: Vec<String>) -> Result<()> {
        Ok(self.write(py, |library| library.change(|corpus| corpus.add_proof(theorem, &premises)))?)
    }

    fn checkpoint(&self, py: Python) -> u64 {
        self.write(py, core::Library::checkpoint)
    }

    fn rollback(&self, py: Python, checkpoint: u64) -> Result<()> {
        Ok(self.write(py, |library| library.rollback(checkpoint))?)
    }

    fn rank(
        &self,
        py: Python,
        goals: Vec<Goal>,
        count: usize,
        visible: Option<Vec<String>>,
        forced: Vec<String>,
        banned: Vec<String>,
    ) -> Result<Vec<Ranking>> {
        self.read(py, |library| {
            let corpus = library.corpus();
            let visible = visible.map(|names| corpus.require_all(&names)).transpose()?;
            let limits = Limits {
                count,
                visible,
                forced: corpus.require_all(&forced)?,
                banned: corpus.require_all(&banned)?,
                hidden: Vec::new(),
            };
            let rank = |(text, tags): &Goal| {
                Ok(named(&library.rank(&library.goal(text.as_deref(), tags)?, &limits)?, |it| {
                    corpus.name(it)
                }))
            };
            if goals.len() == 1 {
                goals.iter().map(rank).collect()
            } else {
                goals.par_iter().map(rank).collect()
            }
        })
    }

    /// For each module: the checkpoint and the number of facts from before it.
    fn add_lean(&self, py: Python, modules: Vec<(PyBackedStr, PyBackedStr)>) -> Result<Vec<(u64, usize)>> {
        let modules: Vec<(&str, &str)> = modules.iter().map(|(name, text)| (&**name, &**text)).collect();
        Ok(self.write(py, |library| library.add_lean(&modules))?)
    }

    fn rank_lean(
        &self,
        py: Python,
        goal: &str,
        count: usize,
        hidden: Vec<(usize, usize)>,
    ) -> Result<Ranking> {
        let hidden = hidden.into_iter().map(|(start, end)| start..end).collect();
        self.read(py, |library| {
            let ranking =
                library.rank(&library.lean_goal(goal)?, &Limits { count, hidden, ..Limits::default() })?;
            Ok(named(&ranking, |fact| library.corpus().name(fact)))
        })
    }

    fn explain(&self, py: Python, goal: Goal, premise: &str) -> Result<Evidence> {
        self.read(py, |library| {
            Ok(evidence(
                library,
                &library.goal(goal.0.as_deref(), &goal.1)?,
                library.corpus().require(premise)?,
            ))
        })
    }

    /// The names of the features that a goal shares with the library.
    fn goal_features(&self, py: Python, goal: Goal) -> Result<Vec<String>> {
        self.read(py, |library| {
            let row = library.goal(goal.0.as_deref(), &goal.1)?;
            Ok(row.sample().features.iter().map(|&feature| library.features().name(feature)).collect())
        })
    }

    /// A tree of the forest in preorder; the side without a feature comes first.
    fn tree(&self, py: Python, number: usize) -> Result<Vec<TreeNode>> {
        self.read(py, |library| {
            let forest =
                library.ranker().forest().ok_or("the library's selector is not a forest".to_owned())?;
            let tree = forest
                .tree(number)
                .ok_or(format!("the forest has no tree {number}; they are numbered from 0"))?;
            let describe = |(node, depth)| match tree.node(node) {
                Node::Branch(feature, _) => (depth, Some(library.features().name(*feature)), Vec::new()),
                Node::Leaf(members) => (
                    depth,
                    None,
                    members.iter().map(|it| (library.corpus().name(it.fact).into(), it.copies)).collect(),
                ),
            };
            Ok(tree.descendants(ROOT).map(describe).collect())
        })
    }
}
