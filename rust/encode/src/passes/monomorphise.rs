//! Replaces each polymorphic formula by a few of its instances, and each instance of a polymorphic
//! function by a function of its own. [`instances`](super::instances) chooses the types.

use premsel_logic::typed::{Expr, Head, Holds, Substitution};

use super::{instances, type_quantifiers};
use crate::theory::{Lowered, Models, Theory};

pub fn instantiate(theory: &mut Theory, is_sparing: bool) -> Models {
    let has_type_variables = theory.holds(Holds::TYPE_QUANTIFIER);
    if has_type_variables {
        let chosen = instances::choose(theory, is_sparing);
        theory.lower_each(Holds::TYPE_QUANTIFIER, |theory, formula| {
            let (variables, body) = type_quantifiers::split(theory, formula);
            let (variables, mut copies) = (variables.to_vec(), Vec::new());
            for types in &chosen[&formula] {
                let mut substitution =
                    Substitution::of_types(variables.iter().copied().zip(types.iter().copied()));
                copies.push(theory.arena.substitute(body, &mut substitution));
            }
            Ok(theory.arena.make(Head::And, &copies))
        });
    }
    theory.is_polymorphic = false;
    theory.rewrite_each(Holds::TYPE_ARGUMENT, specialise);
    Models::lost_if(has_type_variables)
}

fn specialise(theory: &mut Theory, expr: Expr) -> Lowered {
    match theory.arena.open(expr) {
        (Head::Call(function, types), arguments) => Ok(theory.call(function, types, &arguments)),
        _ => Ok(expr),
    }
}
