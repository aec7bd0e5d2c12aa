//! A derivation that lacks its last step, and has steps that the refutation may not need.

use std::sync::Arc;

use indexmap::IndexSet;
use premsel_logic::{Operator, SymbolId};
use premsel_problem::{Builder, Dialect, Document, Excerpt, Role};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::answers::extract_answer;
use super::{PremiseUse, Proof};
use crate::derivation::{Derivation, Inference, Source, Status, Step, select_steps};
use crate::lowering::is_lowering;
use crate::naming::StepNamer;
use crate::validate::validate;

pub struct Draft {
    pub document: Arc<Document>,
    dialect: Dialect,
    pub(super) steps: Vec<Step>,
    /// By step: the input step that it descends from by first parents.
    pub(super) origins: Vec<Option<usize>>,
    /// By input step: its index among the problem's premises.
    pub(super) premise_indices: FxHashMap<usize, u32>,
    pub(super) clauses: Vec<usize>,
    /// The ground clauses and the instances.
    pub(super) ground_steps: Vec<usize>,
    pub(super) arbitrary_constants: FxHashSet<SymbolId>,
    answer_variables: Vec<String>,
    /// The position of the statement `$false`.
    contradiction: u32,
}

impl Draft {
    pub(super) fn new(dialect: Dialect, answer_variables: Vec<String>) -> Self {
        let (document, steps, origins, premise_indices, clauses, ground_steps, arbitrary_constants) =
            Default::default();
        Self {
            document,
            dialect,
            steps,
            origins,
            premise_indices,
            clauses,
            ground_steps,
            arbitrary_constants,
            answer_variables,
            contradiction: 0,
        }
    }

    pub(super) fn add_step(&mut self, step: Step) -> usize {
        let index = self.steps.len();
        let origin = match step.source {
            Source::Input { .. } => Some(index),
            _ => step.parents().next().and_then(|parent| self.origins[parent]),
        };
        self.origins.push(origin);
        self.steps.push(step);
        index
    }

    /// Takes the statements of its steps from `builder`, and the declarations that they need from `problem`.
    pub(super) fn seal(&mut self, mut builder: Builder, problem: &Document, mut namer: StepNamer) {
        let falsum = builder.operation(Operator::False, &[]);
        self.contradiction =
            builder.push(&namer.make_name("contradiction"), self.dialect, Role::PLAIN, falsum);
        builder.import_needed_declarations(problem);
        self.document = builder.finish().into();
    }

    /// The positions in `document` of the ground formulas, which are contradictory if Z3's proof was read
    /// whole.
    pub fn list_ground_formulas(&self) -> Vec<u32> {
        self.ground_steps.iter().map(|&index| self.steps[index].position).collect()
    }

    /// Derives `$false` from the ground formulas with the indices `ground_core`, or without it from all
    /// clauses. `problem` is the one that the draft was built for.
    pub fn finish(&self, problem: &Excerpt, ground_core: Option<&[usize]>) -> Proof {
        let (rule, parents) = match ground_core {
            Some(core) => ("ground_reasoning", core.iter().map(|&index| self.ground_steps[index]).collect()),
            None => ("prover", self.clauses.clone()),
        };
        let mut steps = self.steps.clone();
        let inference = Inference::new(rule, Status::Consequence, parents);
        steps.push(Step::new(self.contradiction, Source::Inference(inference)));
        let used = find_ancestors(&steps);
        let mut derivation = Derivation {
            document: self.document.clone(),
            steps: select_steps(&steps, &used),
            answers: Vec::new(),
        };
        let lowering_step = used.iter().find(|&&index| steps[index].inference().is_some_and(is_lowering));
        // Lowering can depend on formulas that the refutation does not, and the validator must repeat it.
        if let Some(&lowering_step) = lowering_step
            && validate(problem, &derivation).is_err()
        {
            let is_input = |&index: &usize| steps[index].is_input();
            let is_unused = |index: &usize| used.binary_search(index).is_err();
            let unused_inputs: Vec<_> = (0..steps.len()).filter(is_input).filter(is_unused).collect();
            if let Source::Inference(inference) = &mut steps[lowering_step].source {
                inference.parents.extend(unused_inputs);
            }
            derivation.steps = select_steps(&steps, &find_ancestors(&steps));
        }
        if ground_core.is_some() {
            let answer = extract_answer(&derivation, &self.answer_variables, &self.arbitrary_constants);
            derivation.answers.extend(answer);
        }
        let premise_indices =
            used.iter().filter_map(|index| self.premise_indices.get(index)).copied().collect();
        Proof { derivation, uses: self.list_uses(&used[..used.len() - 1]), premise_indices }
    }

    /// For each input among the steps `used`: its distinct instances, or one use without bindings.
    fn list_uses(&self, used: &[usize]) -> Vec<PremiseUse> {
        let mut by_input = vec![IndexSet::<_, FxBuildHasher>::default(); self.steps.len()];
        for &index in used {
            // The variables of a question have a suffix from `?` on.
            let bindings: Vec<_> = (self.steps[index].bindings.iter())
                .filter_map(|(variable, value)| Some((variable.split('?').next()?.to_owned(), (*value)?)))
                .collect();
            if let Some(origin) = self.origins[index].filter(|_| !bindings.is_empty()) {
                by_input[origin].insert(bindings);
            }
        }
        let mut uses = Vec::new();
        for &index in used.iter().filter(|&&index| self.origins[index] == Some(index)) {
            let mut instances = std::mem::take(&mut by_input[index]);
            if instances.is_empty() {
                instances.insert(Vec::new());
            }
            let position = self.steps[index].position;
            uses.extend(instances.into_iter().map(|bindings| PremiseUse { position, bindings }));
        }
        uses
    }
}

/// The indices of the last step and its ancestors, in order.
fn find_ancestors(steps: &[Step]) -> Vec<usize> {
    let mut is_needed = vec![false; steps.len()];
    is_needed[steps.len() - 1] = true;
    for (index, step) in steps.iter().enumerate().rev() {
        if is_needed[index] {
            step.parents().for_each(|parent| is_needed[parent] = true);
        }
    }
    (0..steps.len()).filter(|&index| is_needed[index]).collect()
}
