//! Rewrites ground terms with a problem's unconditional equations, read from left to right.

use premsel_logic::typed::deeper;
use premsel_logic::{Bank, Operator, SymbolId, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Equations need not terminate, so the rewriter stops after this much work.
const MAX_WORK: usize = 1_000_000;
/// A larger term is of no use as a value.
const MAX_TERM_SIZE: usize = 10_000;

type Bindings = FxHashMap<TermId, TermId>;

pub struct Rewriter<'a> {
    bank: &'a mut Bank,
    /// By the head of its left side: the two sides of each rule.
    rules: FxHashMap<SymbolId, Vec<(TermId, TermId)>>,
    /// `None` while a term is being normalised, so that a cycle fails.
    normal_forms: FxHashMap<TermId, Option<TermId>>,
    remaining_work: usize,
}

fn match_term(bank: &Bank, pattern: TermId, target: TermId) -> Option<Bindings> {
    let (mut bindings, mut pending) = (Bindings::default(), vec![(pattern, target)]);
    while let Some((pattern, target)) = pending.pop() {
        let (patterns, targets) = (bank.arguments(pattern), bank.arguments(target));
        let is_match = match bank.is_variable(pattern) {
            true => *bindings.entry(pattern).or_insert(target) == target,
            false => bank.head(pattern) == bank.head(target) && patterns.len() == targets.len(),
        };
        if !is_match {
            return None;
        }
        pending.extend(patterns.iter().copied().zip(targets.iter().copied()));
    }
    Some(bindings)
}

impl<'a> Rewriter<'a> {
    /// A constant is a value, and so is never rewritten, unless it is among `question_symbols`.
    pub fn new(bank: &'a mut Bank, formulas: &[TermId], question_symbols: &FxHashSet<SymbolId>) -> Self {
        let (mut rules, mut pending) =
            (FxHashMap::<_, Vec<_>>::default(), formulas.iter().rev().copied().collect::<Vec<_>>());
        let list_variables = |term| bank.subterms([term]).into_iter().filter(|&part| bank.is_variable(part));
        let is_rule = |&(left, right): &(TermId, TermId)| {
            let variables: FxHashSet<_> = list_variables(left).collect();
            let is_question_constant = bank.kind(left) == premsel_logic::SymbolKind::Plain
                && question_symbols.contains(&bank.head(left));
            (!bank.arguments(left).is_empty() || is_question_constant)
                && list_variables(right).all(|variable| variables.contains(&variable))
                && match_term(bank, left, right).is_none()
        };
        while let Some(formula) = pending.pop() {
            match (bank.operator(formula), bank.arguments(formula)) {
                (Some(Operator::Forall), &[.., body]) => pending.push(body),
                (Some(Operator::And), conjuncts) => pending.extend(conjuncts.iter().rev()),
                (Some(Operator::Equal), &[left, right]) => {
                    // `ann = father(bob)` gives the value of `father(bob)`, also if the question has `ann`.
                    let is_reversed =
                        bank.arguments(left).is_empty() && question_symbols.contains(&bank.head(right));
                    let orientations = if is_reversed {
                        [(right, left), (left, right)]
                    } else {
                        [(left, right), (right, left)]
                    };
                    let is_allowed = |&(first, second): &(TermId, TermId)| {
                        first == left || bank.arguments(second).is_empty()
                    };
                    if let Some(rule) = orientations.into_iter().filter(is_allowed).find(is_rule) {
                        rules.entry(bank.head(rule.0)).or_default().push(rule);
                    }
                }
                _ => {}
            }
        }
        Self { bank, rules, normal_forms: FxHashMap::default(), remaining_work: MAX_WORK }
    }

    /// `None` if rewriting does not end within the limits.
    pub fn normalize(&mut self, term: TermId) -> Option<TermId> {
        if let Some(&normal_form) = self.normal_forms.get(&term) {
            return normal_form;
        }
        self.normal_forms.insert(term, None);
        let reduced = self.map_arguments(term, Self::normalize)?;
        let rules = self.rules.get(&self.bank.head(reduced)).map_or(&[][..], |rules| rules);
        self.remaining_work = self.remaining_work.checked_sub(1 + rules.len())?;
        let redex =
            rules.iter().find_map(|&(left, right)| Some((right, match_term(self.bank, left, reduced)?)));
        let normal_form = match redex {
            Some((right, bindings)) => {
                let instance = self.substitute(right, &bindings)?;
                deeper(|| self.normalize(instance))?
            }
            None => reduced,
        };
        self.normal_forms.insert(term, Some(normal_form));
        Some(normal_form)
    }

    fn substitute(&mut self, term: TermId, bindings: &Bindings) -> Option<TermId> {
        self.remaining_work = self.remaining_work.checked_sub(1)?;
        bindings
            .get(&term)
            .copied()
            .or_else(|| self.map_arguments(term, |this, argument| this.substitute(argument, bindings)))
    }

    fn map_arguments(
        &mut self,
        term: TermId,
        map: impl Fn(&mut Self, TermId) -> Option<TermId>,
    ) -> Option<TermId> {
        let mut arguments = self.bank.arguments(term).to_vec();
        for argument in &mut arguments {
            *argument = deeper(|| map(self, *argument))?;
        }
        let mapped =
            if arguments.is_empty() { term } else { self.bank.apply(self.bank.head(term), &arguments) };
        (self.bank.size(mapped) <= MAX_TERM_SIZE).then_some(mapped)
    }
}
