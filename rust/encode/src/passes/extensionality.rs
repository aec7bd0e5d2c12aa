//! Functions are equal if their values are. This pass says so where it spares a prover most work:
//! `f = ^[X]: t` becomes `![X]: f @ X = t`, and a denied `f = g` gets an argument where they differ.

use premsel_logic::typed::{Arena, Expr, Head, Holds, Substitution};

use crate::polarity::Polarity;
use crate::theory::{Lowered, Models, Theory};

/// `function` applied to variables, with its own lambdas gone.
fn applied(theory: &mut Theory, mut function: Expr, mut arguments: &[Expr]) -> Lowered {
    let mut substitution = Substitution::default();
    while let (Head::Lambda, [variables @ .., body]) =
        (theory.arena.head(function), theory.arena.operands(function))
        && variables.len() <= arguments.len()
    {
        substitution.terms.extend(variables.iter().copied().zip(arguments.iter().copied()));
        (function, arguments) = (*body, &arguments[variables.len()..]);
    }
    let body = theory.arena.substitute(function, &mut substitution);
    theory.spend(0)?;
    Ok(theory.arena.apply(body, arguments))
}

/// The number of variables that a function's leading lambdas bind.
fn lambda_depth(arena: &Arena, mut function: Expr) -> usize {
    let mut depth = 0;
    while let (Head::Lambda, [variables @ .., body]) = (arena.head(function), arena.operands(function)) {
        (function, depth) = (*body, depth + variables.len());
    }
    depth
}

fn expand_within(theory: &mut Theory, expr: Expr, polarity: Polarity, expands_denials: bool) -> Lowered {
    if !theory.arena.holds(expr).contains(Holds::FUNCTION) {
        return Ok(expr);
    }
    let expr = theory.map_signed(expr, polarity, |theory, part, sign| {
        expand_within(theory, part, sign, expands_denials)
    })?;
    let (Head::Equal, &[left, right]) = (theory.arena.head(expr), theory.arena.operands(expr)) else {
        return Ok(expr);
    };
    let lambdas = lambda_depth(&theory.arena, left).max(lambda_depth(&theory.arena, right));
    let count = if polarity == Polarity::Negative && expands_denials { usize::MAX } else { lambdas };
    let (parameters, _) = theory.arena.uncurried(theory.arena.type_of(left), count);
    if parameters.is_empty() {
        return Ok(expr);
    }
    let variables = theory.arena.variables(&parameters);
    let values = [applied(theory, left, &variables)?, applied(theory, right, &variables)?];
    let equation = theory.arena.equal(values[0], values[1]);
    let pointwise = theory.arena.forall(&variables, equation);
    // Premises about the functions themselves need the equation too.
    Ok(if lambdas == 0 { theory.arena.make(Head::Or, &[expr, pointwise]) } else { pointwise })
}

/// With `is_light`, only the goal's denials get an argument.
pub fn expand(theory: &mut Theory, is_light: bool) -> Models {
    theory.lower_each(Holds::FUNCTION, |theory, formula| {
        expand_within(theory, formula, Polarity::Positive, !is_light || theory.is_at_goal())
    });
    Models::Kept
}
