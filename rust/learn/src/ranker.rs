//! A selector's settings, and the selector once it has learned.

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bayes::Bayes;
use crate::forest::Forest;
use crate::fusion::Mean;
use crate::index::Index;
use crate::ranking::pad;
use crate::{Data, Extent, Knowledge, ProofId, Query, Ranked, bayes, boost, forest, knn, mepo, sine};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Selector {
    Knn(knn::Options),
    Bayes(bayes::Options),
    Forest(forest::Options),
    Sine(sine::Options),
    Mepo(mepo::Options),
    Boost(boost::Options),
    Fusion { members: Vec<Selector>, mean: Mean },
}

impl Selector {
    /// Itself, unless it is a fusion.
    pub fn members(&self) -> &[Self] {
        if let Self::Fusion { members, .. } = self { members } else { std::slice::from_ref(self) }
    }
}

pub(crate) fn within<T: PartialOrd + Display>(name: &str, value: T, least: T, most: T) -> Result<(), String> {
    match value >= least && value <= most {
        true => Ok(()),
        false => Err(format!("`{name}` must be between {least} and {most}, not {value}")),
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Learner {
    Knn(knn::Options),
    Bayes(Bayes),
    Forest(Forest),
    Sine(sine::Options),
    Mepo(mepo::Options),
    /// The model is no part of what was learned, so it is not saved with that.
    Boost(boost::Options, #[serde(skip)] Arc<boost::Model>),
}

impl Learner {
    fn new(selector: &Selector, model: Option<&Arc<boost::Model>>) -> Result<Self, String> {
        Ok(match *selector {
            Selector::Knn(options) => options.check().map(|()| Self::Knn(options))?,
            Selector::Bayes(options) => Self::Bayes(Bayes::new(options)?),
            Selector::Forest(options) => Self::Forest(Forest::new(options)?),
            Selector::Sine(options) => {
                within("tolerance", options.tolerance, 1.0, 1e9).map(|()| Self::Sine(options))?
            }
            Selector::Mepo(options) => {
                within("pass_mark", options.pass_mark, 0.0, 1.0)?;
                within("convergence", options.convergence, 1.0, 1e9).map(|()| Self::Mepo(options))?
            }
            Selector::Boost(options) => {
                options.check()?;
                Self::Boost(options, model.ok_or("`boost` needs weights")?.clone())
            }
            Selector::Fusion { .. } => return Err("a fusion cannot hold another".into()),
        })
    }

    fn rank(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let mut ranking = match self {
            Self::Knn(options) => options.rank(known, query),
            Self::Bayes(bayes) => bayes.rank(known, query),
            Self::Forest(forest) => forest.rank(known, query),
            Self::Sine(options) => options.rank(known, query),
            Self::Mepo(options) => options.rank(known, query),
            Self::Boost(options, model) => boost::rank(options, model, known, query),
        };
        // What SInE and MePo leave out is part of their answer, unless they leave out everything.
        if ranking.is_empty() || !matches!(self, Self::Sine(_) | Self::Mepo(_)) {
            pad(&mut ranking, query, known.facts());
        }
        ranking
    }
}

/// A selector that has learned a prefix of some [`Data`]. Every call must get that same data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ranker {
    index: Index,
    /// One, or the members of a fusion.
    learners: Vec<Learner>,
    mean: Mean,
}

impl Ranker {
    /// Only `boost` needs the model.
    pub fn new(selector: &Selector, model: Option<&Arc<boost::Model>>) -> Result<Self, String> {
        let members = selector.members();
        let mean = if let Selector::Fusion { mean, .. } = selector { *mean } else { Mean::Harmonic };
        within("the number of fused selectors", members.len(), 1, 64)?;
        let learners = members.iter().map(|member| Learner::new(member, model)).collect::<Result<_, _>>()?;
        Ok(Self { index: Index::default(), learners, mean })
    }

    /// Gives a ranker that was loaded the model of a blank one for the same selector.
    pub fn take_model(&mut self, blank: &Self) {
        for (learner, blank) in self.learners.iter_mut().zip(&blank.learners) {
            if let (Learner::Boost(_, model), Learner::Boost(_, given)) = (learner, blank) {
                *model = given.clone();
            }
        }
    }

    pub fn knowledge<'a>(&'a self, data: Data<'a>) -> Knowledge<'a> {
        Knowledge { data, index: &self.index }
    }

    pub fn forest(&self) -> Option<&Forest> {
        self.learners
            .iter()
            .find_map(|learner| if let Learner::Forest(forest) = learner { Some(forest) } else { None })
    }

    /// Learns up to `to`. The proofs up to there may name only the facts up to there.
    pub fn advance(&mut self, data: Data, to: Extent) {
        let from = self.index.extent;
        self.index.advance(data, to);
        for learner in &mut self.learners {
            match learner {
                Learner::Bayes(bayes) => {
                    (from.proofs..to.proofs).for_each(|it| bayes.count(data, ProofId::new(it), 1))
                }
                Learner::Forest(forest) => forest.learn(Knowledge { data, index: &self.index }, from),
                _ => {}
            }
        }
    }

    /// Forgets all that was learned after `to`.
    pub fn retreat(&mut self, data: Data, to: Extent) {
        let from = self.index.extent;
        self.index.retreat(data, to);
        for learner in self.learners.iter_mut().filter(|_| from != to) {
            match learner {
                Learner::Bayes(bayes) => {
                    (to.proofs..from.proofs).for_each(|it| bayes.count(data, ProofId::new(it), -1))
                }
                Learner::Forest(forest) => {
                    forest.learn(Knowledge { data, index: &self.index }, Extent::default())
                }
                _ => {}
            }
        }
    }

    /// At most `query.count` premises, best first.
    pub fn rank(&self, data: Data, query: &Query) -> Vec<Ranked> {
        self.rank_from(self.knowledge(data), query)
    }

    /// Whether all that it learns is in its index, so that it can [rank from](Self::rank_from) another's.
    pub fn needs_only_index(&self) -> bool {
        !self.learners.iter().any(|learner| matches!(learner, Learner::Bayes(_) | Learner::Forest(_)))
    }

    pub fn rank_from(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let count = query.count.min(known.facts());
        match &self.learners[..] {
            _ if count == 0 => Vec::new(),
            [single] => single.rank(known, &Query { count, ..*query }),
            members => {
                let rank_members = |count| {
                    members.iter().map(|member| member.rank(known, &Query { count, ..*query })).collect()
                };
                self.mean.fuse_selectors(rank_members, known.facts(), count)
            }
        }
    }
}
