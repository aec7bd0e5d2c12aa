//! A formula with its dialect, its role and its place.

use premsel_logic::TermId;

/// In order of expressiveness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dialect {
    #[default]
    Cnf,
    Fof,
    Tcf,
    Tff,
    Thf,
}

impl Dialect {
    pub fn keyword(self) -> &'static str {
        ["cnf", "fof", "tcf", "tff", "thf"][self as usize]
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        [Self::Fof, Self::Cnf, Self::Thf, Self::Tff, Self::Tcf].into_iter().find(|it| it.keyword() == keyword)
    }

    pub fn is_typed(self) -> bool {
        self > Self::Fof
    }

    /// Whether free variables are universally quantified.
    pub fn is_clausal(self) -> bool {
        matches!(self, Self::Cnf | Self::Tcf)
    }
}

const ROLES: [&str; 17] = [
    "axiom",
    "type",
    "conjecture",
    "question",
    "negated_conjecture",
    "hypothesis",
    "assumption",
    "definition",
    "lemma",
    "theorem",
    "corollary",
    "plain",
    "unknown",
    "interpretation",
    "fi_domain",
    "fi_functors",
    "fi_predicates",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role(u8);

impl Role {
    pub const AXIOM: Self = Self(0);
    pub const TYPE: Self = Self(1);
    pub const CONJECTURE: Self = Self(2);
    pub const QUESTION: Self = Self(3);
    pub const NEGATED_CONJECTURE: Self = Self(4);
    pub const HYPOTHESIS: Self = Self(5);
    pub const ASSUMPTION: Self = Self(6);
    pub const DEFINITION: Self = Self(7);
    pub const LEMMA: Self = Self(8);
    pub const THEOREM: Self = Self(9);
    pub const PLAIN: Self = Self(11);

    pub fn keyword(self) -> &'static str {
        ROLES[usize::from(self.0)]
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        ROLES.iter().position(|&role| role == keyword).map(|position| Self(position as u8))
    }

    /// Whether a selector may keep or drop a formula with this role.
    pub fn is_premise(self) -> bool {
        self == Self::AXIOM || self.0 > Self::ASSUMPTION.0
    }

    /// Whether the formula is assumed for one problem only.
    pub fn is_hypothesis(self) -> bool {
        matches!(self, Self::HYPOTHESIS | Self::ASSUMPTION)
    }

    pub fn is_conjecture(self) -> bool {
        matches!(self, Self::CONJECTURE | Self::QUESTION)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub name: u32,
    pub dialect: Dialect,
    pub role: Role,
    pub formula: TermId,
    pub(crate) file: u32,
    pub(crate) line: u32,
}

impl Statement {
    /// It gets its name when it joins a document.
    pub(crate) fn new(dialect: Dialect, role: Role, formula: TermId, file: u32, line: u32) -> Self {
        Self { name: 0, dialect, role, formula, file, line }
    }
}
