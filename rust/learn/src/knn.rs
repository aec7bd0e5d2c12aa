//! Distance-weighted nearest neighbours.
//!
//! Facts that share rare features with the goal are its neighbours. Each votes for itself, and for
//! the premises of its proofs. The number of neighbours adapts: they vote, nearest first, until
//! enough premises have a vote.

use serde::{Deserialize, Serialize};

use crate::ranking::Best;
use crate::tally::Tally;
use crate::{Knowledge, Query, Ranked, Sample, caution};

/// On the `train` lists, the defaults come close to both the best cover100 and the most proofs with E.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A shared feature adds its IDF to this power. At 0, features count alike.
    pub idf_power: f32,
    /// A neighbour's vote is its similarity to this power.
    pub sharpness: f32,
    /// A premise gets this times its neighbour's vote, over `premises ^ length_power`.
    pub premise_weight: f32,
    pub length_power: f32,
    /// Neighbours vote until this many premises have a vote, or as many as were asked for.
    pub pool: usize,
    /// How far a premise that slows provers is marked down, after the first 32.
    pub caution: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            idf_power: 4.0,
            sharpness: 1.5,
            premise_weight: 3.0,
            length_power: 0.75,
            pool: 1024,
            caution: 1.0,
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), String> {
        crate::ranker::within("idf_power", self.idf_power, 0.0, 12.0)?;
        crate::ranker::within("sharpness", self.sharpness, 0.1, 8.0)?;
        crate::ranker::within("premise_weight", self.premise_weight, 0.001, 1000.0)?;
        crate::ranker::within("caution", self.caution, 0.0, 10.0)?;
        crate::ranker::within("length_power", self.length_power, 0.0, 4.0)
    }

    /// The similarity of each fact to the goal.
    pub(crate) fn similarities(&self, known: Knowledge, goal: Sample) -> Vec<f32> {
        let mut similarities = vec![0.0; known.facts()];
        for (feature, weight) in known.known(goal) {
            let weight = weight * known.idf(feature).powf(self.idf_power);
            known.holders(feature).iter().for_each(|fact| similarities[fact.index()] += weight);
            for holder in known.reweighted(feature) {
                similarities[holder.fact.index()] += weight * (holder.weight - 1.0);
            }
        }
        similarities
    }

    /// Ranks by the votes of weighted samples. `nearest(k)` gives the `k` heaviest.
    pub(crate) fn vote(
        &self,
        known: Knowledge,
        query: &Query,
        nearest: impl Fn(usize) -> Best,
    ) -> Vec<Ranked> {
        let pool = self.pool.max(query.count).min(known.facts());
        // Each neighbour brings itself, so more are needed only if some may not be returned.
        let mut count = pool.max(1);
        loop {
            let neighbours = nearest(count).sorted();
            let mut votes = Tally::<f32>::new(known.facts());
            for neighbour in &neighbours {
                if votes.touched().len() >= pool {
                    break;
                }
                self.cast(known, query, neighbour.fact, neighbour.score / neighbours[0].score, &mut votes);
            }
            if votes.touched().len() >= pool || neighbours.len() < count {
                return Best::of_tally(&votes, query.count).sorted();
            }
            count *= 4;
        }
    }

    #[inline]
    fn cast(
        &self,
        known: Knowledge,
        query: &Query,
        voter: crate::FactId,
        similarity: f32,
        votes: &mut Tally<f32>,
    ) {
        let vote = similarity.powf(self.sharpness).max(1e-20);
        if query.allows(voter) {
            votes.add(voter.index(), vote);
        }
        let proofs = known.proofs_of(voter);
        for premises in proofs.iter().map(|&proof| known.premises(proof)) {
            let share = vote * self.premise_weight
                / ((premises.len() as f32).powf(self.length_power) * proofs.len() as f32);
            match query.allowed {
                None => votes.add_all(premises, share),
                Some(_) => premises
                    .iter()
                    .filter(|&&it| query.allows(it))
                    .for_each(|it| votes.add(it.index(), share)),
            }
        }
    }

    pub(crate) fn rank(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let similarities = self.similarities(known, query.goal);
        caution::rank(self.caution, known, query, |query| {
            self.vote(known, query, |count| Best::of_scores(&similarities, count))
        })
    }
}
