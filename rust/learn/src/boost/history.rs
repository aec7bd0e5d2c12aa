//! The signals that are read from a premise's past: its age, and the proofs that used it.

use super::pool::Pool;
use super::signals::{Standing, Usage};
use crate::{FactId, FeatureId};

/// The latest proofs among which a premise's popularity is measured: a few, and many.
const POPULARITY_SPANS: [usize; 2] = [1_000, 5_000];
/// These keep a ratio small where it rests on little: the popularity of one use in the longer span, the
/// share of a few voters, and a fraction of a use.
const LEAST_POPULARITY: f32 = 1.0 / POPULARITY_SPANS[1] as f32;
const LEAST_VOTE_SHARE: f32 = 0.02;
const LEAST_USES: f32 = 0.2;

impl Pool<'_> {
    /// The fact need not be a candidate.
    pub fn standing(&self, fact: FactId) -> Standing {
        let (known, votes) = (self.goal.known, self.votes.get(fact));
        let (users, distance) = (known.users(fact), (self.present - fact.index()) as f32);
        let (uses, last_use) = (users.len() as f32, users.last());
        let voters_since = self.electorate.share_after(fact);
        Standing {
            rough_cosine: self.rough_cosine(fact),
            rough_share: self.rough_share(fact),
            rough_overlap: self.overlaps[fact.index()] / (self.goal.norm * self.goal.norm),
            distance,
            uses,
            use_rate: uses / (known.facts() - fact.index()) as f32,
            proofs_since_use: last_use.map_or(0.0, |last| (known.proofs() - last.index()) as f32),
            distance_to_user: last_use
                .map_or(0.0, |&last| known.data.proofs.theorem(last).0.abs_diff(fact.0) as f32),
            user_share: votes.voters / (uses + 1.0),
            mass_per_use: votes.together_mass / ((uses + 1.0) * self.goal.mass),
            voters_since,
            votes_since: votes.votes_by_feature_wide / (voters_since + LEAST_VOTE_SHARE),
            proof_length: known
                .proofs_of(fact)
                .last()
                .map_or(0.0, |&proof| known.premises(proof).len() as f32),
            features: known.sample(fact).features.len() as f32,
        }
    }

    /// `shared` is its rarest feature that the goal has.
    pub fn usage(&self, fact: FactId, first_score: f32, shared: Option<FeatureId>) -> Usage {
        let (goal, known) = (&self.goal, self.goal.known);
        let (sample, users) = (known.sample(fact), known.users(fact));
        let commonness = |feature: &&FeatureId| known.index.commonness[feature.index()];
        let other = sample.symbols().iter().filter(|&&it| !goal.has(it)).min_by_key(commonness);
        let symbol = sample.symbols().iter().min_by_key(commonness);

        let mut it = Usage { first_odds: first_score.exp(), ..Usage::default() };
        let (last_users, mut with_other) = (&users[users.len().saturating_sub(self.reach.last_users)..], 0.5);
        for &proof in last_users {
            let theorem = known.data.proofs.theorem(proof);
            let cosine = self.rough_cosine(theorem);
            it.last_users_cosine += cosine / last_users.len() as f32;
            it.last_users_best = it.last_users_best.max(cosine);
            it.user_proof_length += known.premises(proof).len() as f32 / last_users.len() as f32;
            with_other +=
                f32::from(other.is_some_and(|other| known.sample(theorem).symbols().contains(other)));
        }
        it.user_proof_length /= self.context.neighbour_proof_length.max(1.0);
        it.users_with_other = other.map_or(0.0, |_| with_other / (last_users.len() + 1) as f32);

        let share_of_last = |proofs: usize| {
            let earlier = users.partition_point(|proof| proof.index() + proofs < known.proofs());
            (users.len() - earlier) as f32 / proofs.min(known.proofs() + 1) as f32
        };
        [it.popularity, it.long_popularity] = POPULARITY_SPANS.map(share_of_last);
        it.lift = self.votes.get(fact).together_mean / (it.long_popularity + LEAST_POPULARITY);

        let later_holders = |feature: Option<&FeatureId>| {
            let holders = feature.map_or(&[][..], |&feature| known.holders(feature));
            (holders.len() - holders.partition_point(|&holder| holder <= fact)) as f32
        };
        it.later_shared_holders = later_holders(shared.as_ref());
        [it.uses_per_shared_holder, it.uses_per_symbol_holder] =
            [it.later_shared_holders, later_holders(symbol)]
                .map(|holders| (users.len() as f32 + LEAST_USES) / (holders + 1.0));
        it
    }
}
