//! The weights of `boost`: the trees of each stage.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::meetings;
use super::reach::{self, Reach};
use super::signals::{self, Codes, WIDTHS};
use super::trees::{self, BLOCK, Tree};

/// The theorems that weights were fitted on, each as a hash of its name and one of its statement.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fitted(Vec<(u64, Option<u64>)>);

impl Fitted {
    pub fn extend(&mut self, theorems: impl IntoIterator<Item = (u64, Option<u64>)>) {
        self.0.extend(theorems);
        self.0.sort_unstable();
        self.0.dedup();
    }

    /// A theorem that is known only by its features can be told only by its name.
    pub fn holds(&self, name: u64, statement: impl Fn() -> Option<u64>) -> bool {
        let namesakes =
            self.0[self.0.partition_point(|it| it.0 < name)..].iter().take_while(|it| it.0 == name);
        namesakes
            .map(|it| it.1.zip(statement()))
            .any(|both| both.is_none_or(|(fitted, given)| fitted == given))
    }
}

/// While it is being fitted, a model may have only the first few stages.
#[derive(Clone, Default)]
pub struct Model {
    stages: Vec<Vec<Tree>>,
    pub fitted: Fitted,
    /// Only the trees of release 0.1 read the signals of [`meetings`].
    reads_meetings: bool,
}

impl Model {
    /// The trees number their signals as this version does.
    pub fn new(stages: Vec<Vec<Tree>>) -> Result<Self, String> {
        let is_sound = |(trees, width): (&Vec<Tree>, usize)| trees.iter().all(|tree| tree.is_valid(width));
        if stages.len() > WIDTHS.len() || !stages.iter().zip(WIDTHS).all(is_sound) {
            return Err(format!(
                "the weights hold a malformed tree, or one of over {} leaves",
                trees::MAX_LEAVES
            ));
        }
        let names = signals::names();
        let mut splits = stages.iter().flatten().flat_map(|tree| &tree.splits);
        let reads_meetings =
            splits.any(|split| meetings::SIGNALS.contains(&names[usize::from(split.signal)]));
        Ok(Self { stages, fitted: Fitted::default(), reads_meetings })
    }

    /// The trees number their signals by a list of names, which may be that of an older version.
    pub fn with_signals(names: &[String], mut stages: Vec<Vec<Tree>>) -> Result<Self, String> {
        let current = signals::names();
        let places: Vec<_> = names.iter().map(|name| current.iter().position(|it| it == name)).collect();
        for split in stages.iter_mut().flatten().flat_map(|tree| &mut tree.splits) {
            let signal = usize::from(split.signal);
            let Some(&Some(place)) = places.get(signal) else {
                let name = names.get(signal).map_or("", String::as_str);
                return Err(format!(
                    "the weights read the signal `{name}`, which this version does not compute"
                ));
            };
            split.signal = place as u8;
        }
        Self::new(stages)
    }

    pub fn stages(&self) -> &[Vec<Tree>] {
        &self.stages
    }

    pub(super) fn reach(&self) -> &'static Reach {
        if self.reads_meetings { &reach::RELEASE_0_1 } else { &reach::CURRENT }
    }

    pub fn is_complete(&self) -> bool {
        self.stages.len() == WIDTHS.len()
    }

    /// What a stage adds to each row's log-odds. A stage that is not fitted yet gives zeros.
    pub fn evaluate(&self, stage: usize, rows: &[Codes]) -> Vec<f32> {
        let trees = self.stages.get(stage).map_or(&[][..], Vec::as_slice);
        let mut sums = vec![0.0; rows.len()];
        sums.par_chunks_mut(BLOCK).zip(rows.par_chunks(BLOCK)).for_each(|(sums, rows)| {
            sums.copy_from_slice(&trees::evaluate(trees, rows, WIDTHS[stage])[..rows.len()]);
        });
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boost::trees::Split;

    #[test]
    fn trees_find_their_signals_by_name() {
        let split = Split { signal: 1, threshold: 9, left: 0, right: 1 };
        let stages = || vec![vec![Tree { splits: vec![split], leaves: vec![-1.0, 1.0] }]];
        let model = Model::with_signals(&["unused".into(), "uses".into()], stages()).unwrap();
        let mut rows = [[0; WIDTHS[2]]; 2];
        rows[1][signals::names().iter().position(|&name| name == "uses").unwrap()] = 10;
        assert_eq!(model.evaluate(0, &rows), [-1.0, 1.0]);
        assert!(Model::with_signals(&["uses".into(), "unknown".into()], stages()).is_err());
    }
}
