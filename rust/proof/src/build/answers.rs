//! The answer to a question is the values at which a proof instantiates its negation.

use premsel_logic::{Bank, SymbolId, TermId};
use premsel_tptp::AnswerTuple;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::derivation::Derivation;
use crate::lowering::is_lowering;

/// A partial instance is merged into one of this many incomplete tuples, which keeps merging linear.
const MAX_MERGE_CANDIDATES: usize = 64;

/// Tuples of which at least one is an answer, or `None` if the proof does not show them.
///
/// `variables` are the question's. `arbitrary_constants` stand for any value.
pub fn extract_answer(
    derivation: &Derivation,
    variables: &[String],
    arbitrary_constants: &FxHashSet<SymbolId>,
) -> Option<Vec<AnswerTuple>> {
    if variables.is_empty() {
        return None;
    }
    let columns: FxHashMap<_, _> = variables.iter().map(String::as_str).zip(0..).collect();
    let (mut is_from_question, mut instances) = (Vec::new(), Vec::new());
    for (index, step) in derivation.steps.iter().enumerate() {
        let is_question = derivation.get_statement(index).role.is_conjecture();
        is_from_question.push(is_question || step.parents().any(|parent| is_from_question[parent]));
        if is_from_question[index] && !step.bindings.is_empty() {
            let mut tuple = vec![None; variables.len()];
            for (variable, value) in &step.bindings {
                if let Some(&column) = columns.get(variable.as_str()) {
                    tuple[column] = Some((*value)?);
                }
            }
            instances.push(tuple);
        }
    }
    let mut tuples = merge_instances(instances, variables.len());
    let bank = &derivation.document.bank;
    generalize_arbitrary_values(bank, &mut tuples, arbitrary_constants);
    // A symbol that lowering introduced has no meaning in the problem.
    if derivation.steps.iter().any(|step| step.inference().is_some_and(is_lowering)) {
        let inputs = derivation.steps.iter().filter(|step| step.is_input());
        let formulas = inputs.map(|step| derivation.document.statement(step.position).formula);
        let known: FxHashSet<_> = bank.subterms(formulas).into_iter().map(|term| bank.head(term)).collect();
        let is_new =
            |term| bank.kind(term) == premsel_logic::SymbolKind::Plain && !known.contains(&bank.head(term));
        if bank.subterms(tuples.iter().flatten().flatten().copied()).into_iter().any(is_new) {
            return None;
        }
    }
    Some(tuples)
}

/// A clause need not have all the variables, so instances that agree are parts of one tuple.
fn merge_instances(mut instances: Vec<AnswerTuple>, width: usize) -> Vec<AnswerTuple> {
    let get_mask = |tuple: &AnswerTuple| tuple.iter().map(Option::is_none).collect::<Vec<_>>();
    instances
        .sort_by_cached_key(|tuple| (tuple.iter().filter(|value| value.is_none()).count(), get_mask(tuple)));
    let (mut merged, mut incomplete): (Vec<AnswerTuple>, Vec<usize>) = (vec![vec![None; width]], vec![0]);
    for group in instances.chunk_by(|left, right| get_mask(left) == get_mask(right)) {
        let project = |tuple: &AnswerTuple| -> AnswerTuple {
            tuple.iter().zip(&group[0]).map(|(&value, &is_bound)| is_bound.and(value)).collect()
        };
        let mut covered: FxHashSet<_> = merged.iter().map(project).collect();
        for instance in group.iter().filter(|&instance| covered.insert(instance.clone())) {
            let is_compatible = |&&index: &&usize| {
                merged[index]
                    .iter()
                    .zip(instance)
                    .all(|(&old, &new)| old.zip(new).is_none_or(|(old, new)| old == new))
            };
            if let Some(&index) = incomplete.iter().rev().take(MAX_MERGE_CANDIDATES).find(is_compatible) {
                merged[index].iter_mut().zip(instance).for_each(|(old, &new)| *old = old.or(new));
            } else {
                incomplete.extend(instance.contains(&None).then_some(merged.len()));
                merged.push(instance.clone());
            }
        }
    }
    merged
}

/// An arbitrary constant becomes `_`, unless it occurs twice and so stands for the same value in both.
fn generalize_arbitrary_values(
    bank: &Bank,
    tuples: &mut [AnswerTuple],
    arbitrary_constants: &FxHashSet<SymbolId>,
) {
    let mut counts = FxHashMap::<TermId, usize>::default();
    let values: Vec<_> = tuples.iter().flatten().flatten().copied().collect();
    let arguments = bank.subterms(values.iter().copied()).into_iter().flat_map(|term| bank.arguments(term));
    arguments.chain(&values).for_each(|&term| *counts.entry(term).or_default() += 1);
    for value in tuples.iter_mut().flatten() {
        value.take_if(|term| arbitrary_constants.contains(&bank.head(*term)) && counts[term] == 1);
    }
}
