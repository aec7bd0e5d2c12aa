//! Applies induction principles to the goal. A first-order prover could never guess the property.
//!
//! A premise `![P]: (cases(P) => ![X]: P @ X)` becomes `cases(property) => goal` for each of the goal's
//! variables of the type of `X`. The property says that the goal holds at a value of that variable,
//! whatever the others are.

use premsel_logic::typed::{Arena, Expr, Head, Holds, Substitution, Type};

use super::folding::fold;
use super::instances::matches;
use super::type_quantifiers;
use crate::rule::Rule;
use crate::theory::{Lowered, Models, Origin, Source, Theory, Unfit};

/// Each variable adds cases for the prover to work on.
const MOST_VARIABLES: usize = 2;

struct Principle {
    types: Vec<Expr>,
    property: Expr,
    subject: Type,
    cases: Expr,
}

impl Principle {
    fn of(theory: &mut Theory, formula: Expr) -> Option<Self> {
        let (types, body) = type_quantifiers::split(theory, formula);
        let (types, rule, arena) = (types.to_vec(), Rule::of(&theory.arena, body), &mut theory.arena);
        let (Head::Apply, &[property, subject]) =
            (arena.head(rule.conclusion), arena.operands(rule.conclusion))
        else {
            return None;
        };
        let cases = arena.make(Head::And, &rule.conditions);
        let is_principle =
            rule.variables == [property, subject] && !arena.free_variables(&[cases]).contains(&subject);
        is_principle.then(|| Self { types, property, subject: arena.type_of(subject), cases })
    }

    /// The values of its type variables at which it is about a type.
    fn types_for(&self, arena: &Arena, ty: Type) -> Option<Substitution> {
        let mut found = vec![None; self.types.len()];
        let is_match = matches(arena, &self.types, self.subject, ty, &mut found);
        let found: Vec<Type> = found.into_iter().collect::<Option<_>>().filter(|_| is_match)?;
        Some(Substitution::of_types(self.types.iter().copied().zip(found)))
    }

    fn applied(&self, theory: &mut Theory, goal: Expr) -> Lowered {
        let (rule, mut instances) = (Rule::of(&theory.arena, goal), Vec::new());
        for &variable in &rule.variables {
            let arena = &mut theory.arena;
            let types = self.types_for(arena, arena.type_of(variable));
            let Some(mut values) = types.filter(|_| instances.len() < MOST_VARIABLES) else { continue };
            let others: Vec<_> = rule.variables.iter().copied().filter(|&other| other != variable).collect();
            let body = rule.body(arena);
            let claim = arena.forall(&others, body);
            values.terms.insert(self.property, arena.bind(Head::Lambda, &[variable], claim));
            let cases = arena.substitute(self.cases, &mut values);
            let cases = fold(theory, cases)?;
            instances.push(theory.arena.implies(cases, goal));
        }
        if instances.is_empty() { Err(Unfit) } else { Ok(theory.arena.make(Head::And, &instances)) }
    }
}

pub fn apply(theory: &mut Theory) -> Models {
    let denial = theory.formulas.iter().find(|it| matches!(it.origin, Origin::Stated(Source::Conjecture)));
    let denial =
        denial.map(|it| it.expr).filter(|&it| !theory.arena.holds(it).contains(Holds::TYPE_QUANTIFIER));
    let Some(goal) = denial.map(|denial| theory.arena.not(denial)) else { return Models::Kept };
    let mut is_lost = false;
    theory.lower_each(Holds::FUNCTION, |theory, formula| {
        let applied =
            Principle::of(theory, formula).and_then(|principle| principle.applied(theory, goal).ok());
        is_lost |= applied.is_some();
        Ok(applied.unwrap_or(formula))
    });
    Models::lost_if(is_lost)
}
