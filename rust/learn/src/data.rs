//! What there is to learn from: each fact's features, and the proofs.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use premsel_store::{Rows, id, raw};
use serde::{Deserialize, Serialize};

id!(
    /// Facts are numbered from the oldest.
    FactId
);
id!(FeatureId);
id!(ProofId);
id!(
    /// A word in the name of a fact or a symbol.
    WordId
);

/// How a feature occurs in a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Marks(pub u8);

impl Marks {
    pub const NONE: Self = Self(0);
    /// A symbol that is not a logical one.
    pub const SYMBOL: Self = Self(1);
    /// One of the formula's own terms, not just something that generalises one.
    pub const OWN: Self = Self(2);
    pub const POSITIVE: Self = Self(4);
    pub const NEGATIVE: Self = Self(8);
    /// A whole atom, or a side of an equation.
    pub const ATOM: Self = Self(16);
    /// Within what follows the last implication.
    pub const CONCLUSION: Self = Self(32);
    /// Under a quantifier that claims existence, for which a prover must invent a term.
    pub const WITNESSED: Self = Self(64);

    #[inline]
    pub const fn has(self, marks: Self) -> bool {
        self.0 & marks.0 == marks.0
    }

    #[inline]
    pub const fn with(self, marks: Self) -> Self {
        Self(self.0 | marks.0)
    }

    #[inline]
    pub const fn without(self, marks: Self) -> Self {
        Self(self.0 & !marks.0)
    }
}

/// The features of a fact or goal: its symbols, then the rest, each in order of id.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub features: &'a [FeatureId],
    pub marks: &'a [Marks],
    /// Empty if all are 1.
    weights: &'a [f32],
    /// The words of its name. A goal need not have one.
    pub name: &'a [WordId],
}

impl<'a> Sample<'a> {
    pub fn named(self, name: &'a [WordId]) -> Self {
        Self { name, ..self }
    }

    #[inline]
    pub fn symbols(&self) -> &'a [FeatureId] {
        &self.features[..self.marks.iter().take_while(|marks| marks.has(Marks::SYMBOL)).count()]
    }

    #[inline]
    pub fn has(&self, feature: FeatureId) -> bool {
        bytemuck::cast_slice::<_, u32>(self.features).contains(&feature.0)
    }

    #[inline]
    pub fn claims_existence(&self) -> bool {
        self.marks.iter().fold(Marks::NONE, |all, &marks| all.with(marks)).has(Marks::WITNESSED)
    }

    pub fn weighted(&self) -> impl Iterator<Item = (FeatureId, f32)> + use<'a> {
        self.features.iter().copied().zip(self.weights.iter().copied().chain(std::iter::repeat(1.0)))
    }

    /// The features whose weight is not 1.
    pub(crate) fn reweighted(&self) -> impl Iterator<Item = (FeatureId, f32)> + use<'a> {
        self.weighted().take(self.weights.len()).filter(|&(_, weight)| weight != 1.0)
    }
}

/// An owned [`Sample`].
#[derive(Clone, Default)]
pub struct Row {
    features: Vec<FeatureId>,
    marks: Vec<Marks>,
    weights: Vec<f32>,
    name: Vec<WordId>,
}

impl Row {
    /// A feature that comes several times keeps all its marks and its greatest weight.
    pub fn new(entries: Vec<(FeatureId, Marks, f32)>) -> Self {
        // Plain integers sort twice as fast: whether it is no symbol, its id, and its place.
        let key = |(place, &(feature, marks, _)): (usize, &(FeatureId, Marks, f32))| {
            u64::from(!marks.has(Marks::SYMBOL)) << 63 | u64::from(feature.0) << 31 | place as u64
        };
        let mut order: Vec<u64> = entries.iter().enumerate().map(key).collect();
        order.sort_unstable();
        let mut row = Self {
            features: Vec::with_capacity(entries.len()),
            marks: Vec::with_capacity(entries.len()),
            ..Self::default()
        };
        let is_weighted = entries.iter().any(|entry| entry.2 != 1.0);
        for repeats in order.chunk_by(|a, b| a >> 31 == b >> 31) {
            let repeats = repeats.iter().map(|key| entries[(key % (1 << 31)) as usize]);
            let (feature, marks, weight) =
                repeats.reduce(|a, b| (a.0, a.1.with(b.1), a.2.max(b.2))).expect("a run is not empty");
            row.features.push(feature);
            row.marks.push(marks);
            row.weights.extend(is_weighted.then_some(weight));
        }
        row
    }

    pub fn named(self, name: Vec<WordId>) -> Self {
        Self { name, ..self }
    }

    pub fn sample(&self) -> Sample<'_> {
        Sample { features: &self.features, marks: &self.marks, weights: &self.weights, name: &self.name }
    }
}

/// The words in the names of symbols.
#[derive(Clone, Default, Serialize, Deserialize)]
struct SymbolNames {
    /// In order.
    #[serde(with = "raw")]
    symbols: Vec<FeatureId>,
    words: Rows<WordId>,
}

/// A [`Sample`] for each fact.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FeatureRows {
    features: Rows<FeatureId>,
    #[serde(with = "raw")]
    marks: Vec<Marks>,
    /// It ends with the last fact that has weights.
    #[serde(with = "raw")]
    weights: Vec<f32>,
    names: Rows<WordId>,
    symbol_names: Arc<SymbolNames>,
}

impl FeatureRows {
    /// With the same symbols, and no facts.
    pub fn emptied(&self) -> Self {
        Self { symbol_names: self.symbol_names.clone(), ..Self::default() }
    }

    /// The symbol is newer than all that have a name so far.
    pub fn name_symbol(&mut self, symbol: FeatureId, words: &[WordId]) {
        let names = Arc::make_mut(&mut self.symbol_names);
        names.symbols.push(symbol);
        names.words.push(words);
    }

    /// Forgets the names of the symbols from `first` on.
    pub fn forget_symbols(&mut self, first: FeatureId) {
        let names = Arc::make_mut(&mut self.symbol_names);
        names.symbols.truncate(names.symbols.partition_point(|&symbol| symbol < first));
        names.words.truncate(names.symbols.len());
    }

    pub(crate) fn words_of_symbol(&self, symbol: FeatureId) -> &[WordId] {
        self.symbol_names.symbols.binary_search(&symbol).map_or(&[], |place| &self.symbol_names.words[place])
    }

    pub fn count(&self) -> usize {
        self.features.len()
    }

    pub fn push(&mut self, sample: Sample) {
        if !sample.weights.is_empty() {
            self.weights.resize(self.marks.len(), 1.0);
            self.weights.extend_from_slice(sample.weights);
        }
        self.features.push(sample.features);
        self.names.push(sample.name);
        self.marks.extend_from_slice(sample.marks);
    }

    #[inline]
    pub fn get(&self, fact: FactId) -> Sample<'_> {
        let span = self.features.span(fact.index());
        Sample {
            features: &self.features.items()[span.clone()],
            marks: &self.marks[span.clone()],
            weights: self.weights.get(span).unwrap_or_default(),
            name: &self.names[fact.index()],
        }
    }

    /// By feature: how many facts have it.
    pub fn frequencies(&self) -> Vec<u32> {
        let features = self.features.items();
        let mut counts = vec![0; features.iter().max().map_or(0, |last| last.index() + 1)];
        features.iter().for_each(|feature| counts[feature.index()] += 1);
        counts
    }

    pub fn truncate(&mut self, facts: usize) {
        self.features.truncate(facts);
        self.names.truncate(facts);
        self.marks.truncate(self.features.items().len());
        self.weights.truncate(self.marks.len());
    }
}

/// Proofs in the order that they became known. A theorem may have several.
#[derive(Clone, Default)]
pub struct Proofs {
    theorems: Vec<FactId>,
    premises: Rows<FactId>,
}

impl Proofs {
    pub fn count(&self) -> usize {
        self.theorems.len()
    }

    /// A proof with no premise but its own theorem teaches nothing, and is left out.
    pub fn push(&mut self, theorem: FactId, mut premises: Vec<FactId>) {
        premises.retain(|&premise| premise != theorem);
        premises.sort_unstable();
        premises.dedup();
        if !premises.is_empty() {
            self.theorems.push(theorem);
            self.premises.push(&premises);
        }
    }

    #[inline]
    pub fn theorem(&self, proof: ProofId) -> FactId {
        self.theorems[proof.index()]
    }

    /// From the oldest.
    #[inline]
    pub fn premises(&self, proof: ProofId) -> &[FactId] {
        &self.premises[proof.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (FactId, &[FactId])> {
        self.theorems.iter().copied().zip(self.premises.iter())
    }

    /// The proofs in the order of their theorems, without premises that are not older.
    pub fn chronological(&self) -> Self {
        let mut sorted: Vec<_> = self.iter().collect();
        sorted.sort_by_key(|&(theorem, _)| theorem);
        let mut proofs = Self::default();
        for (theorem, premises) in sorted {
            proofs.push(theorem, premises.iter().copied().filter(|&premise| premise < theorem).collect());
        }
        proofs
    }

    /// In chronological proofs: those of a theorem. All before the range belong to older facts.
    pub fn range_of(&self, theorem: FactId) -> std::ops::Range<usize> {
        self.theorems.partition_point(|&it| it < theorem)..self.theorems.partition_point(|&it| it <= theorem)
    }

    /// In chronological proofs: the facts and the proofs that are older than `theorem`.
    pub fn get_history_before(&self, theorem: FactId) -> Extent {
        Extent { facts: theorem.index(), proofs: self.range_of(theorem).start }
    }

    pub fn truncate(&mut self, proofs: usize) {
        self.theorems.truncate(proofs);
        self.premises.truncate(proofs);
    }
}

#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub rows: &'a FeatureRows,
    pub proofs: &'a Proofs,
}

impl Data<'_> {
    pub fn extent(&self) -> Extent {
        Extent { facts: self.rows.count(), proofs: self.proofs.count() }
    }
}

/// A prefix of the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub facts: usize,
    pub proofs: usize,
}
