//! The chronological walk: each theorem is a goal for a selector that knows only the older facts.
//!
//! Each thread has a selector of its own, and brings it up to the next theorem that no other has
//! taken. So the result does not depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::Deserialize;

use crate::{Data, FactId, FeatureRows, Knowledge, Proofs, Query, Ranked, Ranker, Sample};

/// A selector of its own costs a thread the time and memory of learning the whole corpus.
const LEAST_GOALS_PER_THREAD: usize = 32;
/// A step's results are all in memory at once, and a fast selector would rank thousands.
const MOST_GOALS_PER_THREAD_AND_STEP: usize = 32;

/// What the selector knows about the older facts, beyond their statements.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum History {
    Proofs,
    Order,
    /// They come shuffled, as in a lone problem.
    Nothing,
}

/// A theorem, and a selector that has learned what came before it.
pub struct Stop<'a> {
    pub theorem: FactId,
    pub goal: Sample<'a>,
    ranker: &'a Ranker,
    data: Data<'a>,
    /// If the facts are shuffled: their true ids.
    order: Option<&'a [FactId]>,
}

impl<'a> Stop<'a> {
    pub fn knowledge(&self) -> Knowledge<'a> {
        self.ranker.knowledge(self.data)
    }

    pub fn true_id(&self, fact: FactId) -> FactId {
        self.order.map_or(fact, |order| order[fact.index()])
    }

    pub fn rank(&self, count: usize) -> Vec<Ranked> {
        let mut ranking = self.ranker.rank(self.data, &Query { goal: self.goal, count, allowed: None });
        ranking.iter_mut().for_each(|ranked| ranked.fact = self.true_id(ranked.fact));
        ranking
    }
}

pub struct Walk {
    /// Chronological.
    pub proofs: Proofs,
    history: History,
    /// The theorems still to visit start at `next`.
    theorems: Vec<FactId>,
    next: usize,
    rankers: Vec<Ranker>,
}

impl Walk {
    /// `ranker` has learned nothing yet. Without `theorems`, the walk visits all that have a proof.
    pub fn new(ranker: Ranker, proofs: &Proofs, theorems: Option<Vec<FactId>>, history: History) -> Self {
        let proofs = proofs.chronological();
        let mut theorems = theorems.unwrap_or_else(|| proofs.iter().map(|(theorem, _)| theorem).collect());
        theorems.sort_unstable();
        theorems.dedup();
        // A forest spreads its trees over the threads instead.
        let threads =
            if ranker.forest().is_some() { 1 } else { theorems.len().div_ceil(LEAST_GOALS_PER_THREAD) };
        let rankers = vec![ranker; threads.clamp(1, rayon::current_num_threads())];
        Self { proofs, history, theorems, next: 0, rankers }
    }

    pub fn remaining(&self) -> usize {
        self.theorems.len() - self.next
    }

    /// Visits the next theorems, in order, for at most about `duration`.
    pub fn step<T: Send>(
        &mut self,
        rows: &FeatureRows,
        duration: Duration,
        visit: impl Fn(&Stop, &Proofs) -> T + Sync,
    ) -> Vec<T> {
        let (deadline, next) = (Instant::now() + duration, AtomicUsize::new(self.next));
        let (theorems, proofs, history) = (&self.theorems, &self.proofs, self.history);
        let work = |ranker: &mut Ranker| {
            let mut visited = Vec::new();
            while let Some(&theorem) = theorems.get(next.fetch_add(1, Ordering::Relaxed)) {
                let result =
                    arrive(ranker, Data { rows, proofs }, history, theorem, |stop| visit(stop, proofs));
                visited.push((theorem, result));
                if visited.len() == MOST_GOALS_PER_THREAD_AND_STEP || Instant::now() > deadline {
                    break;
                }
            }
            visited
        };
        // A lone forest, too, is to hand out its trees from within the thread pool, which costs less.
        let mut visited: Vec<_> = rayon::scope(|_| self.rankers.par_iter_mut().flat_map_iter(work).collect());
        visited.sort_unstable_by_key(|&(theorem, _)| theorem);
        self.next += visited.len();
        visited.into_iter().map(|(_, result)| result).collect()
    }
}

fn arrive<T>(
    ranker: &mut Ranker,
    data: Data,
    history: History,
    theorem: FactId,
    visit: impl Fn(&Stop) -> T,
) -> T {
    let (mut older, goal) = (data.proofs.get_history_before(theorem), data.rows.get(theorem));
    if history != History::Proofs {
        older.proofs = 0;
    }
    if history != History::Nothing {
        ranker.advance(data, older);
        return visit(&Stop { theorem, goal, ranker, data, order: None });
    }
    let mut order: Vec<_> = (0..older.facts).map(FactId::new).collect();
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(theorem.0.into()));
    let (mut rows, mut ranker) = (data.rows.emptied(), ranker.clone());
    order.iter().for_each(|&fact| rows.push(data.rows.get(fact)));
    let data = Data { rows: &rows, ..data };
    ranker.advance(data, older);
    visit(&Stop { theorem, goal, ranker: &ranker, data, order: Some(&order) })
}
