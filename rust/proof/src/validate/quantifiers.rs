//! Takes the quantifiers out of a negation normal form.

use premsel_logic::typed::{Arena, Expr, Function, Head, Holds, Meaning, Substitution, Type, deeper};

use super::matching::Budget;
use super::normal_form::{get_quantifier, make_junction};

/// Where an existential quantifier is distributed over a disjunction. That gives each disjunct a Skolem
/// function of its own, so it has to agree with what the prover did.
#[derive(Clone, Copy, PartialEq)]
pub enum Splitting {
    Never,
    /// As E does.
    UnderUniversal,
    Always,
}

pub struct Eliminator<'a> {
    pub arena: &'a mut Arena,
    pub budget: Budget,
}

impl Eliminator<'_> {
    /// An equivalent of the NNF `formula` with quantifiers moved inwards, so that witnesses depend on fewer
    /// variables.
    pub fn miniscope(&mut self, formula: Expr, splitting: Splitting) -> Option<Expr> {
        let (head, operands) = self.arena.open(formula);
        if let Some((variables, body)) = get_quantifier(self.arena, formula) {
            let is_universal = head == Head::Forall;
            let inner =
                if is_universal && splitting != Splitting::Never { Splitting::Always } else { splitting };
            let can_split = is_universal || splitting == Splitting::Always;
            let (variables, body) = (variables.to_vec(), deeper(|| self.miniscope(body, inner))?);
            return variables
                .iter()
                .try_rfold(body, |body, &variable| self.push_quantifier(head, variable, body, can_split));
        }
        if !matches!(head, Head::And | Head::Or) {
            return Some(formula);
        }
        let operands = operands.iter().map(|&operand| deeper(|| self.miniscope(operand, splitting)));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        Some(self.join(head, &operands))
    }

    fn join(&mut self, junction: Head, operands: &[Expr]) -> Expr {
        let parts = operands.iter().flat_map(|operand| match self.arena.head(*operand) == junction {
            true => self.arena.operands(*operand),
            false => std::slice::from_ref(operand),
        });
        let operands = parts.copied().collect();
        make_junction(self.arena, junction, operands)
    }

    fn has_variable(&mut self, formula: Expr, variable: Expr) -> Option<bool> {
        self.budget.consume(1 + self.arena.size(formula) / 16)?;
        Some(self.arena.parts(formula, Holds::VARIABLE).any(|part| part == variable))
    }

    /// An equivalent of `binder [variable]: body`.
    fn push_quantifier(&mut self, binder: Head, variable: Expr, body: Expr, can_split: bool) -> Option<Expr> {
        let (junction, operands) = self.arena.open(body);
        if !matches!(junction, Head::And | Head::Or) {
            return Some(if self.has_variable(body, variable)? {
                self.arena.bind(binder, &[variable], body)
            } else {
                body
            });
        }
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for operand in operands {
            if self.has_variable(operand, variable)? { &mut inside } else { &mut outside }.push(operand);
        }
        let is_distributive = (binder == Head::Forall) == (junction == Head::And);
        if inside.len() <= 1 || (is_distributive && can_split) {
            for operand in inside {
                outside.push(deeper(|| self.push_quantifier(binder, variable, operand, can_split))?);
            }
        } else {
            let scope = self.arena.make(junction, &inside);
            outside.push(self.arena.bind(binder, &[variable], scope));
        }
        Some(self.join(junction, &outside))
    }

    /// The matrix of the NNF `formula`. Each universal variable becomes a new free one. With `skolemizes`,
    /// each existential one becomes a witness: a new auxiliary function of the free variables of its scope.
    /// Without, an existential subformula stays, as an atom.
    pub fn eliminate(&mut self, formula: Expr, skolemizes: bool, values: &mut Substitution) -> Option<Expr> {
        let (head, operands) = self.arena.open(formula);
        if let Some((variables, body)) = get_quantifier(self.arena, formula)
            && (head == Head::Forall || skolemizes)
        {
            let variables = variables.to_vec();
            let terms = match head {
                Head::Forall => {
                    variables.iter().map(|&variable| self.arena.renew(variable, values)).collect()
                }
                _ => self.make_witnesses(formula, &variables, values)?,
            };
            let bindings: Vec<_> = variables.into_iter().zip(terms).collect();
            return values.within(&bindings, |values| deeper(|| self.eliminate(body, skolemizes, values)));
        }
        if !matches!(head, Head::And | Head::Or) {
            let literal = self.arena.substitute(formula, values);
            return self.budget.consume(self.arena.size(literal)).map(|()| literal);
        }
        let operands = operands.iter().map(|&operand| deeper(|| self.eliminate(operand, skolemizes, values)));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        Some(self.arena.make(head, &operands))
    }

    fn make_witnesses(
        &mut self,
        formula: Expr,
        variables: &[Expr],
        values: &Substitution,
    ) -> Option<Vec<Expr>> {
        let free_variables = self.arena.free_variables(&[formula]);
        let outer_terms: Vec<_> =
            free_variables.iter().map(|variable| *values.terms.get(variable).unwrap_or(variable)).collect();
        let parameters = self.arena.free_variables(&outer_terms);
        let outer_size: usize = outer_terms.iter().map(|&term| self.arena.size(term)).sum();
        self.budget
            .consume(self.arena.size(formula) / 16 + outer_size + parameters.len() * variables.len())?;
        let parameter_types = self.arena.types_of(&parameters);
        let make_witness = |&variable: &Expr| {
            let ty = self.arena.function_type(&parameter_types, self.arena.type_of(variable));
            let function =
                Function { meaning: Meaning::Helper, ..Function::new("witness", ty, parameters.len()) };
            let function = self.arena.declare(function);
            self.arena.call(function, Type::NO_ARGUMENTS, &parameters)
        };
        Some(variables.iter().map(make_witness).collect())
    }
}
