//! What a prover can be given.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "tptp")]
    Tptp,
    #[serde(rename = "smtlib-z3")]
    Z3,
    /// SMT-LIB, with each formula as weighted clauses.
    #[serde(rename = "smtlib-z3-clauses")]
    Z3Clauses,
    #[serde(rename = "smtlib-cvc5")]
    Cvc5,
}

/// Which terms of a clause must be known for Z3 to instantiate it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Triggers {
    /// Z3's own choice.
    #[default]
    Smallest,
    /// Any whole atom, or side of an equation.
    Largest,
    /// All its conditions.
    Forward,
    /// A conclusion.
    Backward,
}

/// What an SMT solver is to print after its verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    #[default]
    Core,
    Proof,
    Model,
}

/// The default is FOF, which every prover reads. SMT-LIB is always many-sorted and first-order, with
/// arithmetic, so the four kinds of logic below matter only for TPTP.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    pub language: Language,
    pub types: bool,
    pub polymorphism: bool,
    pub higher_order: bool,
    pub arithmetic: bool,
    /// Whether polymorphism becomes guards, which keep all instances, and not a few copies of each
    /// formula, which provers do far better on.
    pub prefers_guards: bool,
    /// Whether the premises come best first.
    pub is_ranked: bool,
    /// Whether to do without the axioms that make a first-order prover complete for truth values and
    /// functions. Few proofs need them, and they slow every search.
    pub is_light: bool,
    /// Whether a polymorphic premise gets only its two likeliest instances, and none if nothing calls for one.
    pub is_sparing: bool,
    /// Whether induction principles are applied to the goal.
    pub tries_induction: bool,
    /// Whether cvc5 gets clauses.
    pub prefers_clauses: bool,
    /// This and the next are for weighted clauses: whether definitions are unfolded at no cost.
    pub is_eager: bool,
    pub triggers: Triggers,
    pub reply: Reply,
}

impl Target {
    pub(crate) fn has_clauses(self) -> bool {
        self.language == Language::Z3Clauses || (self.language == Language::Cvc5 && self.prefers_clauses)
    }

    /// With exactly the kinds of logic that its language can have.
    pub(crate) fn settled(self) -> Self {
        match self.language {
            Language::Tptp => Self {
                types: self.types || self.polymorphism || self.higher_order || self.arithmetic,
                ..self
            },
            _ => Self { types: true, polymorphism: false, higher_order: false, arithmetic: true, ..self },
        }
    }
}
