//! Works out what needs no premise: `$true & p` is `p`, `t = t` is true, and `(^[X]: f(X)) @ a` is `f(a)`.

use premsel_logic::typed::{Arena, Expr, Head, Substitution, deeper};

use crate::shape::are_same;
use crate::theory::{Lowered, Theory};

pub fn fold(theory: &mut Theory, expr: Expr) -> Lowered {
    theory.spend(1)?;
    let expr = theory.map_operands(expr, fold)?;
    let (head, operands) = theory.arena.open(expr);
    if head == Head::Apply && theory.arena.head(operands[0]) == Head::Lambda {
        let reduced = reduce(theory, operands[0], &operands[1..])?;
        return deeper(|| fold(theory, reduced));
    }
    Ok(fold_head(&mut theory.arena, head, &operands).unwrap_or(expr))
}

/// A lambda's body, with arguments for its variables.
fn reduce(theory: &mut Theory, lambda: Expr, arguments: &[Expr]) -> Lowered {
    theory.spend(theory.arena.size(lambda))?;
    let (arena, mut substitution) = (&mut theory.arena, Substitution::default());
    let (_, operands) = arena.open(lambda);
    let count = arguments.len().min(operands.len() - 1);
    substitution.terms.extend(operands.iter().copied().zip(arguments[..count].iter().copied()));
    let rest = arena.make(Head::Lambda, &operands[count..]);
    let rest = arena.substitute(rest, &mut substitution);
    Ok(arena.apply(rest, &arguments[count..]))
}

fn truth_value(arena: &Arena, formula: Expr) -> Option<bool> {
    match arena.head(formula) {
        Head::True => Some(true),
        Head::False => Some(false),
        _ => None,
    }
}

/// The formula, or its negation.
fn signed(arena: &mut Arena, formula: Expr, is_positive: bool) -> Expr {
    match truth_value(arena, formula) {
        Some(value) => arena.truth(value == is_positive),
        None if is_positive => formula,
        None => arena.not(formula),
    }
}

/// Something simpler than this head on these operands, which are folded.
fn fold_head(arena: &mut Arena, head: Head, operands: &[Expr]) -> Option<Expr> {
    let value = |place: usize| truth_value(arena, operands[place]);
    match (head, operands) {
        (Head::Not, _) => value(0).map(|value| arena.truth(!value)),
        (Head::And | Head::Or, _) => {
            let (neutral, is_open) = (head == Head::And, |&part: &Expr| truth_value(arena, part).is_none());
            if operands.iter().any(|&part| truth_value(arena, part) == Some(!neutral)) {
                return Some(arena.truth(!neutral));
            }
            let open: Vec<_> = operands.iter().copied().filter(is_open).collect();
            (open.len() < operands.len()).then(|| arena.make(head, &open))
        }
        (Head::Implies | Head::Iff | Head::Equal, &[left, right]) => match (head, value(0), value(1)) {
            _ if are_same(arena, left, right) => Some(arena.truth(true)),
            (Head::Implies, Some(false), _) | (Head::Implies, _, Some(true)) => Some(arena.truth(true)),
            (_, Some(value), _) => Some(signed(arena, right, value)),
            (_, _, Some(value)) => Some(signed(arena, left, value)),
            _ => None,
        },
        // No type is empty.
        (Head::Forall | Head::Exists, [.., body]) => truth_value(arena, *body).map(|_| *body),
        _ => None,
    }
}
