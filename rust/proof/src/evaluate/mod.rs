//! Replaces the terms of an answer by their values: `father(bob)` by `ann`, and `$sum(2,3)` by `5`.
//!
//! Rewriting and a solver's model only suggest values. An answer changes once a prover has proved the
//! equations, which then become steps of the proof.

mod rewriting;

use std::sync::Arc;

use indexmap::IndexMap;
use premsel_encode::{Target, encode};
use premsel_logic::typed::{Number, Type};
use premsel_logic::{Bank, Operator, SymbolId, SymbolKind, TermId};
use premsel_problem::{Builder, Dialect, Document, Excerpt, Goal, Result, Role};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::build::{PremiseUse, Proof};
use crate::derivation::{Inference, Source, Status, Step, select_steps};
use crate::naming::StepNamer;
use crate::sexpr::Tree;
use rewriting::Rewriter;

/// A term of an answer. Its fields are terms of the evaluator's document.
struct Candidate {
    term: TermId,
    /// The best value so far. It starts as `term`.
    value: TermId,
    /// A new constant that the model query sets equal to `term`.
    alias: TermId,
    /// The sort of the question's variable, if it has one.
    sort: Option<TermId>,
}

/// A problem over a document of its own.
pub type Query = (Arc<Document>, Goal, Vec<u32>);

pub struct AnswerEvaluator {
    document: Document,
    dialect: Dialect,
    premises: Vec<u32>,
    hypotheses: Vec<u32>,
    question_symbols: FxHashSet<SymbolId>,
    /// By term of the proof's document.
    candidates: IndexMap<TermId, Candidate, FxBuildHasher>,
}

fn is_literal(bank: &Bank, term: TermId) -> bool {
    matches!(bank.kind(term), SymbolKind::Number | SymbolKind::Distinct)
}

impl Proof {
    /// Whether an answer has a compound term, or repeats a constant of the question.
    pub fn has_unevaluated_answer(&self) -> bool {
        let (derivation, bank) = (&self.derivation, &self.derivation.document.bank);
        let statements = (0..derivation.steps.len()).map(|index| derivation.get_statement(index));
        let questions = statements.filter(|statement| statement.role.is_conjecture());
        let question_terms: FxHashSet<_> =
            bank.subterms(questions.map(|statement| statement.formula)).into_iter().collect();
        let mut terms = derivation.answers.iter().flatten().flatten().flatten();
        terms.any(|term| {
            !is_literal(bank, *term) && (!bank.arguments(*term).is_empty() || question_terms.contains(term))
        })
    }
}

impl AnswerEvaluator {
    /// `problem` has the question of `proof`, and the premises that values may follow from.
    pub fn new(proof: &Proof, problem: &Excerpt) -> Self {
        let mut builder = Builder::new("<answers>");
        let mut import_all = |positions: &[u32]| -> Vec<u32> {
            positions.iter().map(|&position| builder.import(problem.document, position)).collect()
        };
        let questions = import_all(&problem.goal.conjectures);
        let (premises, hypotheses) = (import_all(problem.premises), import_all(&problem.goal.hypotheses));
        let (question, bank) = (*builder.document().statement(questions[0]), &builder.document().bank);
        let question_symbols =
            bank.subterms([question.formula]).into_iter().map(|term| bank.head(term)).collect();
        let (mut sorts, mut body) = (Vec::new(), question.formula);
        while let (Some(Operator::Exists), [variables @ .., rest]) =
            (bank.operator(body), bank.arguments(body))
        {
            sorts.extend(variables.iter().map(|&variable| bank.variable_type(variable)));
            body = *rest;
        }
        let (symbol_count, dialect) = (bank.symbols.count(), question.dialect.max(Dialect::Fof));
        let mut candidates = IndexMap::default();
        let values = proof.derivation.answers.iter().flatten().flat_map(|tuple| tuple.iter().zip(&sorts));
        for (original, sort) in values.filter_map(|(&value, &sort)| Some((value?, sort))) {
            let term = builder.bank().import(&proof.derivation.document.bank, original);
            let bank = builder.bank();
            let is_from_proof =
                |part| bank.kind(part) == SymbolKind::Plain && bank.head(part).index() >= symbol_count;
            if !is_literal(bank, term) && !bank.subterms([term]).into_iter().any(is_from_proof) {
                // No TPTP name has a line break.
                let alias = builder.term(SymbolKind::Plain, &format!("value\n{}", original.index()), &[]);
                candidates.insert(original, Candidate { term, value: term, alias, sort });
            }
        }
        builder.import_needed_declarations(problem.document);
        let mut evaluator =
            Self { document: builder.finish(), dialect, premises, hypotheses, question_symbols, candidates };
        evaluator.rewrite_candidates();
        evaluator
    }

    fn rewrite_candidates(&mut self) {
        let statements = self.premises.iter().chain(&self.hypotheses);
        let formulas: Vec<_> =
            statements.map(|&position| self.document.statement(position).formula).collect();
        let mut rewriter = Rewriter::new(&mut self.document.bank, &formulas, &self.question_symbols);
        for candidate in self.candidates.values_mut() {
            candidate.value = rewriter.normalize(candidate.term).unwrap_or(candidate.term);
        }
    }

    fn make_query(&self, add_goal: impl FnOnce(&mut Builder, &mut Goal)) -> Query {
        let mut builder = Builder::resume(self.document.clone(), "<answers>");
        let mut goal = Goal { hypotheses: self.hypotheses.clone(), ..Goal::default() };
        add_goal(&mut builder, &mut goal);
        (builder.finish().into(), goal, self.premises.clone())
    }

    /// A problem whose models show the value of each term. `None` if no term can have another.
    pub fn make_model_query(&self) -> Option<Query> {
        let bank = &self.document.bank;
        let is_relevant =
            |term| bank.operator(term) == Some(Operator::Equal) || bank.kind(term) == SymbolKind::Number;
        if self.candidates.is_empty() || !(0..bank.term_count()).map(TermId::new).any(is_relevant) {
            return None;
        }
        Some(self.make_query(|builder, goal| {
            for (index, candidate) in self.candidates.values().enumerate() {
                // The solver would drop a term that only defines a constant, so a predicate holds on to it.
                let predicate =
                    builder.bank().symbols.intern(SymbolKind::Plain, &format!("has_value\n{index}"));
                if let Some(sort) = candidate.sort {
                    let boolean = builder.term(SymbolKind::Defined, "$o", &[]);
                    let predicate_type = builder.operation(Operator::Arrow, &[sort, boolean]);
                    for typing in
                        [[candidate.alias, sort], [builder.bank().apply(predicate, &[]), predicate_type]]
                    {
                        let typing = builder.operation(Operator::Typed, &typing);
                        builder.push("value_type", self.dialect, Role::TYPE, typing);
                    }
                }
                let equation = builder.operation(Operator::Equal, &[candidate.alias, candidate.term]);
                for hypothesis in [equation, builder.bank().apply(predicate, &[candidate.term])] {
                    goal.hypotheses.push(builder.push("value", self.dialect, Role::HYPOTHESIS, hypothesis));
                }
            }
        }))
    }

    /// Takes values from `model`, which an SMT solver printed for `query` as `target` encodes it.
    pub fn read_model(&mut self, query: &Excerpt, target: Target, model: &str) -> Result<()> {
        let (tree, spellings) = (Tree::parse(model), encode(query, target)?.legend);
        let read_constant = |node| match *tree.call(node, "define-fun")? {
            [name, parameters, _, value] if tree.items(parameters).is_empty() => {
                Some((tree.atom(name)?, value))
            }
            _ => None,
        };
        let nodes: FxHashMap<_, _> = (0..tree.nodes.len()).filter_map(read_constant).collect();
        let nodes: FxHashMap<_, _> = spellings
            .iter()
            .filter_map(|(name, spelling)| Some((spelling.as_str(), *nodes.get(name.as_str())?)))
            .collect();
        let bank = &mut self.document.bank;
        let get_node = |bank: &Bank, term| nodes.get(&*bank.symbols.spelling(bank.head(term))).copied();
        // By element of the model: its best name. A literal is best, and a constant of the question worst.
        let aliases: FxHashSet<_> = self.candidates.values().map(|candidate| candidate.alias).collect();
        let mut constants: Vec<_> = (0..bank.term_count()).map(TermId::new).collect();
        constants.retain(|&term| {
            bank.parts(term).is_empty() && !bank.is_variable(term) && !aliases.contains(&term)
        });
        constants
            .sort_by_key(|&term| (!is_literal(bank, term), self.question_symbols.contains(&bank.head(term))));
        let get_element = |&term: &TermId| Some((tree.atom(get_node(bank, term)?)?, term));
        let names: FxHashMap<_, _> = constants.iter().rev().filter_map(get_element).collect();
        for candidate in self.candidates.values_mut() {
            let Some(node) = get_node(bank, candidate.alias) else { continue };
            let sort_name = candidate.sort.map(|sort| bank.name(sort));
            let number_type =
                [Type::INTEGER, Type::RATIONAL, Type::REAL].into_iter().find(|ty| ty.keyword() == sort_name);
            if let Some(ty) = number_type {
                if let Some(number) = read_number(&tree, node, ty) {
                    let symbol = bank.symbols.intern(SymbolKind::Number, &number.text());
                    candidate.value = bank.apply(symbol, &[]);
                }
            } else if let Some(&name) = tree.atom(node).and_then(|element| names.get(element)) {
                let is_value = bank.arguments(candidate.value).is_empty()
                    && !self.question_symbols.contains(&bank.head(candidate.value));
                let is_better = is_literal(bank, name) || !self.question_symbols.contains(&bank.head(name));
                if is_literal(bank, name)
                    || (!is_value && (is_better || !bank.arguments(candidate.value).is_empty()))
                {
                    candidate.value = name;
                }
            }
        }
        Ok(())
    }

    /// The indices of the terms that have a suggested value.
    pub fn list_suggestions(&self) -> Vec<usize> {
        (0..self.candidates.len())
            .filter(|&index| self.candidates[index].value != self.candidates[index].term)
            .collect()
    }

    fn make_equations(&self, builder: &mut Builder, suggestions: &[usize]) -> TermId {
        let make_equation = |&index: &usize| {
            let Candidate { term, value, .. } = self.candidates[index];
            let sides = [term, value].map(|side| builder.bank().import(&self.document.bank, side));
            builder.operation(Operator::Equal, &sides)
        };
        let equations: Vec<_> = suggestions.iter().map(make_equation).collect();
        if let [only] = equations[..] { only } else { builder.operation(Operator::And, &equations) }
    }

    /// The problem that each term in `suggestions` equals its value. It has the premises of the evaluator's
    /// problem.
    pub fn make_equation_query(&self, suggestions: &[usize]) -> Query {
        self.make_query(|builder, goal| {
            let equations = self.make_equations(builder, suggestions);
            goal.conjectures.push(builder.push("values", self.dialect, Role::CONJECTURE, equations));
        })
    }

    /// `proof` with the values of `suggestions` in its answer, and a step that derives their equations from
    /// the hypotheses and the premises with the indices `used_premises`.
    pub fn apply_values(&self, proof: &Proof, suggestions: &[usize], used_premises: &[usize]) -> Proof {
        let Proof { mut derivation, mut uses, premise_indices } = proof.clone();
        let mut namer =
            StepNamer::resume(&derivation.document, derivation.steps.iter().map(|step| step.position));
        let mut builder = Builder::resume(Document::clone(&derivation.document), "<answers>");
        let is_input = |&index: &usize| derivation.steps[index].is_input();
        let inputs = (0..derivation.steps.len())
            .filter(is_input)
            .filter(|&index| !derivation.get_statement(index).role.is_conjecture());
        let inputs: FxHashMap<_, _> =
            inputs.map(|index| (derivation.get_statement(index).formula, index)).collect();
        let (last_index, mut parents) = (derivation.steps.len() - 1, Vec::new());
        let premises = used_premises.iter().map(|&index| (self.premises[index], Role::AXIOM));
        for (position, role) in
            premises.chain(self.hypotheses.iter().map(|&position| (position, Role::HYPOTHESIS)))
        {
            let formula =
                builder.bank().import(&self.document.bank, self.document.statement(position).formula);
            parents.push(inputs.get(&formula).copied().unwrap_or_else(|| {
                let step = namer.import_input(&mut builder, &self.document, position, role);
                uses.push(PremiseUse { position: step.position, bindings: Vec::new() });
                derivation.steps.push(step);
                derivation.steps.len() - 1
            }));
        }
        let equations = self.make_equations(&mut builder, suggestions);
        let position = builder.push(&namer.make_numbered_name("value"), self.dialect, Role::PLAIN, equations);
        let inference = Inference::new("evaluate", Status::Consequence, parents);
        derivation.steps.push(Step::new(position, Source::Inference(inference)));
        let order = (0..derivation.steps.len()).filter(|&index| index != last_index).chain([last_index]);
        derivation.steps = select_steps(&derivation.steps, &order.collect::<Vec<_>>());

        let suggestions: FxHashSet<_> = suggestions.iter().collect();
        for tuples in &mut derivation.answers {
            for term in tuples.iter_mut().flatten().flatten() {
                if let Some((_, _, candidate)) =
                    self.candidates.get_full(term).filter(|(index, ..)| suggestions.contains(index))
                {
                    *term = builder.bank().import(&self.document.bank, candidate.value);
                }
            }
            let mut seen = FxHashSet::default();
            tuples.retain(|tuple| seen.insert(tuple.clone()));
        }
        builder.import_needed_declarations(&self.document);
        derivation.document = builder.finish().into();
        Proof { derivation, uses, premise_indices }
    }
}

/// Reads `5`, `(- 5)`, `2.5` or `(/ 5.0 2.0)` as a number of the type `ty`, if TPTP has a numeral for it.
fn read_number(tree: &Tree, node: usize, ty: Type) -> Option<Number> {
    let (is_negative, node) =
        if let Some(&[operand]) = tree.call(node, "-") { (true, operand) } else { (false, node) };
    let read_atom = |node| Some(Number::parse(tree.atom(node)?).ok()?.value);
    let magnitude = match tree.call(node, "/") {
        Some(&[numerator, denominator]) => {
            read_atom(numerator)? / read_atom(denominator).filter(|value| value.numer().bits() > 0)?
        }
        _ => read_atom(node)?,
    };
    let number = Number { ty, value: if is_negative { -magnitude } else { magnitude } };
    Number::parse(&number.text()).is_ok_and(|parsed| parsed == number).then_some(number)
}
