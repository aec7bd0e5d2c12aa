//! An excerpt as a TPTP problem for the user's own prover.
//!
//! It stays as it was written, unless E or Vampire would misread or refuse that. Then the constructs
//! that they stumble on are lowered, under the user's names.

use std::collections::BTreeSet;

use premsel_logic::typed::{Head, Holds, Meaning};
use premsel_problem::{Dialect, Error, Excerpt, Result, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::passes::*;
use crate::theory::{Origin, Source, Theory};
use crate::write::names::{self, Namer};
use crate::write::tptp::Writer;

/// A role that every prover takes for a premise. Facts of a corpus can have any role.
fn premise_role(excerpt: &Excerpt, position: u32) -> Role {
    let role = excerpt.document.statement(position).role;
    if matches!(role, Role::DEFINITION | Role::LEMMA | Role::THEOREM) { role } else { Role::AXIOM }
}

fn conjecture_role(excerpt: &Excerpt) -> Role {
    let is_question = |&position: &u32| excerpt.document.statement(position).role == Role::QUESTION;
    if excerpt.goal.conjectures.iter().all(is_question) { Role::QUESTION } else { Role::CONJECTURE }
}

/// The declarations that the excerpt needs, its premises and its goal, each as it was written.
pub fn as_written(excerpt: &Excerpt) -> String {
    let with = |role| move |&position: &u32| (position, role);
    let (goal, declarations) = (excerpt.goal, excerpt.declarations());
    let statements = (declarations.iter().map(with(Role::TYPE)))
        .chain(excerpt.premises.iter().map(|&position| (position, premise_role(excerpt, position))))
        .chain(goal.hypotheses.iter().map(with(Role::HYPOTHESIS)))
        .chain(goal.conjectures.iter().map(with(conjecture_role(excerpt))))
        .chain(goal.negated_conjectures.iter().map(with(Role::NEGATED_CONJECTURE)));
    premsel_tptp::print(excerpt.document, statements)
}

fn has_risky_syntax(excerpt: &Excerpt, dialects: &FxHashSet<Dialect>) -> bool {
    let (document, bank) = (excerpt.document, &excerpt.document.bank);
    let has_types = dialects.iter().any(|dialect| dialect.is_typed());
    // E 2.6 gives such a variable the type that its name had before.
    let is_untyped = |term| bank.is_variable(term) && bank.variable_type(term).is_none();
    let is_clause = |&position: &u32| document.statement(position).dialect.is_clausal();
    excerpt.goal.conjectures.len() > 1
        || excerpt.goal.conjectures.iter().any(is_clause)
        || dialects.contains(&Dialect::Tcf)
        || (dialects.contains(&Dialect::Thf) && dialects.len() > 1)
        || (has_types && excerpt.terms().into_iter().any(is_untyped))
}

fn has_risky_symbol(theory: &Theory, has_types: bool) -> bool {
    let (arena, mut owners) = (&theory.arena, FxHashMap::default());
    theory.parts(Holds::empty()).any(|part| match arena.head(part) {
        Head::Number(number) => long_numbers::is_long(arena.value(number)),
        Head::Call(id, _) => match (&arena.function(id).meaning, &*arena.function(id).name) {
            // Both take a numeral for a number, and then find the formula ill-typed.
            (Meaning::Numeral(_), _) => true,
            (Meaning::Object, _) => has_types,
            (_, name) => !names::is_safe(name) || *owners.entry(name).or_insert(id) != id,
        },
        _ => false,
    })
}

/// The text, and an error for each premise that it lacks because provers would misread it, and lowering
/// it exceeds the work limit. Such a formula in the goal is refused.
///
/// An excerpt that is ill-typed has no meaning to keep, and is left as it is.
pub fn standalone(excerpt: &Excerpt) -> Result<(String, Vec<Error>)> {
    let Ok(mut theory) = Theory::of(excerpt) else {
        return Ok((as_written(excerpt), Vec::new()));
    };
    let statements = excerpt.statements().chain(excerpt.declarations());
    let dialects: FxHashSet<_> =
        statements.map(|position| excerpt.document.statement(position).dialect).collect();
    let is_higher_order = dialects.contains(&Dialect::Thf);
    let risky =
        Holds::SEQUENT | Holds::LET | Holds::CONDITIONAL | Holds::CHOICE | Holds::TUPLE | Holds::DISTINCT;
    let is_risky = theory.has_spelled_out
        || theory.holds(risky)
        || (!is_higher_order && theory.holds(Holds::BOOLEAN_TERM))
        || has_risky_syntax(excerpt, &dialects)
        || has_risky_symbol(&theory, dialects.iter().any(|dialect| dialect.is_typed()));
    if !is_risky {
        return Ok((as_written(excerpt), Vec::new()));
    }
    let passes = [
        sequents::remove,
        lets::remove,
        choice::remove,
        tuples::remove,
        long_numbers::spell_out,
        objects::tell_apart,
        distinct::remove,
        conditionals::remove,
    ];
    passes.into_iter().for_each(|pass| _ = pass(&mut theory));
    if !is_higher_order {
        _ = booleans::remove(&mut theory, false);
    }
    let left_out: BTreeSet<_> = theory.left_out.iter().flat_map(Origin::sources).copied().collect();
    let make_error = |&source: &Source| {
        let cause = "has a construct that provers misread, and lowering it exceeds the work limit";
        excerpt.document.refusal(get_position(excerpt, source), cause)
    };
    if let Some(goal_source) = left_out.iter().find(|source| !matches!(source, Source::Premise(_))) {
        return Err(make_error(goal_source));
    }
    theory
        .formulas
        .retain(|formula| !formula.origin.sources().iter().any(|source| left_out.contains(source)));
    Ok((lowered(excerpt, &theory, is_higher_order), left_out.iter().map(make_error).collect()))
}

fn get_position(excerpt: &Excerpt, source: Source) -> u32 {
    match source {
        Source::Premise(index) => excerpt.premises[index as usize],
        Source::Hypothesis(index) => excerpt.goal.hypotheses[index as usize],
        Source::NegatedConjecture(index) => excerpt.goal.negated_conjectures[index as usize],
        Source::Conjecture => excerpt.goal.conjectures[0],
    }
}

fn lowered(excerpt: &Excerpt, theory: &Theory, is_higher_order: bool) -> String {
    let document = excerpt.document;
    let mut writer = Writer::new(theory, is_higher_order, Namer::keeping(&document.bank.symbols));
    for (place, numbered) in names::for_prover(theory) {
        let formula = &theory.formulas[place];
        let source = match formula.origin {
            Origin::Helper { purpose, .. } => {
                writer.assert(format!("{purpose}_{numbered}"), Role::DEFINITION, formula.expr);
                continue;
            }
            Origin::Stated(source) => source,
        };
        let position = get_position(excerpt, source);
        let name = document.name(position).into();
        match source {
            Source::Conjecture => writer.conjecture(name, conjecture_role(excerpt), &[formula.expr]),
            Source::Premise(_) => writer.assert(name, premise_role(excerpt, position), formula.expr),
            Source::Hypothesis(_) => writer.assert(name, Role::HYPOTHESIS, formula.expr),
            Source::NegatedConjecture(_) => writer.assert(name, Role::NEGATED_CONJECTURE, formula.expr),
        }
    }
    writer.finish()
}
