//! The lowered form of a problem as terms. The builder starts a proof from it, and the validator computes
//! it again to check the steps that change the signature.

use premsel_encode::theory::{Formula, Origin, Theory};
use premsel_encode::write::names::Namer;
use premsel_encode::write::tptp::Writer;
use premsel_encode::{Language, Lowering, Reply, Target};
use premsel_logic::typed::{Head, Holds, Meaning};
use premsel_logic::{Symbols, TermId};
use premsel_problem::{Dialect, Excerpt};

use crate::derivation::{Inference, Status};

pub(crate) const LOWER_RULE: &str = "lower";
pub(crate) const NEGATE_AND_LOWER_RULE: &str = "negate_and_lower";

/// With none of these constructs, lowering keeps the signature.
const BEYOND_FIRST_ORDER: Holds = Holds::all().difference(
    Holds::VARIABLE.union(Holds::OBJECT).union(Holds::SORT).union(Holds::INTEGER).union(Holds::REAL),
);

/// The fields of a target that change the lowered formulas, under their names in a proof.
fn get_option_fields(target: &mut Target) -> [(&'static str, &mut bool); 4] {
    [
        ("guards", &mut target.prefers_guards),
        ("induction", &mut target.tries_induction),
        ("light", &mut target.is_light),
        ("sparing", &mut target.is_sparing),
    ]
}

pub(crate) fn list_options(mut target: Target) -> Vec<String> {
    let fields = get_option_fields(&mut target).into_iter();
    fields.filter(|(_, is_set)| **is_set).map(|(name, _)| name.into()).collect()
}

/// The inverse of [`list_options`].
pub(crate) fn make_target(options: &[String]) -> Target {
    let mut target = Target { language: Language::Z3Clauses, reply: Reply::Proof, ..Target::default() };
    for (name, is_set) in get_option_fields(&mut target) {
        *is_set = options.iter().any(|option| option == name);
    }
    target
}

pub(crate) fn is_lowering(inference: &Inference) -> bool {
    inference.status == Status::Equisatisfiable
        && [LOWER_RULE, NEGATE_AND_LOWER_RULE].contains(&&*inference.rule)
}

pub(crate) struct LoweredTerms<'a> {
    pub writer: Writer<'a>,
    /// By formula of the lowered theory.
    pub formulas: Vec<TermId>,
    /// Whether each lowered formula follows from the problem and the definitions of its new symbols.
    pub preserves_signature: bool,
}

impl<'a> LoweredTerms<'a> {
    /// `lowering` is that of `problem`. No new symbol gets a name that is in `reserved`.
    pub fn new(problem: &Excerpt, lowering: &'a Lowering, reserved: &'a Symbols) -> Self {
        let Lowering { theory, originals, original_functions, .. } = lowering;
        let flags =
            originals.iter().fold(Holds::empty(), |flags, formula| flags | theory.arena.holds(formula.expr));
        let mut writer = Writer::for_proof(
            theory,
            choose_dialect(problem, theory),
            flags.intersects(Holds::POLYMORPHISM),
            *original_functions,
            Namer::keeping(reserved),
        );
        let formulas = theory.formulas.iter().map(|formula| writer.convert(formula.expr)).collect();
        let has_new_axiom = |formula: &Formula| {
            let is_auxiliary = |part| match theory.arena.head(part) {
                Head::Call(id, _) => theory.arena.function(id).meaning == Meaning::Helper,
                _ => false,
            };
            matches!(formula.origin, Origin::Helper { .. })
                && theory.arena.parts(formula.expr, Holds::empty()).any(is_auxiliary)
        };
        let mut preserves_signature =
            !flags.intersects(BEYOND_FIRST_ORDER) && !theory.formulas.iter().any(has_new_axiom);
        if preserves_signature {
            originals.iter().for_each(|formula| _ = writer.convert(formula.expr));
            preserves_signature = !writer.has_renamed;
        }
        Self { writer, formulas, preserves_signature }
    }
}

fn choose_dialect(problem: &Excerpt, theory: &Theory) -> Dialect {
    let positions = problem.statements().chain(problem.declarations());
    match positions.map(|position| problem.document.statement(position).dialect).max() {
        _ if theory.holds(Holds::FUNCTION | Holds::BOOLEAN_TERM) => Dialect::Thf,
        Some(Dialect::Thf) => Dialect::Thf,
        Some(Dialect::Tff | Dialect::Tcf) => Dialect::Tff,
        _ if theory.holds(Holds::SORT) => Dialect::Tff,
        _ => Dialect::Fof,
    }
}
