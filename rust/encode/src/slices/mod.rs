//! Cuts a slice for a prover from a ranking.
//!
//! A selector ranks what proofs cite. A prover has no use for some of that, since it knows logic and
//! needs a fact only once. And it cannot do without what no proof cites, such as the meaning of a
//! library's own "and".

mod definitions;
mod essence;

use std::collections::VecDeque;

use indexmap::IndexSet;
use premsel_logic::{SymbolId, SymbolKind};
use premsel_problem::{Document, Excerpt};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use definitions::{Definitions, opened, symbols};

/// A slice may gain as many definitions as it has premises, and at least this many.
const LEAST_ROOM: usize = 48;
/// A wrapped definition is of use if the goal or one of this many best premises has its wrapper.
const WRAPPING_PREMISES: usize = 16;

pub struct Wanted<'a> {
    pub goal: Excerpt<'a>,
    /// Numbers of premises, best first.
    pub ranking: &'a [u32],
    pub count: usize,
    /// Whether every symbol gets its definition, and not just those that are defined by logic alone.
    pub has_definitions: bool,
    /// Whether the types of the goal's variables get their induction principles.
    pub has_induction: bool,
    /// Whether the goal may use a premise.
    pub is_available: &'a dyn Fn(u32) -> bool,
}

/// It serves any number of goals. Its premises are numbered as they are added, and are all of one document.
#[derive(Default)]
pub struct Slicer {
    /// By premise. One may be known by its features alone.
    positions: Vec<Option<u32>>,
    definitions: Definitions,
    /// By position, for the premises met so far.
    essences: FxHashMap<u32, Option<u64>>,
}

impl Slicer {
    pub fn count(&self) -> usize {
        self.positions.len()
    }

    pub fn add(&mut self, document: &Document, position: Option<u32>) {
        if let Some(position) = position {
            self.definitions.add(&document.bank, document.statement(position).formula, self.count() as u32);
        }
        self.positions.push(position);
    }

    /// The first premises that say something new, each followed by the definitions that it brings.
    pub fn slice(&mut self, document: &Document, wanted: &Wanted) -> Vec<u32> {
        let telling = self.telling(document, wanted.ranking, wanted.count);
        let symbols_of = |premise: u32| {
            let position = self.positions[premise as usize].into_iter();
            position.flat_map(|position| symbols(&document.bank, document.statement(position).formula))
        };
        let own = wanted.goal.document;
        let same = |symbol| document.bank.symbols.find(SymbolKind::Plain, own.bank.symbols.name(symbol));
        let goal = || wanted.goal.statements().map(|position| own.statement(position).formula);
        let goal_symbols: VecDeque<_> =
            goal().flat_map(|it| symbols(&own.bank, it)).filter_map(same).collect();
        let best = telling.iter().take(WRAPPING_PREMISES).flat_map(|&premise| symbols_of(premise));
        let present: FxHashSet<_> = goal_symbols.iter().copied().chain(best).collect();

        let (mut slice, mut met) = (IndexSet::<u32, FxBuildHasher>::default(), FxHashSet::default());
        if wanted.has_induction {
            let types =
                goal().flat_map(|it| opened(&own.bank, it).0).filter_map(|it| own.bank.variable_type(it));
            let types = types.filter_map(|ty| same(own.bank.head(ty)));
            slice.extend(types.flat_map(|ty| self.definitions.induction(ty, wanted.is_available)));
        }
        let mut room = wanted.count.max(LEAST_ROOM);
        let mut define = |slice: &mut IndexSet<_, _>, mut pending: VecDeque<SymbolId>| {
            while let Some(symbol) = pending.pop_front() {
                if !met.insert(symbol) {
                    continue;
                }
                let mut definitions = self.definitions.logical(symbol, wanted.is_available);
                if definitions.is_empty() && wanted.has_definitions && room > 0 {
                    definitions = self.definitions.others(symbol, &present, wanted.is_available);
                }
                for definition in definitions {
                    room = room.saturating_sub(slice.insert(definition).into());
                    pending.extend(symbols_of(definition));
                }
            }
        };
        define(&mut slice, goal_symbols);
        for premise in telling {
            slice.insert(premise);
            define(&mut slice, symbols_of(premise).collect());
        }
        slice.into_iter().collect()
    }

    /// The first `count` premises that are neither logic nor a repeat of a better one.
    fn telling(&mut self, document: &Document, mut ranking: &[u32], count: usize) -> Vec<u32> {
        let (mut telling, mut said) = (Vec::new(), FxHashSet::default());
        while telling.len() < count && !ranking.is_empty() {
            let batch;
            (batch, ranking) = ranking.split_at(ranking.len().min(count - telling.len()));
            let positions = batch.iter().filter_map(|&premise| self.positions[premise as usize]);
            let new: Vec<_> = positions.filter(|position| !self.essences.contains_key(position)).collect();
            // Premises of unrelated problems can disagree about a symbol's type. They are then all kept.
            self.essences
                .extend(new.iter().copied().zip(essence::of_each(document, &new).unwrap_or_default()));
            telling.extend(batch.iter().filter(|&&premise| {
                let essence =
                    self.positions[premise as usize].and_then(|position| self.essences.get(&position));
                essence.is_none_or(|essence| essence.is_some_and(|essence| said.insert(essence)))
            }));
        }
        telling
    }
}
