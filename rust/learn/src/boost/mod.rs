//! `boost`: a cascade of three sets of boosted trees, each with dearer signals and fewer premises.
//!
//! 1. The inverted indexes give a pool of candidates, with votes and history ([`pool`]).
//! 2. The best of them are compared with the goal, feature by feature ([`goal`]).
//! 3. The best of those, and their usual companions, are judged in each other's light ([`company`]).
//!
//! Each stage corrects the log-odds of the one before. The trees are fixed. What is learned online is
//! the library that the signals are read from.

mod chains;
mod company;
mod electorate;
mod goal;
mod history;
mod meetings;
mod model;
mod names;
mod pool;
mod reach;
mod signals;
pub mod training;
mod trees;
mod voters;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ranking::level;
use crate::tally::Tally;
use crate::{FactId, Knowledge, Query, Ranked, caution};
use company::{Seeds, chance};
use goal::Goal;
pub use model::{Fitted, Model};
use pool::Pool;
use signals::encode;
pub use signals::{Codes, WIDTHS, names as signal_names};
pub use trees::Tree;

/// The fewest premises whose signals are worth handing to another thread.
const ROWS_PER_THREAD: usize = 16;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The premises that reach the second stage, unless there are more `finalists`.
    pub candidates: usize,
    /// The premises that reach the third, and the companions that join them.
    pub finalists: usize,
    pub newcomers: usize,
    /// The log-odds that a premise loses for each unit of its burden on a prover.
    pub caution: f32,
}

impl Default for Options {
    /// On the `train` lists, three times as many candidates and finalists gain 0.001 of cover100.
    fn default() -> Self {
        Self { candidates: 384, finalists: 256, newcomers: 128, caution: 1.5 }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), String> {
        crate::ranker::within("candidates", self.candidates, 1, 1_000_000)?;
        crate::ranker::within("finalists", self.finalists, 1, 1_000_000)?;
        crate::ranker::within("caution", self.caution, 0.0, 100.0)?;
        crate::ranker::within("newcomers", self.newcomers, 0, 1_000_000)
    }
}

/// Premises, each with its signals.
#[derive(Default)]
struct Table {
    premises: Vec<Ranked>,
    codes: Vec<Codes>,
}

impl Table {
    fn of(pool: &Pool, facts: Vec<FactId>) -> Self {
        let mut context = [0; WIDTHS[2]];
        let start = WIDTHS[2] - encode(&pool.context, &mut context).len();
        let codes = vec![context; facts.len()];
        let mut table =
            Self { premises: facts.into_iter().map(|fact| Ranked { fact, score: 0.0 }).collect(), codes };
        table.describe(start, |_, Ranked { fact, .. }, codes| {
            encode(&pool.standing(fact), encode(&pool.votes.get(fact), codes));
        });
        table
    }

    /// Has each premise's signals from `start` on written, on all cores. `write` also gets its row.
    fn describe(&mut self, start: usize, write: impl Fn(usize, Ranked, &mut [u8]) + Sync) {
        let rows = self.codes.par_iter_mut().zip(&self.premises).enumerate().with_min_len(ROWS_PER_THREAD);
        rows.for_each(|(row, (codes, &premise))| write(row, premise, &mut codes[start..]));
    }

    fn score(&mut self, model: &Model, stage: usize) {
        self.premises
            .iter_mut()
            .zip(model.evaluate(stage, &self.codes))
            .for_each(|(it, correction)| it.score += correction);
    }

    /// Keeps the best `count`, in order, and returns the others.
    fn keep_best(&mut self, count: usize) -> Vec<Ranked> {
        let mut order: Vec<(u64, u32)> = self.premises.iter().map(|ranked| ranked.key()).zip(0..).collect();
        let count = count.min(order.len());
        if count < order.len() {
            order.select_nth_unstable(count);
        }
        order[..count].sort_unstable();
        self.codes = order[..count].iter().map(|&(_, place)| self.codes[place as usize]).collect();
        self.premises = order.iter().map(|&(_, place)| self.premises[place as usize]).collect();
        self.premises.split_off(count)
    }

    fn add_likeness(&mut self, pool: &Pool) {
        self.describe(WIDTHS[0], |_, it, codes| {
            let (likeness, rarest_shared) = pool.goal.compare(it.fact);
            let rest = encode(&pool.usage(it.fact, it.score, rarest_shared), encode(&likeness, codes));
            if let Some(names) = &pool.names {
                encode(&names.compare(it.fact), rest);
            }
        });
    }
}

/// Runs the cascade up to the signals of stage `last`. Also returns what each earlier stage dropped.
fn cascade(
    options: &Options,
    model: &Model,
    known: Knowledge,
    query: &Query,
    last: usize,
) -> (Table, Vec<Vec<Ranked>>) {
    let pool = Pool::gather(Goal::new(known, query.goal), query, model.reach());
    let (mut table, mut dropped) = (Table::of(&pool, pool.candidates()), Vec::new());
    if last == 0 {
        return (table, dropped);
    }
    table.score(model, 0);
    dropped.push(table.keep_best(options.candidates.max(options.finalists)));
    table.add_likeness(&pool);
    if last == 1 {
        return (table, dropped);
    }
    table.score(model, 1);
    dropped.push(table.keep_best(options.finalists));

    let seeds = Seeds::new(&pool, table.premises.iter().copied());
    let mut is_finalist = Tally::<u8>::new(known.facts());
    table.premises.iter().for_each(|it| is_finalist.add(it.fact.index(), 1));
    let newcomers =
        seeds.newcomers(options.newcomers, |fact| is_finalist[fact.index()] == 0 && query.allows(fact));
    is_finalist.add_all(&newcomers, 1);
    dropped.iter_mut().for_each(|dropped| dropped.retain(|it| is_finalist[it.fact.index()] == 0));
    let mut newcomers = Table::of(&pool, newcomers);
    newcomers.score(model, 0);
    newcomers.add_likeness(&pool);
    newcomers.score(model, 1);
    table.premises.append(&mut newcomers.premises);
    table.codes.append(&mut newcomers.codes);
    table.keep_best(usize::MAX);
    table.describe(WIDTHS[1], |rank, premise, codes| _ = encode(&seeds.describe(premise, rank), codes));
    (table, dropped)
}

/// The finalists, then what the stages dropped. A score estimates the chance that a proof uses the premise.
pub(crate) fn rank(options: &Options, model: &Model, known: Knowledge, query: &Query) -> Vec<Ranked> {
    // Within the thread pool, handing out work costs far less than from outside it.
    let (mut table, mut tiers) = rayon::scope(|_| {
        let (mut table, tiers) = cascade(options, model, known, query, 2);
        table.score(model, 2);
        (table, tiers)
    });
    table.keep_best(usize::MAX);
    let mut ranking = table.premises;
    caution::reorder(&mut ranking, known, |score, burden| score - options.caution * burden);
    while let Some(mut tier) = tiers.pop().filter(|_| ranking.len() < query.count) {
        tier.sort_unstable_by_key(|ranked| ranked.key());
        ranking.append(&mut tier);
    }
    ranking.truncate(query.count);
    ranking.iter_mut().for_each(|it| it.score = chance(it.score));
    level(&mut ranking);
    chains::promote(&mut ranking, known, query);
    ranking
}
