//! Which passes a target needs, and their order. No pass brings back what an earlier one removed.

use premsel_logic::typed::Holds;
use premsel_problem::{Excerpt, Result, Role};

use crate::clauses::clausify;
use crate::passes::*;
use crate::theory::{Formula, Models, Origin, Source, Theory};
use crate::{Language, Reply, Target, question, write};

/// In the text, the premises are named `a0`, `a1`, ... by their places in the excerpt, the hypotheses
/// `h0`, ..., the parts of the goal `g0`, ..., and the formulas that lowering added `d0`, ....
#[derive(Debug)]
pub struct Encoded {
    pub text: String,
    /// For each `d` formula: the places of the premises that count as used when it is.
    pub helpers: Vec<Vec<u32>>,
    /// The places of the premises that the target cannot take.
    pub left_out: Vec<u32>,
    /// Whether the prover's model of the text shows that the excerpt has one.
    pub model_counts: bool,
    /// Unless only a core is wanted: the user's symbols by their names in the text.
    pub legend: Vec<(String, String)>,
}

fn places(sources: &[Source]) -> impl Iterator<Item = u32> {
    sources.iter().filter_map(|source| if let Source::Premise(place) = source { Some(*place) } else { None })
}

/// An excerpt as a theory that a target can take.
pub struct Lowering {
    pub theory: Theory,
    /// The formulas as they were, and the number of functions that they have.
    pub originals: Vec<Formula>,
    pub original_functions: usize,
    /// The variables that a question asks for, each under a name that no other variable has.
    pub asked: Vec<String>,
    models: Models,
    is_higher_order: bool,
}

impl Lowering {
    pub fn of(excerpt: &Excerpt, target: Target) -> Result<Self> {
        let (mut theory, mut asked) = (Theory::of(excerpt)?, Vec::new());
        let is_question = |&position: &u32| excerpt.document.statement(position).role == Role::QUESTION;
        if target.reply == Reply::Proof {
            theory.definitions = Some(Vec::new());
            if excerpt.goal.conjectures.iter().all(is_question) {
                asked = question::tag_variables(&mut theory);
            }
        }
        let (originals, original_functions) = (theory.formulas.clone(), theory.arena.function_count());
        let (models, is_higher_order) = lower(&mut theory, target.settled(), !asked.is_empty());
        if theory.left_out.iter().any(|origin| matches!(origin, Origin::Stated(Source::Conjecture))) {
            let cause = "is too intricate to be written for this prover";
            return Err(excerpt.document.refusal(excerpt.goal.conjectures[0], cause));
        }
        Ok(Self { theory, originals, original_functions, asked, models, is_higher_order })
    }
}

pub fn encode(excerpt: &Excerpt, target: Target) -> Result<Encoded> {
    let Lowering { mut theory, models, is_higher_order, original_functions, .. } =
        Lowering::of(excerpt, target)?;
    let helpers = theory.formulas.iter().filter(|formula| matches!(formula.origin, Origin::Helper { .. }));
    let helpers = helpers.map(|helper| places(helper.origin.sources()).collect()).collect();
    let stated = theory.left_out.iter().filter(|origin| matches!(origin, Origin::Stated(_)));
    let left_out = stated.flat_map(|origin| places(origin.sources())).collect();
    let model_counts = models == Models::Kept && theory.left_out.is_empty();
    let clauses = target.has_clauses().then(|| clausify(&mut theory, target));
    let (text, functions) = match target.language {
        Language::Tptp => write::tptp::for_prover(&theory, is_higher_order),
        _ => write::smt::script(&theory, clauses.as_ref(), target),
    };
    let own = functions
        .into_iter()
        .filter(|(id, _)| target.reply != Reply::Core && id.index() < original_functions);
    let legend = own.map(|(id, name)| (name, write::names::spelled(theory.arena.function(id)))).collect();
    Ok(Encoded { text, helpers, left_out, model_counts, legend })
}

/// Returns whether models survive, and whether the theory is still higher-order.
fn lower(theory: &mut Theory, target: Target, wants_answer: bool) -> (Models, bool) {
    let mut models = vec![sequents::remove(theory), type_quantifiers::pull_out(theory)];

    // Only guards can say what a type quantifier within a formula means.
    let goal_needs_guards =
        theory.formulas.iter().any(|it| it.origin.is_goal() && type_quantifiers::has_inner(theory, it.expr));
    let has_guards =
        !target.types || goal_needs_guards || (target.prefers_guards && theory.holds(Holds::TYPE_VARIABLE));
    if !has_guards {
        models.push(type_quantifiers::drop_inner(theory));
    }
    models.push(variables::remove(theory));
    if target.tries_induction {
        models.push(induction::apply(theory));
    }
    if !has_guards && !target.polymorphism {
        models.push(monomorphise::instantiate(theory, target.is_sparing));
    }

    // A proof by a short cut would give the question no values.
    if !wants_answer {
        models.push(repeats::mark(theory));
    }
    models.extend([lets::remove(theory), choice::remove(theory), tuples::remove(theory)]);
    let is_smt = target.language != Language::Tptp && !has_guards;
    if has_guards || !target.arithmetic {
        models.push(arithmetic::make_opaque(theory));
    } else if is_smt {
        models.push(rationals::embed(theory));
    }
    models.push(objects::tell_apart(theory));
    // A proof is written in TPTP.
    if !is_smt || target.reply == Reply::Proof {
        models.extend([distinct::remove(theory), conditionals::remove(theory)]);
    }

    let is_higher_order = target.higher_order && !has_guards && theory.holds(Holds::FUNCTION);
    if !is_higher_order {
        models.extend([
            extensionality::expand(theory, target.is_light),
            lambdas::lift(theory),
            application::make_explicit(theory, target.is_light),
        ]);
    }
    if !is_higher_order && !is_smt {
        models.push(booleans::remove(theory, target.is_light));
    }
    if has_guards {
        models.push(guards::erase_types(theory));
    }

    // A TPTP prover may saturate because its calculus is incomplete for these.
    let is_beyond_saturation = is_higher_order || theory.holds(Holds::TYPE_VARIABLE | Holds::ARITHMETIC);
    models.push(Models::lost_if(target.language == Language::Tptp && is_beyond_saturation));
    (models.into_iter().max().unwrap_or(Models::Kept), is_higher_order)
}
