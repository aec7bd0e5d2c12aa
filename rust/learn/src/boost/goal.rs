//! A goal, prepared for comparison with many facts.

use super::signals::Likeness;
use crate::index::{LOG_STEPS, ln};
use crate::tally::Tally;
use crate::{FactId, FeatureId, Knowledge, Marks, Sample};

/// In `Goal::marks`: the goal has the feature, with whatever other marks.
const PRESENT: u8 = 128;

/// The kinds of feature whose shares are signals. A feature adds its IDF to each that it is.
const KINDS: [Marks; 8] = [
    Marks::NONE,
    Marks::SYMBOL,
    Marks::OWN,
    Marks::OWN.with(Marks::POSITIVE),
    Marks::OWN.with(Marks::NEGATIVE),
    Marks::OWN.with(Marks::ATOM),
    Marks::OWN.with(Marks::CONCLUSION),
    Marks::SYMBOL.with(Marks::CONCLUSION),
];

/// Places in [`KINDS`].
const ANY: usize = 0;
const SYMBOL: usize = 1;
const TERM: usize = 2;
const POSITIVE: usize = 3;
const NEGATIVE: usize = 4;
const ATOM: usize = 5;
const CONCLUSION: usize = 6;
const CONCLUSION_SYMBOL: usize = 7;

/// By marks and kind: 1 if a feature with those marks is of that kind.
static IS_OF_KIND: [[f32; 8]; 64] = {
    let (mut table, mut entry) = ([[0.0; 8]; 64], 0);
    while entry < 64 * 8 {
        table[entry / 8][entry % 8] = Marks((entry / 8) as u8).has(KINDS[entry % 8]) as u8 as f32;
        entry += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct GoalFeature {
    pub id: FeatureId,
    pub idf: f32,
    pub marks: Marks,
}

/// A proved theorem, with the features that it shares with the goal, and four of the measures of [`Likeness`].
#[derive(Default)]
pub struct Voter {
    pub fact: FactId,
    pub shared: Vec<FeatureId>,
    pub cosine: f32,
    pub rare_overlap: f32,
    pub conclusion_overlap: f32,
    pub feature_share: f32,
}

pub struct Goal<'a> {
    pub known: Knowledge<'a>,
    /// Those that some fact has, from the rarest.
    pub features: Vec<GoalFeature>,
    marks: Tally<u8>,
    highest_idf: f32,
    pub norm: f32,
    pub mass: f32,
    symbol_mass: f32,
    rare_mass: f32,
    conclusion_squares: f32,
}

/// The sum, or a little more than zero, so that it can divide.
pub fn total(values: impl Iterator<Item = f32>) -> f32 {
    values.sum::<f32>().max(1e-9)
}

impl<'a> Goal<'a> {
    pub fn new(known: Knowledge<'a>, sample: Sample) -> Self {
        let (marks, highest_idf) = (Tally::new(known.features()), ln(known.facts() + 1));
        let mut goal = Self {
            known,
            features: Vec::new(),
            marks,
            highest_idf,
            norm: 0.0,
            mass: 0.0,
            symbol_mass: 0.0,
            rare_mass: 0.0,
            conclusion_squares: 0.0,
        };
        for (&id, &marks) in sample.features.iter().zip(sample.marks) {
            if !known.holders(id).is_empty() {
                goal.features.push(GoalFeature { id, idf: goal.idf(id), marks });
                goal.marks.add(id.index(), marks.0 | PRESENT);
            }
        }
        goal.features.sort_by_key(|feature| known.holders(feature.id).len());
        let sum = |marks, power| {
            total(goal.features.iter().filter(|it| it.marks.has(marks)).map(|it| it.idf.powi(power)))
        };
        (goal.norm, goal.mass, goal.symbol_mass, goal.rare_mass, goal.conclusion_squares) = (
            sum(Marks::NONE, 2).sqrt(),
            sum(Marks::NONE, 1),
            sum(Marks::SYMBOL, 1),
            sum(Marks::NONE, 6),
            sum(Marks::CONCLUSION, 2),
        );
        goal
    }

    #[inline]
    pub fn idf(&self, feature: FeatureId) -> f32 {
        self.highest_idf - f32::from(self.known.index.commonness[feature.index()]) * (1.0 / LOG_STEPS)
    }

    #[inline]
    pub fn has(&self, feature: FeatureId) -> bool {
        self.marks[feature.index()] != 0
    }

    /// Visits a fact's features that the goal has. They are picked by bits, since the processor
    /// cannot predict a branch on each.
    #[inline]
    fn each_shared(&self, sample: Sample, mut visit: impl FnMut(FeatureId, Marks)) {
        for (features, marks) in sample.features.chunks(64).zip(sample.marks.chunks(64)) {
            let mut bits = features.iter().rev().fold(0u64, |bits, &it| bits << 1 | u64::from(self.has(it)));
            while bits != 0 {
                let place = bits.trailing_zeros() as usize;
                visit(features[place], marks[place]);
                bits &= bits - 1;
            }
        }
    }

    /// A fact's IDF by kind; its squared IDF, that of its two-way atoms, and its conclusion's terms.
    /// Inlined, the sums would not stay in registers.
    #[inline(never)]
    fn totals(&self, sample: Sample) -> ([f32; 8], [f32; 3]) {
        let (mut all, mut squares, mut two_way, mut conclusion_terms) = ([0.0f32; 8], 0.0, 0.0, 0.0);
        for (&feature, &marks) in sample.features.iter().zip(sample.marks) {
            let (idf, kinds) = (self.idf(feature), IS_OF_KIND[usize::from(marks.0 % 64)]);
            all = std::array::from_fn(|kind| all[kind] + idf * kinds[kind]);
            squares += idf * idf;
            two_way += kinds[ATOM] * kinds[POSITIVE] * kinds[NEGATIVE] * idf;
            conclusion_terms += kinds[CONCLUSION];
        }
        (all, [squares, two_way, conclusion_terms])
    }

    /// The few measures by which a theorem's vote is weighed.
    pub fn compare_voter(&self, fact: FactId) -> Voter {
        let sample = self.known.sample(fact);
        let idfs = sample.features.iter().map(|&feature| self.idf(feature));
        let (mass, squares) = idfs.fold((0.0, 0.0), |(mass, squares), idf| (mass + idf, squares + idf * idf));
        let mut it = Voter { fact, shared: Vec::with_capacity(sample.features.len()), ..Voter::default() };
        self.each_shared(sample, |feature, marks| {
            let (idf, both) = (self.idf(feature), Marks(marks.0 & self.marks[feature.index()]));
            it.shared.push(feature);
            it.cosine += idf * idf;
            it.rare_overlap += (idf * idf).powi(3);
            it.conclusion_overlap += idf * idf * f32::from(both.has(Marks::CONCLUSION));
            it.feature_share += idf;
        });
        Voter {
            cosine: it.cosine / (self.norm * f32::sqrt(squares)).max(1e-9),
            rare_overlap: it.rare_overlap / self.rare_mass,
            conclusion_overlap: it.conclusion_overlap / self.conclusion_squares,
            feature_share: it.feature_share / f32::max(mass, 1e-9),
            ..it
        }
    }

    /// Also gives the rarest feature that the two share.
    pub fn compare(&self, fact: FactId) -> (Likeness, Option<FeatureId>) {
        let sample = self.known.sample(fact);
        let (all, [squares, two_way, mut conclusion_terms]) = self.totals(sample);
        let (mut shared, mut it) = ([0.0f32; 8], Likeness::default());
        let mut rarest = FeatureId(0);
        self.each_shared(sample, |feature, marks| {
            let (idf, kinds) = (self.idf(feature), &IS_OF_KIND[usize::from(marks.0 % 64)]);
            let in_goal = Marks(self.marks[feature.index()]);
            conclusion_terms -= kinds[CONCLUSION];
            shared.iter_mut().zip(kinds).for_each(|(sum, kind)| *sum += idf * kind);
            let (both, when) =
                (Marks(marks.0 & in_goal.0), |condition: bool| idf * f32::from(u8::from(condition)));
            let is_atom = marks.has(KINDS[ATOM]);
            it.cosine += idf * idf;
            it.rare_overlap += (idf * idf).powi(3);
            rarest = if idf > it.rarest_shared { feature } else { rarest };
            it.rarest_shared = it.rarest_shared.max(idf);
            it.rarest_matching_atom = it.rarest_matching_atom.max(when(is_atom & marks.has(Marks::POSITIVE)));
            it.matches_conclusion =
                it.matches_conclusion.max(when(is_atom & both.has(Marks::CONCLUSION.with(Marks::ATOM))));
            it.uses_condition += when(is_atom & both.has(Marks::NEGATIVE));
            it.conclusion_overlap += idf * when(both.has(Marks::CONCLUSION));
            it.same_polarity += when(both.has(Marks::POSITIVE) | both.has(Marks::NEGATIVE));
        });
        let share = |kind: usize| shared[kind] / all[kind].max(1e-9);
        let mut it = Likeness {
            cosine: it.cosine / (self.norm * squares.sqrt()).max(1e-9),
            rare_overlap: it.rare_overlap / self.rare_mass,
            conclusion_overlap: it.conclusion_overlap / self.conclusion_squares,
            same_polarity: it.same_polarity / shared[ANY].max(1e-9),
            goal_share: shared[ANY] / self.mass,
            goal_symbol_share: shared[SYMBOL] / self.symbol_mass,
            feature_share: share(ANY),
            symbol_share: share(SYMBOL),
            term_share: share(TERM),
            positive_share: share(POSITIVE),
            negative_share: if all[NEGATIVE] > 0.0 { share(NEGATIVE) } else { 2.0 },
            atom_share: share(ATOM),
            conclusion_share: share(CONCLUSION),
            conclusion_symbol_share: share(CONCLUSION_SYMBOL),
            conclusion_mass: all[CONCLUSION],
            other_conclusion_terms: conclusion_terms,
            claims_existence: sample.claims_existence().into(),
            two_way_share: two_way / all[ATOM].max(1e-9),
            ..it
        };
        self.compare_symbols(fact, sample.symbols(), &mut it);
        (it, (it.rarest_shared > 0.0).then_some(rarest))
    }

    fn compare_symbols(&self, fact: FactId, symbols: &[FeatureId], it: &mut Likeness) {
        let mut rarest_shared = 0.0f32;
        it.commonest_other_symbol = f32::MAX;
        for &symbol in symbols {
            if self.has(symbol) {
                rarest_shared = rarest_shared.max(self.idf(symbol));
            } else {
                it.other_symbols += 1.0;
                it.commonest_other_symbol = it.commonest_other_symbol.min(self.idf(symbol));
                it.rarest_other_symbol = it.rarest_other_symbol.max(self.idf(symbol));
            }
        }
        it.symbols = symbols.len() as f32;
        it.trigger_tolerance = (it.rarest_other_symbol - rarest_shared).exp();
        if let Some(&newest) = symbols.last() {
            let holders = self.known.holders(newest);
            it.has_newest_symbol = self.has(newest).into();
            it.place_after_symbol = (holders.partition_point(|&holder| holder < fact) + 1) as f32;
            it.newest_symbol_holders = holders.len() as f32;
        }
    }
}
