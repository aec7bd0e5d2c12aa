//! What a premise tells a prover, as a hash. Two premises have the same if they differ only in the names
//! of their variables, in the order of their conditions, or in what [`variables`] takes out.

use std::hash::{Hash, Hasher};

use indexmap::IndexSet;
use premsel_logic::typed::{Arena, Expr, Former, Head, Holds, Type, deeper};
use premsel_problem::{Document, Excerpt, Goal, Result};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use crate::passes::{type_quantifiers, variables};
use crate::rule::Rule;
use crate::theory::{Origin, Source, Theory};

/// It hashes names, not ids, which differ from one batch of premises to the next.
struct Essences<'a> {
    arena: &'a Arena,
    types: FxHashMap<Type, u64>,
}

impl Essences<'_> {
    fn of_type(&mut self, ty: Type) -> u64 {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let (arena, mut hasher) = (self.arena, FxHasher::default());
        match arena.former(ty) {
            Former::Named(constructor) => arena.constructor(constructor).hash(&mut hasher),
            former => std::mem::discriminant(&former).hash(&mut hasher),
        }
        arena.type_parts(ty).iter().for_each(|&part| deeper(|| self.of_type(part)).hash(&mut hasher));
        *self.types.entry(ty).or_insert(hasher.finish())
    }

    fn of_formulas(&mut self, formulas: &[Expr]) -> u64 {
        let (arena, mut hasher) = (self.arena, FxHasher::default());
        let mut variables = IndexSet::<Expr, FxBuildHasher>::default();
        for part in formulas.iter().flat_map(|&formula| arena.parts(formula, Holds::empty())) {
            match arena.head(part) {
                Head::Variable(_) => variables.insert_full(part).0.hash(&mut hasher),
                Head::Call(id, types) => (&arena.function(id).name, self.of_type(types)).hash(&mut hasher),
                Head::Number(number) => arena.value(number).hash(&mut hasher),
                head => head.hash(&mut hasher),
            }
            (self.of_type(arena.type_of(part)), arena.operands(part).len()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// A premise with no symbol that speaks of truth values or functions is taken for a law of logic.
    fn of(&mut self, formula: Expr) -> Option<u64> {
        let (arena, mut rule) = (self.arena, Rule::of(self.arena, formula));
        let is_call = |part| matches!(arena.head(part), Head::Call(..) | Head::Arithmetic(_));
        let is_logic = arena.holds(formula).intersects(Holds::FUNCTION | Holds::BOOLEAN_TERM)
            && !arena.parts(formula, Holds::empty()).any(is_call);
        if is_logic || arena.head(rule.conclusion) == Head::True {
            return None;
        }
        rule.conditions.sort_by_cached_key(|&condition| self.of_formulas(&[rule.conclusion, condition]));
        Some(self.of_formulas(&[&[rule.conclusion], &rule.conditions[..]].concat()))
    }
}

/// `None` for a premise that tells nothing.
pub fn of_each(document: &Document, premises: &[u32]) -> Result<Vec<Option<u64>>> {
    let mut theory = Theory::of(&Excerpt { document, goal: &Goal::default(), premises })?;
    _ = (type_quantifiers::pull_out(&mut theory), variables::remove(&mut theory));
    let mut essences = Essences { arena: &theory.arena, types: FxHashMap::default() };
    let mut found = vec![None; premises.len()];
    for formula in &theory.formulas {
        if let Origin::Stated(Source::Premise(place)) = formula.origin {
            found[place as usize] = essences.of(formula.expr);
        }
    }
    Ok(found)
}
