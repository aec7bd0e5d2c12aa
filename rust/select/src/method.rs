//! A selector, and the features that it runs on.

use std::sync::Arc;

use premsel_learn::boost::Model;
use premsel_learn::{Ranker, Selector};
use premsel_problem::{Error, Result};

use crate::{Family, Features, weights};

#[derive(Clone)]
pub struct Method {
    pub selector: Selector,
    pub families: Vec<Family>,
    /// The user's own weights for `boost`.
    pub weights: Option<Arc<Model>>,
    /// A selector that has learned nothing yet.
    blank: Ranker,
}

impl Method {
    /// Without `weights`, `boost` has those that ship with premsel.
    pub fn new(
        selector: Selector,
        families: Option<Vec<Family>>,
        weights: Option<Arc<Model>>,
    ) -> Result<Self> {
        let members = selector.members();
        let reads_symbols = |member: &Selector| matches!(member, Selector::Sine(_) | Selector::Mepo(_));
        let default = if members.iter().all(reads_symbols) {
            vec![Family::Sym, Family::Tag]
        } else {
            Family::DEFAULT.to_vec()
        };
        let mut families = families.unwrap_or(default);
        if members.iter().any(reads_symbols) && !families.contains(&Family::Sym) {
            families.insert(0, Family::Sym);
        }
        let has_boost = members.iter().any(|member| matches!(member, Selector::Boost(_)));
        let model = has_boost.then(|| weights.clone().unwrap_or_else(weights::shipped));
        let blank = Ranker::new(&selector, model.as_ref()).map_err(Error::Request)?;
        Ok(Self {
            blank,
            selector,
            families,
            weights: weights.filter(|own| has_boost && !weights::is_shipped(own)),
        })
    }

    /// The weights that `boost` ranks with, if it is a member.
    pub fn get_model(&self) -> Option<Arc<Model>> {
        let has_boost = self.selector.members().iter().any(|member| matches!(member, Selector::Boost(_)));
        has_boost.then(|| self.weights.clone().unwrap_or_else(weights::shipped))
    }

    pub fn blank(&self) -> Ranker {
        self.blank.clone()
    }

    /// A ranker to [use on the index](Ranker::rank_from) of another that has learned these features.
    pub fn ready_for(&self, features: &Features) -> Ranker {
        if self.blank.needs_only_index() { self.blank() } else { self.learn(features) }
    }

    pub fn learn(&self, features: &Features) -> Ranker {
        let mut ranker = self.blank();
        ranker.advance(features.data(), features.data().extent());
        ranker
    }
}
