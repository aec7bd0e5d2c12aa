//! Finds the statements of the problem that a proof's input steps claim to be.

use premsel_logic::{Bank, Operator, SymbolKind, TermId};
use premsel_problem::{Document, Excerpt};
use rustc_hash::FxHashMap;

use super::shapes::compute_hash;
use crate::Defect;
use crate::derivation::{Derivation, Source};

/// A prover may print an input with other variables, brackets and connectives, so this hashes only the
/// multiset of its atoms. It narrows the search; the validator still checks that the step follows.
fn compute_signatures(bank: &Bank, roots: impl Iterator<Item = TermId>) -> FxHashMap<TermId, u64> {
    let mut signatures = FxHashMap::<TermId, u64>::default();
    for term in bank.subterms(roots) {
        let arguments = bank.arguments(term).iter().map(|argument| signatures[argument]);
        let signature = match bank.operator(term) {
            _ if bank.is_variable(term) => 0,
            Some(Operator::Equal) => compute_hash((1, arguments.fold(0, u64::wrapping_add))),
            Some(_) => arguments.fold(0, u64::wrapping_add),
            None => {
                arguments.fold(compute_hash(bank.name(term)), |hash, argument| compute_hash((hash, argument)))
            }
        };
        signatures.insert(term, signature);
    }
    signatures
}

/// What a statement is looked up by, from the most to the least specific.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    NameAndSignature(&'a str, u64),
    Signature(u64),
    Name(&'a str),
}

fn list_keys(name: &str, signature: u64) -> [Key<'_>; 3] {
    [Key::NameAndSignature(name, signature), Key::Signature(signature), Key::Name(name)]
}

/// By step: for an input, the positions in the problem's document of the statements that it may restate.
/// A conjecture gets exactly one, and a conjecture of its own if the problem has equal ones.
pub fn match_inputs(problem: &Excerpt, derivation: &Derivation) -> Result<Vec<Vec<u32>>, Defect> {
    let (document, goal) = (problem.document, problem.goal);
    let get_formula = |position| document.statement(position).formula;
    let signatures = compute_signatures(&document.bank, problem.statements().map(get_formula));
    let asserted = [problem.premises, &goal.hypotheses, &goal.negated_conjectures].concat();
    let mut postings = FxHashMap::<_, Vec<u32>>::default();
    for (is_conjecture, positions) in [(false, &asserted), (true, &goal.conjectures)] {
        for &position in positions {
            for key in list_keys(document.name(position), signatures[&get_formula(position)]) {
                postings.entry((is_conjecture, key)).or_default().push(position);
            }
        }
    }
    let is_input = |&index: &usize| derivation.steps[index].is_input();
    let inputs =
        (0..derivation.steps.len()).filter(is_input).map(|index| derivation.get_statement(index).formula);
    let input_signatures = compute_signatures(&derivation.document.bank, inputs);
    let mut conjecture_use_counts = FxHashMap::<u32, usize>::default();
    let match_step = |index: usize| {
        let (step, statement) = (&derivation.steps[index], derivation.get_statement(index));
        let Source::Input { name, .. } = &step.source else { return Ok(Vec::new()) };
        let is_conjecture = statement.role.is_conjecture();
        let mut keys = list_keys(name, input_signatures[&statement.formula]).into_iter();
        let Some(candidates) = keys.find_map(|key| postings.get(&(is_conjecture, key))) else {
            let kind = if is_conjecture { "a conjecture" } else { "an axiom or a hypothesis" };
            return Err(Defect::invalid_at(
                &derivation.document,
                step.position,
                format!("is not {kind} of the problem"),
            ));
        };
        if !is_conjecture {
            return Ok(candidates.clone());
        }
        let get_use_count = |position: &&u32| conjecture_use_counts.get(*position).copied().unwrap_or(0);
        let position = *candidates.iter().min_by_key(get_use_count).expect("a posting list is not empty");
        *conjecture_use_counts.entry(position).or_default() += 1;
        Ok(vec![position])
    };
    (0..derivation.steps.len()).map(match_step).collect()
}

/// For each numeral and distinct object of `proof`: a typed and an untyped statement of the problem that
/// have it, where there are such. A numeral is an individual only in an untyped one.
pub fn find_object_mentions(problem: &Excerpt, proof: &Document) -> Vec<u32> {
    let (document, bank) = (problem.document, &problem.document.bank);
    let is_object = |bank: &Bank, term| matches!(bank.kind(term), SymbolKind::Number | SymbolKind::Distinct);
    let objects = (0..proof.bank.term_count()).map(TermId::new).filter(|&term| is_object(&proof.bank, term));
    let symbols = objects.filter_map(|term| bank.symbols.find(proof.bank.kind(term), proof.bank.name(term)));
    let mut missing: rustc_hash::FxHashSet<_> =
        symbols.flat_map(|symbol| [(symbol, false), (symbol, true)]).collect();
    if missing.is_empty() {
        return Vec::new();
    }
    let has_missing_object = |&position: &u32| {
        let statement = document.statement(position);
        let keys = bank
            .subterms([statement.formula])
            .into_iter()
            .map(|term| (bank.head(term), statement.dialect.is_typed()));
        keys.filter(|key| missing.remove(key)).count() > 0
    };
    problem.statements().filter(has_missing_object).collect()
}
