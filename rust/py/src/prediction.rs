//! One theorem's ranking, scored for Python.

use premsel_learn::metrics::Placement;
use premsel_learn::{FactId, Proofs, Ranked};
use premsel_select as core;

/// A theorem; if it has a proof, the measures, the ranks of the premises found and the number
/// needed; and its line of predictions.
pub type Prediction = (u32, Option<([f64; 10], Vec<u32>, usize)>, Vec<u8>);

/// `proofs` are chronological.
pub fn prediction(
    corpus: &core::Corpus,
    proofs: &Proofs,
    theorem: FactId,
    ranking: &[Ranked],
    wants_line: bool,
) -> Prediction {
    let placement = Placement::of_last_proof(ranking, theorem, proofs);
    let line = if wants_line { corpus.line(theorem, ranking.iter().map(|it| it.fact)) } else { Vec::new() };
    (theorem.0, placement.map(|it| (it.measures(), it.found, it.needed)), line)
}
