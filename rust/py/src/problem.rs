use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use premsel_logic::typed::Holds;
use premsel_problem::{self as problem, Excerpt, Goal, Role};
use pyo3::prelude::*;

use crate::Result;
use crate::threads::unlocked;

type Counts = BTreeMap<&'static str, usize>;

#[pyclass(frozen, module = "premsel._core")]
pub struct Document(pub Arc<problem::Document>);

#[pymethods]
impl Document {
    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self(unlocked(py, || premsel_tptp::read_file(&path))?.into()))
    }

    /// A problem without the files that it includes whole, and their paths.
    #[staticmethod]
    fn read_own(py: Python, path: PathBuf) -> Result<(Self, Vec<PathBuf>)> {
        let (document, includes) = unlocked(py, || premsel_tptp::read_own(&path))?;
        Ok((Self(document.into()), includes))
    }

    #[staticmethod]
    fn read_included(py: Python, path: PathBuf, problem: PathBuf) -> Result<Self> {
        Ok(Self(unlocked(py, || premsel_tptp::read_included(&path, &problem))?.into()))
    }

    /// Annotated formulas, or one bare formula as the conjecture.
    #[staticmethod]
    fn parse_goal(text: &str) -> Result<Self> {
        Ok(Self(premsel_tptp::parse_statements_or_formula(text, "goal", Role::CONJECTURE)?.into()))
    }

    #[staticmethod]
    fn parse(py: Python, text: &str) -> Result<Self> {
        Ok(Self(unlocked(py, || premsel_tptp::parse(text))?.into()))
    }

    /// The statements by role and by dialect, and the number that repeat a name.
    fn counts(&self) -> (Counts, Counts, usize) {
        let (mut roles, mut dialects) = (Counts::new(), Counts::new());
        for statement in self.0.statements() {
            *roles.entry(statement.role.keyword()).or_default() += 1;
            *dialects.entry(statement.dialect.keyword()).or_default() += 1;
        }
        (roles, dialects, self.0.statements().len() - self.0.name_count())
    }

    /// Refuses it if a formula or a declaration is ill-typed.
    fn check(&self, py: Python) -> Result<()> {
        Ok(unlocked(py, || problem::check(&self.0, self.0.positions(|_| true)).map(drop))?)
    }

    fn whole(&self) -> Problem {
        Problem {
            document: self.0.clone(),
            goal: self.0.goal(),
            premises: self.0.positions(Role::is_premise),
        }
    }
}

/// A goal with chosen premises, ready to be written.
#[pyclass(frozen, module = "premsel._core")]
pub struct Problem {
    pub document: Arc<problem::Document>,
    pub goal: Goal,
    pub premises: Vec<u32>,
}

impl Problem {
    pub fn excerpt(&self) -> Excerpt<'_> {
        Excerpt { document: &self.document, goal: &self.goal, premises: &self.premises }
    }

    fn names(&self, positions: &[u32]) -> Vec<&str> {
        positions.iter().map(|&position| self.document.name(position)).collect()
    }
}

/// A premise's name, that name as TPTP spells it, its place and its formula.
type Used<'a> = (&'a str, String, String, String);

/// The text, the premises behind each helper, the premises left out, whether a model counts, and the legend.
type Encoding = (String, Vec<Vec<u32>>, Vec<u32>, bool, Vec<(String, String)>);

#[pymethods]
impl Problem {
    fn __len__(&self) -> usize {
        self.premises.len()
    }

    /// The names of the hypotheses, the conjectures and the negated conjectures.
    fn goal_names(&self) -> [Vec<&str>; 3] {
        [&self.goal.hypotheses, &self.goal.conjectures, &self.goal.negated_conjectures]
            .map(|it| self.names(it))
    }

    fn premise_names(&self) -> Vec<&str> {
        self.names(&self.premises)
    }

    fn describe_premises(&self) -> Vec<Used<'_>> {
        let document = &self.document;
        let describe = |&position: &u32| {
            let (name, formula) = (document.name(position), premsel_tptp::print_formula(document, position));
            (name, premsel_tptp::spell_name(name).into(), document.place(position), formula)
        };
        self.premises.iter().map(describe).collect()
    }

    /// With only the premises at these places. Without the goal, the hypotheses stay.
    fn narrowed(&self, places: Vec<usize>, keeps_goal: bool) -> Self {
        let premises = places.into_iter().filter_map(|place| self.premises.get(place).copied()).collect();
        let hypotheses = self.goal.hypotheses.clone();
        let goal = if keeps_goal { self.goal.clone() } else { Goal { hypotheses, ..Goal::default() } };
        Self { document: self.document.clone(), goal, premises }
    }

    fn traits(&self, py: Python) -> Result<BTreeMap<&'static str, f32>> {
        Ok(unlocked(py, || premsel_encode::traits(&self.excerpt()))?.into_iter().collect())
    }

    fn suspects(&self) -> Vec<usize> {
        self.excerpt().suspects()
    }

    fn is_question(&self) -> bool {
        self.goal.conjectures.iter().any(|&position| self.document.statement(position).role == Role::QUESTION)
    }

    /// The number of distinct terms in the premises and the goal.
    fn count_terms(&self, py: Python) -> usize {
        unlocked(py, || self.excerpt().terms().len())
    }

    fn as_written(&self, py: Python) -> String {
        unlocked(py, || premsel_encode::as_written(&self.excerpt()))
    }

    /// The text, and why each premise that it lacks was left out.
    fn standalone(&self, py: Python) -> Result<(String, Vec<String>)> {
        let (text, errors) = unlocked(py, || premsel_encode::standalone(&self.excerpt()))?;
        Ok((text, errors.iter().map(ToString::to_string).collect()))
    }

    /// With the premises of `other` too, but for those that it has under the same name.
    fn add_premises(&self, other: &Self) -> Self {
        let (mut document, mut premises) = (self.document.clone(), self.premises.clone());
        let describe = |document: &problem::Document, position| {
            (document.name(position).to_owned(), premsel_tptp::print_formula(document, position))
        };
        let own: HashSet<_> =
            self.premises.iter().map(|&position| describe(&self.document, position)).collect();
        let added =
            other.premises.iter().filter(|&&position| !own.contains(&describe(&other.document, position)));
        if Arc::ptr_eq(&self.document, &other.document) {
            premises.extend(added);
        } else {
            let document = Arc::make_mut(&mut document);
            premises.extend(added.map(|&position| document.import(&other.document, position)));
            document.import_needed_declarations(&[&other.document]);
        }
        Self { document, goal: self.goal.clone(), premises }
    }

    /// `target` is JSON.
    fn encode(&self, py: Python, target: &str) -> Result<Encoding> {
        let target = serde_json::from_str(target)?;
        let encoded = unlocked(py, || premsel_encode::encode(&self.excerpt(), target))?;
        Ok((encoded.text, encoded.helpers, encoded.left_out, encoded.model_counts, encoded.legend))
    }
}

pub fn kinds_of_logic(holds: Holds) -> Vec<&'static str> {
    let kinds = [
        ("types", Holds::SORT),
        ("polymorphism", Holds::POLYMORPHISM),
        ("higher_order", Holds::FUNCTION),
        ("arithmetic", Holds::ARITHMETIC),
    ];
    kinds.into_iter().filter(|&(_, kind)| holds.intersects(kind)).map(|(name, _)| name).collect()
}
