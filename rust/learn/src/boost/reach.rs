//! How much of the library a query reads. It shapes the signals, so trees need the reach that they were
//! fitted with.

pub struct Reach {
    /// Holders read for one feature, from the newest, and for all features together.
    pub holders_per_feature: usize,
    pub holders_in_all: usize,
    /// The proved theorems most like the goal.
    pub voters: usize,
    /// The facts most like the goal, and those most contained in it.
    pub lookalikes: [usize; 2],
    /// With more facts than this for each proof, votes leave much unfound. SInE then runs, and the search
    /// for like facts is `widening` times as wide.
    pub facts_per_proof: usize,
    pub widening: usize,
    pub latest_proofs: usize,
    /// The latest proofs with a premise that it is described by.
    pub last_users: usize,
    /// The best premises, the latest proofs of each that are read, and the proofs that agree most with all.
    pub seeds: usize,
    pub proofs_per_seed: usize,
    pub agreeing_proofs: usize,
    /// Whether the signals of [`meetings`](super::meetings) are worked out.
    pub counts_meetings: bool,
}

/// On the `train` lists, the wider reach below gains nothing in cover32 or cover100.
pub const CURRENT: Reach = Reach {
    holders_per_feature: 1_000,
    holders_in_all: 25_000,
    voters: 160,
    lookalikes: [150, 75],
    facts_per_proof: 12,
    widening: 8,
    latest_proofs: 80,
    last_users: 4,
    seeds: 32,
    proofs_per_seed: 16,
    agreeing_proofs: 64,
    counts_meetings: false,
};

/// For the weights that users have trained with release 0.1.
pub const RELEASE_0_1: Reach = Reach {
    holders_per_feature: 2_000,
    holders_in_all: 50_000,
    voters: 320,
    lookalikes: [300, 150],
    facts_per_proof: usize::MAX,
    widening: 4,
    latest_proofs: 160,
    last_users: 6,
    seeds: 48,
    proofs_per_seed: 24,
    agreeing_proofs: 128,
    counts_meetings: true,
};
