//! Inverted indexes over the data learned so far. A learner sees the data only through them, so
//! nothing about a later fact can reach a ranking.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use premsel_store::{Lists, raw};
use serde::{Deserialize, Serialize};

use crate::{Data, Extent, FactId, FeatureId, ProofId, Sample, WordId};

/// Steps per unit in a rounded logarithm. A byte then reaches counts of 8 million.
pub(crate) const LOG_STEPS: f32 = 16.0;

const NO_SYMBOL: FeatureId = FeatureId(u32::MAX);

/// `ln(count)`, from a table for the common small counts.
#[inline]
pub(crate) fn ln(count: usize) -> f32 {
    static SMALL: LazyLock<Vec<f32>> =
        LazyLock::new(|| (0..4096).map(|count| (count.max(1) as f32).ln()).collect());
    SMALL.get(count).copied().unwrap_or_else(|| (count as f32).ln())
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Reweighted {
    pub fact: FactId,
    pub weight: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Index {
    pub extent: Extent,
    holders: Lists<FactId>,
    reweighted: Lists<Reweighted>,
    proofs_of: Lists<ProofId>,
    users: Lists<ProofId>,
    /// By feature: the rounded logarithm of its number of holders. Bytes stay in the cache.
    #[serde(with = "raw")]
    pub commonness: Vec<u8>,
    /// By fact: the length of its IDF vector when it arrived.
    #[serde(with = "raw")]
    pub norms: Vec<f32>,
    /// By fact: the symbol that was its rarest when it arrived, if it has any.
    #[serde(with = "raw")]
    pub rare_symbols: Vec<FeatureId>,
    /// By word: the facts that have it in their names. By fact: the length of its name's IDF vector.
    named: Lists<FactId>,
    #[serde(with = "raw")]
    pub name_norms: Vec<f32>,
}

impl Index {
    pub fn advance(&mut self, data: Data, to: Extent) {
        if self.extent.facts == 0 && to.facts > 0 {
            self.holders = Lists::with_capacities(&data.rows.frequencies());
        }
        for fact in (self.extent.facts..to.facts).map(FactId::new) {
            let (sample, all) = (data.rows.get(fact), ln(fact.index() + 2));
            let mut squares = 0.0;
            for &feature in sample.features {
                self.holders.push(feature.index(), fact);
                squares += (all - self.refresh(feature)).powi(2);
            }
            self.norms.push(squares.sqrt());
            let rarest = sample.symbols().iter().min_by_key(|symbol| self.holders.length(symbol.index()));
            self.rare_symbols.push(rarest.copied().unwrap_or(NO_SYMBOL));
            sample.name.iter().for_each(|word| self.named.push(word.index(), fact));
            let squares = sample.name.iter().map(|word| (all - ln(self.named.length(word.index()))).powi(2));
            self.name_norms.push(squares.sum::<f32>().sqrt());
            sample.reweighted().for_each(|(feature, weight)| {
                self.reweighted.push(feature.index(), Reweighted { fact, weight })
            });
        }
        for proof in (self.extent.proofs..to.proofs).map(ProofId::new) {
            self.proofs_of.push(data.proofs.theorem(proof).index(), proof);
            data.proofs.premises(proof).iter().for_each(|premise| self.users.push(premise.index(), proof));
        }
        self.extent = to;
    }

    pub fn retreat(&mut self, data: Data, to: Extent) {
        for proof in (to.proofs..self.extent.proofs).map(ProofId::new) {
            self.proofs_of.pop(data.proofs.theorem(proof).index());
            data.proofs.premises(proof).iter().for_each(|premise| self.users.pop(premise.index()));
        }
        for sample in (to.facts..self.extent.facts).map(|fact| data.rows.get(FactId::new(fact))) {
            for &feature in sample.features {
                self.holders.pop(feature.index());
                self.refresh(feature);
            }
            sample.reweighted().for_each(|(feature, _)| self.reweighted.pop(feature.index()));
            sample.name.iter().for_each(|word| self.named.pop(word.index()));
        }
        self.norms.truncate(to.facts);
        self.rare_symbols.truncate(to.facts);
        self.name_norms.truncate(to.facts);
        self.extent = to;
    }

    #[inline]
    fn refresh(&mut self, feature: FeatureId) -> f32 {
        if self.commonness.len() <= feature.index() {
            self.commonness.resize(feature.index() + 1, 0);
        }
        let logarithm = ln(self.holders.length(feature.index()));
        self.commonness[feature.index()] = (logarithm * LOG_STEPS) as u8;
        logarithm
    }
}

/// The data as far as it has been learned.
#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    pub(crate) data: Data<'a>,
    pub(crate) index: &'a Index,
}

impl<'a> Knowledge<'a> {
    #[inline]
    pub fn facts(&self) -> usize {
        self.index.extent.facts
    }

    #[inline]
    pub(crate) fn proofs(&self) -> usize {
        self.index.extent.proofs
    }

    /// A bound on the ids of the features learned.
    pub(crate) fn features(&self) -> usize {
        self.index.commonness.len()
    }

    #[inline]
    pub(crate) fn sample(&self, fact: FactId) -> Sample<'a> {
        self.data.rows.get(fact)
    }

    /// The facts with a feature, from the oldest.
    #[inline]
    pub(crate) fn holders(&self, feature: FeatureId) -> &'a [FactId] {
        &self.index.holders[feature.index()]
    }

    /// A bound on the ids of the words in the names learned.
    pub(crate) fn words(&self) -> usize {
        self.index.named.count()
    }

    /// The facts with a word in their names, from the oldest.
    #[inline]
    pub(crate) fn named(&self, word: WordId) -> &'a [FactId] {
        &self.index.named[word.index()]
    }

    pub(crate) fn reweighted(&self, feature: FeatureId) -> &'a [Reweighted] {
        &self.index.reweighted[feature.index()]
    }

    #[inline]
    pub fn proofs_of(&self, theorem: FactId) -> &'a [ProofId] {
        &self.index.proofs_of[theorem.index()]
    }

    /// The proofs that use a premise, from the oldest.
    #[inline]
    pub(crate) fn users(&self, premise: FactId) -> &'a [ProofId] {
        &self.index.users[premise.index()]
    }

    #[inline]
    pub(crate) fn premises(&self, proof: ProofId) -> &'a [FactId] {
        self.data.proofs.premises(proof)
    }

    /// The inverse document frequency, `ln((facts + 1) / holders)`.
    #[inline]
    pub(crate) fn idf(&self, feature: FeatureId) -> f32 {
        ((self.facts() + 1) as f32 / self.holders(feature).len().max(1) as f32).ln()
    }

    /// A goal's features that some fact has, with their weights.
    pub(crate) fn known(self, goal: Sample<'a>) -> impl Iterator<Item = (FeatureId, f32)> {
        goal.weighted().filter(move |&(feature, _)| !self.holders(feature).is_empty())
    }
}
