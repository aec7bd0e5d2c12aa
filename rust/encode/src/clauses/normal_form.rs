//! Negation normal form: only atoms are negated, and only "and", "or" and quantifiers are left.

use premsel_logic::typed::{Expr, Head};

use super::Literal;
use crate::theory::{Lowered, Theory};

/// Below this depth a formula counts as an atom. An equivalence doubles what is under it, so it
/// takes a fifth of the depth.
const DEPTH: usize = 200;
const EQUIVALENCE_DEPTH: usize = 40;

pub enum Tree {
    Literal(Literal),
    And(Vec<Tree>),
    Or(Vec<Tree>),
    /// It keeps the literal that it came from, which a name for it has to mean.
    Forall(Vec<Expr>, Box<Tree>, Literal),
    /// It keeps the formula that it came from, whose free variables the witnesses depend on.
    Exists(Vec<Expr>, Box<Tree>, Expr),
}

pub fn of(theory: &mut Theory, formula: Literal) -> Lowered<Tree> {
    signed(theory, formula.atom, formula.is_positive, DEPTH)
}

fn signed(theory: &mut Theory, formula: Expr, is_positive: bool, depth: usize) -> Lowered<Tree> {
    theory.spend(1)?;
    let (head, operands) = theory.arena.open(formula);
    let literal = Tree::Literal(Literal { is_positive, atom: formula });
    let Some(depth) = depth.checked_sub(if head == Head::Iff { EQUIVALENCE_DEPTH } else { 1 }) else {
        return Ok(literal);
    };
    let mut part = |operand, is_positive| signed(theory, operand, is_positive, depth);
    let (all, any): (fn(_) -> _, fn(_) -> _) =
        if is_positive { (Tree::And, Tree::Or) } else { (Tree::Or, Tree::And) };
    Ok(match (head, &operands[..]) {
        (Head::Not, &[operand]) => part(operand, !is_positive)?,
        (Head::And | Head::True, _) => {
            all(operands.iter().map(|&it| part(it, is_positive)).collect::<Lowered<_>>()?)
        }
        (Head::Or | Head::False, _) => {
            any(operands.iter().map(|&it| part(it, is_positive)).collect::<Lowered<_>>()?)
        }
        (Head::Implies, &[condition, conclusion]) => {
            any(vec![part(condition, !is_positive)?, part(conclusion, is_positive)?])
        }
        (Head::Iff, &[left, right]) => Tree::And(vec![
            Tree::Or(vec![part(left, false)?, part(right, is_positive)?]),
            Tree::Or(vec![part(right, !is_positive)?, part(left, true)?]),
        ]),
        (Head::Forall | Head::Exists, [variables @ .., body]) => {
            let body = Box::new(part(*body, is_positive)?);
            match (head == Head::Forall) == is_positive {
                true => Tree::Forall(variables.into(), body, Literal { is_positive, atom: formula }),
                false => Tree::Exists(variables.into(), body, formula),
            }
        }
        _ => literal,
    })
}
