//! Learners that rank premises. They see facts as rows of feature ids, and proofs as lists of facts.
//!
//! ```
//! use premsel_learn::{Data, FactId, FeatureId, FeatureRows, Marks, Proofs, Query, Ranker, Row, Selector};
//!
//! let row = |features: &[u32]| Row::new(features.iter().map(|&id| (FeatureId(id), Marks::SYMBOL, 1.0)).collect());
//! let (mut rows, mut proofs) = (FeatureRows::default(), Proofs::default());
//! for features in [&[0][..], &[1], &[2, 3]] {
//!     rows.push(row(features).sample());
//! }
//! proofs.push(FactId(2), vec![FactId(0)]);
//!
//! let data = Data { rows: &rows, proofs: &proofs };
//! let mut ranker = Ranker::new(&Selector::Knn(Default::default()), None)?;
//! ranker.advance(data, data.extent());
//!
//! // The goal is like fact 2, whose proof used fact 0.
//! let goal = row(&[3]);
//! let ranking = ranker.rank(data, &Query { goal: goal.sample(), count: 2, allowed: None });
//! assert_eq!(ranking.iter().map(|ranked| ranked.fact.0).collect::<Vec<_>>(), [0, 2]);
//! # Ok::<(), String>(())
//! ```

pub mod bayes;
pub mod boost;
mod caution;
mod data;
pub mod explain;
pub mod forest;
pub mod fusion;
mod index;
pub mod knn;
pub mod mepo;
pub mod metrics;
mod ranker;
mod ranking;
pub mod sine;
mod tally;
pub mod walk;

pub use data::{Data, Extent, FactId, FeatureId, FeatureRows, Marks, ProofId, Proofs, Row, Sample, WordId};
pub use index::Knowledge;
pub use ranker::{Ranker, Selector};
pub use ranking::{Query, Ranked};
