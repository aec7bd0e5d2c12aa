//! Chooses the feature that splits a node's samples.

use std::cmp::Reverse;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::draws::generator;
use super::member::Member;
use super::options::{Criterion, Options};
use crate::tally::Tally;
use crate::{FeatureId, Knowledge};

/// How many of its best features a node keeps exact counts of.
const WATCHED: usize = 20;

/// A feature and its number of holders in a node.
pub type Count = (FeatureId, u32);

/// The smaller side of a split, and the tie-break: the older feature wins.
#[inline]
pub fn evenness((feature, holders): Count, size: u32) -> (u32, Reverse<FeatureId>) {
    (holders.min(size - holders), Reverse(feature))
}

/// Enough of a node's counts to show, most of the time, that its split is still the most even.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Watch {
    leaders: [Count; WATCHED],
    count: u8,
    /// No other feature has a smaller side above this. A new sample raises any side by 1 at most.
    bound: u32,
}

impl Watch {
    #[inline]
    pub fn add(&mut self, sample: crate::Sample, copies: u32) {
        for (feature, holders) in &mut self.leaders[..self.count.into()] {
            *holders += copies * u32::from(sample.has(*feature));
        }
        self.bound += copies;
    }

    pub fn best(&self, size: u32) -> Option<Count> {
        self.leaders[..self.count.into()].iter().copied().max_by_key(|&count| evenness(count, size))
    }

    /// Whether counting everything again would surely give `split`.
    pub fn confirms(&self, split: Option<FeatureId>, size: u32, least_leaf: u32) -> bool {
        let best = self.best(size);
        let side = best.map_or(0, |best| evenness(best, size).0);
        match split {
            Some(feature) => {
                best.is_some_and(|best| best.0 == feature) && side > self.bound && side >= least_leaf
            }
            None => side.max(self.bound).min(size / 2) < least_leaf,
        }
    }
}

/// The feature counts of a set of samples, from which samples can be taken away.
pub struct Counts<'a> {
    known: Knowledge<'a>,
    holders: Tally<u32>,
    /// The features that may still matter: all but those with at most `negligible` holders.
    active: Vec<u32>,
    negligible: u32,
    keys: Vec<u64>,
}

impl<'a> Counts<'a> {
    pub fn new(known: Knowledge<'a>, options: &Options, least_leaf: u32) -> Self {
        let negligible = if options.splits_evenly() { least_leaf / 2 } else { 0 };
        Self {
            known,
            holders: Tally::new(known.features()),
            active: Vec::new(),
            negligible,
            keys: Vec::new(),
        }
    }

    pub fn reset(&mut self, members: &[Member]) {
        self.holders.clear();
        members.iter().for_each(|it| self.holders.add_all(self.known.sample(it.fact).features, it.copies));
        let (holders, negligible) = (&self.holders, self.negligible);
        self.active.clear();
        self.active
            .extend(holders.touched().iter().filter(|&&feature| holders[feature as usize] > negligible));
    }

    pub fn subtract(&mut self, members: &[Member]) {
        members
            .iter()
            .for_each(|it| self.holders.subtract_all(self.known.sample(it.fact).features, it.copies));
    }

    pub fn watch(&mut self, size: u32) -> Watch {
        let (holders, negligible) = (&self.holders, self.negligible);
        self.active.retain(|&feature| holders[feature as usize] > negligible);
        let count = |feature: u32| (FeatureId(feature), holders[feature as usize]);
        // The order of `evenness`, reversed, as one integer.
        let key = |&feature: &u32| u64::from(!evenness(count(feature), size).0) << 32 | u64::from(feature);
        self.keys.clear();
        self.keys.extend(self.active.iter().map(key));
        let mut watch =
            Watch { bound: negligible, count: self.keys.len().min(WATCHED) as u8, ..Watch::default() };
        if self.keys.len() > WATCHED {
            watch.bound = watch.bound.max(!(*self.keys.select_nth_unstable(WATCHED).1 >> 32) as u32);
        }
        watch.leaders.iter_mut().zip(&self.keys).for_each(|(leader, &key)| *leader = count(key as u32));
        watch
    }

    /// The split by random candidates, preselection and Gini impurity. Call [`watch`](Self::watch) first.
    pub fn choose(&mut self, options: &Options, tree: usize, members: &[Member], size: u32) -> Option<Count> {
        let mut candidates = self.active.clone();
        if options.random_features > 0 && !candidates.is_empty() {
            // The draw depends on the node's samples alone, so an update repeats a rebuild's.
            self.active.sort_unstable();
            let fingerprint = members.iter().map(|it| it.fact.index() * it.copies as usize + 1).sum();
            let mut random = generator(!options.seed, [tree, fingerprint]);
            let draw = |_| self.active[random.random_range(0..self.active.len() as u32) as usize];
            candidates = (0..options.random_features).map(draw).collect();
        }
        let mut candidates: Vec<Count> =
            candidates.iter().map(|&it| (FeatureId(it), self.holders[it as usize])).collect();
        candidates.sort_unstable_by_key(|&count| Reverse(evenness(count, size)));
        candidates.dedup();
        if options.criterion == Criterion::Evenness {
            return candidates.first().copied();
        }
        candidates.truncate(options.preselected);
        let impurities =
            candidates.into_iter().map(|count| (count, self.split_impurity(members, count, size)));
        impurities.min_by(|(_, left), (_, right)| left.total_cmp(right)).map(|(count, _)| count)
    }

    /// The paper's G, times the node's size.
    fn split_impurity(&self, members: &[Member], (feature, holders): Count, size: u32) -> f64 {
        let known = self.known;
        let mut labels = [(); 2].map(|()| Tally::<u32>::new(known.facts()));
        for member in members {
            let side = &mut labels[usize::from(known.sample(member.fact).has(feature))];
            known
                .proofs_of(member.fact)
                .iter()
                .for_each(|&proof| side.add_all(known.premises(proof), member.copies));
        }
        let impurity = |labels: &Tally<u32>| {
            let counts = labels.touched().iter().map(|&label| u64::from(labels[label as usize]));
            let (total, squares) =
                counts.fold((0, 0), |(total, squares), count| (total + count, squares + count * count));
            if total == 0 { 0.0 } else { 1.0 - squares as f64 / (total as f64).powi(2) }
        };
        f64::from(size - holders) * impurity(&labels[0]) + f64::from(holders) * impurity(&labels[1])
    }
}
