//! Queries, rankings, and picking the best few. Among equal scores the newer fact comes first.

use crate::tally::Tally;
use crate::{FactId, Sample};

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub goal: Sample<'a>,
    /// The most premises to return.
    pub count: usize,
    /// By fact: whether it may be returned. The others still teach.
    pub allowed: Option<&'a [bool]>,
}

impl Query<'_> {
    #[inline]
    pub fn allows(&self, fact: FactId) -> bool {
        self.allowed.is_none_or(|allowed| allowed[fact.index()])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub fact: FactId,
    pub score: f32,
}

impl Ranked {
    /// An integer that is lower for a better fact.
    #[inline]
    pub(crate) fn key(self) -> u64 {
        let bits = self.score.to_bits();
        let ascending = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        !(u64::from(ascending) << 32 | u64::from(self.fact.0))
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        let ascending = (!key >> 32) as u32;
        let bits = ascending ^ ((!ascending as i32 >> 31) as u32 | 1 << 31);
        Self { fact: FactId(!key as u32), score: f32::from_bits(bits) }
    }
}

/// Keeps the best `count` of the facts offered. Most offers cost one comparison.
pub(crate) struct Best {
    count: usize,
    keys: Vec<u64>,
    threshold: f32,
}

impl Best {
    /// Scores below `threshold` are ignored.
    pub fn new(count: usize, threshold: f32) -> Self {
        Self { count, keys: Vec::with_capacity(count.min(4096) * 3), threshold }
    }

    pub fn positive(count: usize) -> Self {
        Self::new(count, f32::MIN_POSITIVE)
    }

    pub fn of_tally(tally: &Tally<f32>, count: usize) -> Self {
        let mut best = Self::positive(count);
        tally.touched().iter().for_each(|&fact| best.offer(FactId(fact), tally[fact as usize]));
        best
    }

    /// The best of a score for each fact.
    pub fn of_scores(scores: &[f32], count: usize) -> Self {
        const LANES: usize = 16;
        let mut best = Self::positive(count);
        // Recent facts tend to score higher, so they raise the threshold early.
        for (number, chunk) in scores.chunks(LANES).enumerate().rev() {
            if chunk.iter().fold(false, |any, &score| any | (score >= best.threshold)) {
                (number * LANES..).zip(chunk).for_each(|(fact, &score)| best.offer(FactId::new(fact), score));
            }
        }
        best
    }

    #[inline]
    pub fn would_take(&self, score: f32) -> bool {
        score >= self.threshold
    }

    #[inline]
    pub fn offer(&mut self, fact: FactId, score: f32) {
        if self.would_take(score) {
            self.keys.push(Ranked { fact, score }.key());
            if self.keys.len() / 3 > self.count {
                self.shrink();
            }
        }
    }

    fn shrink(&mut self) {
        if self.keys.len() > self.count {
            self.threshold = Ranked::from_key(*self.keys.select_nth_unstable(self.count).1).score;
            self.keys.truncate(self.count);
        }
    }

    pub fn unordered(mut self) -> impl Iterator<Item = Ranked> {
        self.shrink();
        self.keys.into_iter().map(Ranked::from_key)
    }

    pub fn sorted(mut self) -> Vec<Ranked> {
        self.shrink();
        self.keys.sort_unstable();
        self.keys.into_iter().map(Ranked::from_key).collect()
    }
}

/// Lowers each score to the least before it.
pub(crate) fn level(ranking: &mut [Ranked]) {
    (1..ranking.len())
        .for_each(|rank| ranking[rank].score = ranking[rank].score.min(ranking[rank - 1].score));
}

/// Fills a short ranking with the newest of the other facts, at a score that keeps it sorted.
pub(crate) fn pad(ranking: &mut Vec<Ranked>, query: &Query, facts: usize) {
    if ranking.len() >= query.count {
        return;
    }
    let mut is_ranked = Tally::<u8>::new(facts);
    ranking.iter().for_each(|ranked| is_ranked.add(ranked.fact.index(), 1));
    let score = ranking.last().map_or(0.0, |last| last.score.min(0.0));
    let others =
        (0..facts).rev().map(FactId::new).filter(|&fact| is_ranked[fact.index()] == 0 && query.allows(fact));
    let missing = query.count - ranking.len();
    ranking.extend(others.take(missing).map(|fact| Ranked { fact, score }));
}
