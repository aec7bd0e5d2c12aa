//! Marks down premises that slow a saturating prover.
//!
//! A prover gets a long slice only after short ones failed, and then an unlikely premise that is dear
//! costs more proofs than it brings. Among the first premises, caution loses proofs.

use crate::index::ln;
use crate::ranking::level;
use crate::{Knowledge, Marks, Query, Ranked, Sample};

/// Caution reorders the ranks between these, and those after. So the first hundred stay the likeliest.
const BOUNDS: [usize; 2] = [32, 100];
/// As deep as the finalists of `boost` go.
const CAUTIOUS_RANKS: usize = 384;

/// The weights follow how E fared on theorems of mizar40's `train` when each trait was marked down.
fn burden(premise: Sample) -> f32 {
    let positive =
        premise.marks.iter().filter(|it| it.has(Marks::OWN.with(Marks::ATOM).with(Marks::POSITIVE)));
    let splits_cases = positive.clone().any(|it| it.has(Marks::NEGATIVE) || !it.has(Marks::CONCLUSION));
    let clauses = positive.count();
    f32::from(premise.claims_existence()) + 0.4 * f32::from(splits_cases) + 0.3 * ln(clauses)
}

/// `mark_down` gives the score that is left after a burden.
pub fn reorder(ranking: &mut [Ranked], known: Knowledge, mark_down: impl Fn(f32, f32) -> f32) {
    let [first, second] = BOUNDS.map(|bound| bound.min(ranking.len()));
    for tier in [first..second, second..ranking.len()] {
        let tier = &mut ranking[tier];
        tier.iter_mut().for_each(|it| it.score = mark_down(it.score, burden(known.sample(it.fact))));
        tier.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
}

/// For a selector with scores above zero: each unit of burden divides one by `e ^ caution`.
pub fn rank(
    caution: f32,
    known: Knowledge,
    query: &Query,
    rank: impl Fn(&Query) -> Vec<Ranked>,
) -> Vec<Ranked> {
    if caution == 0.0 || query.count <= BOUNDS[0] {
        return rank(query);
    }
    let mut ranking = rank(&Query { count: query.count.max(CAUTIOUS_RANKS), ..*query });
    let end = ranking.len().min(CAUTIOUS_RANKS);
    reorder(&mut ranking[..end], known, |score, burden| score * (-caution * burden).exp());
    ranking.truncate(query.count);
    level(&mut ranking);
    ranking
}
