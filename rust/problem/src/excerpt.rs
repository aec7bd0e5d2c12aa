//! A goal with some of a document's premises: a problem that stands alone.

use premsel_logic::{Operator, SymbolKind, TermId};
use rustc_hash::FxHashSet;

use crate::{Document, Role};

/// What is to be proved, as positions among a document's statements. Selection never drops these.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    pub hypotheses: Vec<u32>,
    /// All of them are to be proved.
    pub conjectures: Vec<u32>,
    pub negated_conjectures: Vec<u32>,
}

impl Goal {
    pub fn statements(&self) -> impl Iterator<Item = u32> {
        self.hypotheses.iter().chain(&self.conjectures).chain(&self.negated_conjectures).copied()
    }
}

impl Document {
    /// The statements whose roles make them part of the goal.
    pub fn goal(&self) -> Goal {
        Goal {
            hypotheses: self.positions(Role::is_hypothesis),
            conjectures: self.positions(Role::is_conjecture),
            negated_conjectures: self.positions(|role| role == Role::NEGATED_CONJECTURE),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub document: &'a Document,
    pub goal: &'a Goal,
    /// Positions among the document's statements.
    pub premises: &'a [u32],
}

impl Excerpt<'_> {
    /// The premises, then the goal.
    pub fn statements(&self) -> impl Iterator<Item = u32> {
        self.premises.iter().copied().chain(self.goal.statements())
    }

    /// The distinct terms of the premises and the goal.
    pub fn terms(&self) -> Vec<TermId> {
        let formulas = self.statements().map(|position| self.document.statement(position).formula);
        self.document.bank.subterms(formulas)
    }

    /// The functions and predicates of the conjectures that no premise or hypothesis has. Constants are
    /// left out, since a goal often has some of its own.
    pub fn lonely_symbols(&self) -> Vec<String> {
        let bank = &self.document.bank;
        let terms = |positions: &[u32]| {
            bank.subterms(positions.iter().map(|&position| self.document.statement(position).formula))
        };
        let given = terms(&[self.premises, &self.goal.hypotheses].concat());
        let mut met: FxHashSet<_> = given.into_iter().map(|term| bank.head(term)).collect();
        let is_call =
            |&term: &TermId| bank.kind(term) == SymbolKind::Plain && !bank.arguments(term).is_empty();
        let calls = terms(&self.goal.conjectures).into_iter().filter(is_call);
        calls.filter(|&call| met.insert(bank.head(call))).map(|call| bank.name(call).into()).collect()
    }

    /// The places of the premises, those most likely to start a contradiction first. A library has few
    /// formulas that deny a fact or claim that something exists, and its newest are the least tested.
    pub fn suspects(&self) -> Vec<usize> {
        let bank = &self.document.bank;
        let is_claim = |place: &usize| {
            let formula = self.document.statement(self.premises[*place]).formula;
            let parts = if bank.operator(formula) == Some(Operator::And) {
                bank.arguments(formula)
            } else {
                &[formula]
            };
            parts.iter().any(|&part| matches!(bank.operator(part), Some(Operator::Not | Operator::Exists)))
        };
        let (claims, others): (Vec<_>, Vec<_>) = (0..self.premises.len()).rev().partition(is_claim);
        [claims, others].concat()
    }

    /// The type declarations that are needed, each after those that it needs itself.
    pub fn declarations(&self) -> Vec<u32> {
        let (document, bank) = (self.document, &self.document.bank);
        let mut met = FxHashSet::default();
        let mut declaring = |terms: Vec<TermId>| {
            let symbols = terms.iter().map(|&term| bank.head(term));
            // A symbol with many declarations is listed once, or each would list all the others.
            let symbols =
                symbols.filter(|&symbol| met.insert(symbol) || document.declarations(symbol).len() == 1);
            let mut positions: Vec<u32> =
                symbols.flat_map(|symbol| document.declarations(symbol)).copied().collect();
            positions.sort_unstable();
            positions.into_iter().rev().map(|position| (position, false))
        };
        let mut pending: Vec<_> = declaring(self.terms()).collect();
        let (mut seen, mut ordered) = (FxHashSet::default(), Vec::new());
        while let Some((position, is_ready)) = pending.pop() {
            if is_ready {
                ordered.push(position);
            } else if seen.insert(position) {
                pending.push((position, true));
                pending.extend(declaring(bank.subterms([document.statement(position).formula])));
            }
        }
        ordered
    }
}
