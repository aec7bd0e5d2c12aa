//! The proved theorems most like the goal vote for their premises, under several weightings.

use rayon::prelude::*;

use super::ROWS_PER_THREAD;
use super::electorate::Electorate;
use super::goal::{Goal, Voter, total};
use super::pool::Pool;
use crate::FactId;
use crate::tally::Tally;

/// How a feature's say fades with each more similar theorem that has it too.
const FADINGS: [f32; 2] = [0.6, 0.92];
/// The voters whose premises are also shifted to the goal and counted by their words, and the farthest such premise.
const SHIFTING_VOTERS: usize = 24;
const LONGEST_SHIFT: usize = 200;

/// Each voter's weights, in the order of the signals. `voters` has the most similar first.
fn weights(goal: &Goal, present: usize, voters: &[Voter]) -> Vec<[f32; 8]> {
    let known = goal.known;
    let fade = |&[fast, slow]: &[f32; 2]| Some([fast * FADINGS[0], slow * FADINGS[1]]);
    let faded: Vec<_> = std::iter::successors(Some([1.0; 2]), fade).take(voters.len()).collect();
    let mut earlier_holders = Tally::<u32>::new(known.features());
    let weigh = |it: &Voter| {
        let (mut few, mut many) = (0.0, 0.0);
        for &feature in &it.shared {
            let (idf, [fast, slow]) = (goal.idf(feature), faded[earlier_holders[feature.index()] as usize]);
            earlier_holders.add(feature.index(), 1);
            (few, many) = (few + idf * fast, many + idf * slow);
        }
        let near = it.cosine.powi(2) / (present.abs_diff(it.fact.index()).max(1) as f32).sqrt();
        let (conclusion, part) = (it.conclusion_overlap.powi(3), it.feature_share.powi(4) * it.cosine);
        [it.rare_overlap, it.cosine.powi(2), it.cosine.powi(6), near, conclusion, few, many, part]
    };
    let mut weights: Vec<[f32; 8]> = voters.iter().map(weigh).collect();
    for kind in 0..8 {
        let sum = total(weights.iter().map(|it| it[kind]));
        weights.iter_mut().for_each(|it| it[kind] /= sum);
    }
    weights
}

impl Pool<'_> {
    pub fn count_votes(&mut self, voters: Vec<FactId>) {
        let known = self.goal.known;
        let mut voters: Vec<_> = voters
            .into_par_iter()
            .with_min_len(ROWS_PER_THREAD)
            .map(|it| self.goal.compare_voter(it))
            .collect();
        voters.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
        self.context.best_proved_cosine = voters.first().map_or(0.0, |best| best.cosine);
        let mut shares = Vec::with_capacity(voters.len());
        for (rank, (&Voter { fact: voter, cosine, .. }, weights)) in
            voters.iter().zip(weights(&self.goal, self.present, &voters)).enumerate()
        {
            let proofs = known.proofs_of(voter);
            let [rare, cosine2, cosine6, near, conclusion, few, many, part] =
                weights.map(|it| it / proofs.len() as f32);
            shares.push((voter, many * proofs.len() as f32));
            self.votes.entry(voter);
            self.witnesses.extend(proofs.iter().map(|&proof| (proof, cosine)));
            for premises in proofs.iter().map(|&proof| known.premises(proof)) {
                let by_rank =
                    1.0 / ((rank + 2) as f32 * (premises.len() as f32).sqrt() * proofs.len() as f32);
                self.context.neighbour_proof_length += cosine6 * premises.len() as f32;
                for &premise in premises {
                    let votes = self.votes.entry(premise);
                    votes.votes_rare += rare;
                    votes.votes_cosine2 += cosine2;
                    votes.votes_cosine6 += cosine6;
                    votes.votes_by_rank += by_rank;
                    votes.votes_near += near;
                    votes.votes_conclusion += conclusion;
                    votes.votes_by_feature += few;
                    votes.votes_by_feature_wide += many;
                    votes.votes_of_parts += part;
                    votes.voters += 1.0;
                    votes.best_voter = votes.best_voter.max(cosine);
                }
                if rank < SHIFTING_VOTERS {
                    self.count_shifted(voter, premises, cosine.powi(4));
                    self.names.iter_mut().for_each(|names| names.count_votes(premises, cosine6));
                }
            }
        }
        self.electorate = Electorate::new(shares);
    }

    /// Libraries repeat their sections for duals and analogues, in the same order.
    fn count_shifted(&mut self, voter: FactId, premises: &[FactId], weight: f32) {
        for premise in premises {
            if let Some(gap @ 1..LONGEST_SHIFT) = voter.index().checked_sub(premise.index())
                && let Some(shifted) = self.present.checked_sub(gap)
            {
                self.votes.entry(FactId::new(shifted)).votes_shifted += weight;
            }
        }
    }
}
