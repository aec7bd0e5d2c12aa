//! Sparse naive Bayes: how likely is a premise, given each of the goal's features?
//!
//! A premise with `uses` proofs, `together` of them for theorems that have feature f, scores
//!
//! ```text
//! prior * ln(own + uses)
//!   + the sum, over the goal's features that it has or has met, of
//!         idf(f) * (hit + ln((together + own if it has f) / (own + uses)))
//!   - absent * (the number of its own features that the goal lacks)
//! ```
//!
//! Only pairs that have met are stored, under their feature, so a query reads nothing else.

use bytemuck::{Pod, Zeroable};
use premsel_store::raw;
use serde::{Deserialize, Serialize};

use crate::index::ln;
use crate::ranking::Best;
use crate::{Data, FactId, Knowledge, ProofId, Query, Ranked};

/// The defaults gave the best cover100 on the `train` lists of mizar40, metamath and hol4-grunge.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A fact counts as this many proofs of itself.
    pub own: usize,
    pub prior: f32,
    pub hit: f32,
    pub absent: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self { own: 1000, prior: 30.0, hit: 19.6, absent: 10.0 }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Meeting {
    premise: FactId,
    /// Twice the number of proofs, plus one if the premise has the feature itself.
    tally: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Meetings(#[serde(with = "raw")] Vec<Meeting>);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bayes {
    options: Options,
    /// By feature, in order of premise.
    meetings: Vec<Meetings>,
}

impl Bayes {
    pub fn new(options: Options) -> Result<Self, String> {
        crate::ranker::within("own", options.own, 1, 1_000_000)?;
        for (name, value) in [("prior", options.prior), ("hit", options.hit), ("absent", options.absent)] {
            crate::ranker::within(name, value, 0.0, 1e6)?;
        }
        Ok(Self { options, meetings: Vec::new() })
    }

    /// Counts a proof in, or out again.
    pub fn count(&mut self, data: Data, proof: ProofId, change: i32) {
        for &feature in data.rows.get(data.proofs.theorem(proof)).features {
            if self.meetings.len() <= feature.index() {
                self.meetings.resize_with(feature.index() + 1, Meetings::default);
            }
            let meetings = &mut self.meetings[feature.index()].0;
            let mut place = 0;
            for &premise in data.proofs.premises(proof) {
                place += meetings[place..].partition_point(|meeting| meeting.premise < premise);
                if meetings.get(place).is_none_or(|meeting| meeting.premise != premise) {
                    meetings.insert(
                        place,
                        Meeting { premise, tally: data.rows.get(premise).has(feature).into() },
                    );
                }
                meetings[place].tally = meetings[place].tally.wrapping_add_signed(2 * change);
                if meetings[place].tally < 2 {
                    meetings.remove(place);
                }
            }
        }
    }

    pub fn rank(&self, known: Knowledge, query: &Query) -> Vec<Ranked> {
        let Options { own, prior, hit, absent } = self.options;
        // By premise: its evidence without the denominators, and the IDF that those are to get.
        let mut sums = vec![(0.0f32, 0.0f32); known.facts()];
        let ln_own = ln(own);
        for (feature, weight) in known.known(query.goal) {
            let idf = weight * known.idf(feature);
            for holder in known.holders(feature) {
                let (evidence, mass) = &mut sums[holder.index()];
                (*evidence, *mass) = (*evidence + idf * (hit + ln_own) + absent, *mass + idf);
            }
            for meeting in self.meetings.get(feature.index()).map_or(&[][..], |meetings| &meetings.0) {
                let ((evidence, mass), together) =
                    (&mut sums[meeting.premise.index()], meeting.tally as usize / 2);
                match meeting.tally % 2 {
                    0 => (*evidence, *mass) = (*evidence + idf * (hit + ln(together)), *mass + idf),
                    _ => *evidence += idf * (ln(together + own) - ln_own),
                }
            }
        }
        let mut best = Best::new(query.count, f32::MIN);
        for (fact, &(evidence, mass)) in sums.iter().enumerate().rev() {
            let fact = FactId::new(fact);
            if query.allows(fact) {
                let lacking = absent * known.sample(fact).features.len() as f32;
                best.offer(fact, evidence + (prior - mass) * ln(own + known.users(fact).len()) - lacking);
            }
        }
        best.sorted()
    }
}
