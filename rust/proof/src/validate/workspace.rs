//! One document with a proof and the statements of the problem that it uses, in which the problem's symbols
//! have the problem's types.

use indexmap::IndexMap;
use premsel_encode::Lowering;
use premsel_logic::{Operator, SymbolId, SymbolKind};
use premsel_problem::{Builder, Document, Excerpt, Goal, Role, check};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::inputs::{find_object_mentions, match_inputs};
use super::sorts::declare_new_symbols;
use crate::Defect;
use crate::derivation::Derivation;
use crate::lowering::{LoweredTerms, is_lowering, make_target};

/// Its fields hold positions in the builder's document.
pub struct Workspace {
    pub builder: Builder,
    /// Every statement that was copied from the problem.
    pub problem_statements: Vec<u32>,
    pub conjectures: Vec<u32>,
    /// By step: its statement.
    pub steps: Vec<u32>,
    /// By step: for an input, the statements of the problem that it may restate.
    pub input_candidates: Vec<Vec<u32>>,
    /// The formulas that lowering makes of the parents of the proof's lowering steps.
    pub lowered_formulas: Vec<u32>,
}

impl Workspace {
    pub fn new(problem: &Excerpt, derivation: &Derivation) -> Result<Self, Defect> {
        let (proof, mut builder) = (&*derivation.document, Builder::new("<answers>"));
        let mut copies = IndexMap::<u32, u32, FxBuildHasher>::default();
        let mut copy_statements = |positions: &[u32]| -> Vec<u32> {
            let copy = |&position: &u32| {
                *copies.entry(position).or_insert_with(|| builder.import(problem.document, position))
            };
            positions.iter().map(copy).collect()
        };
        let conjectures = copy_statements(&problem.goal.conjectures);
        let input_candidates =
            match_inputs(problem, derivation)?.iter().map(|positions| copy_statements(positions)).collect();
        copy_statements(&find_object_mentions(problem, proof));
        builder.import_needed_declarations(problem.document);
        // Symbols are numbered in order of arrival.
        let problem_symbol_count = builder.bank().symbols.count();
        let is_in_problem = |symbol: SymbolId| symbol.index() < problem_symbol_count;

        let steps: Vec<_> =
            derivation.steps.iter().map(|step| builder.import(proof, step.position)).collect();
        builder.import_needed_declarations(problem.document);
        let problem_statements = copies.into_values().collect();
        let mut workspace = Self {
            builder,
            problem_statements,
            conjectures,
            steps,
            input_candidates,
            lowered_formulas: Vec::new(),
        };
        workspace.repeat_lowering(problem.document, derivation, is_in_problem)?;
        let document = workspace.builder.document();
        let lowered = workspace.lowered_formulas.iter().map(|&position| document.statement(position).formula);
        let lowered_symbols: FxHashSet<_> =
            document.bank.subterms(lowered).into_iter().map(|term| document.bank.head(term)).collect();
        let has_fixed_type = |symbol| is_in_problem(symbol) || lowered_symbols.contains(&symbol);
        workspace.import_declarations(proof, has_fixed_type)?;
        declare_new_symbols(&mut workspace.builder, &workspace.steps, has_fixed_type);
        Ok(workspace)
    }

    /// The inputs that the proof lowers, and the options that it names. `None` if it lowers nothing.
    fn find_lowered_inputs(derivation: &Derivation) -> Option<(Vec<usize>, &[String])> {
        let inferences = derivation.steps.iter().filter_map(|step| step.inference());
        let lowerings: Vec<_> = inferences.filter(|inference| is_lowering(inference)).collect();
        let mut inputs: Vec<_> = lowerings.iter().flat_map(|inference| inference.all_parents()).collect();
        inputs.retain(|&parent| derivation.steps[parent].is_input());
        inputs.sort_unstable_by_key(|&input| (derivation.steps[input].position, input));
        inputs.dedup();
        Some((inputs, &lowerings.first()?.options))
    }

    /// Lowers the problem's own statements, so a proof's version of them plays no part.
    fn repeat_lowering(
        &mut self,
        problem: &Document,
        derivation: &Derivation,
        is_in_problem: impl Fn(SymbolId) -> bool,
    ) -> Result<(), Defect> {
        let Some((inputs, options)) = Self::find_lowered_inputs(derivation) else { return Ok(()) };
        let (mut goal, mut premises) = (Goal::default(), Vec::new());
        for input in inputs {
            match derivation.get_statement(input).role {
                role if role.is_conjecture() => goal.conjectures.clone_from(&self.conjectures),
                role if role.is_hypothesis() => goal.hypotheses.push(self.pick_candidate(input)),
                Role::NEGATED_CONJECTURE => goal.negated_conjectures.push(self.pick_candidate(input)),
                _ => premises.push(self.pick_candidate(input)),
            }
        }
        let subproblem = Excerpt { document: self.builder.document(), goal: &goal, premises: &premises };
        let lowering = Lowering::of(&subproblem, make_target(options))?;
        let LoweredTerms { writer, formulas, .. } =
            LoweredTerms::new(&subproblem, &lowering, &problem.bank.symbols);
        let (dialect, lowered) = (writer.dialect(), writer.declare_symbols(problem).finish());
        for position in lowered.positions(|role| role == Role::TYPE) {
            let typing = self.builder.bank().import(&lowered.bank, lowered.statement(position).formula);
            let declared = self.builder.bank().arguments(typing)[0];
            if !is_in_problem(self.builder.bank().head(declared)) {
                self.builder.import(&lowered, position);
            }
        }
        for formula in formulas {
            let formula = self.builder.bank().import(&lowered.bank, formula);
            self.lowered_formulas.push(self.builder.push("lowered", dialect, Role::PLAIN, formula));
        }
        self.builder.import_needed_declarations(problem);
        Ok(())
    }

    /// The candidate of the step `input` that is written as the step is, or else the first.
    fn pick_candidate(&self, input: usize) -> u32 {
        let get_formula = |position| self.builder.document().statement(position).formula;
        let candidates = &self.input_candidates[input];
        let is_same = |&&position: &&u32| get_formula(position) == get_formula(self.steps[input]);
        *candidates.iter().find(is_same).unwrap_or(&candidates[0])
    }

    /// Takes the proof's declarations of new symbols. Its other declarations must agree with the problem.
    fn import_declarations(
        &mut self,
        proof: &Document,
        has_fixed_type: impl Fn(SymbolId) -> bool,
    ) -> Result<(), Defect> {
        let mut repeats = Vec::new();
        let declared_count = self.builder.document().statements().len() as u32;
        for position in proof.positions(|role| role == Role::TYPE) {
            let typing = self.builder.bank().import(&proof.bank, proof.statement(position).formula);
            let (document, bank) = (self.builder.document(), &self.builder.document().bank);
            let (symbol, ty) = (bank.head(bank.arguments(typing)[0]), bank.arguments(typing)[1]);
            let is_default_part = |part| {
                matches!(bank.operator(part), Some(Operator::Arrow | Operator::Product))
                    || (bank.kind(part) == SymbolKind::Defined && ["$i", "$o"].contains(&bank.name(part)))
            };
            if document.declarations(symbol).first().is_some_and(|&first| first < declared_count) {
                repeats.push(position);
            } else if !has_fixed_type(symbol) {
                self.builder.import(proof, position);
            } else if !bank.subterms([ty]).into_iter().all(is_default_part) {
                let cause = format!(
                    "changes the type of `{}`, which the problem leaves at the default",
                    bank.symbols.spelling(symbol)
                );
                return Err(Defect::invalid_at(proof, position, cause));
            }
        }
        if !repeats.is_empty() {
            let mut scratch = self.builder.document().clone();
            let repeats: Vec<_> =
                repeats.into_iter().map(|position| scratch.import(proof, position)).collect();
            check(&scratch, repeats)?;
        }
        Ok(())
    }
}
