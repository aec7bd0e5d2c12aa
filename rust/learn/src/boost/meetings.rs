//! How often a premise met each of the goal's features in a proof.
//!
//! These signals add nothing to the others, so no new tree reads them. They are here for the weights that
//! users have trained with release 0.1.

use super::goal::total;
use super::pool::Pool;
use crate::tally::Tally;
use crate::{FactId, Marks};

pub const SIGNALS: [&str; 7] = [
    "together_mean",
    "together_squares",
    "together_most",
    "together_conclusion",
    "together_mass",
    "mass_per_use",
    "lift",
];

/// The rarest features whose latest proofs are read, and how many of those.
const COUNTED_FEATURES: usize = 80;
const PROOFS_PER_FEATURE: usize = 64;

impl Pool<'_> {
    /// Counts the premises in the latest proofs of theorems with each feature.
    pub fn count_meetings(&mut self) {
        let known = self.goal.known;
        let features: Vec<_> = self.goal.features.iter().copied().take(COUNTED_FEATURES).collect();
        let mass = total(features.iter().map(|it| it.idf));
        let conclusion_mass =
            total(features.iter().filter(|it| it.marks.has(Marks::CONCLUSION)).map(|it| it.idf));
        let mut counts = Tally::<f32>::new(known.facts());
        for feature in features.iter().filter(|_| known.proofs() > 0) {
            let holders = known.holders(feature.id).iter().rev().take(4 * PROOFS_PER_FEATURE);
            let proofs = holders.flat_map(|&holder| known.proofs_of(holder)).take(PROOFS_PER_FEATURE);
            let read = proofs.map(|&proof| counts.add_all(known.premises(proof), 1.0)).count() as f32;
            let in_conclusion =
                if feature.marks.has(Marks::CONCLUSION) { feature.idf / conclusion_mass } else { 0.0 };
            for &premise in counts.touched() {
                let count = counts[premise as usize];
                // One use among many is too weak to make a candidate.
                if count == 1.0 && read > 16.0 && !self.votes.has(FactId(premise)) {
                    continue;
                }
                let (votes, chance) = (self.votes.entry(FactId(premise)), count / (read + 1.0));
                votes.together_mean += chance * feature.idf / mass;
                votes.together_squares += chance * chance * feature.idf / mass;
                votes.together_most = votes.together_most.max(chance);
                votes.together_conclusion += chance * in_conclusion;
                votes.together_mass += count * feature.idf;
            }
            counts.clear();
        }
    }
}
