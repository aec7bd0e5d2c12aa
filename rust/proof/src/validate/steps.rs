//! Applies the rule for each kind of step, in order.

use premsel_logic::SymbolKind;
use premsel_logic::typed::{Expr, FunctionId, Head, Meaning};
use premsel_problem::{Checker, Document, Excerpt, Goal};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{is_uninterpreted, list_functions, recognize_definition};
use super::entailment::{Entailment, Premise};
use super::matching::are_alpha_equivalent;
use super::obligations::{Obligation, ObligationKind, add_answer_claim, add_negation};
use super::workspace::Workspace;
use crate::Defect;
use crate::derivation::{Derivation, Inference, Source, Status};
use crate::lowering::is_lowering;

/// What a step descends from.
#[derive(Clone, Copy, Default)]
struct Ancestry {
    has_input: bool,
    has_negation: bool,
    has_lowering: bool,
}

pub struct StepValidator<'a> {
    workspace: Workspace,
    derivation: &'a Derivation,
    /// The position of the claim of each answer.
    answer_claims: Vec<u32>,
    entailment: Entailment,
    /// By position.
    formulas: FxHashMap<u32, Expr>,
    /// By shape hash: the formulas that lowering gives.
    lowered_formulas: FxHashMap<u64, Vec<Expr>>,
    /// The functions whose interpretation no later step may choose.
    fixed_functions: FxHashSet<FunctionId>,
    /// The formulas whose functions are among those.
    fixed_formulas: FxHashSet<Expr>,
    /// By validated step.
    ancestries: Vec<Ancestry>,
    /// By the steps that state the conjectures: their negated conjunction.
    negations: FxHashMap<Vec<usize>, Expr>,
    obligations: Vec<Obligation>,
}

impl<'a> StepValidator<'a> {
    /// Type-checks every formula.
    pub fn new(
        mut workspace: Workspace,
        problem: &Excerpt,
        derivation: &'a Derivation,
    ) -> Result<Self, Defect> {
        let answer_claims = add_answer_claims(&mut workspace, derivation)?;
        let document = workspace.builder.document();
        let (mut checker, mut formulas) = (Checker::new(document), FxHashMap::default());
        let trusted = [&workspace.problem_statements[..], &workspace.lowered_formulas].concat();
        let claimed = [&workspace.steps[..], &answer_claims].concat();
        for &position in trusted.iter().chain(&claimed) {
            formulas.insert(position, checker.formula(position)?);
        }
        let arena = &checker.arena;
        let mut fixed_functions: FxHashSet<_> =
            trusted.iter().flat_map(|position| list_functions(arena, formulas[position])).collect();
        // Each of these differs from all the others, which would rule out the problem's small models.
        let is_new_object = |function: &FunctionId| {
            arena.function(*function).meaning != Meaning::Plain && !fixed_functions.contains(function)
        };
        for position in claimed {
            if let Some(object) = list_functions(arena, formulas[&position]).find(is_new_object) {
                let name = &arena.function(object).name;
                let cause =
                    format!("has the numeral or distinct object `{name}`, which the problem does not");
                return Err(Defect::invalid_at(document, position, cause));
            }
        }
        // In an answer, a name of the problem must keep its meaning, even if the proof uses none of its
        // axioms.
        let is_in_problem = |&function: &FunctionId| {
            problem.document.bank.symbols.find(SymbolKind::Plain, &arena.function(function).name).is_some()
        };
        let answer_functions =
            answer_claims.iter().flat_map(|position| list_functions(arena, formulas[position]));
        fixed_functions.extend(answer_functions.filter(is_in_problem));
        let (mut entailment, mut lowered_formulas) =
            (Entailment::new(checker.arena), FxHashMap::<_, Vec<_>>::default());
        for formula in workspace.lowered_formulas.iter().map(|position| formulas[position]) {
            lowered_formulas
                .entry(entailment.shapes.get(&entailment.arena, formula))
                .or_default()
                .push(formula);
        }
        let (fixed_formulas, ancestries, negations, obligations) = Default::default();
        Ok(Self {
            workspace,
            derivation,
            answer_claims,
            entailment,
            formulas,
            lowered_formulas,
            fixed_functions,
            fixed_formulas,
            ancestries,
            negations,
            obligations,
        })
    }

    pub fn validate(mut self) -> Result<(Document, Vec<Obligation>), Defect> {
        let steps = &self.derivation.steps;
        // Entailment uses all definitions, so they are read before it.
        let mut new_functions = Vec::new();
        for index in 0..steps.len() {
            self.trace_ancestry(index)?;
            new_functions.push(self.introduce_symbols(index)?);
        }
        self.entailment.index_names();
        let is_contradiction = |index| {
            self.entailment.arena.head(self.get_formula(index)) == Head::False && !self.is_conjecture(index)
        };
        if !(0..steps.len()).any(is_contradiction) {
            return Err(self.make_defect(steps.len() - 1, "is the last step, and no step derives `$false`"));
        }
        for (index, new_functions) in new_functions.iter().enumerate() {
            match &steps[index].source {
                Source::Input { .. } => self.check_input(index),
                Source::Introduced { .. } => {}
                Source::Inference(inference) if is_lowering(inference) => self.check_lowering(index)?,
                Source::Inference(inference) => self.check_inference(index, inference, new_functions),
            }
        }
        self.add_answer_obligations();
        Ok((self.workspace.builder.finish(), self.obligations))
    }

    fn get_formula(&self, index: usize) -> Expr {
        self.formulas[&self.workspace.steps[index]]
    }

    fn is_conjecture(&self, index: usize) -> bool {
        self.derivation.steps[index].is_input() && self.derivation.get_statement(index).role.is_conjecture()
    }

    fn make_defect(&self, index: usize, cause: impl std::fmt::Display) -> Defect {
        Defect::invalid_at(&self.derivation.document, self.derivation.steps[index].position, cause)
    }

    fn make_unsupported(&self, index: usize, cause: impl std::fmt::Display) -> Defect {
        Defect::unsupported_at(&self.derivation.document, self.derivation.steps[index].position, cause)
    }

    /// `index` is that of the step, or `None` for an answer.
    fn add_obligation(
        &mut self,
        index: Option<usize>,
        kind: ObligationKind,
        premises: Vec<u32>,
        conjectures: Vec<u32>,
    ) {
        let step = index.map(|index| self.derivation.get_name(index).into());
        let inference = index.and_then(|index| self.derivation.steps[index].inference());
        let rule = inference.map(|inference| inference.rule.clone()).unwrap_or_default();
        let goal = Goal { conjectures, ..Goal::default() };
        self.obligations.push(Obligation { step, rule, kind, premises, goal });
    }

    /// Checks which steps the step `index` may have as parents.
    fn trace_ancestry(&mut self, index: usize) -> Result<(), Defect> {
        let step = &self.derivation.steps[index];
        let mut ancestry = Ancestry { has_input: step.is_input(), ..Ancestry::default() };
        match step.inference() {
            None => {}
            Some(inference) if is_lowering(inference) => ancestry.has_lowering = true,
            Some(Inference { status: Status::Unknown(status), .. }) => {
                return Err(self.make_unsupported(
                    index,
                    format!("has the status `{status}`, which is not thm, cth or esa"),
                ));
            }
            Some(inference) => {
                self.check_conjecture_parents(index, inference)?;
                for parent in inference.all_parents().map(|parent| self.ancestries[parent]) {
                    ancestry.has_input |= parent.has_input;
                    ancestry.has_negation |= parent.has_negation;
                    ancestry.has_lowering |= parent.has_lowering;
                }
                ancestry.has_negation |= !inference.negated_parents.is_empty();
            }
        }
        if ancestry.has_input && ancestry.has_lowering {
            return Err(self.make_defect(index, "has both lowered and original formulas as ancestors"));
        }
        self.ancestries.push(ancestry);
        Ok(())
    }

    fn check_conjecture_parents(&self, index: usize, inference: &Inference) -> Result<(), Defect> {
        let get_name = |&parent: &usize| self.derivation.get_name(parent);
        if let Some(name) = inference.parents.iter().find(|&&parent| self.is_conjecture(parent)).map(get_name)
        {
            return Err(self.make_defect(index, format!("assumes the conjecture `{name}`")));
        }
        if let Some(name) =
            inference.negated_parents.iter().find(|&&parent| !self.is_conjecture(parent)).map(get_name)
        {
            return Err(self.make_defect(index, format!("negates `{name}`, which is not a conjecture")));
        }
        let negated: FxHashSet<_> = inference
            .negated_parents
            .iter()
            .map(|&parent| self.workspace.input_candidates[parent][0])
            .collect();
        let (count, total) = (negated.len(), self.workspace.conjectures.len());
        if count != 0 && count != total {
            return Err(self.make_defect(
                index,
                format!("negates {count} of the {total} conjectures, not their conjunction"),
            ));
        }
        Ok(())
    }

    /// Fixes the functions of `formula`, and returns the uninterpreted ones that were not fixed before.
    fn fix_functions(&mut self, formula: Expr) -> FxHashSet<FunctionId> {
        let arena = &self.entailment.arena;
        if !self.fixed_formulas.insert(formula) {
            return FxHashSet::default();
        }
        let new_functions =
            list_functions(arena, formula).filter(|&function| self.fixed_functions.insert(function));
        new_functions.filter(|&function| is_uninterpreted(arena, function)).collect()
    }

    /// Checks the step `index` if it is a definition. For a Skolemisation, it returns the new functions.
    fn introduce_symbols(&mut self, index: usize) -> Result<FxHashSet<FunctionId>, Defect> {
        match &self.derivation.steps[index].source {
            Source::Introduced { new_symbols } => self.check_definition(index, new_symbols)?,
            Source::Inference(inference) if inference.status == Status::Equisatisfiable => {
                inference.all_parents().for_each(|parent| _ = self.fix_functions(self.get_formula(parent)));
                return Ok(self.fix_functions(self.get_formula(index)));
            }
            _ => {}
        }
        Ok(FxHashSet::default())
    }

    fn check_definition(&mut self, index: usize, new_symbols: &[String]) -> Result<(), Defect> {
        let formula = self.get_formula(index);
        let mut functions = self.fix_functions(formula);
        let arena = &self.entailment.arena;
        if !new_symbols.is_empty() {
            let listed: FxHashSet<_> = new_symbols.iter().map(String::as_str).collect();
            functions.retain(|&function| listed.contains(&*arena.function(function).name));
            if functions.is_empty() {
                let cause = format!(
                    "claims to define `{}`, which is not a new uninterpreted symbol in it",
                    new_symbols[0]
                );
                return Err(self.make_defect(index, cause));
            }
        }
        match recognize_definition(arena, formula, &functions) {
            Some(definition) => self.entailment.add_definition(index, definition, &functions),
            None if self.entailment.check_consequence(&[], formula) => {}
            None => self.add_obligation(
                Some(index),
                ObligationKind::Sufficient,
                Vec::new(),
                vec![self.workspace.steps[index]],
            ),
        }
        Ok(())
    }

    /// An axiom must follow from the problem's. A conjecture must imply the problem's.
    fn check_input(&mut self, index: usize) {
        let (own, candidates) = (self.workspace.steps[index], self.workspace.input_candidates[index].clone());
        let document = self.workspace.builder.document();
        let get_text =
            |position| (document.statement(position).formula, document.statement(position).dialect);
        if candidates.iter().any(|&candidate| get_text(candidate) == get_text(own)) {
            return;
        }
        let (premises, conclusion) =
            if self.is_conjecture(index) { (vec![own], candidates[0]) } else { (candidates, own) };
        let formulas: Vec<_> = premises
            .iter()
            .map(|position| Premise { formula: self.formulas[position], step: None })
            .collect();
        if !self.entailment.check_consequence(&formulas, self.formulas[&conclusion]) {
            self.add_obligation(Some(index), ObligationKind::Input, premises, vec![conclusion]);
        }
    }

    fn check_lowering(&mut self, index: usize) -> Result<(), Defect> {
        let (formula, Entailment { arena, shapes, .. }) = (self.get_formula(index), &mut self.entailment);
        let mut candidates = self.lowered_formulas.get(&shapes.get(arena, formula)).into_iter().flatten();
        if candidates.any(|&candidate| are_alpha_equivalent(arena, candidate, formula)) {
            return Ok(());
        }
        Err(self.make_unsupported(
            index,
            "is not among the formulas that this version of premsel lowers its parents to",
        ))
    }

    fn check_inference(
        &mut self,
        index: usize,
        inference: &Inference,
        new_functions: &FxHashSet<FunctionId>,
    ) {
        let mut premises = Vec::new();
        if !inference.negated_parents.is_empty() {
            let conjectures: Vec<_> =
                inference.negated_parents.iter().map(|&parent| self.get_formula(parent)).collect();
            let arena = &mut self.entailment.arena;
            let formula = *self.negations.entry(inference.negated_parents.clone()).or_insert_with(|| {
                let conjunction = arena.make(Head::And, &conjectures);
                arena.not(conjunction)
            });
            premises.push(Premise { formula, step: None });
        }
        premises.extend(
            inference
                .parents
                .iter()
                .map(|&parent| Premise { formula: self.get_formula(parent), step: Some(parent) }),
        );
        let conclusion = self.get_formula(index);
        let is_verified = match new_functions.is_empty() {
            true => self.entailment.check_consequence(&premises, conclusion),
            false => self.entailment.check_skolemization(&premises, conclusion, new_functions),
        };
        if is_verified {
            return;
        }
        let Workspace { builder, steps, .. } = &mut self.workspace;
        let get_positions = |indices: &[usize]| indices.iter().map(|&index| steps[index]).collect::<Vec<_>>();
        let (mut premises, mut conjectures) = (get_positions(&inference.parents), vec![steps[index]]);
        // A prover negates the conjunction of its conjectures, so the two change sides.
        if !inference.negated_parents.is_empty() {
            premises.push(add_negation(builder, steps[index]));
            conjectures = get_positions(&inference.negated_parents);
        }
        let is_consequence = inference.status == Status::Consequence;
        let kind = if is_consequence { ObligationKind::Consequence } else { ObligationKind::Sufficient };
        self.add_obligation(Some(index), kind, premises, conjectures);
    }

    /// An answer must follow from the steps that hold without the negated question.
    fn add_answer_obligations(&mut self) {
        let is_independent = |&index: &usize| {
            let Ancestry { has_negation, has_lowering, .. } = self.ancestries[index];
            !has_negation && !has_lowering && !self.is_conjecture(index)
        };
        let premises: Vec<_> = (0..self.ancestries.len())
            .filter(is_independent)
            .map(|index| self.workspace.steps[index])
            .collect();
        for claim in self.answer_claims.clone() {
            self.add_obligation(None, ObligationKind::Consequence, premises.clone(), vec![claim]);
        }
    }
}

fn add_answer_claims(workspace: &mut Workspace, derivation: &Derivation) -> Result<Vec<u32>, Defect> {
    let add_claim = |tuples: &Vec<Vec<_>>| {
        let [question] = workspace.conjectures[..] else {
            let count = workspace.conjectures.len();
            return Err(Defect::Unsupported(format!(
                "there is an answer, and the problem has {count} questions, not one"
            )));
        };
        let mut import_value = |value: &Option<_>| {
            value.map(|term| workspace.builder.bank().import(&derivation.document.bank, term))
        };
        let tuples: Vec<_> =
            tuples.iter().map(|tuple| tuple.iter().map(&mut import_value).collect()).collect();
        add_answer_claim(&mut workspace.builder, question, &tuples)
    };
    derivation.answers.iter().map(add_claim).collect()
}
