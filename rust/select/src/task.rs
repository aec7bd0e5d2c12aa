//! One problem's goal, and the premises to choose from.
//!
//! The premises are the problem's axioms, and those that it shares with others. A corpus is only training
//! data, unless there are none: then the premises are the corpus's facts in the goal's [scope](crate::scope).

use std::sync::Arc;

use premsel_learn::{FactId, Ranked, Row};
use premsel_logic::SymbolKind;
use premsel_logic::typed::Holds;
use premsel_problem::{Document, Error, Excerpt, Goal, Result, Role};
use rustc_hash::FxHashSet;

use crate::corpus::Fingerprinter;
use crate::matcher::own_fact;
use crate::{Library, Limits, Method, Part, SharedAxioms, Shelf};

#[derive(Clone)]
pub struct Task {
    /// Ranks its premises. It is the shared shelf, unless the goal is a fact of the corpus.
    pub shelf: Arc<Shelf>,
    shared_shelf: Arc<Shelf>,
    /// The fact of the corpus that has the goal's name and formula.
    goal_fact: Option<FactId>,
    /// Holds the goal.
    pub document: Arc<Document>,
    pub goal: Goal,
    /// The shared parts, and last the problem's own.
    parts: Vec<Arc<Part>>,
    /// The index among `parts` of the corpus's facts, and how many of them are in scope.
    corpus_part: Option<(usize, usize)>,
    /// The facts of the shelf that are premises, in the problem's order.
    pub premises: Vec<FactId>,
    /// By fact: whether it is one.
    is_premise: Vec<bool>,
}

/// A task whose premises are all well-typed.
pub struct CheckedTask {
    pub task: Task,
    pub constructs: Holds,
    /// The name of each fact of a library that was left out, with the reason.
    pub unusable_facts: Vec<(String, Error)>,
}

impl Task {
    /// The goal of `document`, with its own axioms and the `shared` ones.
    pub fn new(shelf: &Arc<Shelf>, document: Arc<Document>, shared: &[&SharedAxioms]) -> Result<Self> {
        let goal = document.goal();
        let goal_fact = own_fact(&shelf.scopes.corpus, &document, &goal.conjectures);
        let restricted = goal_fact.map(|fact| shelf.restrict_to(fact).map(Arc::new)).transpose()?;
        let parts = shared.iter().map(|axioms| axioms.get_part(shelf, restricted.as_deref()));
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        let own_shelf = restricted.unwrap_or_else(|| shelf.clone());
        let own_part = own_shelf.part(document.clone(), document.positions(Role::is_premise))?;
        let mut corpus_index = shared.iter().position(|axioms| matches!(axioms, SharedAxioms::Corpus));
        if corpus_index.is_none()
            && own_part.facts.is_empty()
            && parts.iter().all(|part| part.facts.is_empty())
        {
            corpus_index = Some(parts.len());
            parts.push(shelf.get_corpus_part());
        }
        parts.push(Arc::new(own_part));
        Ok(Self::assemble([own_shelf, shelf.clone()], goal_fact, (document, goal), parts, corpus_index))
    }

    /// The corpus's fact `theorem` as the goal. It is for a caller that has rankings of its own.
    pub fn from_fact(shelf: &Arc<Shelf>, theorem: FactId) -> Result<Self> {
        let (corpus, scope) = (&shelf.scopes.corpus, shelf.scopes.resolve(Some(theorem)));
        let hypotheses =
            scope.hypotheses.iter().map(|&fact| corpus.require_statement(fact)).collect::<Result<_>>()?;
        let goal =
            Goal { hypotheses, conjectures: vec![corpus.require_statement(theorem)?], ..Goal::default() };
        let parts = vec![shelf.get_corpus_part()];
        Ok(Self::assemble(
            [shelf.clone(), shelf.clone()],
            Some(theorem),
            (corpus.document.clone(), goal),
            parts,
            Some(0),
        ))
    }

    fn assemble(
        [shelf, shared_shelf]: [Arc<Shelf>; 2],
        goal_fact: Option<FactId>,
        (document, goal): (Arc<Document>, Goal),
        parts: Vec<Arc<Part>>,
        corpus_index: Option<usize>,
    ) -> Self {
        let scope = shared_shelf.scopes.resolve(goal_fact);
        let (mut premises, mut is_premise) = (Vec::new(), vec![false; shelf.corpus().count()]);
        for part in &parts {
            let is_corpus = corpus_index.is_some_and(|index| Arc::ptr_eq(part, &parts[index]));
            let facts = if is_corpus { scope.premises } else { &part.facts };
            premises
                .extend(facts.iter().filter(|fact| !std::mem::replace(&mut is_premise[fact.index()], true)));
        }
        let corpus_part = corpus_index.map(|index| (index, scope.premises.len()));
        Self { shelf, shared_shelf, goal_fact, document, goal, parts, corpus_part, premises, is_premise }
    }

    /// Whether there is a corpus that gives no premise, and has no proof to learn from.
    pub fn is_corpus_idle(&self) -> bool {
        let corpus = &self.shared_shelf.scopes.corpus;
        self.goal_fact.is_none()
            && corpus.count() > 0
            && corpus.proofs.count() == 0
            && !self.premises.is_empty()
            && !self.is_premise[..corpus.count()].contains(&true)
    }

    /// How many of the first facts of `part` are in scope.
    fn count_facts_in_scope(&self, part: &Arc<Part>) -> usize {
        let corpus_part = self.corpus_part.filter(|&(index, _)| Arc::ptr_eq(part, &self.parts[index]));
        corpus_part.map_or(part.facts.len(), |(_, count)| count)
    }

    /// The position in `part` of the statement of `fact`. On a shelf of the goal's own, the ids of the
    /// corpus's later facts belong to other statements.
    fn find_position(&self, part: &Arc<Part>, fact: FactId) -> Option<u32> {
        let is_corpus = self.corpus_part.is_some_and(|(index, _)| Arc::ptr_eq(part, &self.parts[index]));
        part.position(fact).filter(|_| !is_corpus || self.goal_fact.is_none_or(|goal| fact < goal))
    }

    pub fn is_premise(&self, fact: FactId) -> bool {
        self.is_premise.get(fact.index()).is_some_and(|&is_premise| is_premise)
    }

    /// The statements that are ranked as this fact. Two parts can have one each, which need not be the same.
    pub fn statements(&self, premise: FactId) -> impl Iterator<Item = (&Arc<Document>, u32)> {
        self.parts.iter().filter_map(move |part| Some((&part.document, self.find_position(part, premise)?)))
    }

    /// A premise's name in the problem.
    pub fn name(&self, premise: FactId) -> String {
        match self.statements(premise).next() {
            Some((document, position)) => document.name(position).into(),
            None => self.shelf.corpus().name(premise).into(),
        }
    }

    /// The files that the goal and the premises were read from.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| part.document.files())
    }

    fn declaring(&self) -> impl Iterator<Item = &Arc<Part>> {
        self.parts.iter().filter(|part| part.has_declarations)
    }

    /// Refuses an ill-typed problem. Of a library's facts, it leaves out those that serve only for ranking.
    pub fn check(&self) -> Result<CheckedTask> {
        let mut checked =
            CheckedTask { task: self.clone(), constructs: Holds::empty(), unusable_facts: Vec::new() };
        for (index, part) in self.parts.iter().enumerate() {
            let others = self.declaring().filter(|other| !Arc::ptr_eq(other, part));
            let others: Vec<_> = others.map(|other| &*other.document).collect();
            let goal = self.goal.statements().filter(|_| Arc::ptr_eq(&part.document, &self.document));
            let fact_count = self.count_facts_in_scope(part);
            let is_library = self.shared_shelf.is_from_library
                && self.corpus_part.is_some_and(|(corpus_index, _)| corpus_index == index);
            checked.constructs |= match part.check(fact_count, goal, &others) {
                Err(_) if is_library => {
                    let (constructs, errors) = part.find_unusable_facts(fact_count, &others);
                    for (fact, error) in errors {
                        checked.task.is_premise[fact.index()] = false;
                        checked.unusable_facts.push((self.name(fact), error));
                    }
                    constructs
                }
                result => result?,
            };
        }
        let Task { premises, is_premise, .. } = &mut checked.task;
        premises.retain(|fact| is_premise[fact.index()]);
        Ok(checked)
    }

    /// A hash of the documents that the goal and the premises come from.
    pub fn compute_digest(&self) -> u128 {
        let digests: Vec<_> = self.parts.iter().map(|part| part.get_digest()).collect();
        xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&digests))
    }

    /// A document with the goal and some premises, and their positions there.
    pub fn problem(&self, premises: &[FactId]) -> Result<(Arc<Document>, Goal, Vec<u32>)> {
        if let Some(&lacking) = premises.iter().find(|&&premise| self.statements(premise).next().is_none()) {
            self.shelf.corpus().require_statement(lacking)?;
        }
        let statements = premises.iter().flat_map(|&premise| self.statements(premise));
        if self.parts.len() == 1 {
            return Ok((self.document.clone(), self.goal.clone(), statements.map(|it| it.1).collect()));
        }
        let mut document = Document::default();
        let mut import =
            |positions: &[u32]| positions.iter().map(|&it| document.import(&self.document, it)).collect();
        let goal = Goal {
            hypotheses: import(&self.goal.hypotheses),
            conjectures: import(&self.goal.conjectures),
            negated_conjectures: import(&self.goal.negated_conjectures),
        };
        let positions = statements.map(|(source, position)| document.import(source, position)).collect();
        document
            .import_needed_declarations(&self.declaring().map(|part| &*part.document).collect::<Vec<_>>());
        Ok((document.into(), goal, positions))
    }

    /// See [`Excerpt::lonely_symbols`].
    pub fn lonely_symbols(&self) -> Vec<String> {
        let Some((own, shared)) = self.parts.split_last() else { return Vec::new() };
        let premises: Vec<_> = own.facts.iter().filter_map(|&fact| own.position(fact)).collect();
        let mut lonely =
            Excerpt { document: &self.document, goal: &self.goal, premises: &premises }.lonely_symbols();
        lonely.retain(|name| {
            shared.iter().all(|part| part.document.bank.symbols.find(SymbolKind::Plain, name).is_none())
        });
        lonely
    }

    pub fn goal_features(&self, library: &Library) -> Row {
        let tags = self.goal_fact.into_iter().flat_map(|fact| self.shared_shelf.scopes.corpus.tags_of(fact));
        let tags: Vec<_> = tags.map(|(text, weight)| (text.to_owned(), weight)).collect();
        library.features().goal(Some((&self.document, &self.goal.statements().collect::<Vec<_>>())), &tags)
    }

    /// Ranks with the shelf's selector, or with another on the same features. Copies of a formula count
    /// once. If there are `seeds`, they stand in for the goal.
    pub fn rank(&self, other: Option<&Method>, count: usize, seeds: &[FactId]) -> Result<Vec<Ranked>> {
        if self.goal.statements().next().is_none() && seeds.is_empty() {
            let cause =
                "the problem has no conjecture, negated conjecture or hypothesis to choose premises for";
            return Err(Error::in_file(self.document.file(), cause));
        }
        let library = self.shelf.library();
        let (corpus, other) = (library.corpus(), other.map(|method| method.ready_for(library.features())));
        let positions: Vec<_> = seeds.iter().filter_map(|&seed| corpus.statement(seed)).collect();
        let goal = match seeds {
            [] => self.goal_features(&library),
            _ => library.features().goal(Some((&corpus.document, &positions)), &[]),
        };
        let rank = |count, visible| {
            let limits = Limits { count, visible, ..Limits::default() };
            library.rank_with(other.as_ref().unwrap_or(library.ranker()), &goal, &limits)
        };
        // Some spare premises make up for the usual few copies, without a look at the whole library.
        let asked = count.saturating_add(count / 4 + 1);
        let mut ranking = rank(asked, (self.premises.len() < corpus.count()).then(|| self.premises.clone()))?;
        let (ranked, mut is_new) = (ranking.len(), self.first_copies());
        ranking.retain(|premise| is_new(premise.fact));
        if ranking.len() < count && ranked == asked {
            let others = self.premises.iter().copied().filter(|&premise| is_new(premise));
            ranking = rank(count, Some(ranking.iter().map(|premise| premise.fact).chain(others).collect()))?;
        }
        ranking.truncate(count);
        Ok(ranking)
    }

    /// Tells whether a premise says something that none asked about before did, whatever its variables
    /// are called.
    fn first_copies(&self) -> impl FnMut(FactId) -> bool {
        let mut fingerprinters: Vec<_> =
            self.parts.iter().map(|part| Fingerprinter::new(&part.document)).collect();
        let mut seen = FxHashSet::default();
        move |premise| {
            let mut parts = self.parts.iter().zip(&mut fingerprinters);
            let key = parts.find_map(|(part, fingerprinter)| {
                let position = self.find_position(part, premise)?;
                Some((fingerprinter.of(position), part.document.statement(position).dialect.is_typed()))
            });
            key.is_none_or(|key| seen.insert(key))
        }
    }

    /// The fact with a name in the problem.
    pub fn find(&self, name: &str) -> Option<FactId> {
        self.parts
            .iter()
            .find_map(|part| part.find(name).filter(|&fact| self.find_position(part, fact).is_some()))
    }

    /// Those of some names that different formulas have, within one of its files or across them.
    pub fn shared_names(&self, mut names: Vec<String>) -> Vec<String> {
        let within: Vec<_> = self.parts.iter().map(|part| part.document.shared_names()).collect();
        names.retain(|name| {
            let numbers = self.parts.iter().map(|part| part.document.name_number(name));
            numbers.clone().flatten().count() > 1
                || numbers.zip(&within).any(|(number, shared)| number.is_some_and(|it| shared.contains(&it)))
        });
        names
    }

    /// Has the shared shelf learn that the goal follows from the premises with the names `used`.
    pub fn record_proof(&self, used: &[String]) -> Result<()> {
        let premises = used.iter().filter_map(|name| self.find(name)).collect();
        match (self.goal_fact, self.goal.conjectures.first().or(self.goal.negated_conjectures.first())) {
            (Some(fact), _) => self.shared_shelf.learn_fact(fact, premises),
            (None, Some(&theorem)) => self.shared_shelf.learn(&self.document, theorem, premises)?,
            (None, None) => {}
        }
        Ok(())
    }
}
