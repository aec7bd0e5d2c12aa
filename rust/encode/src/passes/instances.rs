//! Chooses the types at which polymorphic formulas are used.
//!
//! An instance is of use if its functions occur, at the same types, in the goal or in other useful
//! formulas. So the calls of a formula are matched against the ground calls known so far, in rounds.
//! Each new instance makes more calls known, and those count for less than the goal's.

use indexmap::{IndexMap, IndexSet};
use premsel_logic::typed::{Arena, Expr, Former, FunctionId, Head, Holds, Substitution, Type, Types, deeper};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::type_quantifiers;
use crate::theory::{Origin, Source, Theory};

const ROUNDS: u32 = 3;
const NEW_INSTANCES_IN_A_ROUND: usize = 4;
const MOST_INSTANCES: usize = 8;
/// The partial instances that matching keeps, and the known calls of a function that it tries.
const BEAM: usize = 12;
const MOST_KNOWN_CALLS: usize = 24;
/// A formula's calls beyond this many do not guide the choice.
const MOST_CALLS: usize = 48;
/// The cost of a call that is not known. A known one costs the round in which it appeared.
const UNKNOWN_COST: u32 = ROUNDS + 3;
/// Formulas such as `length(x) = length([x])` would otherwise feed themselves ever larger types.
const LARGEST_TYPE: usize = 64;

/// A function and its type arguments.
type Call = (FunctionId, Type);

/// By function: the type arguments that it is known at, and their costs.
#[derive(Default)]
struct Known(FxHashMap<FunctionId, IndexMap<Type, u32, FxBuildHasher>>);

impl Known {
    fn add(&mut self, (function, types): Call, cost: u32) {
        let known = self.0.entry(function).or_default();
        if known.len() < MOST_KNOWN_CALLS {
            known.entry(types).or_insert(cost);
        }
    }

    fn of(&self, function: FunctionId) -> impl Iterator<Item = (Type, u32)> {
        self.0.get(&function).into_iter().flatten().map(|(&types, &cost)| (types, cost))
    }
}

/// A polymorphic formula.
struct Schema {
    formula: Expr,
    variables: Vec<Expr>,
    /// Those with type variables, the ones that say most about them first.
    calls: Vec<Call>,
    chosen: Vec<Types>,
}

/// A type for some of a schema's variables.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: u32,
    types: Vec<Option<Type>>,
}

fn calls(arena: &Arena, formula: Expr) -> impl Iterator<Item = Call> {
    arena.parts(formula, Holds::TYPE_ARGUMENT).filter_map(|part| match arena.head(part) {
        Head::Call(function, types) if types != Type::NO_ARGUMENTS => Some((function, types)),
        _ => None,
    })
}

/// Whether a type is an instance of a pattern. `types` has the value of each of the pattern's `variables`,
/// which are sorted, as far as it is known.
pub fn matches(
    arena: &Arena,
    variables: &[Expr],
    pattern: Type,
    ground: Type,
    types: &mut [Option<Type>],
) -> bool {
    let (patterns, grounds) = (arena.type_parts(pattern), arena.type_parts(ground));
    match arena.former(pattern) {
        _ if arena.is_ground(pattern) => pattern == ground,
        Former::Variable(variable) => {
            let place = variables.binary_search(&variable);
            place.is_ok_and(|place| *types[place].get_or_insert(ground) == ground)
        }
        former => {
            let part_matches =
                |(&pattern, &ground)| deeper(|| matches(arena, variables, pattern, ground, types));
            former == arena.former(ground)
                && patterns.len() == grounds.len()
                && patterns.iter().zip(grounds).all(part_matches)
        }
    }
}

impl Schema {
    fn new(theory: &Theory, formula: Expr) -> Self {
        let arena = &theory.arena;
        let open: IndexSet<_, FxBuildHasher> =
            calls(arena, formula).filter(|call| !arena.is_ground(call.1)).collect();
        let mut calls: Vec<_> = open.into_iter().take(MOST_CALLS).collect();
        calls.sort_by_key(|call| std::cmp::Reverse(arena.type_size(call.1)));
        Self {
            formula,
            variables: type_quantifiers::split(theory, formula).0.into(),
            calls,
            chosen: Vec::new(),
        }
    }

    /// The best ways to match the calls against known ones, best first.
    fn candidates(&self, arena: &Arena, known: &Known) -> Vec<Candidate> {
        let mut beam = vec![Candidate { cost: 0, types: vec![None; self.variables.len()] }];
        let mut types = Vec::new();
        for &(function, pattern) in &self.calls {
            let mut next = Vec::new();
            for candidate in beam {
                let mut cost_as_it_is = UNKNOWN_COST;
                for (ground, cost) in known.of(function) {
                    types.clone_from(&candidate.types);
                    match matches(arena, &self.variables, pattern, ground, &mut types) {
                        true if types == candidate.types => cost_as_it_is = cost,
                        true => next.push(Candidate { cost: candidate.cost + cost, types: types.clone() }),
                        false => {}
                    }
                }
                next.push(Candidate { cost: candidate.cost + cost_as_it_is, ..candidate });
            }
            next.sort_by_key(|candidate| candidate.cost);
            let mut seen = IndexSet::<_, FxBuildHasher>::default();
            beam = next
                .into_iter()
                .filter(|candidate| seen.insert(candidate.types.clone()))
                .take(BEAM)
                .collect();
        }
        beam
    }

    /// Takes up to `most` new instances, and returns their calls.
    fn take(&mut self, arena: &mut Arena, instances: impl Iterator<Item = Types>, most: usize) -> Vec<Call> {
        let (limit, mut calls) = (MOST_INSTANCES.min(self.chosen.len() + most), Vec::new());
        for types in instances {
            if self.chosen.len() < limit && !self.chosen.contains(&types) {
                let substitution =
                    Substitution::of_types(self.variables.iter().copied().zip(types.iter().copied()));
                calls.extend(
                    self.calls
                        .iter()
                        .map(|&(function, types)| (function, arena.substitute_type(types, &substitution))),
                );
                self.chosen.push(types);
            }
        }
        calls.retain(|call| arena.type_size(call.1) <= LARGEST_TYPE);
        calls
    }
}

/// The types of the values in the ground formulas, those of the goal first.
fn fallback_types(theory: &Theory) -> Vec<Type> {
    let arena = &theory.arena;
    let types = theory.parts(Holds::empty()).map(|part| arena.type_of(part));
    let is_plain = |&ty: &Type| {
        arena.is_ground(ty) && ![Type::KIND, Type::BOOLEAN].contains(&ty) && arena.arrow(ty).is_none()
    };
    let distinct: IndexSet<_, FxBuildHasher> = types.filter(is_plain).chain([Type::INDIVIDUAL]).collect();
    distinct.into_iter().take(MOST_INSTANCES).collect()
}

/// By polymorphic formula: its instances, each as a type for each of its variables.
pub fn choose(theory: &mut Theory, is_sparing: bool) -> FxHashMap<Expr, Vec<Types>> {
    let (mut known, mut schemas) = (Known::default(), Vec::new());
    for formula in &theory.formulas {
        let cost = u32::from(matches!(formula.origin, Origin::Stated(Source::Premise(_))));
        calls(&theory.arena, formula.expr)
            .filter(|call| theory.arena.is_ground(call.1))
            .for_each(|call| known.add(call, cost));
        if theory.arena.holds(formula.expr).contains(Holds::TYPE_QUANTIFIER) {
            schemas.push(Schema::new(theory, formula.expr));
        }
    }
    let fallback = fallback_types(theory);
    let arena = &mut theory.arena;
    let (rounds, most) = if is_sparing { (2, 1) } else { (ROUNDS, NEW_INSTANCES_IN_A_ROUND) };
    for round in 1..=rounds {
        let mut found = Vec::new();
        for schema in &mut schemas {
            let candidates = schema.candidates(arena, &known);
            let complete =
                candidates.iter().filter_map(|candidate| candidate.types.iter().copied().collect());
            found.extend(schema.take(arena, complete, most));
        }
        found.into_iter().for_each(|call| known.add(call, round + 1));
    }
    for schema in schemas.iter_mut().filter(|schema| schema.chosen.is_empty() && !is_sparing) {
        let best = schema.candidates(arena, &known).swap_remove(0);
        let filled =
            fallback.iter().map(|&filler| best.types.iter().map(|ty| ty.unwrap_or(filler)).collect());
        let most = if schema.calls.is_empty() { MOST_INSTANCES } else { 1 };
        schema.take(arena, filled, most);
    }
    schemas.into_iter().map(|schema| (schema.formula, schema.chosen)).collect()
}
