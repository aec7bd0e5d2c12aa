//! SInE (Hoder and Voronkov, 2011) needs no proofs. A fact is taken to be about its rarest symbols,
//! which *trigger* it. The goal's symbols trigger facts, their symbols trigger more, and so on.
//!
//! The ranking is by depth, and within a depth by how much of a fact is already known: the share
//! of its symbols' IDF that was reached, over the tolerance that it needed.

use serde::{Deserialize, Serialize};

use crate::ranking::Best;
use crate::tally::Tally;
use crate::{FactId, FeatureId, Knowledge, Query, Ranked};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A symbol triggers a fact if it is at most this many times as common as the fact's rarest.
    pub tolerance: f32,
    /// The most steps from the goal; 0 is no limit.
    pub depth: usize,
    /// A symbol in at most this many facts triggers them all.
    pub generality: usize,
}

impl Default for Options {
    /// On the `train` lists, cover100 stops rising at this tolerance.
    fn default() -> Self {
        Self { tolerance: 3.0, depth: 0, generality: 0 }
    }
}

impl Options {
    /// The tolerance at which a symbol with `generality` holders triggers a fact, unless that is too much.
    fn needed_tolerance(&self, known: Knowledge, generality: usize, fact: FactId) -> Option<f32> {
        if generality <= self.generality {
            return Some(1.0);
        }
        let beside = |symbol| {
            let needed = generality as f32 / known.holders(symbol).len() as f32;
            (needed <= self.tolerance).then_some(needed)
        };
        // One rare symbol mostly settles it, and the fact's row need not be fetched from memory.
        beside(known.index.rare_symbols[fact.index()])?;
        known.sample(fact).symbols().iter().try_fold(1.0f32, |most, &symbol| Some(most.max(beside(symbol)?)))
    }

    pub(crate) fn rank(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let (mut reached, mut chosen) = (Tally::<u8>::new(known.features()), Tally::<u8>::new(known.facts()));
        let mut frontier: Vec<FeatureId> = query.goal.symbols().to_vec();
        frontier.retain(|&symbol| !known.holders(symbol).is_empty());
        reached.add_all(&frontier, 1);
        let mut ranking = Vec::new();
        for depth in 1..=if self.depth == 0 { usize::MAX } else { self.depth } {
            if frontier.is_empty() || ranking.len() >= query.count {
                break;
            }
            // A fact is judged by the rarest symbol that leads to it, since the others need more tolerance.
            frontier.sort_by_key(|&symbol| known.holders(symbol).len());
            let (mut closeness, mut judged) =
                (Tally::<f32>::new(known.facts()), Tally::<u32>::new(known.facts()));
            for holders in frontier.drain(..).map(|symbol| known.holders(symbol)) {
                let earlier = judged.touched().len();
                judged.add_all(holders, 1);
                for fact in judged.touched()[earlier..].iter().map(|&fact| FactId(fact)) {
                    if chosen[fact.index()] == 0
                        && query.allows(fact)
                        && let Some(needed) = self.needed_tolerance(known, holders.len(), fact)
                    {
                        closeness.add(fact.index(), 1.0 / needed);
                    }
                }
            }
            let mut level = Best::positive(query.count - ranking.len());
            for fact in closeness.touched().iter().map(|&fact| FactId(fact)) {
                let (mut shared, mut all) = (0.0, 0.0);
                for &symbol in known.sample(fact).symbols() {
                    let idf = known.idf(symbol);
                    shared += idf * f32::from(reached[symbol.index()]);
                    all += idf;
                }
                level.offer(fact, shared / all * closeness[fact.index()].sqrt());
            }
            for Ranked { fact, score } in level.sorted() {
                ranking.push(Ranked { fact, score: 1.0 / (depth as f32 + 1.0 - score) });
                chosen.add(fact.index(), 1);
                for &symbol in known.sample(fact).symbols() {
                    if reached[symbol.index()] == 0 {
                        reached.add(symbol.index(), 1);
                        frontier.push(symbol);
                    }
                }
            }
        }
        append_symbol_free(&mut ranking, known, query);
        ranking
    }
}

/// Nothing can trigger a fact of pure equality, such as `X = Y`, so those follow the others.
pub(crate) fn append_symbol_free(ranking: &mut Vec<Ranked>, known: Knowledge, query: &Query) {
    if !ranking.is_empty() {
        let facts = (0..known.facts()).rev().map(FactId::new);
        let symbol_free = facts.filter(|&fact| known.sample(fact).symbols().is_empty() && query.allows(fact));
        let missing = query.count - ranking.len();
        ranking.extend(symbol_free.take(missing).map(|fact| Ranked { fact, score: 0.0 }));
    }
}
