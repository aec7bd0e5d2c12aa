//! The evidence for a premise, in terms that a person can check.

use crate::ranking::Best;
use crate::{FactId, FeatureId, Knowledge, Ranked, Sample};

pub struct Explanation {
    /// The theorems most like the goal whose proofs used the premise, with their cosine similarity.
    pub users: Vec<Ranked>,
    /// The rarest features that the premise shares with the goal.
    pub shared: Vec<FeatureId>,
}

pub fn explain(known: Knowledge, goal: Sample, premise: FactId, limit: usize) -> Explanation {
    let goal: Vec<FeatureId> = known.known(goal).map(|(feature, _)| feature).collect();
    let squares = |features: &[FeatureId]| features.iter().map(|&it| known.idf(it).powi(2)).sum::<f32>();
    let shared_with =
        |fact| goal.iter().copied().filter(|&it| known.sample(fact).has(it)).collect::<Vec<_>>();

    let mut theorems: Vec<_> =
        known.users(premise).iter().map(|&proof| known.data.proofs.theorem(proof)).collect();
    theorems.sort_unstable();
    theorems.dedup();
    let (mut users, goal_squares) = (Best::positive(limit), squares(&goal));
    for theorem in theorems {
        let lengths = (goal_squares * squares(known.sample(theorem).features)).sqrt();
        users.offer(theorem, squares(&shared_with(theorem)) / lengths);
    }
    let mut shared = shared_with(premise);
    shared.sort_by_key(|&feature| known.holders(feature).len());
    shared.truncate(limit);
    Explanation { users: users.sorted(), shared }
}
