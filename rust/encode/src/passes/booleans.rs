//! First-order provers keep formulas and terms apart. So where truth values are terms, they become a
//! sort with two members, and `t = true` is the formula that a term `t` stands for.

use premsel_logic::typed::{Arena, Expr, Head, Holds, Type, deeper};

use crate::theory::{Lowered, Models, Theory};

fn is_term(arena: &Arena, expr: Expr) -> bool {
    match arena.head(expr) {
        Head::Call(function, _) => !arena.is_predicate(function),
        head => matches!(head, Head::Variable(_)),
    }
}

/// A predicate that is ever an argument becomes a function everywhere, so that its calls still match.
fn turn_predicates_into_functions(theory: &mut Theory) {
    let arena = &theory.arena;
    let calls = theory.parts(Holds::BOOLEAN_TERM).filter(|&part| matches!(arena.head(part), Head::Call(..)));
    let heads: Vec<_> =
        calls.flat_map(|call| arena.operands(call)).map(|&argument| arena.head(argument)).collect();
    for head in heads {
        if let Head::Call(function, _) = head {
            theory.arena.make_term(function);
        }
    }
}

#[derive(Clone, Copy)]
struct Values {
    truth: Expr,
    falsity: Expr,
}

impl Values {
    fn formula(self, theory: &mut Theory, expr: Expr) -> Lowered {
        let arena = &theory.arena;
        match (arena.head(expr), arena.operands(expr)) {
            _ if is_term(arena, expr) => {
                let term = self.term(theory, expr)?;
                Ok(theory.arena.term_equation(term, self.truth))
            }
            (Head::Iff, &[left, right]) if is_term(arena, left) && is_term(arena, right) => {
                let (left, right) = (self.term(theory, left)?, self.term(theory, right)?);
                Ok(theory.arena.term_equation(left, right))
            }
            (head @ (Head::Forall | Head::Exists), [variables @ .., body]) => {
                let (variables, body) = (variables.to_vec(), *body);
                let body = deeper(|| self.formula(theory, body))?;
                Ok(theory.arena.bind(head, &variables, body))
            }
            (Head::Call(..) | Head::Equal | Head::Arithmetic(_), _) => self.arguments(theory, expr),
            _ => theory.map_operands(expr, |theory, operand| self.formula(theory, operand)),
        }
    }

    fn arguments(self, theory: &mut Theory, expr: Expr) -> Lowered {
        theory.map_operands(expr, |theory, operand| self.term(theory, operand))
    }

    fn term(self, theory: &mut Theory, expr: Expr) -> Lowered {
        match theory.arena.head(expr) {
            Head::True => Ok(self.truth),
            Head::False => Ok(self.falsity),
            _ if theory.arena.type_of(expr) != Type::BOOLEAN || is_term(&theory.arena, expr) => {
                self.arguments(theory, expr)
            }
            _ => {
                let formula = self.formula(theory, expr)?;
                let (function, term) = theory.stand_in("formula", formula)?;
                theory.arena.make_term(function);
                let is_true = theory.arena.term_equation(term, self.truth);
                let definition = theory.arena.make(Head::Iff, &[is_true, formula]);
                theory.assert("formula", definition);
                Ok(term)
            }
        }
    }
}

/// With `is_light`, nothing says that there are just two truth values.
pub fn remove(theory: &mut Theory, is_light: bool) -> Models {
    let arena = &theory.arena;
    let has_boolean_instance = |call| matches!(arena.head(call), Head::Call(_, types) if arena.type_parts(types).contains(&Type::BOOLEAN));
    if !theory.holds(Holds::BOOLEAN_TERM) && !theory.parts(Holds::TYPE_ARGUMENT).any(has_boolean_instance) {
        return Models::Kept;
    }
    turn_predicates_into_functions(theory);
    let [truth, falsity] = ["true", "false"].map(|name| {
        let (function, constant) = theory.fresh(name, &[], Type::BOOLEAN);
        theory.arena.make_term(function);
        constant
    });
    theory.lower_each(Holds::empty(), |theory, formula| Values { truth, falsity }.formula(theory, formula));

    let arena = &mut theory.arena;
    let (any, same) = (arena.variable("B", Type::BOOLEAN), arena.term_equation(truth, falsity));
    let cases = [truth, falsity].map(|value| arena.term_equation(any, value));
    let (differ, are_all) = (arena.not(same), arena.make(Head::Or, &cases));
    theory.assert("boolean", differ);
    if !is_light {
        theory.assert("boolean", are_all);
    }
    Models::lost_if(is_light)
}
