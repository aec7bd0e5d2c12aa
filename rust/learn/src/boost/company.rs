//! The last stage sees which premises are likely already. A proof needs more than what is like the
//! goal: facts that go with those premises, and facts about the symbols that they bring in.

use rustc_hash::FxHashMap;

use super::goal::total;
use super::pool::Pool;
use super::signals::Company;
use crate::index::ln;
use crate::ranking::Best;
use crate::tally::{Records, Tally};
use crate::{FactId, FeatureId, Marks, Ranked};

const NEIGHBOURS_IN_FILE: u32 = 4;
const INTRODUCERS: usize = 8;
/// A proof can agree with the seeds although its theorem shares nothing with the goal.
const LEAST_COSINE: f32 = 0.05;
/// Being in a seed's proof, or beside it in the file, is a weaker tie than being used with it.
const WEAK_TIE: f32 = 0.2;

pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub struct Seeds<'a> {
    pool: &'a Pool<'a>,
    /// By fact: its chance, if it is a seed.
    chances: Tally<f32>,
    /// By feature: the sum of the chances of the seeds that have it.
    cover: Tally<f32>,
    /// By symbol: a bit for each of the best seeds that has it, the best lowest.
    holders: Tally<u32>,
    companions: Records<Company>,
    /// By newest symbol: the greatest chance of a seed, and their sum.
    families: FxHashMap<FeatureId, (f32, f32)>,
    mass: f32,
    best_agreement: f32,
}

impl<'a> Seeds<'a> {
    /// `ranking` holds log-odds, best first.
    pub fn new(pool: &'a Pool<'a>, ranking: impl Iterator<Item = Ranked>) -> Self {
        let known = pool.goal.known;
        let mut seeds = Self {
            pool,
            chances: Tally::new(known.facts()),
            cover: Tally::new(known.features()),
            holders: Tally::new(known.features()),
            companions: Records::new(known.facts()),
            families: FxHashMap::default(),
            mass: 0.0,
            best_agreement: 0.0,
        };
        ranking.take(pool.reach.seeds).for_each(|seed| seeds.add(seed.fact, chance(seed.score).max(1e-6)));
        seeds.add_agreeing_proofs();
        seeds
    }

    /// A proof that uses the likely premises, above all the rare ones, tells what else is needed.
    fn add_agreeing_proofs(&mut self) {
        let (pool, known) = (self.pool, self.pool.goal.known);
        let mut worth = Tally::<f32>::new(known.facts());
        for &seed in self.chances.touched() {
            let rarity = ln(known.proofs() + 2) - ln(known.users(FactId(seed)).len() + 1);
            worth.add(seed as usize, self.chances[seed as usize] * rarity);
        }
        let all = total(worth.touched().iter().map(|&seed| worth[seed as usize]));
        let mut agreeing: Vec<_> = pool
            .witnesses
            .iter()
            .map(|&(proof, cosine)| {
                let premises = known.premises(proof);
                let shared: f32 = premises.iter().map(|premise| worth[premise.index()]).sum();
                (proof, shared / all * (cosine + LEAST_COSINE).sqrt() / (premises.len() as f32).sqrt().sqrt())
            })
            .collect();
        agreeing.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        agreeing.truncate(pool.reach.agreeing_proofs);
        self.best_agreement = agreeing.first().map_or(0.0, |&(_, best)| best);
        let [mild, sharp] = [1, 4].map(|power| {
            total(agreeing.iter().map(|(_, it)| (it / self.best_agreement.max(1e-9)).powi(power)))
        });
        for (proof, agreement) in agreeing {
            let agreement = agreement / self.best_agreement.max(1e-9);
            for &premise in known.premises(proof) {
                let company = self.companions.entry(premise);
                company.agreeing_votes += agreement / mild;
                company.closely_agreeing_votes += agreement.powi(4) / sharp;
            }
        }
    }

    fn add(&mut self, seed: FactId, chance: f32) {
        let (pool, known) = (self.pool, self.pool.goal.known);
        let sample = known.sample(seed);
        self.mass += chance;
        if let Some(bit) = 1u32.checked_shl(self.chances.touched().len() as u32) {
            self.holders.add_all(sample.symbols(), bit);
        }
        self.chances.add(seed.index(), chance);
        self.cover.add_all(sample.features, chance);
        if let Some(&newest) = sample.symbols().last() {
            let (best, mass) = self.families.entry(newest).or_default();
            (*best, *mass) = (best.max(chance), *mass + chance);
        }

        let users = known.users(seed);
        let users = &users[users.len().saturating_sub(pool.reach.proofs_per_seed)..];
        let mut counts = Tally::<f32>::new(known.facts());
        for &proof in users {
            let premises = known.premises(proof);
            let by_like =
                chance * pool.rough_cosine(known.data.proofs.theorem(proof)) / (premises.len() as f32).sqrt();
            counts.add_all(premises, chance / (users.len() + 1) as f32);
            premises
                .iter()
                .filter(|&&it| it != seed)
                .for_each(|&it| self.companions.entry(it).used_with_seeds_by_like += by_like);
        }
        for &premise in counts.touched().iter().filter(|&&premise| premise != seed.0) {
            let (weight, company) = (counts[premise as usize], self.companions.entry(FactId(premise)));
            company.used_with_seeds += weight;
            company.used_with_seed_most = company.used_with_seed_most.max(weight);
        }
        for &proof in known.proofs_of(seed).last().into_iter() {
            known
                .premises(proof)
                .iter()
                .for_each(|&premise| self.companions.entry(premise).proves_seeds += chance);
        }
        let nearby = seed.0.saturating_sub(NEIGHBOURS_IN_FILE)
            ..(seed.0 + NEIGHBOURS_IN_FILE + 1).min(known.facts() as u32);
        for other in nearby.filter(|&other| other != seed.0) {
            self.companions.entry(FactId(other)).beside_seeds += chance / other.abs_diff(seed.0) as f32;
        }
        for &symbol in sample.symbols().iter().filter(|&&symbol| !pool.goal.has(symbol)).rev().take(8) {
            for (place, &holder) in
                known.holders(symbol).iter().take(INTRODUCERS).enumerate().filter(|(_, it)| **it != seed)
            {
                self.companions.entry(holder).introduces_seed_symbol += chance / (place + 1) as f32;
            }
        }
    }

    /// The facts most tied to the seeds, among those that `is_new` accepts.
    pub fn newcomers(&self, count: usize, is_new: impl Fn(FactId) -> bool) -> Vec<FactId> {
        let mut best = Best::positive(count);
        for (fact, it) in self.companions.iter().filter(|&(fact, _)| is_new(fact)) {
            let ties = it.used_with_seeds
                + it.agreeing_votes
                + it.introduces_seed_symbol
                + WEAK_TIE * (it.proves_seeds + it.beside_seeds);
            best.offer(fact, ties);
        }
        best.unordered().map(|ranked| ranked.fact).collect()
    }

    /// The chance of the best other seed with all of a fact's symbols of a kind that the goal lacks.
    /// It is 2 if the goal lacks none.
    fn best_with_symbols(&self, fact: FactId, kind: Marks) -> f32 {
        let (goal, seeds) = (&self.pool.goal, self.chances.touched());
        let sample = goal.known.sample(fact);
        let lacking = sample
            .symbols()
            .iter()
            .zip(sample.marks)
            .filter(|(it, marks)| marks.has(kind) && !goal.has(**it));
        let Some(holders) = lacking.map(|(symbol, _)| self.holders[symbol.index()]).reduce(|a, b| a & b)
        else {
            return 2.0;
        };
        let two_best = [holders, holders & holders.wrapping_sub(1)].into_iter().filter(|&bits| bits != 0);
        let other = two_best.map(|bits| seeds[bits.trailing_zeros() as usize]).find(|&seed| seed != fact.0);
        other.map_or(0.0, |seed| self.chances[seed as usize])
    }

    pub fn describe(&self, candidate: Ranked, rank: usize) -> Company {
        let (goal, fact) = (&self.pool.goal, candidate.fact);
        let (known, own) = (goal.known, self.chances[fact.index()]);
        let sample = known.sample(fact);
        let mut it = self.companions.get(fact);
        (it.second_odds, it.second_rank, it.seed_mass) =
            (candidate.score.exp(), (rank + 1) as f32, self.mass);
        if let Some(premises) = known.proofs_of(fact).last().map(|&proof| known.premises(proof)) {
            it.proved_from_seeds =
                premises.iter().map(|it| self.chances[it.index()]).sum::<f32>() / premises.len() as f32;
        }
        (it.family_best, it.family_mass) =
            sample.symbols().last().and_then(|it| self.families.get(it)).copied().unwrap_or_default();

        it.family_share = chance(candidate.score) / (it.family_mass + 0.01);
        it.symbols_from_one_seed = self.best_with_symbols(fact, Marks::SYMBOL);
        it.conclusion_from_one_seed = self.best_with_symbols(fact, Marks::CONCLUSION);

        const KINDS: [Marks; 4] = [Marks::SYMBOL, Marks::NONE, Marks::NEGATIVE, Marks::CONCLUSION];
        let (mut covered, mut all, mut least) = ([0.0f32; 4], [1e-9f32; 4], 1.0f32);
        for (&feature, &marks) in sample.features.iter().zip(sample.marks) {
            let (idf, by_others) = (goal.idf(feature), (self.cover[feature.index()] - own).clamp(0.0, 1.0));
            let in_goal = f32::from(goal.has(feature));
            let cover = by_others.max(in_goal);
            it.novelty += in_goal * idf * (1.0 - by_others);
            least = least.min(if marks.has(Marks::SYMBOL) { cover } else { 1.0 });
            for kind in 0..4 {
                let weight = idf * f32::from(marks.has(KINDS[kind]));
                (covered[kind], all[kind]) = (covered[kind] + weight * cover, all[kind] + weight);
            }
        }
        [it.symbols_covered, it.features_covered, it.conditions_covered, it.conclusion_covered] =
            std::array::from_fn(|kind| covered[kind] / all[kind]);
        Company {
            best_agreement: self.best_agreement,
            least_symbol_cover: least,
            novelty: it.novelty / goal.mass,
            ..it
        }
    }
}
