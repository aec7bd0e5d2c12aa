//! Decides what a goal may use and learn from. Every workflow asks [`GoalScopes::resolve`].
//!
//! A goal that is a fact of the corpus sees only the older facts and their proofs, since its own proof
//! gives the answer away and later facts may depend on it. Any other goal sees the whole corpus.

use std::sync::{Arc, OnceLock};

use premsel_learn::{Extent, FactId, Proofs};
use rustc_hash::FxHashMap;

use crate::Corpus;

pub struct GoalScope<'a> {
    /// The facts that may be premises, oldest first.
    pub premises: &'a [FactId],
    /// The facts that only this goal may assume.
    pub hypotheses: &'a [FactId],
    /// A selector may learn the first `history.facts` facts, and the first `history.proofs` of `proofs`.
    pub history: Extent,
    pub proofs: &'a Proofs,
}

/// Serves any number of goals over one corpus.
pub struct GoalScopes {
    pub corpus: Arc<Corpus>,
    eligible_premises: Vec<FactId>,
    chronological_proofs: OnceLock<Proofs>,
    /// By theorem.
    hypotheses: OnceLock<FxHashMap<FactId, Vec<FactId>>>,
}

impl GoalScopes {
    pub fn new(corpus: Arc<Corpus>) -> Self {
        let (chronological_proofs, hypotheses) = Default::default();
        Self { eligible_premises: corpus.lent(), corpus, chronological_proofs, hypotheses }
    }

    /// `goal_fact` is the goal's own fact, if the corpus has it.
    pub fn resolve(&self, goal_fact: Option<FactId>) -> GoalScope<'_> {
        let (corpus, eligible) = (&self.corpus, &self.eligible_premises);
        let Some(goal) = goal_fact else {
            let history = Extent { facts: corpus.count(), proofs: corpus.proofs.count() };
            return GoalScope { premises: eligible, hypotheses: &[], history, proofs: &corpus.proofs };
        };
        let proofs = self.chronological_proofs.get_or_init(|| corpus.proofs.chronological());
        GoalScope {
            premises: &eligible[..eligible.partition_point(|&fact| fact < goal)],
            hypotheses: self
                .hypotheses
                .get_or_init(|| self.group_hypotheses())
                .get(&goal)
                .map_or(&[], |facts| facts),
            history: proofs.get_history_before(goal),
            proofs,
        }
    }

    fn group_hypotheses(&self) -> FxHashMap<FactId, Vec<FactId>> {
        let (mut by_theorem, mut seen) =
            (FxHashMap::<_, Vec<_>>::default(), rustc_hash::FxHashSet::default());
        for (theorem, hypothesis) in self.corpus.assumptions().filter(|&pair| seen.insert(pair)) {
            by_theorem.entry(theorem).or_default().push(hypothesis);
        }
        by_theorem
    }
}
