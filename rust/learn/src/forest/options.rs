use serde::{Deserialize, Serialize};

use crate::fusion::Mean;
use crate::knn;
use crate::ranker::within;

macro_rules! choice {
    ($(#[$attribute:meta])* $name:ident { $($(#[$inner:meta])* $variant:ident),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$inner])* $variant),* }
    };
}

choice!(Sampling {
    /// Each sample draws `frequency` trees, with replacement.
    SamplesDrawTrees,
    /// Each tree draws its share with replacement, so it holds a sample a Poisson number of times.
    TreesDrawSamples,
});

choice!(Update {
    /// Revises just the splits that new samples change, which gives the trees of a rebuild.
    Incremental,
    /// A tree that draws a new sample draws its whole bag again.
    Bagging,
    Rebuild,
    /// Leaves split, and a split is never revised.
    Online,
});

choice!(
    /// The least samples in a leaf, as a function of those in the tree.
    LeafSize { Log, Sqrt, Constant }
);

choice!(Criterion { Evenness, Gini });

choice!(Paths { Single, Multi });

choice!(
    /// What a wrong turn costs, by its depth.
    DepthWeight { Constant, Inverse, Ascending, Descending }
);

choice!(Leaves {
    KnnIdf,
    Knn,
    /// Every sample votes alike, whatever its features.
    Vote,
});

/// The defaults beat k-NN by the widest margin on the `train` lists. Each tree holds every fact, so none
/// lacks the nearest neighbours, and more than two of them add next to nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub trees: usize,
    /// How many times the forest holds each sample.
    pub frequency: f64,
    pub sampling: Sampling,
    pub update: Update,
    pub leaf_size: LeafSize,
    /// Leaves are made larger where a tree could otherwise have more than this many; 0 is no bound.
    pub most_leaves: u32,
    pub criterion: Criterion,
    /// n_R: a split is chosen among this many random features; 0 is all.
    pub random_features: usize,
    /// n_sigma: only this many, the most even, are tried for Gini impurity.
    pub preselected: usize,
    /// A node is examined again only after this many new samples.
    pub resplit_after: u32,
    /// After this many facts, the tree with the worst out-of-bag error starts again; 0 is never.
    pub discard_every: usize,
    pub paths: Paths,
    pub depth_weight: DepthWeight,
    /// The least weight of a wrong turn.
    pub least_weight: f32,
    pub leaves: Leaves,
    pub knn: knn::Options,
    pub mean: Mean,
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            trees: 2,
            frequency: 24.0,
            sampling: Sampling::SamplesDrawTrees,
            update: Update::Incremental,
            leaf_size: LeafSize::Log,
            most_leaves: 16_384,
            criterion: Criterion::Evenness,
            random_features: 0,
            preselected: 16,
            resplit_after: 1,
            discard_every: 0,
            paths: Paths::Multi,
            depth_weight: DepthWeight::Constant,
            least_weight: 0.65,
            leaves: Leaves::KnnIdf,
            knn: knn::Options {
                idf_power: 4.5,
                sharpness: 1.1,
                premise_weight: 1.1,
                length_power: 0.4,
                ..knn::Options::default()
            },
            mean: Mean::Geometric,
            seed: 0,
        }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<(), String> {
        within("trees", self.trees, 1, 10_000)?;
        within("frequency", self.frequency, 0.001, 100.0 * self.trees as f64)?;
        within("preselected", self.preselected, 1, 10_000)?;
        within("random_features", self.random_features, 0, 1_000_000)?;
        within("least_weight", self.least_weight, 0.0, 1.0)?;
        if self.sampling == Sampling::SamplesDrawTrees && self.frequency.fract() != 0.0 {
            return Err("`frequency` must be a whole number when samples draw trees".into());
        }
        if self.discard_every > 0 && self.update == Update::Bagging {
            return Err("`discard_every` does not go with the update `bagging`".into());
        }
        self.knn.check()
    }

    /// A side of a split must have at least this many samples.
    pub(super) fn least_leaf(&self, samples: u32) -> u32 {
        let least = match self.leaf_size {
            LeafSize::Log => f64::from(samples).ln(),
            LeafSize::Sqrt => f64::from(samples).sqrt(),
            LeafSize::Constant => 1.0,
        };
        // A tree is built anew whenever the result changes, so the bound raises it in few steps.
        let bounded = samples.checked_div(self.most_leaves).map_or(1, |it| (it + 1).next_power_of_two());
        (least.ceil() as u32).max(bounded)
    }

    /// Whether the split is simply the most even of all features.
    pub(super) fn splits_evenly(&self) -> bool {
        self.criterion == Criterion::Evenness && self.random_features == 0
    }
}
