//! Multiplies "or" out over "and".

use premsel_logic::typed::{Head, Type};

use super::Literal;
use super::skolem::Matrix;
use crate::theory::{Lowered, Theory};

/// Where a disjunction would give more clauses, an operand gets a name.
const MOST_CLAUSES: usize = 24;

type Conjunction = Vec<Vec<Literal>>;

pub fn clauses(theory: &mut Theory, matrix: &Matrix) -> Lowered<Conjunction> {
    let mut definitions = Conjunction::new();
    let mut clauses = distribute(theory, matrix, &mut definitions)?;
    clauses.append(&mut definitions);
    let sizes = clauses.iter().flatten().map(|literal| theory.arena.size(literal.atom));
    theory.spend(sizes.sum())?;
    Ok(clauses)
}

fn distribute(theory: &mut Theory, matrix: &Matrix, definitions: &mut Conjunction) -> Lowered<Conjunction> {
    match matrix {
        Matrix::Literal(literal) => Ok(vec![vec![*literal]]),
        Matrix::And(parts) => parts.iter().try_fold(Conjunction::new(), |mut all, part| {
            all.append(&mut distribute(theory, part, definitions)?);
            Ok(all)
        }),
        Matrix::Or(operands) => operands.iter().try_fold(vec![Vec::new()], |product, operand| {
            let mut part = distribute(theory, operand, definitions)?;
            if product.len() > 1 && part.len() > 1 && product.len() * part.len() > MOST_CLAUSES {
                part = vec![vec![name(theory, operand, part, definitions)?]];
            }
            multiply(theory, product, &part)
        }),
    }
}

fn multiply(theory: &mut Theory, mut left: Conjunction, right: &Conjunction) -> Lowered<Conjunction> {
    if let [only] = &right[..] {
        theory.spend(left.len().saturating_sub(1) * only.len())?;
        left.iter_mut().for_each(|clause| clause.extend(only));
        return Ok(left);
    }
    let literals = |clauses: &Conjunction| clauses.iter().map(Vec::len).sum::<usize>();
    theory.spend(literals(&left) * right.len() + literals(right) * left.len())?;
    Ok(left.iter().flat_map(|first| right.iter().map(move |second| [&first[..], second].concat())).collect())
}

/// One literal that implies all the `clauses`, which are those of `matrix`.
fn name(
    theory: &mut Theory,
    matrix: &Matrix,
    clauses: Conjunction,
    definitions: &mut Conjunction,
) -> Lowered<Literal> {
    let atoms: Vec<_> = clauses.iter().flatten().map(|literal| literal.atom).collect();
    theory.spend(atoms.iter().map(|&atom| theory.arena.size(atom)).sum())?;
    let (_, atom) = theory.fresh("part", &theory.arena.free_variables(&atoms), Type::BOOLEAN);
    theory.record(&[atom], |arena| {
        let body = matrix.to_formula(arena);
        arena.make(Head::Iff, &[atom, body])
    });
    let denial = Literal { is_positive: false, atom };
    definitions.extend(clauses.into_iter().map(|clause| [&[denial], &clause[..]].concat()));
    Ok(Literal { is_positive: true, atom })
}
