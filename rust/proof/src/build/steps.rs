//! Turns lowered formulas, their clauses and Z3's instances into steps, under the problem's names.

use std::collections::BTreeSet;

use premsel_encode::clauses::{Clause, Clauses, Literal};
use premsel_encode::theory::{self, Definition, Formula, Origin, Theory};
use premsel_encode::write::tptp::Writer;
use premsel_encode::{Lowering, Target};
use premsel_logic::TermId;
use premsel_logic::typed::{Arena, Expr, FunctionId, Head, Holds, Substitution};
use premsel_problem::{Excerpt, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::instances::Instance;
use crate::derivation::{Inference, Source, Status, Step};
use crate::lowering::{LOWER_RULE, LoweredTerms, NEGATE_AND_LOWER_RULE, list_options};
use crate::naming::StepNamer;

/// A clause, or an instance of it, as a closed formula.
fn close_clause(arena: &mut Arena, clauses: &Clauses, clause: &Clause, values: &mut Substitution) -> Expr {
    let literals: Vec<_> =
        clause.literals.iter().map(|&literal| clauses.equalities.unspelled(arena, literal)).collect();
    let disjunction = Literal::any(arena, &literals);
    let disjunction = arena.substitute(disjunction, values);
    arena.closure(disjunction)
}

struct DefinitionStep<'a> {
    definition: &'a Definition,
    step: usize,
    /// The indices of the definitions of the symbols in it.
    dependencies: Vec<usize>,
}

struct StepBuilder<'a> {
    problem: &'a Excerpt<'a>,
    theory: &'a Theory,
    writer: Writer<'a>,
    preserves_signature: bool,
    options: Vec<String>,
    namer: StepNamer,
    draft: Draft,
    /// By statement of the problem: the steps that state it. All conjectures count as one statement.
    input_steps: FxHashMap<theory::Source, Vec<usize>>,
    definitions: Vec<DefinitionStep<'a>>,
    /// By the head of a defined symbol: its index in `definitions`.
    definition_indices: FxHashMap<Head, usize>,
}

impl StepBuilder<'_> {
    fn add_step(&mut self, prefix: &str, role: Role, formula: TermId, source: Source) -> usize {
        let (name, dialect) = (self.namer.make_numbered_name(prefix), self.writer.dialect());
        let position = self.writer.builder().push(&name, dialect, role, formula);
        self.draft.add_step(Step::new(position, source))
    }

    fn add_consequence(&mut self, prefix: &str, rule: &str, formula: TermId, parents: Vec<usize>) -> usize {
        let source = Source::Inference(Inference::new(rule, Status::Consequence, parents));
        self.add_step(prefix, Role::PLAIN, formula, source)
    }

    /// A fact of a corpus can have any role. It keeps it only if `is_valid_role`, and else gets
    /// `default_role`.
    fn add_input(&mut self, position: u32, default_role: Role, is_valid_role: fn(Role) -> bool) -> usize {
        let (document, builder) = (self.problem.document, self.writer.builder());
        let role = Some(document.statement(position).role).filter(|&role| is_valid_role(role));
        let step = self.namer.import_input(builder, document, position, role.unwrap_or(default_role));
        self.draft.add_step(step)
    }

    /// In the order of the problem, which the validator needs to lower them again.
    fn add_inputs(&mut self) {
        use theory::Source::{Conjecture, Hypothesis, NegatedConjecture, Premise};
        let Excerpt { goal, premises, .. } = *self.problem;
        let add_conjecture = |&position| self.add_input(position, Role::CONJECTURE, Role::is_conjecture);
        let conjectures = goal.conjectures.iter().map(add_conjecture).collect();
        self.input_steps.insert(Conjecture, conjectures);
        for (index, &position) in (0..).zip(&goal.negated_conjectures) {
            let step = self.add_input(position, Role::NEGATED_CONJECTURE, |_| false);
            self.input_steps.insert(NegatedConjecture(index), vec![step]);
        }
        for (index, &position) in (0..).zip(&goal.hypotheses) {
            let step = self.add_input(position, Role::HYPOTHESIS, Role::is_hypothesis);
            self.input_steps.insert(Hypothesis(index), vec![step]);
        }
        for (index, &position) in (0..).zip(premises) {
            let step = self.add_input(position, Role::AXIOM, Role::is_premise);
            self.input_steps.insert(Premise(index), vec![step]);
            self.draft.premise_indices.insert(step, index);
        }
    }

    fn add_negation(&mut self, formula: Expr) -> usize {
        let inference = Inference {
            negated_parents: self.input_steps[&theory::Source::Conjecture].clone(),
            ..Inference::new("negate", Status::Consequence, Vec::new())
        };
        let formula = self.writer.convert(formula);
        self.add_step("negation", Role::NEGATED_CONJECTURE, formula, Source::Inference(inference))
    }

    fn add_definitions(&mut self) {
        let theory = self.theory;
        for (index, definition) in theory.definitions.iter().flatten().enumerate() {
            let formula = self.writer.convert(definition.formula);
            // A witness for a variable that does not occur is not in the definition either.
            let get_symbol = |&call: &Expr| match theory.arena.head(call) {
                Head::Call(function, _) => self.writer.get_symbol(function),
                _ => None,
            };
            let symbols: Vec<_> = definition.calls.iter().filter_map(get_symbol).collect();
            let names = &self.writer.builder().bank().symbols;
            let new_symbols = symbols.into_iter().map(|symbol| names.name(symbol).into()).collect();
            let step =
                self.add_step("definition", Role::DEFINITION, formula, Source::Introduced { new_symbols });
            self.definition_indices
                .extend(definition.calls.iter().map(|&call| (theory.arena.head(call), index)));
            let dependencies = self.list_used_definitions(definition.formula);
            self.definitions.push(DefinitionStep { definition, step, dependencies });
        }
    }

    /// The indices of the definitions of the symbols in `formula`.
    fn list_used_definitions(&self, formula: Expr) -> Vec<usize> {
        let heads = self.theory.arena.parts(formula, Holds::empty()).map(|part| self.theory.arena.head(part));
        heads
            .filter_map(|head| self.definition_indices.get(&head).copied())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The steps that define the symbols of `formula`, and the symbols of those definitions, as far as they
    /// were made for the clauses of the theory's formula number `for_clauses_of`.
    fn find_definitions(&self, formula: Expr, for_clauses_of: Option<usize>) -> Vec<usize> {
        let (mut pending, mut steps) = (self.list_used_definitions(formula), BTreeSet::new());
        while let Some(index) = pending.pop() {
            let DefinitionStep { definition, step, dependencies } = &self.definitions[index];
            if definition.for_clauses_of == for_clauses_of && steps.insert(*step) {
                pending.extend(dependencies);
            }
        }
        steps.into_iter().collect()
    }

    fn add_lowering_step(&mut self, origin: &Origin, term: TermId) -> usize {
        let (prefix, role, rule) = match origin {
            Origin::Stated(theory::Source::Conjecture) => {
                ("negation", Role::NEGATED_CONJECTURE, NEGATE_AND_LOWER_RULE)
            }
            Origin::Stated(_) => ("lowered", Role::PLAIN, LOWER_RULE),
            Origin::Helper { purpose, .. } => (*purpose, Role::PLAIN, LOWER_RULE),
        };
        let parents = origin.sources().iter().flat_map(|source| &self.input_steps[source]).copied().collect();
        let inference = Inference {
            options: self.options.clone(),
            ..Inference::new(rule, Status::Equisatisfiable, parents)
        };
        self.add_step(prefix, role, term, Source::Inference(inference))
    }

    /// The step that states a lowered `formula`. `original` is the formula of its source before lowering.
    fn add_lowered_formula(&mut self, formula: &Formula, term: TermId, original: Option<Expr>) -> usize {
        let (source, original) = match (&formula.origin, original) {
            (origin, _) if !self.preserves_signature => return self.add_lowering_step(origin, term),
            (Origin::Stated(source), Some(original)) => (source, original),
            _ => return self.add_consequence("distinct", "distinct", term, Vec::new()),
        };
        let parent = match source {
            theory::Source::Conjecture => self.add_negation(original),
            _ => self.input_steps[source][0],
        };
        if original == formula.expr {
            return parent;
        }
        let parents = [vec![parent], self.find_definitions(formula.expr, None)].concat();
        self.add_consequence("simplified", "simplify", term, parents)
    }

    /// `formula` is `clause` as a formula. It comes from the theory's formula `formula_index`, at the step
    /// `parent`.
    fn add_clause(&mut self, clause: &Clause, formula: Expr, formula_index: usize, parent: usize) -> usize {
        // A clause that starts with a negated name follows from that name's definition, not from the formula.
        let negated_atom =
            clause.literals.first().filter(|literal| !literal.is_positive).map(|literal| literal.atom);
        let name_definition = negated_atom
            .and_then(|atom| self.definition_indices.get(&self.theory.arena.head(atom)))
            .map(|&index| &self.definitions[index])
            .filter(|entry| entry.definition.for_clauses_of.is_some() && !entry.definition.is_skolem);
        let first_parent = name_definition.map_or(parent, |entry| entry.step);
        let mut parents = self.find_definitions(formula, Some(formula_index));
        parents.retain(|&step| step != first_parent);
        parents.insert(0, first_parent);
        let term = self.writer.convert(formula);
        let step = self.add_consequence("clause", "clausify", term, parents);
        self.draft.origins[step] = self.draft.origins[parent];
        step
    }

    fn add_instance(
        &mut self,
        clause: &Clause,
        clause_step: usize,
        term: TermId,
        values: &Substitution,
    ) -> usize {
        let make_binding = |variable: &Expr| {
            let value = values.terms.get(variable).map(|&value| self.writer.convert(value));
            (self.theory.arena.variable_name(*variable).into(), value)
        };
        let bindings = clause.variables.iter().map(make_binding).collect();
        let step = self.add_consequence("instance", "instantiate", term, vec![clause_step]);
        self.draft.steps[step].bindings = bindings;
        step
    }
}

pub fn build_steps(
    problem: &Excerpt,
    target: Target,
    mut lowering: Lowering,
    clauses: &Clauses,
    instances: Vec<Instance>,
    arbitrary_constants: &[FunctionId],
) -> Draft {
    let numbered_clauses: Vec<_> = clauses.by_formula.iter().flatten().collect();
    let arena = &mut lowering.theory.arena;
    let close = |clause: &&Clause| close_clause(arena, clauses, clause, &mut Substitution::default());
    let clause_formulas: Vec<_> = numbered_clauses.iter().map(close).collect();
    let instantiate = |(number, mut values): Instance| {
        (number, close_clause(arena, clauses, numbered_clauses[number], &mut values), values)
    };
    let instances: Vec<_> = instances.into_iter().map(instantiate).collect();

    let LoweredTerms { writer, formulas, preserves_signature } =
        LoweredTerms::new(problem, &lowering, &problem.document.bank.symbols);
    let mut builder = StepBuilder {
        problem,
        theory: &lowering.theory,
        preserves_signature,
        options: list_options(target),
        namer: StepNamer::new(problem.statements().map(|position| problem.document.name(position))),
        draft: Draft::new(writer.dialect(), lowering.asked.clone()),
        writer,
        input_steps: FxHashMap::default(),
        definitions: Vec::new(),
        definition_indices: FxHashMap::default(),
    };
    builder.add_inputs();
    builder.add_definitions();
    let originals: FxHashMap<_, _> =
        lowering.originals.iter().map(|original| (original.origin.sources()[0], original.expr)).collect();
    let mut formula_steps = Vec::new();
    for (formula, term) in lowering.theory.formulas.iter().zip(formulas) {
        let original = formula.origin.sources().first().and_then(|source| originals.get(source));
        formula_steps.push(builder.add_lowered_formula(formula, term, original.copied()));
    }
    for (formula_index, formula_clauses) in clauses.by_formula.iter().enumerate() {
        for clause in formula_clauses {
            let formula = clause_formulas[builder.draft.clauses.len()];
            let step = builder.add_clause(clause, formula, formula_index, formula_steps[formula_index]);
            builder.draft.clauses.push(step);
        }
    }
    let mut ground_terms = FxHashSet::default();
    for (number, formula, values) in instances {
        let (clause, clause_step) = (numbered_clauses[number], builder.draft.clauses[number]);
        let term = builder.writer.convert(formula);
        if ground_terms.insert(term) {
            let step = match clause.variables.is_empty() {
                true => clause_step,
                false => builder.add_instance(clause, clause_step, term, &values),
            };
            builder.draft.ground_steps.push(step);
        }
    }
    let StepBuilder { writer, mut draft, namer, .. } = builder;
    draft.arbitrary_constants =
        arbitrary_constants.iter().filter_map(|&function| writer.get_symbol(function)).collect();
    draft.seal(writer.declare_symbols(problem.document), problem.document, namer);
    draft
}
