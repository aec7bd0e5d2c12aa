//! The names that formulas and symbols get. Every prover alters or misreads some of the user's.

use premsel_logic::spelling::{is_word, spell};
use premsel_logic::typed::{Function, Meaning};
use premsel_logic::{SymbolKind, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::theory::{Origin, Source, Theory};

/// How much of the user's name a numbered one keeps, for someone who reads the proof.
const LONGEST_HINT: usize = 24;

/// Each formula by its place in the theory, with its name, in the order for a prover: the premises, the
/// helpers, the hypotheses, and the goal.
pub fn for_prover(theory: &Theory) -> Vec<(usize, String)> {
    let mut helpers = 0..;
    let mut name = |origin: &Origin| match origin {
        Origin::Stated(Source::Premise(place)) => (0, format!("a{place}")),
        Origin::Helper { .. } => (1, format!("d{}", helpers.next().unwrap_or_default())),
        Origin::Stated(Source::Hypothesis(place)) => (2, format!("h{place}")),
        Origin::Stated(Source::NegatedConjecture(place)) => (3, format!("g{}", place + 1)),
        Origin::Stated(Source::Conjecture) => (4, "g0".into()),
    };
    let mut named: Vec<_> = theory.formulas.iter().map(|formula| name(&formula.origin)).enumerate().collect();
    named.sort_by_key(|(_, (group, _))| *group);
    named.into_iter().map(|(place, (_, name))| (place, name)).collect()
}

fn hint(name: &str) -> String {
    name.chars()
        .filter(|&character| character.is_ascii_alphanumeric() || character == '_')
        .take(LONGEST_HINT)
        .collect()
}

/// A name such as `f12_plus`, which no prover has a meaning for.
pub fn numbered(letter: char, number: usize, name: &str) -> String {
    format!("{letter}{number}_{}", hint(name))
}

/// The kind of symbol that a function of the user's was written as.
pub fn kind(function: &Function) -> SymbolKind {
    match function.meaning {
        Meaning::Numeral(_) => SymbolKind::Number,
        Meaning::Object => SymbolKind::Distinct,
        Meaning::Plain | Meaning::Helper => SymbolKind::Plain,
    }
}

pub fn spelled(function: &Function) -> String {
    spell(kind(function), &function.name).into()
}

/// Gives each symbol a name of its own.
pub enum Namer<'a> {
    Numbered(usize),
    /// The user's symbols keep their names where they can, and no other takes one of theirs.
    Kept {
        users: &'a Symbols,
        taken: FxHashSet<String>,
        counts: FxHashMap<String, usize>,
    },
}

/// E reads `'$true'` as true, and `'1'` or `'"a"'` may meet a number or an object.
pub fn is_safe(name: &str) -> bool {
    is_word(name) || !name.starts_with(|first: char| first.is_ascii_digit() || "$+-\"".contains(first))
}

impl<'a> Namer<'a> {
    pub fn keeping(users: &'a Symbols) -> Self {
        Self::Kept { users, taken: FxHashSet::default(), counts: FxHashMap::default() }
    }

    /// For the variable of a formula that has this number.
    pub fn variable(&self, name: &str, number: usize) -> String {
        match self {
            Self::Kept { .. } if name.starts_with(|first: char| first.is_ascii_uppercase()) => {
                format!("{}_{number}", hint(name))
            }
            _ => format!("X{number}"),
        }
    }

    pub fn name(&mut self, letter: char, name: &str, is_users: bool) -> String {
        match self {
            Self::Numbered(count) => {
                *count += 1;
                numbered(letter, *count - 1, name)
            }
            Self::Kept { taken, .. } if is_users && is_safe(name) && !taken.contains(name) => {
                taken.insert(name.into());
                name.into()
            }
            Self::Kept { users, taken, counts } => {
                let stem = if is_word(&hint(name)) {
                    hint(name)
                } else {
                    format!("{}_{}", if letter == 's' { "sort" } else { "symbol" }, hint(name))
                };
                let count = counts.entry(stem.clone()).or_default();
                loop {
                    *count += 1;
                    let name = format!("{stem}_{count}");
                    if users.find(SymbolKind::Plain, &name).is_none() && taken.insert(name.clone()) {
                        return name;
                    }
                }
            }
        }
    }
}
