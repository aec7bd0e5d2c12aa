//! Merges rankings by each premise's mean rank. It joins the trees of a forest, or whole selectors.

use serde::{Deserialize, Serialize};

use crate::Ranked;
use crate::ranking::Best;
use crate::tally::Tally;

/// Fused selectors each rank at least this many premises.
const MIN_MEMBER_LENGTH: usize = 1024;

/// How many premises each member of a fusion ranks, when the fusion is to rank `count`.
pub fn get_member_length(count: usize) -> usize {
    count.max(MIN_MEMBER_LENGTH)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mean {
    Arithmetic,
    Quadratic,
    Geometric,
    Harmonic,
}

impl Mean {
    /// Each mean is the plain mean on a scale of its own.
    fn onto_scale(self, rank: f32) -> f32 {
        match self {
            Self::Arithmetic => rank,
            Self::Quadratic => rank * rank,
            Self::Geometric => rank.ln(),
            Self::Harmonic => -1.0 / rank,
        }
    }

    fn off_scale(self, value: f32) -> f32 {
        match self {
            Self::Arithmetic => value,
            Self::Quadratic => value.max(1.0).sqrt(),
            Self::Geometric => value.exp(),
            Self::Harmonic => -1.0 / value,
        }
    }

    /// The best `count` of `fact_count` facts. `rank_members` gives each member's ranking at a length.
    pub fn fuse_selectors(
        self,
        rank_members: impl FnOnce(usize) -> Vec<Vec<Ranked>>,
        fact_count: usize,
        count: usize,
    ) -> Vec<Ranked> {
        let length = get_member_length(count).min(fact_count);
        self.fuse(&rank_members(length), length, fact_count, count.min(fact_count))
    }

    /// A premise that a ranking lacks has rank `length + 1` in it. The score is `1 / mean rank`.
    pub fn fuse(self, rankings: &[Vec<Ranked>], length: usize, facts: usize, count: usize) -> Vec<Ranked> {
        let absent = self.onto_scale(length as f32 + 1.0);
        let gain = |rank| (absent - self.onto_scale(rank as f32)).max(f32::MIN_POSITIVE);
        let gains: Vec<f32> = (1..=length).map(gain).collect();
        let mut totals = Tally::<f32>::new(facts);
        for ranking in rankings {
            ranking.iter().zip(&gains).for_each(|(ranked, &gain)| totals.add(ranked.fact.index(), gain));
        }
        let mut fused = Best::of_tally(&totals, count).sorted();
        fused
            .iter_mut()
            .for_each(|it| it.score = 1.0 / self.off_scale(absent - it.score / rankings.len() as f32));
        fused
    }
}
