//! Takes out the variables that a formula's own conditions fix, and those that are truth values.
//!
//! `![X, Y]: (X = f(Y) => p(X))` becomes `![Y]: p(f(Y))`. Metamath's `![H]: ((H => a) => (H => b))`
//! becomes `a => b`. Nothing in a goal would match such a variable, so provers could only guess it.
//!
//! Each formula stays equivalent to what it was.

use premsel_logic::typed::{Arena, Expr, Head, Holds, Substitution, Type, deeper};
use rustc_hash::FxHashSet;

use super::folding::fold;
use super::type_quantifiers;
use crate::rule::Rule;
use crate::shape::are_same;
use crate::theory::{Lowered, Models, Theory};

/// A formula is split on this many truth values at most, since each doubles it.
const MOST_SPLITS: usize = 3;
/// A formula that would grow more than this many times stays as it is.
const MOST_GROWTH: usize = 8;

/// A condition `![X]: F @ X = t` says that `F` is `^[X]: t`.
fn solved(arena: &mut Arena, variables: &FxHashSet<Expr>, condition: Expr) -> Option<(Expr, Expr)> {
    let Rule { variables: parameters, conditions, conclusion } = Rule::of(arena, condition);
    let (Head::Equal | Head::Iff, &[left, right], []) =
        (arena.head(conclusion), arena.operands(conclusion), &conditions[..])
    else {
        return None;
    };
    let solves = |(side, value): (Expr, Expr)| {
        let (variable, arguments) = match (arena.head(side), arena.operands(side)) {
            // That two unknown functions agree is how a premise lends a prover extensionality.
            (Head::Apply, [function, arguments @ ..]) if arena.head(value) != Head::Apply => {
                (*function, arguments)
            }
            _ => (side, &[][..]),
        };
        let is_solved = variables.contains(&variable)
            && arguments == parameters
            && arena.parts(value, Holds::VARIABLE).all(|part| part != variable);
        is_solved.then_some((variable, value))
    };
    let (variable, value) = [(left, right), (right, left)].into_iter().find_map(solves)?;
    Some((variable, arena.bind(Head::Lambda, &parameters, value)))
}

/// A variable, and the only value at which the rule says anything.
fn fixed(arena: &mut Arena, rule: &Rule) -> Option<(Expr, Expr)> {
    let variables: FxHashSet<Expr> = rule.variables.iter().copied().collect();
    let assumed = rule.conditions.iter().map(|&condition| (condition, true));
    for (formula, value) in assumed.chain([(rule.conclusion, false)]) {
        let is_negated = arena.head(formula) == Head::Not;
        let atom = if is_negated { arena.operands(formula)[0] } else { formula };
        if variables.contains(&atom) {
            return Some((atom, arena.truth(value != is_negated)));
        }
    }
    rule.conditions.iter().find_map(|&condition| solved(arena, &variables, condition))
}

/// A truth value that is no argument, and so is in no trigger.
fn splittable(arena: &Arena, rule: &Rule) -> Option<Expr> {
    let mut unmatched: Vec<_> =
        rule.variables.iter().copied().filter(|&variable| arena.type_of(variable) == Type::BOOLEAN).collect();
    let mut pending = [&rule.conditions[..], &[rule.conclusion]].concat();
    while let Some(part) = pending.pop().filter(|_| (1..=MOST_SPLITS).contains(&unmatched.len())) {
        match arena.head(part) {
            Head::Call(..) | Head::Apply => {
                arena.parts(part, Holds::BOOLEAN_TERM).for_each(|inner| unmatched.retain(|&it| it != inner))
            }
            _ => pending.extend(arena.operands(part)),
        }
    }
    unmatched.first().copied().filter(|_| unmatched.len() <= MOST_SPLITS)
}

fn instance(theory: &mut Theory, rule: &Rule, variable: Expr, value: Expr) -> Lowered {
    let mut substitution = Substitution::default();
    substitution.terms.insert(variable, value);
    let body = rule.body(&mut theory.arena);
    theory.spend(theory.arena.size(body) + rule.variables.len())?;
    let body = theory.arena.substitute(body, &mut substitution);
    let others: Vec<_> = rule.variables.iter().copied().filter(|&other| other != variable).collect();
    let formula = theory.arena.forall(&others, body);
    fold(theory, formula)
}

fn eliminate(theory: &mut Theory, mut formula: Expr) -> Lowered {
    if matches!(theory.arena.head(formula), Head::And | Head::Not) {
        return theory.map_operands(formula, eliminate);
    }
    loop {
        let rule = Rule::of(&theory.arena, formula);
        if rule.conditions.iter().any(|&condition| are_same(&theory.arena, condition, rule.conclusion)) {
            return Ok(theory.arena.truth(true));
        }
        if let Some((variable, value)) = fixed(&mut theory.arena, &rule) {
            formula = instance(theory, &rule, variable, value)?;
            continue;
        }
        let Some(variable) = splittable(&theory.arena, &rule) else { return Ok(formula) };
        let mut cases = Vec::new();
        for value in [true, false].map(|holds| theory.arena.truth(holds)) {
            let case = instance(theory, &rule, variable, value)?;
            cases.push(deeper(|| eliminate(theory, case))?);
        }
        let both = theory.arena.make(Head::And, &cases);
        return fold(theory, both);
    }
}

fn simplified(theory: &mut Theory, formula: Expr) -> Lowered {
    let (types, mut body) = type_quantifiers::split(theory, formula);
    let types = types.to_vec();
    if theory.arena.holds(body).contains(Holds::FUNCTION) {
        body = fold(theory, body)?;
    }
    let body = eliminate(theory, body)?;
    Ok(theory.arena.forall(&types, body))
}

pub fn remove(theory: &mut Theory) -> Models {
    theory.lower_each(Holds::VARIABLE, |theory, formula| {
        // Each copy of a choice or a `$let` would get axioms of its own.
        if theory.arena.holds(formula).intersects(Holds::CHOICE | Holds::LET)
            || type_quantifiers::has_inner(theory, formula)
        {
            return Ok(formula);
        }
        let (simpler, largest) = (simplified(theory, formula), MOST_GROWTH * theory.arena.size(formula));
        Ok(simpler.ok().filter(|&simpler| theory.arena.size(simpler) <= largest).unwrap_or(formula))
    });
    Models::Kept
}
