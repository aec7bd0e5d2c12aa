//! How well a ranking holds the premises of a known proof.

use crate::{FactId, ProofId, Proofs, Ranked};

/// Where a proof's premises stand in a ranking.
#[derive(Clone, Debug)]
pub struct Placement {
    /// From 1, ascending.
    pub found: Vec<u32>,
    pub needed: usize,
    /// The length of the ranking, and the number of facts that it chose from.
    pub ranked: usize,
    pub available: usize,
}

impl Placement {
    pub const MEASURES: [&str; 10] = [
        "cover16",
        "cover32",
        "cover64",
        "cover100",
        "cover256",
        "all_in_64",
        "prec",
        "recall",
        "auc",
        "rank",
    ];

    /// Against the last of a theorem's proofs, if it has any. `proofs` is chronological.
    pub fn of_last_proof(ranking: &[Ranked], theorem: FactId, proofs: &Proofs) -> Option<Self> {
        let (needed, available) =
            (proofs.premises(ProofId::new(proofs.range_of(theorem).next_back()?)), theorem.index());
        let mut is_needed = crate::tally::Tally::<u8>::new(available);
        is_needed.add_all(needed, 1);
        let found =
            ranking.iter().zip(1..).filter(|(it, _)| is_needed[it.fact.index()] > 0).map(|(_, rank)| rank);
        Some(Self { found: found.collect(), needed: needed.len(), ranked: ranking.len(), available })
    }

    fn within(&self, cut: u32) -> f64 {
        self.found.partition_point(|&rank| rank <= cut) as f64
    }

    /// The values of [`MEASURES`](Self::MEASURES). A premise that the ranking lacks gets the mean rank of the facts that it left out.
    pub fn measures(&self) -> [f64; 10] {
        let (needed, missing) = (self.needed as f64, (self.needed - self.found.len()) as f64);
        let unranked = (self.ranked + 1 + self.available) as f64 / 2.0;
        let rank_sum = self.found.iter().map(|&rank| f64::from(rank)).sum::<f64>() + missing * unranked;
        let pairs = needed * (self.available as f64 - needed);
        let inversions = rank_sum - needed * (needed + 1.0) / 2.0;
        let last = self.found.last().filter(|_| missing == 0.0).map_or(unranked, |&rank| rank.into());
        [
            self.within(16) / needed,
            self.within(32) / needed,
            self.within(64) / needed,
            self.within(100) / needed,
            self.within(256) / needed,
            f64::from(self.within(64) == needed),
            self.within(100),
            last,
            if pairs > 0.0 { 1.0 - inversions / pairs } else { 1.0 },
            rank_sum / needed,
        ]
    }
}
