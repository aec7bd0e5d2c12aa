//! The numbers that describe a goal and a premise to the trees. None names a symbol or a fact, so
//! weights fitted on one library carry over to another.

use bytemuck::{Pod, Zeroable};

/// Declares a group of signals: a struct of numbers, with their names.
macro_rules! signals {
    ($(#[$attribute:meta])* $name:ident { $($(#[$inner:meta])* $field:ident),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Default, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $($(#[$inner])* pub $field: f32),* }

        impl $name {
            const NAMES: &[&str] = &[$(stringify!($field)),*];
        }
    };
}

signals!(
    /// The goal and the library, the same for every premise.
    Context {
        goal_features,
        goal_symbols,
        best_cosine,
        best_proved_cosine,
        /// How alike the goal and the newest facts are. It is low if their order means nothing.
        continuity,
        /// How alike the newest facts are to each other.
        orderliness,
        recent_proof_length,
        neighbour_proof_length,
        /// The shares of the latest proofs' premises that no proof had used, and that a recent one had.
        fresh_rate,
        repeat_rate,
        /// Whether the library's names describe its facts. If not, all signals about names are zero.
        descriptive_names,
        /// The IDF of the words in the goal's name, and how like them the best fact's name is.
        goal_name_mass,
        best_name_cosine,
    }
);

signals!(
    /// What the inverted indexes give.
    Votes {
        /// Votes of similar theorems for the premises of their proofs, under several weightings.
        votes_rare,
        votes_cosine2,
        votes_cosine6,
        votes_by_rank,
        votes_near,
        votes_conclusion,
        /// Each goal feature votes through the most similar theorems that have it: a few, and many.
        votes_by_feature,
        votes_by_feature_wide,
        /// Votes of theorems that are a part of the goal.
        votes_of_parts,
        /// It lies as far before the goal as a premise of a similar theorem lay before that.
        votes_shifted,
        voters,
        best_voter,
        /// P(premise | feature), over the goal's features. Only old weights read these: see `meetings.rs`.
        together_mean,
        together_squares,
        together_most,
        together_conclusion,
        /// The IDF of the goal's features, times the proofs that had them and used the premise.
        together_mass,
        /// Uses in the latest proofs, decayed at two rates.
        lately_fast,
        lately_slow,
        /// Uses in the latest proofs, by their theorems' likeness to the goal.
        lately_alike,
        /// Its score from SInE, which runs only where there are hardly any proofs.
        sine,
        /// It was among the first facts with one of the goal's symbols, or other features.
        introduces_symbol,
        introduces_feature,
        /// How like the goal's words its name is, and the votes of theorems with such names.
        name_cosine,
        votes_by_name,
    }
);

signals!(
    /// The premise's past.
    Standing {
        rough_cosine,
        rough_overlap,
        rough_share,
        distance,
        uses,
        use_rate,
        proofs_since_use,
        distance_to_user,
        user_share,
        mass_per_use,
        /// The share of the voters that came after it, and so could use it; and its share of their votes.
        voters_since,
        votes_since,
        proof_length,
        features,
    }
);

signals!(
    /// The premise's features against the goal's. A `_share` is by IDF, of the premise's.
    Likeness {
        cosine,
        rare_overlap,
        goal_share,
        goal_symbol_share,
        feature_share,
        symbol_share,
        /// With `mat` features, these tell how much of the premise matches parts of the goal.
        term_share,
        positive_share,
        negative_share,
        atom_share,
        conclusion_share,
        conclusion_symbol_share,
        conclusion_mass,
        rarest_shared,
        rarest_matching_atom,
        /// Its conclusion matches the goal's; an atom of it matches one of the goal's conditions.
        matches_conclusion,
        uses_condition,
        conclusion_overlap,
        same_polarity,
        symbols,
        other_symbols,
        rarest_other_symbol,
        commonest_other_symbol,
        other_conclusion_terms,
        /// The share of its atoms that have both polarities, as in a definition.
        two_way_share,
        claims_existence,
        /// SInE's tolerance for the goal to trigger it.
        trigger_tolerance,
        has_newest_symbol,
        /// Its place among the facts with its newest symbol, and their number. Definitions are first.
        place_after_symbol,
        newest_symbol_holders,
    }
);

signals!(
    /// The words of the premise's name against those of the goal's name and symbols. Shares are by IDF.
    Naming {
        name_words,
        name_in_goal_name,
        name_in_symbols,
        name_in_goal,
        goal_name_share,
        shared_word_mass,
        /// The words that the goal lacks.
        other_words,
        rarest_other_word,
        /// How far its words are in the names of the premises of like theorems.
        words_voted,
        least_voted_other_word,
        /// Its first word is the goal's first, which counts twice, or is in one of the goal's symbols.
        same_namespace,
    }
);

signals!(
    /// When proofs have called for the premise, and whether the goal is such a case.
    Usage {
        first_odds,
        /// The mean and the greatest cosine between the goal and the last theorems that used it.
        last_users_cosine,
        last_users_best,
        /// Whether those theorems had the rarest of its symbols that the goal lacks.
        users_with_other,
        /// The length of their proofs, over that of the proofs of similar theorems.
        user_proof_length,
        /// Its share of the last 1,000 and 5,000 proofs, and how much more the goal's features call for it.
        popularity,
        long_popularity,
        lift,
        /// The later facts with the rarest feature that it shares with the goal, and its uses for each.
        later_shared_holders,
        uses_per_shared_holder,
        /// The same for its rarest symbol.
        uses_per_symbol_holder,
    }
);

signals!(
    /// The premise against the *seeds*, the best premises of the stage before.
    Company {
        used_with_seeds,
        used_with_seed_most,
        used_with_seeds_by_like,
        /// Votes of similar and recent proofs, by how far they agree with the seeds; mildly and sharply.
        agreeing_votes,
        closely_agreeing_votes,
        proves_seeds,
        beside_seeds,
        introduces_seed_symbol,
        second_odds,
        second_rank,
        proved_from_seeds,
        symbols_covered,
        least_symbol_cover,
        features_covered,
        conditions_covered,
        conclusion_covered,
        /// The goal's features that it has and the seeds lack.
        novelty,
        seed_mass,
        best_agreement,
        /// The best seed that has all of its symbols that the goal lacks, or all those of its conclusion.
        symbols_from_one_seed,
        conclusion_from_one_seed,
        /// Among the facts with the same newest symbol, the chance of the best and of all.
        family_best,
        family_mass,
        family_share,
    }
);

const GROUPS: [&[&str]; 7] = [
    Context::NAMES,
    Votes::NAMES,
    Standing::NAMES,
    Likeness::NAMES,
    Usage::NAMES,
    Naming::NAMES,
    Company::NAMES,
];

/// How many signals each stage sees.
pub const WIDTHS: [usize; 3] = {
    let first = GROUPS[0].len() + GROUPS[1].len() + GROUPS[2].len();
    let second = first + GROUPS[3].len() + GROUPS[4].len() + GROUPS[5].len();
    [first, second, second + GROUPS[6].len()]
};

/// A pair's signals, a byte each.
pub type Codes = [u8; WIDTHS[2]];

pub fn names() -> Vec<&'static str> {
    GROUPS.concat()
}

/// Writes a group as bytes on a logarithmic scale, eight steps to a doubling, from 2^-14 to 2^18.
/// Returns the rest of `codes`.
#[inline]
pub fn encode<'a, Group: Pod>(group: &Group, codes: &'a mut [u8]) -> &'a mut [u8] {
    let values: &[f32] = bytemuck::cast_slice(std::slice::from_ref(group));
    let (own, rest) = codes.split_at_mut(values.len());
    for (code, &value) in own.iter_mut().zip(values) {
        // Rounding to the nearest step keeps 0.9999 and 1 together.
        let step = ((value.max(0.0).to_bits() + (1 << 19)) >> 20) as i32 - (127 - 14) * 8;
        *code = step.clamp(0, 255) as u8;
    }
    rest
}
