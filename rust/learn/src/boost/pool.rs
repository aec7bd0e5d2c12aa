//! The first stage: a few thousand candidates from the inverted indexes. Every list is read only up
//! to a bound, so the cost does not grow with the library.

use super::electorate::Electorate;
use super::goal::{Goal, total};
use super::names::{self, Names};
use super::reach::Reach;
use super::signals::{Context, Votes};
use crate::ranking::Best;
use crate::tally::{Records, Tally};
use crate::{FactId, Knowledge, Marks, ProofId, Query, sine};

/// Fewer proofs than this are few, however small the library.
const FEW_PROOFS: usize = 64;
/// The facts that SInE brings.
const TRIGGERED: usize = 768;
/// The latest proofs that show the library's habits, and how far back a repeated premise was last used.
const HABITUAL_PROOFS: usize = 24;
/// The facts with names most like the goal's words, and the proved ones among them that vote.
const NAMESAKES: usize = 96;
const VOTING_NAMESAKES: usize = 24;
/// What is left of a use after each later proof, for `lately_fast` and `lately_slow`.
const DECAYS: [f32; 2] = [0.75, 0.98];
const LATEST_FACTS: usize = 96;
/// The first holders of a symbol, and of any other feature.
const INTRODUCERS: [usize; 2] = [24, 3];

pub struct Pool<'a> {
    pub goal: Goal<'a>,
    query: &'a Query<'a>,
    pub reach: &'a Reach,
    /// By fact: the sum of squared IDF that it shares with the goal, as far as was read.
    pub overlaps: Tally<f32>,
    pub votes: Records<Votes>,
    pub context: Context,
    /// The goal's place among the facts, from which their ages are measured.
    pub present: usize,
    /// Only where they are descriptive.
    pub names: Option<Names<'a>>,
    pub electorate: Electorate,
    /// The proofs of similar and of recent theorems, each with its theorem's cosine.
    pub witnesses: Vec<(ProofId, f32)>,
}

/// Just after the newest fact that the goal may use, and after any theorems that were proved on top of that.
fn present(known: Knowledge, query: &Query) -> usize {
    let newest = (0..known.facts()).rfind(|&fact| query.allows(FactId::new(fact)));
    let mut later = newest.map_or(0, |newest| newest + 1)..known.facts();
    later.find(|&fact| known.proofs_of(FactId::new(fact)).is_empty()).unwrap_or(known.facts())
}

impl<'a> Pool<'a> {
    pub fn gather(goal: Goal<'a>, query: &'a Query<'a>, reach: &'a Reach) -> Self {
        let facts = goal.known.facts();
        let context = Context {
            goal_features: goal.features.len() as f32,
            goal_symbols: goal.features.iter().filter(|it| it.marks.has(Marks::SYMBOL)).count() as f32,
            ..Context::default()
        };
        let mut pool = Self {
            names: names::are_descriptive(goal.known).then(|| Names::new(goal.known, query.goal)),
            present: present(goal.known, query),
            goal,
            query,
            reach,
            overlaps: Tally::new(facts),
            votes: Records::new(facts),
            context,
            electorate: Electorate::default(),
            witnesses: Vec::new(),
        };
        let voters = pool.find_similar();
        pool.count_votes(voters);
        pool.add_namesakes();
        if reach.counts_meetings {
            pool.count_meetings();
        }
        pool.add_latest();
        pool.measure_habits();
        if pool.has_few_proofs() {
            let triggered =
                sine::Options::default().rank(pool.goal.known, &Query { count: TRIGGERED, ..*query });
            triggered.iter().for_each(|it| pool.votes.entry(it.fact).sine = it.score);
        }
        pool
    }

    fn has_few_proofs(&self) -> bool {
        let known = self.goal.known;
        known.proofs() < FEW_PROOFS.max(known.facts() / self.reach.facts_per_proof)
    }

    /// The candidates that may be returned.
    pub fn candidates(&self) -> Vec<FactId> {
        self.votes.iter().map(|(fact, _)| fact).filter(|&fact| self.query.allows(fact)).collect()
    }

    #[inline]
    pub fn rough_cosine(&self, fact: FactId) -> f32 {
        self.overlaps[fact.index()] / (self.goal.norm * self.goal.known.index.norms[fact.index()]).max(1e-9)
    }

    #[inline]
    pub fn rough_share(&self, fact: FactId) -> f32 {
        self.overlaps[fact.index()] / self.goal.known.index.norms[fact.index()].powi(2).max(1e-9)
    }

    /// Adds the facts most like the goal, and returns the proved ones most like it.
    fn find_similar(&mut self) -> Vec<FactId> {
        let known = self.goal.known;
        let width = if self.has_few_proofs() { self.reach.widening } else { 1 };
        let mut budget = self.reach.holders_in_all * width;
        for number in 0..self.goal.features.len() {
            let feature = self.goal.features[number];
            let holders = known.holders(feature.id);
            let read = holders
                .len()
                .min(self.reach.holders_per_feature * width)
                .min(budget / (self.goal.features.len() - number).min(8));
            // The oldest facts are the most general, and without proofs nothing else brings them up.
            let oldest = if width > 1 { read / 2 } else { 0 };
            self.overlaps.add_all(&holders[..oldest], feature.idf * feature.idf);
            self.overlaps.add_all(&holders[holders.len() - (read - oldest)..], feature.idf * feature.idf);
            budget -= read;
            let is_symbol = feature.marks.has(Marks::SYMBOL);
            for (place, &holder) in
                holders.iter().take(INTRODUCERS[usize::from(!is_symbol)] * usize::from(read > 0)).enumerate()
            {
                let votes = self.votes.entry(holder);
                *if is_symbol { &mut votes.introduces_symbol } else { &mut votes.introduces_feature } +=
                    feature.idf / (place + 1) as f32;
            }
        }
        let [mut lookalikes, mut contained] =
            self.reach.lookalikes.map(|count| Best::positive(count * width));
        let mut voters = Best::positive(self.reach.voters);
        for fact in self.overlaps.touched().iter().map(|&fact| FactId(fact)) {
            let cosine = self.rough_cosine(fact);
            if self.query.allows(fact) {
                lookalikes.offer(fact, cosine);
                contained.offer(fact, self.rough_share(fact));
            }
            // Between the cosine, which favours small theorems, and the overlap, which favours large.
            let likeness = cosine * self.overlaps[fact.index()];
            if voters.would_take(likeness) && !known.proofs_of(fact).is_empty() {
                voters.offer(fact, likeness);
            }
        }
        for lookalike in lookalikes.sorted() {
            self.context.best_cosine = self.context.best_cosine.max(lookalike.score);
            self.votes.entry(lookalike.fact);
        }
        contained.sorted().iter().for_each(|it| _ = self.votes.entry(it.fact));
        voters.sorted().iter().map(|voter| voter.fact).collect()
    }

    fn add_namesakes(&mut self) {
        let Some(names) = &mut self.names else { return };
        let (known, namesakes) = (self.goal.known, names.namesakes(NAMESAKES));
        (self.context.descriptive_names, self.context.goal_name_mass) = (1.0, names.mass);
        self.context.best_name_cosine = namesakes.first().map_or(0.0, |best| best.score);
        namesakes.iter().for_each(|namesake| self.votes.entry(namesake.fact).name_cosine = namesake.score);
        let proved =
            namesakes.iter().filter_map(|it| Some((*known.proofs_of(it.fact).last()?, it.score.powi(4))));
        let voters: Vec<_> = proved.take(VOTING_NAMESAKES).collect();
        let all = total(voters.iter().map(|&(_, weight)| weight));
        for (proof, weight) in voters {
            known
                .premises(proof)
                .iter()
                .for_each(|&premise| self.votes.entry(premise).votes_by_name += weight / all);
            names.count_votes(known.premises(proof), weight / all);
        }
    }

    /// The newest first. For a goal in the midst of the library, those of the theorems nearest to it.
    fn latest_proofs(&self) -> Vec<ProofId> {
        let known = self.goal.known;
        let newest_first = (0..known.proofs()).rev().map(ProofId::new);
        if self.present == known.facts() {
            return newest_first.take(self.reach.latest_proofs).collect();
        }
        let mut nearest = Best::new(self.reach.latest_proofs, f32::MIN);
        for theorem in newest_first.map(|proof| known.data.proofs.theorem(proof)) {
            nearest.offer(theorem, -(theorem.index().abs_diff(self.present) as f32));
        }
        nearest.sorted().iter().filter_map(|it| known.proofs_of(it.fact).last().copied()).collect()
    }

    fn add_latest(&mut self) {
        let known = self.goal.known;
        let (mut fast, mut slow) = (1.0, 1.0);
        let latest = self.latest_proofs();
        for &proof in &latest {
            let (premises, cosine) =
                (known.premises(proof), self.rough_cosine(known.data.proofs.theorem(proof)));
            self.witnesses.push((proof, cosine));
            self.context.recent_proof_length += premises.len() as f32 / latest.len() as f32;
            for &premise in premises {
                let votes = self.votes.entry(premise);
                votes.lately_fast += fast;
                votes.lately_slow += slow;
                votes.lately_alike += slow * cosine;
            }
            (fast, slow) = (fast * DECAYS[0], slow * DECAYS[1]);
        }
        let query = self.query;
        let latest = (0..self.present).rev().map(FactId::new).filter(|&fact| query.allows(fact));
        let latest: Vec<_> = latest.take(LATEST_FACTS).collect();
        latest.iter().for_each(|&fact| _ = self.votes.entry(fact));
        self.context.continuity =
            latest.iter().take(8).map(|&fact| self.rough_cosine(fact)).sum::<f32>() / 8.0;
        for pair in latest.windows(2).take(32) {
            let (newer, older) = (known.sample(pair[0]), known.sample(pair[1]));
            let rarest = newer.symbols().iter().min_by_key(|&&symbol| known.holders(symbol).len());
            self.context.orderliness += f32::from(rarest.is_some_and(|&symbol| older.has(symbol))) / 32.0;
        }
    }

    fn measure_habits(&mut self) {
        let known = self.goal.known;
        for proof in (known.proofs().saturating_sub(HABITUAL_PROOFS)..known.proofs()).map(ProofId::new) {
            let premises = known.premises(proof);
            let share = 1.0 / (HABITUAL_PROOFS * premises.len()) as f32;
            for &premise in premises {
                match known.users(premise).iter().rfind(|&&user| user < proof) {
                    None => self.context.fresh_rate += share,
                    Some(last) if last.index() + HABITUAL_PROOFS >= proof.index() => {
                        self.context.repeat_rate += share
                    }
                    Some(_) => {}
                }
            }
        }
    }
}
