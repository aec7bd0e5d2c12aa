//! The inferences that the validator decides itself: normal forms, clauses, instances and Skolemisation.
//! A `false` only means that it found no reason; a prover gets such a step.

use premsel_logic::typed::{Arena, Expr, FunctionId, Head, Holds, Substitution, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::{Clause, Matrix, is_tautology, list_clauses, split_literal};
use super::definitions::{Definition, list_functions};
use super::matching::{Budget, are_alpha_equivalent};
use super::normal_form::{Normalizer, Rewrite, Rewrites, flatten, sort_operands};
use super::quantifiers::{Eliminator, Splitting};
use super::shapes::ShapeHashes;
use super::subsumption::Subsumer;

/// How provers are known to move quantifiers before they Skolemise. `None` moves none.
const MINISCOPING_POLICIES: [Option<Splitting>; 4] =
    [Some(Splitting::UnderUniversal), Some(Splitting::Never), Some(Splitting::Always), None];

/// Provers list the formula that they transform before the definitions that they apply to it.
const MAX_TRIED_PREMISES: usize = 4;

/// A parent of an inference.
#[derive(Clone, Copy)]
pub struct Premise {
    pub formula: Expr,
    /// The step that states it, unless it is the negated conjunction of several.
    pub step: Option<usize>,
}

/// A premise as a matrix, and the definitions that it took to get there.
struct PreparedPremise {
    matrix: Matrix,
    /// By each function that the matrix has and the premise lacks: the step that defines it.
    defining_steps: FxHashMap<FunctionId, usize>,
}

#[derive(Default)]
pub struct Entailment {
    pub arena: Arena,
    pub shapes: ShapeHashes,
    skolemizations: Rewrites,
    /// From a formula in negation normal form to its name, and from a name to its formula.
    names: Rewrites,
    unfoldings: Rewrites,
    /// Those that are not yet in `names`.
    named_formulas: Vec<Rewrite>,
    defining_steps: FxHashMap<FunctionId, usize>,
    /// By formula. A large premise can be the parent of thousands of clauses.
    prepared_premises: FxHashMap<Expr, Option<PreparedPremise>>,
    normal_forms: FxHashMap<Expr, Option<Expr>>,
}

impl Entailment {
    pub fn new(arena: Arena) -> Self {
        Self { arena, ..Self::default() }
    }

    /// Records a conservative `definition` of `functions`, which the step `step` states.
    pub fn add_definition(&mut self, step: usize, definition: Definition, functions: &FxHashSet<FunctionId>) {
        self.defining_steps.extend(functions.iter().map(|&function| (function, step)));
        match definition {
            Definition::Skolem { quantified, instance } => {
                let rewrites =
                    self.skolemizations.entry(self.shapes.get(&self.arena, quantified)).or_default();
                rewrites.push(Rewrite { step, pattern: quantified, replacement: instance });
            }
            Definition::Explicit { name, body } if self.arena.type_of(body) == Type::BOOLEAN => {
                let (is_name_positive, pattern) = split_literal(&self.arena, name);
                let replacement = if is_name_positive { body } else { self.arena.not(body) };
                let rewrites = self.unfoldings.entry(self.shapes.get(&self.arena, pattern)).or_default();
                rewrites.push(Rewrite { step, pattern, replacement });
                self.named_formulas.push(Rewrite { step, pattern: body, replacement: name });
            }
            _ => {}
        }
    }

    /// Ends the definitions. A named formula is looked for as it is after Skolemisation, so this waits for
    /// all.
    pub fn index_names(&mut self) {
        for Rewrite { step, pattern: body, replacement: name } in std::mem::take(&mut self.named_formulas) {
            for is_positive in [true, false] {
                if let Some(pattern) = self.normalize(body, is_positive, true) {
                    let replacement = if is_positive { name } else { self.arena.not(name) };
                    let rewrites = self.names.entry(self.shapes.get(&self.arena, pattern)).or_default();
                    rewrites.push(Rewrite { step, pattern, replacement });
                }
            }
        }
    }

    fn normalize(&mut self, formula: Expr, is_positive: bool, skolemizes: bool) -> Option<Expr> {
        let Self { arena, shapes, skolemizations, .. } = self;
        let (budget, no_rewrites) = (Budget::for_size(arena.size(formula)), &Rewrites::default());
        let rewrites = if skolemizes { skolemizations } else { no_rewrites };
        Normalizer { arena, shapes, budget, is_allowed: &|_| true }.normalize(formula, is_positive, rewrites)
    }

    fn get_flat_normal_form(&mut self, formula: Expr) -> Option<Expr> {
        if !self.normal_forms.contains_key(&formula) {
            let normal_form =
                self.normalize(formula, true, false).map(|normal_form| flatten(&mut self.arena, normal_form));
            self.normal_forms.insert(formula, normal_form);
        }
        self.normal_forms[&formula]
    }

    fn are_equivalent(&mut self, left: Expr, right: Expr) -> bool {
        are_alpha_equivalent(&self.arena, left, right)
            || (self.get_flat_normal_form(left).zip(self.get_flat_normal_form(right)))
                .is_some_and(|(left, right)| are_alpha_equivalent(&self.arena, left, right))
    }

    /// Whether the two formulas are the same once the names that the steps `parents` define are unfolded.
    fn are_equivalent_unfolded(&mut self, formulas: [Expr; 2], parents: &FxHashSet<usize>) -> bool {
        let Self { arena, shapes, unfoldings, .. } = self;
        let (budget, is_allowed) =
            (Budget::for_size(arena.size(formulas[1])), &|step| parents.contains(&step));
        let mut normalizer = Normalizer { arena, shapes, budget, is_allowed };
        let normal_forms = formulas.map(|formula| normalizer.normalize(formula, true, unfoldings));
        let [Some(left), Some(right)] = normal_forms.map(|formula| Some(flatten(arena, formula?))) else {
            return false;
        };
        are_alpha_equivalent(arena, left, right)
    }

    /// A normal form that does not depend on where quantifiers stand, nor on the order of most operands.
    fn make_miniscoped_form(&mut self, formula: Expr) -> Option<Expr> {
        let (normal_form, budget) =
            (self.get_flat_normal_form(formula)?, Budget::for_size(self.arena.size(formula)));
        let miniscoped =
            Eliminator { arena: &mut self.arena, budget }.miniscope(normal_form, Splitting::Always)?;
        Some(sort_operands(&mut self.arena, &mut self.shapes, miniscoped))
    }

    /// Whether `conclusion` is `premise` with its quantifiers moved, as E has it before it Skolemises.
    fn is_miniscoping(&mut self, premise: Expr, conclusion: Expr) -> bool {
        let has_existential = |formula| {
            self.arena.parts(formula, Holds::VARIABLE).any(|part| self.arena.head(part) == Head::Exists)
        };
        has_existential(conclusion)
            && self.arena.size(premise) <= 2 * self.arena.size(conclusion)
            && (self.make_miniscoped_form(premise).zip(self.make_miniscoped_form(conclusion)))
                .is_some_and(|(left, right)| are_alpha_equivalent(&self.arena, left, right))
    }

    /// The clauses of `conclusion` that are not tautologies.
    fn list_goal_clauses(&mut self, conclusion: Expr) -> Option<Vec<Clause>> {
        let normal_form = self.get_flat_normal_form(conclusion)?;
        let budget = Budget::for_size(self.arena.size(conclusion));
        let mut eliminator = Eliminator { arena: &mut self.arena, budget };
        let matrix = eliminator.eliminate(normal_form, false, &mut Substitution::default())?;
        let mut budget = eliminator.budget;
        let matrix = flatten(&mut self.arena, matrix);
        let mut clauses = Vec::new();
        for literals in list_clauses(&self.arena, matrix, &mut budget)? {
            let clause = Clause::new(&self.arena, &mut self.shapes, literals);
            clauses.extend((!is_tautology(&self.arena, &mut self.shapes, &clause)).then_some(clause));
        }
        Some(clauses)
    }

    /// `is_allowed` tells the steps whose definitions may be used.
    fn make_matrix(
        &mut self,
        premise: Premise,
        miniscoping: Option<Splitting>,
        is_allowed: &dyn Fn(usize) -> bool,
    ) -> Option<Matrix> {
        let Self { arena, shapes, skolemizations, names, .. } = self;
        let is_allowed = &|step| Some(step) != premise.step && is_allowed(step);
        let budget = Budget::for_size(4 * arena.size(premise.formula));
        let mut normalizer = Normalizer { arena, shapes, budget, is_allowed };
        let mut formula = normalizer.normalize(premise.formula, true, skolemizations)?;
        // E names any subformula before it Skolemises, and premsel only a quantified one.
        formula = normalizer.attach_names(formula, names, miniscoping.is_none())?;
        let mut eliminator = Eliminator { budget: normalizer.budget, arena };
        if let Some(splitting) = miniscoping {
            formula = flatten(eliminator.arena, formula);
            formula = eliminator.miniscope(formula, splitting)?;
        }
        formula = eliminator.eliminate(formula, true, &mut Substitution::default())?;
        let mut normalizer = Normalizer { budget: eliminator.budget, arena, shapes, is_allowed };
        formula = normalizer.attach_names(formula, names, false)?;
        let mut budget = normalizer.budget;
        let root = flatten(arena, formula);
        Matrix::new(arena, shapes, root, &mut budget)
    }

    fn prepare_premise(&mut self, premise: Premise) -> Option<PreparedPremise> {
        let matrix = self.make_matrix(premise, None, &|_| true)?;
        let own_functions: FxHashSet<_> = list_functions(&self.arena, premise.formula).collect();
        let added_functions =
            list_functions(&self.arena, matrix.root).filter(|function| !own_functions.contains(function));
        let defining_steps = added_functions
            .filter_map(|function| Some((function, *self.defining_steps.get(&function)?)))
            .collect();
        Some(PreparedPremise { matrix, defining_steps })
    }

    /// Whether `conclusion` follows from one of `premises`, given the definitions among them.
    pub fn check_consequence(&mut self, premises: &[Premise], conclusion: Expr) -> bool {
        if premises.iter().any(|premise| self.are_equivalent(premise.formula, conclusion)) {
            return true;
        }
        let Some(clauses) = self.list_goal_clauses(conclusion) else { return false };
        let parents: FxHashSet<_> = premises.iter().filter_map(|premise| premise.step).collect();
        let functions: FxHashSet<_> = list_functions(&self.arena, conclusion).collect();
        let subsumes_conclusion = |&premise: &Premise| {
            if !self.prepared_premises.contains_key(&premise.formula) {
                let prepared = self.prepare_premise(premise);
                self.prepared_premises.insert(premise.formula, prepared);
            }
            self.prepared_premises[&premise.formula].as_ref().is_some_and(
                |PreparedPremise { matrix, defining_steps }| {
                    let new_functions = &FxHashSet::default();
                    Subsumer { arena: &self.arena, matrix, new_functions }.subsumes_all(&clauses)
                        && functions
                            .iter()
                            .filter_map(|function| defining_steps.get(function))
                            .all(|step| parents.contains(step))
                },
            )
        };
        clauses.is_empty()
            || premises.iter().take(MAX_TRIED_PREMISES).any(subsumes_conclusion)
            || premises.first().is_some_and(|premise| self.is_miniscoping(premise.formula, conclusion))
            || (functions
                .iter()
                .filter_map(|function| self.defining_steps.get(function))
                .any(|step| parents.contains(step))
                && self.are_equivalent_unfolded([premises[0].formula, conclusion], &parents))
    }

    /// Whether some interpretation of `new_functions`, which no premise has, makes `conclusion` follow from
    /// one of `premises`.
    pub fn check_skolemization(
        &mut self,
        premises: &[Premise],
        conclusion: Expr,
        new_functions: &FxHashSet<FunctionId>,
    ) -> bool {
        let Some(clauses) = self.list_goal_clauses(conclusion) else { return false };
        let parents: FxHashSet<_> = premises.iter().filter_map(|premise| premise.step).collect();
        premises.iter().take(MAX_TRIED_PREMISES).any(|&premise| {
            MINISCOPING_POLICIES.into_iter().any(|miniscoping| {
                let matrix = self.make_matrix(premise, miniscoping, &|step| parents.contains(&step));
                matrix.is_some_and(|matrix| {
                    Subsumer { arena: &self.arena, matrix: &matrix, new_functions }.subsumes_all(&clauses)
                })
            })
        })
    }
}
