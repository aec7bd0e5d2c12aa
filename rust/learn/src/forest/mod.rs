//! The incremental random forest of Färber and Kaliszyk, "Random Forests for Premise Selection".
//!
//! Every fact is a sample. Each tree holds some of them, and sorts them into leaves by their
//! features. For a goal, a tree weighs each sample by how well the path to its leaf fits, and runs
//! k-NN with those weights. The trees' rankings are merged by mean rank.

mod draws;
mod member;
mod options;
mod query;
mod split;
mod tree;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ranking::Best;
use crate::tally::Tally;
use crate::{Extent, FactId, Knowledge, ProofId, Query, Ranked, caution};
pub use member::Member;
pub use options::*;
pub use tree::{Node, ROOT, Tree};

/// A tree's errors on the proofs that it did not draw.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct OutOfBag {
    errors: f64,
    tests: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Forest {
    options: Options,
    trees: Vec<(Tree, OutOfBag)>,
}

impl Forest {
    pub(crate) fn new(options: Options) -> Result<Self, String> {
        options.check()?;
        Ok(Self { options, trees: seedlings(&options) })
    }

    pub fn tree(&self, number: usize) -> Option<&Tree> {
        self.trees.get(number).map(|(tree, _)| tree)
    }

    /// Learns what `known` has beyond `from`. From no facts, it starts again.
    pub(crate) fn learn(&mut self, known: Knowledge, from: Extent) {
        let options = self.options;
        if from.facts == 0 {
            self.trees = seedlings(&options);
        }
        let relabels = |proof| known.data.proofs.theorem(ProofId::new(proof)).index() < from.facts;
        if options.criterion == Criterion::Gini
            && options.update != Update::Online
            && (from.proofs..known.proofs()).any(relabels)
        {
            self.trees.par_iter_mut().for_each(|(tree, _)| {
                tree.reset_splits();
                tree.learn(known, &options, &[]);
            });
        }
        let period = if options.discard_every == 0 { usize::MAX } else { options.discard_every };
        let mut start = from.facts;
        while start < known.facts() {
            let end = known.facts().min((start / period + 1) * period);
            self.learn_facts(known, (start..end).map(FactId::new).collect());
            if end.is_multiple_of(period) {
                self.discard_worst();
            }
            start = end;
        }
    }

    fn learn_facts(&mut self, known: Knowledge, facts: Vec<FactId>) {
        let options = &self.options;
        let copies: Vec<_> = facts.iter().map(|&fact| draws::copies(options, fact)).collect();
        // Where the outcome depends on the way there, it must not depend on how facts are batched.
        let is_stepwise =
            options.update == Update::Online || options.resplit_after > 1 || options.discard_every > 0;
        self.trees.par_iter_mut().for_each(|(tree, out_of_bag)| {
            let number = tree.number;
            let drawn =
                facts.iter().zip(&copies).map(|(&fact, copies)| Member { fact, copies: copies[number] });
            if options.update == Update::Bagging {
                if let Some(bag) = facts.iter().rev().find_map(|&fact| draws::bag(options, number, fact)) {
                    *tree = Tree::new(number);
                    tree.learn(known, options, &bag);
                }
            } else if is_stepwise {
                for member in drawn {
                    match member.copies {
                        0 if options.discard_every > 0 => out_of_bag.test(tree, known, member.fact),
                        0 => {}
                        _ => tree.learn(known, options, &[member]),
                    }
                }
            } else {
                tree.learn(known, options, &drawn.filter(|member| member.copies > 0).collect::<Vec<_>>());
            }
        });
    }

    fn discard_worst(&mut self) {
        let tested = self.trees.iter_mut().filter(|(_, out_of_bag)| out_of_bag.tests > 0.0);
        if let Some(worst) =
            tested.max_by(|(_, a), (_, b)| (a.errors / a.tests).total_cmp(&(b.errors / b.tests)))
        {
            *worst = (Tree::new(worst.0.number), OutOfBag::default());
        }
    }

    pub(crate) fn rank(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        caution::rank(self.options.knn.caution, known, query, |query| self.merge_trees(known, query))
    }

    fn merge_trees(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let options = &self.options;
        // A sample is as similar to the goal in one tree as in another.
        let similarities = match options.leaves {
            Leaves::KnnIdf => options.knn.similarities(known, query.goal),
            Leaves::Knn => {
                crate::knn::Options { idf_power: 0.0, ..options.knn }.similarities(known, query.goal)
            }
            Leaves::Vote => vec![1.0; known.facts()],
        };
        let mut goal = Tally::<u8>::new(known.features());
        known.known(query.goal).for_each(|(feature, _)| goal.add(feature.index(), 1));
        let longer = Query { count: query.count.max(options.knn.pool).min(known.facts()), ..*query };
        let rank_in = |(tree, _): &(Tree, OutOfBag)| {
            options.knn.vote(known, &longer, |count| {
                let mut nearest = Best::positive(count);
                query::weigh_members(tree, options, &goal, |it, weight| {
                    nearest.offer(it.fact, similarities[it.fact.index()] * weight * it.copies as f32)
                });
                nearest
            })
        };
        let rankings: Vec<_> = self.trees.par_iter().with_max_len(1).map(rank_in).collect();
        options.mean.fuse(&rankings, longer.count, known.facts(), query.count)
    }
}

fn seedlings(options: &Options) -> Vec<(Tree, OutOfBag)> {
    (0..options.trees).map(|number| (Tree::new(number), OutOfBag::default())).collect()
}

impl OutOfBag {
    /// The error is the share of a proof's premises that its theorem's leaf does not name.
    fn test(&mut self, tree: &Tree, known: Knowledge, theorem: FactId) {
        let Some(&proof) = known.proofs_of(theorem).first() else { return };
        let mut labels = Tally::<u32>::new(known.facts());
        for member in tree.leaf_for(known.sample(theorem)) {
            labels.add(member.fact.index(), 1);
            known.proofs_of(member.fact).iter().for_each(|&proof| labels.add_all(known.premises(proof), 1));
        }
        let premises = known.premises(proof);
        self.errors +=
            premises.iter().filter(|it| labels[it.index()] == 0).count() as f64 / premises.len() as f64;
        self.tests += 1.0;
    }
}
