//! Premises that come from one place: a problem, a file that several problems share, or a corpus.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use premsel_learn::FactId;
use premsel_logic::typed::Holds;
use premsel_problem::{Checker, Document, Error, Result, Role, check};
use rustc_hash::FxHashMap;

pub struct Part {
    pub document: Arc<Document>,
    /// The facts that its premises are ranked as.
    pub facts: Vec<FactId>,
    /// By fact: its statement. A fact of a corpus may have none.
    positions: FxHashMap<FactId, u32>,
    pub has_declarations: bool,
    /// By the number of a name in the document.
    named: OnceLock<FxHashMap<u32, FactId>>,
    /// How many of `facts` are known to be well-typed, and the constructs in them.
    checked: Mutex<Option<(usize, Holds)>>,
    digest: OnceLock<u128>,
}

impl Part {
    pub fn new(
        document: Arc<Document>,
        facts: Vec<FactId>,
        positions: impl Iterator<Item = Option<u32>>,
    ) -> Self {
        let positions = facts.iter().zip(positions).filter_map(|(&fact, it)| Some((fact, it?))).collect();
        let has_declarations = document.statements().iter().any(|statement| statement.role == Role::TYPE);
        let (named, checked, digest) = Default::default();
        Self { document, facts, positions, has_declarations, named, checked, digest }
    }

    pub fn position(&self, fact: FactId) -> Option<u32> {
        self.positions.get(&fact).copied()
    }

    pub fn find(&self, name: &str) -> Option<FactId> {
        let name_of = |(&fact, &position): (&FactId, &u32)| (self.document.statement(position).name, fact);
        let named = self.named.get_or_init(|| self.positions.iter().map(name_of).collect());
        named.get(&self.document.name_number(name)?).copied()
    }

    pub fn get_digest(&self) -> u128 {
        *self.digest.get_or_init(|| self.document.compute_digest())
    }

    fn import_declarations(&self, others: &[&Document]) -> Arc<Document> {
        let mut document = self.document.clone();
        if !others.is_empty() {
            Arc::make_mut(&mut document).import_needed_declarations(others);
        }
        document
    }

    /// Checks the types of its declarations, its first `fact_count` premises and some `more` of its
    /// statements, and returns the constructs in them. Each is checked once. `others` may declare its
    /// symbols.
    pub fn check(
        &self,
        fact_count: usize,
        more: impl Iterator<Item = u32>,
        others: &[&Document],
    ) -> Result<Holds> {
        let checked = *self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, flags)) = checked.filter(|&(count, _)| count >= fact_count) {
            return Ok(flags);
        }
        let (document, (start, earlier_flags)) =
            (self.import_declarations(others), checked.unwrap_or_default());
        let mut positions = document.positions(|role| role == Role::TYPE);
        positions
            .extend(self.facts[start..fact_count].iter().filter_map(|&fact| self.position(fact)).chain(more));
        positions.sort_unstable();
        let flags = earlier_flags | check(&document, positions)?;
        *self.checked.lock().unwrap_or_else(PoisonError::into_inner) = Some((fact_count, flags));
        Ok(flags)
    }

    /// The constructs in those of the first `fact_count` premises that pass the type check, and the others
    /// with their errors. `others` may declare its symbols.
    pub fn find_unusable_facts(
        &self,
        fact_count: usize,
        others: &[&Document],
    ) -> (Holds, Vec<(FactId, Error)>) {
        let document = self.import_declarations(others);
        let (mut checker, mut flags, mut errors) = (Checker::new(&document), Holds::empty(), Vec::new());
        for &fact in &self.facts[..fact_count] {
            match self.position(fact).map(|position| checker.formula(position)) {
                Some(Ok(formula)) => flags |= checker.arena.holds(formula),
                Some(Err(error)) => errors.push((fact, error)),
                None => {}
            }
        }
        (flags, errors)
    }
}
