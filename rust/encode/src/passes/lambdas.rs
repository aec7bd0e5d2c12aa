//! Lambda lifting: each lambda becomes a new function, defined by an equation.
//!
//! The largest parts of its body that do not use its variables become arguments. So
//! `^[X]: plus(X, C)` and `^[Y]: plus(Y, one)` are one function, at `C` and at `one`, and a premise
//! about the first matches a goal about the second.

use indexmap::IndexMap;
use premsel_logic::typed::{Arena, Expr, Head, Holds, Type, deeper};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::shape::{self, Shape};
use crate::theory::{Lowered, Models, Theory};

/// Adds to `dependent` each part that has a variable which is bound within the lambda.
fn mark_dependent(arena: &Arena, expr: Expr, dependent: &mut FxHashSet<Expr>) -> bool {
    let operands = arena.operands(expr);
    dependent.extend(&operands[..arena.head(expr).bound(operands.len())]);
    let count =
        operands.iter().filter(|&&operand| deeper(|| mark_dependent(arena, operand, dependent))).count();
    if count > 0 {
        dependent.insert(expr);
    }
    dependent.contains(&expr)
}

#[derive(Default)]
struct Generalisation {
    dependent: FxHashSet<Expr>,
    /// The parts that were taken out, each with the parameter in its place.
    parameters: IndexMap<Expr, Expr, FxBuildHasher>,
}

impl Generalisation {
    fn of(&mut self, theory: &mut Theory, expr: Expr) -> Lowered {
        let ty = theory.arena.type_of(expr);
        if self.dependent.contains(&expr) || (ty == Type::BOOLEAN && !theory.arena.is_variable(expr)) {
            return theory.map_operands(expr, |theory, operand| self.of(theory, operand));
        }
        Ok(*self.parameters.entry(expr).or_insert_with(|| theory.arena.variable("P", ty)))
    }
}

/// `^[X]: f(a, X)` is just `f(a)`.
fn contracted(arena: &mut Arena, lambda: Expr) -> Option<Expr> {
    let (body, variables) = arena.operands(lambda).split_last()?;
    let (head, operands) = arena.open(*body);
    let kept = operands.strip_suffix(variables).filter(|_| matches!(head, Head::Call(..) | Head::Apply))?;
    let is_used = arena.free_variables(kept).iter().any(|variable| variables.binary_search(variable).is_ok());
    (!is_used && variables.is_sorted() && (head != Head::Apply || !kept.is_empty()))
        .then(|| arena.make(head, kept))
}

/// `^[X]: ^[Y]: t` as `^[X, Y]: t`.
fn merged(arena: &mut Arena, mut lambda: Expr) -> Expr {
    let mut variables = Vec::new();
    while let (Head::Lambda, [bound @ .., body]) = (arena.head(lambda), arena.operands(lambda)) {
        variables.extend(bound);
        lambda = *body;
    }
    arena.bind(Head::Lambda, &variables, lambda)
}

/// By shape: a call of its function, on the parameters.
#[derive(Default)]
struct Lifted(FxHashMap<Shape, Head>);

impl Lifted {
    fn lift(&mut self, theory: &mut Theory, mut expr: Expr) -> Lowered {
        if !theory.arena.holds(expr).contains(Holds::FUNCTION) {
            return Ok(expr);
        }
        if theory.arena.head(expr) == Head::Lambda {
            expr = merged(&mut theory.arena, expr);
        }
        let lambda = theory.map_operands(expr, |theory, operand| self.lift(theory, operand))?;
        if theory.arena.head(lambda) != Head::Lambda {
            return Ok(lambda);
        }
        theory.spend(theory.arena.size(lambda))?;
        if let Some(function) = contracted(&mut theory.arena, lambda) {
            return Ok(function);
        }
        // A part that has a type which is bound within the lambda could not stand outside it.
        if theory.arena.holds(lambda).contains(Holds::TYPE_QUANTIFIER) {
            return theory.define("lambda", lambda);
        }
        let mut generalisation = Generalisation::default();
        mark_dependent(&theory.arena, lambda, &mut generalisation.dependent);
        let general = generalisation.of(theory, lambda)?;
        let (shape, _) = shape::of(&theory.arena, general);
        let head = match self.0.get(&shape) {
            Some(&head) => head,
            None => {
                let call = theory.define("lambda", general)?;
                *self.0.entry(shape).or_insert(theory.arena.head(call))
            }
        };
        let arguments: Vec<_> = generalisation.parameters.into_keys().collect();
        Ok(theory.arena.make(head, &arguments))
    }
}

pub fn lift(theory: &mut Theory) -> Models {
    let mut lifted = Lifted::default();
    theory.lower_each(Holds::FUNCTION, |theory, formula| lifted.lift(theory, formula));
    Models::Kept
}
