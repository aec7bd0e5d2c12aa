//! Takes the quantifiers out of a normal form. A universal variable becomes a free one. An
//! existential one becomes a new function of the free variables that it depends on.

use premsel_logic::typed::{Arena, Expr, Head, Substitution, Type};

use super::Literal;
use super::normal_form::Tree;
use crate::theory::{Lowered, Theory};

/// With more universal disjuncts each gets a name, since an SMT solver would have to instantiate all their
/// variables at once.
const MAX_UNIVERSAL_DISJUNCTS: usize = 16;

/// A normal form without quantifiers.
pub enum Matrix {
    Literal(Literal),
    And(Vec<Matrix>),
    Or(Vec<Matrix>),
}

impl Matrix {
    /// A disjunction with a true operand becomes `$true`, so the result has only the variables of its
    /// clauses.
    pub fn to_formula(&self, arena: &mut Arena) -> Expr {
        let (head, children) = match self {
            Self::Literal(literal) => return Literal::any(arena, &[*literal]),
            Self::And(children) => (Head::And, children),
            Self::Or(children) => (Head::Or, children),
        };
        let mut operands: Vec<_> = children.iter().map(|child| child.to_formula(arena)).collect();
        operands.retain(|&operand| arena.head(operand) != Head::True);
        if head == Head::Or && operands.len() < children.len() {
            return arena.truth(true);
        }
        arena.make(head, &operands)
    }
}

pub fn remove_quantifiers(theory: &mut Theory, tree: Tree) -> Lowered<Matrix> {
    let mut conjuncts = Vec::new();
    let main = matrix(theory, tree, &mut Substitution::default(), &mut conjuncts)?;
    conjuncts.insert(0, main);
    Ok(Matrix::And(conjuncts))
}

/// The free variables that `formula` has once `values` are put in.
fn find_dependencies(theory: &mut Theory, formula: Expr, values: &Substitution) -> Lowered<Vec<Expr>> {
    let outer = theory.arena.free_variables(&[formula]);
    let outer: Vec<Expr> = outer.iter().map(|variable| values.terms[variable]).collect();
    theory.spend(
        theory.arena.size(formula) + outer.iter().map(|&term| theory.arena.size(term)).sum::<usize>(),
    )?;
    Ok(theory.arena.free_variables(&outer))
}

/// `name_definitions` gets, for each universal disjunct that is given a name, that the name implies it.
fn matrix(
    theory: &mut Theory,
    tree: Tree,
    values: &mut Substitution,
    name_definitions: &mut Vec<Matrix>,
) -> Lowered<Matrix> {
    match tree {
        Tree::And(trees) => trees
            .into_iter()
            .map(|tree| matrix(theory, tree, values, name_definitions))
            .collect::<Lowered<_>>()
            .map(Matrix::And),
        Tree::Or(trees) => {
            let needs_names = trees.iter().filter(|tree| matches!(tree, Tree::Forall(..))).count()
                > MAX_UNIVERSAL_DISJUNCTS;
            let convert_disjunct = |tree| {
                let (&Tree::Forall(_, _, source), true) = (&tree, needs_names) else {
                    return matrix(theory, tree, values, name_definitions);
                };
                let dependencies = find_dependencies(theory, source.atom, values)?;
                let (_, atom) = theory.fresh("part", &dependencies, Type::BOOLEAN);
                theory.record(&[atom], |arena| {
                    let body = Literal { atom: arena.substitute(source.atom, values), ..source };
                    let body = Literal::any(arena, &[body]);
                    arena.make(Head::Iff, &[atom, body])
                });
                let disjunct = matrix(theory, tree, values, name_definitions)?;
                name_definitions
                    .push(Matrix::Or(vec![Matrix::Literal(Literal { is_positive: false, atom }), disjunct]));
                Ok(Matrix::Literal(Literal { is_positive: true, atom }))
            };
            trees.into_iter().map(convert_disjunct).collect::<Lowered<_>>().map(Matrix::Or)
        }
        Tree::Literal(literal) => {
            let atom = theory.arena.substitute(literal.atom, values);
            theory.spend(0)?;
            Ok(Matrix::Literal(Literal { atom, ..literal }))
        }
        Tree::Forall(variables, body, _) => {
            // The same quantifier can occur twice in one clause.
            let renewed: Vec<_> =
                variables.iter().map(|&old| (old, theory.arena.renew(old, values))).collect();
            values.within(&renewed, |values| matrix(theory, *body, values, name_definitions))
        }
        Tree::Exists(variables, body, formula) => {
            let dependencies = find_dependencies(theory, formula, values)?;
            theory.spend(dependencies.len() * variables.len())?;
            let witness = |&variable| {
                (variable, theory.fresh("witness", &dependencies, theory.arena.type_of(variable)).1)
            };
            let witnesses: Vec<_> = variables.iter().map(witness).collect();
            let calls: Vec<_> = witnesses.iter().map(|&(_, call)| call).collect();
            theory.record(&calls, |arena| {
                let (quantified, body) =
                    (arena.substitute(formula, values), arena.operands(formula)[variables.len()]);
                let instance = values.within(&witnesses, |values| arena.substitute(body, values));
                match arena.head(formula) {
                    Head::Exists => arena.implies(quantified, instance),
                    _ => arena.implies(instance, quantified),
                }
            });
            values.within(&witnesses, |values| matrix(theory, *body, values, name_definitions))
        }
    }
}
