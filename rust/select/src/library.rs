//! A live library: it gains facts and proofs, answers queries, and goes back to checkpoints.

use std::ops::Range;
use std::sync::Arc;

use premsel_learn::explain::{Explanation, explain};
use premsel_learn::{Extent, FactId, Query, Ranked, Ranker, Row};
use premsel_problem::{Error, Result, Role, find_type_error};

use crate::corpus::{CorpusSize, check_weights};
use crate::{Corpus, Features, Method};

/// What a query may return.
#[derive(Default)]
pub struct Limits {
    pub count: usize,
    /// `None` is all facts.
    pub visible: Option<Vec<FactId>>,
    /// These come first, in order, visible or not.
    pub forced: Vec<FactId>,
    pub banned: Vec<FactId>,
    /// Runs of facts that are not visible.
    pub hidden: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pub number: u64,
    pub corpus: CorpusSize,
}

#[derive(Clone)]
pub struct Library {
    pub method: Method,
    features: Features,
    ranker: Ranker,
    pub(crate) checkpoints: Vec<Checkpoint>,
    pub(crate) checkpoints_made: u64,
}

impl Library {
    pub fn new(corpus: Arc<Corpus>, method: &Method) -> Result<Self> {
        Features::check_families(&corpus, &method.families)?;
        Ok(Self::unchecked(corpus, method))
    }

    /// See [`Features::unchecked`].
    pub(crate) fn unchecked(corpus: Arc<Corpus>, method: &Method) -> Self {
        let features = Features::unchecked(corpus, &method.families, false);
        let ranker = method.learn(&features);
        Self::learned(method.clone(), features, ranker)
    }

    /// `ranker` has learned `features`.
    pub(crate) fn learned(method: Method, features: Features, mut ranker: Ranker) -> Self {
        ranker.take_model(&method.blank());
        Self { method, features, ranker, checkpoints: Vec::new(), checkpoints_made: 0 }
    }

    pub fn corpus(&self) -> &Arc<Corpus> {
        &self.features.corpus
    }

    pub fn features(&self) -> &Features {
        &self.features
    }

    pub fn ranker(&self) -> &Ranker {
        &self.ranker
    }

    /// Learns what `grow` adds to the corpus. If that fails, it must leave the corpus as it was.
    pub fn change<T>(&mut self, grow: impl FnOnce(&mut Corpus) -> Result<T>) -> Result<T> {
        let result = grow(Arc::make_mut(&mut self.features.corpus))?;
        self.learn_new_data();
        Ok(result)
    }

    /// As [`change`](Self::change), but it refuses new statements and declarations that are ill-typed.
    pub fn change_checked(&mut self, grow: impl FnOnce(&mut Corpus) -> Result<()>) -> Result<()> {
        self.change(|corpus| {
            let size = corpus.size();
            grow(corpus)?;
            let positions = size.document.statements as u32..corpus.document.statements().len() as u32;
            let error = find_type_error(&corpus.document, positions);
            error.map_or(Ok(()), Err).inspect_err(|_| corpus.truncate(size))
        })
    }

    fn learn_new_data(&mut self) {
        self.features.catch_up(false);
        self.ranker.advance(self.features.data(), self.features.data().extent());
    }

    pub(crate) fn add_proofs(&mut self, proofs: &[(FactId, Vec<FactId>)]) {
        let corpus = Arc::make_mut(&mut self.features.corpus);
        proofs.iter().for_each(|(theorem, premises)| corpus.proofs.push(*theorem, premises.clone()));
        self.learn_new_data();
    }

    /// Learns or forgets facts until it has those of `prefix`. Both corpora are prefixes of the same one.
    pub(crate) fn switch_prefix(&mut self, prefix: Arc<Corpus>) {
        let is_shorter = prefix.count() < self.corpus().count();
        if is_shorter {
            self.ranker.retreat(
                self.features.data(),
                Extent { facts: prefix.count(), proofs: prefix.proofs.count() },
            );
        }
        self.features.corpus = prefix;
        if is_shorter { self.features.truncate() } else { self.learn_new_data() }
    }

    pub fn checkpoint(&mut self) -> u64 {
        self.checkpoint_at(self.corpus().size())
    }

    /// `corpus` is no smaller than at the last checkpoint.
    pub(crate) fn checkpoint_at(&mut self, corpus: CorpusSize) -> u64 {
        self.checkpoints_made += 1;
        self.checkpoints.push(Checkpoint { number: self.checkpoints_made, corpus });
        self.checkpoints_made
    }

    /// Forgets all since a checkpoint, later checkpoints too. The checkpoint itself stays.
    pub fn rollback(&mut self, number: u64) -> Result<()> {
        let place = self.checkpoints.binary_search_by_key(&number, |checkpoint| checkpoint.number);
        let place = place.map_err(|_| {
            Error::Request(format!("checkpoint {number} was never made, or a rollback went past it"))
        })?;
        let corpus = self.checkpoints[place].corpus;
        self.checkpoints.truncate(place + 1);
        self.ranker.retreat(self.features.data(), Extent { facts: corpus.facts, proofs: corpus.proofs });
        Arc::make_mut(&mut self.features.corpus).truncate(corpus);
        self.features.truncate();
        Ok(())
    }

    /// The features of a goal given as TPTP, as tags, or both.
    pub fn goal(&self, text: Option<&str>, tags: &[(String, f32)]) -> Result<Row> {
        check_weights(tags)?;
        let document = text
            .map(|text| premsel_tptp::parse_statements_or_formula(text, "", Role::CONJECTURE))
            .transpose()?;
        let positions = document
            .iter()
            .flat_map(|document| document.positions(|role| role != Role::TYPE))
            .collect::<Vec<_>>();
        Ok(self.features.goal(document.as_ref().map(|document| (document, &positions[..])), tags))
    }

    pub fn rank(&self, goal: &Row, limits: &Limits) -> Result<Vec<Ranked>> {
        self.rank_with(&self.ranker, goal, limits)
    }

    /// `ranker` has learned this library's features, or [needs only an index](Ranker::needs_only_index).
    pub(crate) fn rank_with(&self, ranker: &Ranker, goal: &Row, limits: &Limits) -> Result<Vec<Ranked>> {
        let Limits { count, visible, forced, banned, hidden } = limits;
        let is_limited = visible.is_some() || !forced.is_empty() || !banned.is_empty() || !hidden.is_empty();
        let mut allowed =
            if is_limited { vec![visible.is_none(); self.corpus().count()] } else { Vec::new() };
        hidden.iter().for_each(|run| allowed.get_mut(run.clone()).unwrap_or_default().fill(false));
        visible.iter().flatten().chain(forced).for_each(|fact| allowed[fact.index()] = true);
        banned.iter().for_each(|fact| allowed[fact.index()] = false);
        if let Some(&both) = forced.iter().find(|fact| !allowed[fact.index()]) {
            return Err(Error::Request(format!("`{}` is both forced and banned", self.corpus().name(both))));
        }
        let forced: Vec<_> =
            forced.iter().filter(|fact| std::mem::take(&mut allowed[fact.index()])).collect();
        let query = Query {
            goal: goal.sample(),
            count: count.saturating_sub(forced.len()),
            allowed: is_limited.then_some(&allowed),
        };
        let ranking = ranker.rank_from(self.ranker.knowledge(self.features.data()), &query);
        let score = ranking.first().map_or(1.0, |best| best.score.max(1.0));
        Ok(forced.into_iter().take(*count).map(|&fact| Ranked { fact, score }).chain(ranking).collect())
    }

    pub fn explain(&self, goal: &Row, premise: FactId, limit: usize) -> Explanation {
        explain(self.ranker.knowledge(self.features.data()), goal.sample(), premise, limit)
    }
}
