//! MePo (Meng and Paulson, 2009) needs no proofs. It keeps a set of relevant symbols, at first the
//! goal's. A fact's mark is `M / (M + I)`: `I` counts its other symbols, and `M` its relevant ones,
//! each as `1 + 2 / ln(1 + holders)`. Each round takes the facts that reach the pass mark, makes
//! their symbols relevant, and raises the pass mark.
//!
//! To make this a ranking of any length, a round takes a bounded number of facts, best first, and
//! takes the best that there are when none passes.

use serde::{Deserialize, Serialize};

use crate::index::ln;
use crate::ranking::Best;
use crate::tally::Tally;
use crate::{FactId, FeatureId, Knowledge, Query, Ranked};

/// A round takes at most this many facts, plus half as many as there are already.
const FIRST_ROUND: usize = 32;

/// The defaults are the paper's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub pass_mark: f32,
    /// After each round, the pass mark `p` grows by `(1 - p) / convergence`.
    pub convergence: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self { pass_mark: 0.6, convergence: 2.4 }
    }
}

impl Options {
    pub(crate) fn rank(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let (mut relevant, mut chosen) =
            (Tally::<u8>::new(known.features()), Tally::<u8>::new(known.facts()));
        let (mut weights, mut counts) = (Tally::<f32>::new(known.facts()), Tally::<u32>::new(known.facts()));
        let mut frontier: Vec<FeatureId> = query.goal.symbols().to_vec();
        let (mut ranking, mut pass_mark) = (Vec::new(), self.pass_mark);
        for round in 1.. {
            for symbol in frontier.drain(..) {
                let holders = known.holders(symbol);
                if !holders.is_empty() && relevant[symbol.index()] == 0 {
                    relevant.add(symbol.index(), 1);
                    weights.add_all(holders, 1.0 + 2.0 / ln(1 + holders.len()));
                    counts.add_all(holders, 1);
                }
            }
            // By the size that they would have, so that a shorter ranking is a prefix of a longer one.
            let mut best = Best::positive(FIRST_ROUND + ranking.len() / 2);
            for fact in weights.touched().iter().map(|&fact| FactId(fact)) {
                if chosen[fact.index()] == 0 && query.allows(fact) {
                    let (weight, symbols) =
                        (weights[fact.index()], known.sample(fact).symbols().len() as u32);
                    // Among facts with nothing irrelevant, those that share more come first.
                    best.offer(
                        fact,
                        weight / (weight + symbols.saturating_sub(counts[fact.index()]) as f32 + 0.01),
                    );
                }
            }
            let mut best = best.sorted();
            if best.first().is_some_and(|first| first.score >= pass_mark) {
                best.retain(|ranked| ranked.score >= pass_mark);
            }
            best.truncate(query.count - ranking.len());
            if best.is_empty() {
                break;
            }
            for Ranked { fact, score } in best {
                ranking.push(Ranked { fact, score: 1.0 / (round as f32 + 1.0 - score) });
                chosen.add(fact.index(), 1);
                frontier.extend_from_slice(known.sample(fact).symbols());
            }
            pass_mark += (1.0 - pass_mark) / self.convergence;
        }
        crate::sine::append_symbol_free(&mut ranking, known, query);
        ranking
    }
}
