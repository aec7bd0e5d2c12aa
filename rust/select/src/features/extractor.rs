//! One family's store of features, which it numbers in order of arrival.
//!
//! A fact has only features that were there when it arrived, or that it brought. So a whole batch
//! can be inserted first, and looked up in parallel: what came later has higher numbers.

use premsel_learn::Marks;
use premsel_logic::pattern::display;
use premsel_logic::{DiscriminationTree, Relation, SubstitutionTree, SymbolKind, Symbols, Token, generalise};
use premsel_store::{Interner, Rows};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::census::Occurrence;
use super::{Family, syntactic};

/// A term's `uni` features are its oldest this many unifiers. `X = Y` unifies with every equation.
const MAX_UNIFIERS: usize = 1024;
/// Patterns that one thread looks up at a time.
const CHUNK: usize = 512;
/// Set on the feature that is the looked-up pattern itself.
const ITSELF: u32 = 1 << 31;

#[derive(Clone, Serialize, Deserialize)]
enum Store {
    Keys(Interner<Token>),
    Matching(DiscriminationTree),
    Substitution(SubstitutionTree),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Extractor {
    pub family: Family,
    store: Store,
}

/// The features of each of a batch's terms or patterns.
pub enum Found {
    ByTerm(Rows<u32>),
    ByPattern(Vec<Rows<u32>>),
}

impl Extractor {
    pub fn new(family: Family) -> Self {
        let store = match family {
            Family::Abs | Family::Uni => Store::Substitution(SubstitutionTree::default()),
            _ if family >= Family::Mat => Store::Matching(DiscriminationTree::default()),
            _ => Store::Keys(Interner::default()),
        };
        Self { family, store }
    }

    pub fn count(&self) -> usize {
        match &self.store {
            Store::Keys(keys) => keys.len(),
            Store::Matching(tree) => tree.count(),
            // The root is no feature.
            Store::Substitution(tree) if self.family == Family::Abs => tree.node_count() - 1,
            Store::Substitution(tree) => tree.term_count(),
        }
    }

    pub fn truncate(&mut self, count: usize) {
        match &mut self.store {
            Store::Keys(keys) => keys.truncate(count),
            Store::Matching(tree) => tree.truncate(count),
            Store::Substitution(tree) if self.family == Family::Abs => {
                tree.truncate(tree.terms_at(count + 1))
            }
            Store::Substitution(tree) => tree.truncate(count),
        }
    }

    pub fn name(&self, feature: u32, symbols: &Symbols) -> String {
        let name = match &self.store {
            Store::Keys(keys) => syntactic::name(self.family, &keys[feature], symbols),
            Store::Matching(tree) => display(tree.pattern(feature), symbols),
            Store::Substitution(tree) if self.family == Family::Abs => {
                display(&tree.node_pattern(feature + 1), symbols)
            }
            Store::Substitution(tree) => display(tree.term(feature), symbols),
        };
        format!("{}:{name}", self.family.name())
    }

    /// Inserts a batch. Returns its features, and the number that there were after each row.
    pub fn extend(&mut self, batch: &Batch, sees_all: bool) -> (Found, Vec<u32>) {
        let mut counts = Vec::with_capacity(batch.rows.len());
        if let Store::Keys(keys) = &mut self.store {
            let (mut found, mut key, mut features) = (Rows::default(), Vec::new(), Vec::new());
            for &term in &batch.terms {
                counts.resize(term.first_row as usize, keys.len() as u32);
                syntactic::keys(self.family, batch, term, &mut key, |key| features.push(keys.intern(key)));
                found.push_from(features.drain(..));
            }
            counts.resize(batch.rows.len(), keys.len() as u32);
            return (Found::ByTerm(found), counts);
        }
        for (&(first_row, _), pattern) in batch.pattern_rows.iter().zip(0..) {
            counts.resize(first_row as usize, self.count() as u32);
            match &mut self.store {
                Store::Matching(tree) => {
                    generalise::insert(tree, &batch.patterns[pattern], self.family.strategies())
                }
                Store::Substitution(tree) => _ = tree.insert(&batch.patterns[pattern]),
                Store::Keys(_) => {}
            }
        }
        counts.resize(batch.rows.len(), self.count() as u32);
        (self.look_up(batch, (!sees_all).then_some(&counts)), counts)
    }

    /// The stored features of a batch, leaving out those that came after a term's last row.
    pub fn look_up(&self, batch: &Batch, counts: Option<&Vec<u32>>) -> Found {
        if let Store::Keys(keys) = &self.store {
            let (mut found, mut key, mut features) = (Rows::default(), Vec::new(), Vec::new());
            for &term in &batch.terms {
                syntactic::keys(self.family, batch, term, &mut key, |key| features.extend(keys.find(key)));
                found.push_from(features.drain(..));
            }
            return Found::ByTerm(found);
        }
        let look_up_chunk = |(chunk, rows): (usize, &[(u32, u32)])| {
            let (mut found, mut features) = (Rows::default(), Vec::new());
            for (&(_, last_row), pattern) in rows.iter().zip((chunk * CHUNK) as u32..) {
                let horizon = counts.map_or(u32::MAX, |counts| counts[last_row as usize]);
                self.retrieve(&batch.patterns[pattern], horizon, &mut features);
                found.push_from(features.drain(..));
            }
            found
        };
        Found::ByPattern(match batch.pattern_rows.len() {
            0..=CHUNK => vec![look_up_chunk((0, &batch.pattern_rows))],
            _ => batch.pattern_rows.par_chunks(CHUNK).enumerate().map(look_up_chunk).collect(),
        })
    }

    fn retrieve(&self, pattern: &[Token], horizon: u32, features: &mut Vec<u32>) {
        let flag =
            |feature: &mut u32, stored: &[Token]| *feature |= if stored == pattern { ITSELF } else { 0 };
        match &self.store {
            Store::Matching(tree) => {
                tree.generalisations(pattern, horizon, features);
                features.iter_mut().for_each(|feature| flag(feature, tree.pattern(*feature)));
            }
            Store::Substitution(tree) if self.family == Family::Abs => {
                features.extend(tree.ancestors(pattern).map(|node| node - 1))
            }
            Store::Substitution(tree) => {
                *features = tree.retrieve(pattern, Relation::Unifies, horizon, MAX_UNIFIERS);
                features.iter_mut().for_each(|feature| flag(feature, tree.term(*feature)));
            }
            Store::Keys(_) => {}
        }
    }

    /// Calls `visit` with each feature of one occurrence of a term, and its marks.
    #[inline]
    pub fn each(
        &self,
        found: &Found,
        batch: &Batch,
        Occurrence { term: place, marks }: Occurrence,
        mut visit: impl FnMut(u32, Marks),
    ) {
        let (term, bank) = (batch.terms[place as usize], &batch.document.bank);
        match (found, term.pattern.map(|pattern| pattern as usize)) {
            (Found::ByTerm(found), _) => {
                let marks = match self.family {
                    Family::Sym if bank.symbols.kind(bank.head(term.id)) != SymbolKind::Operator => {
                        marks.with(Marks::SYMBOL)
                    }
                    Family::Trma => marks.with(Marks::OWN),
                    _ => marks,
                };
                found[place as usize].iter().for_each(|&feature| visit(feature, marks));
            }
            (Found::ByPattern(chunks), Some(pattern)) => {
                for &feature in &chunks[pattern / CHUNK][pattern % CHUNK] {
                    visit(
                        feature & !ITSELF,
                        if feature & ITSELF == 0 { marks } else { marks.with(Marks::OWN) },
                    );
                }
            }
            (Found::ByPattern(_), None) => {}
        }
    }
}
