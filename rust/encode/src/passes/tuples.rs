//! A tuple type becomes an uninterpreted one, with a constructor and projections that undo each other.

use indexmap::IndexSet;
use premsel_logic::typed::{Expr, Exprs, Former, FunctionId, Head, Holds, Type, Types};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::theory::{Models, Theory};

/// The axioms of a tuple are quadratic in its length, so a longer one is left uninterpreted.
const LONGEST: usize = 64;

/// By length, and by component for a projection.
#[derive(Default)]
struct Functions(FxHashMap<(usize, Option<u32>), FunctionId>);

impl Functions {
    /// The constructor of a tuple type or one of its projections, applied.
    fn call(&mut self, theory: &mut Theory, ty: Type, component: Option<u32>, operands: &[Expr]) -> Expr {
        let parts = Types::from(theory.arena.type_parts(ty));
        let function = *self.0.entry((parts.len(), component)).or_insert_with(|| {
            let name = if component.is_some() { "component" } else { "tuple" };
            theory.generic_helper(name, parts.len(), |arena, types| {
                let whole = arena.make_type(Former::Tuple, types);
                component.map_or((types.into(), whole), |place| (vec![whole], types[place as usize]))
            })
        });
        theory.call_at(function, &parts, operands)
    }

    fn axiomatise(&mut self, theory: &mut Theory, ty: Type) {
        let parts = Types::from(theory.arena.type_parts(ty));
        let (variables, whole) = (theory.arena.variables(&parts), theory.arena.variable("T", ty));
        let (built, mut components) = (self.call(theory, ty, None, &variables), Exprs::new());
        for (place, &variable) in (0..).zip(&variables) {
            let projected = self.call(theory, ty, Some(place), &[built]);
            let axiom = theory.arena.equal(projected, variable);
            theory.assert("tuple", axiom);
            components.push(self.call(theory, ty, Some(place), &[whole]));
        }
        let rebuilt = self.call(theory, ty, None, &components);
        let axiom = theory.arena.equal(rebuilt, whole);
        theory.assert("tuple", axiom);
    }
}

pub fn remove(theory: &mut Theory) -> Models {
    if !theory.holds(Holds::TUPLE | Holds::FUNCTION) {
        return Models::Kept;
    }
    // The types within those of values count too: a function into pairs has pairs as its results.
    let mut types: IndexSet<_, FxBuildHasher> =
        theory.parts(Holds::SORT).map(|part| theory.arena.type_of(part)).collect();
    let mut next = 0;
    while let Some(&ty) = types.get_index(next) {
        types.extend(theory.arena.type_parts(ty));
        next += 1;
    }
    types.retain(|&ty| theory.arena.former(ty) == Former::Tuple);

    let mut functions = Functions::default();
    theory.rewrite_each(Holds::TUPLE, |theory, expr| {
        let (head, operands) = theory.arena.open(expr);
        let (ty, component) = match head {
            Head::Tuple => (theory.arena.type_of(expr), None),
            Head::Project(place) => (theory.arena.type_of(operands[0]), Some(place)),
            _ => return Ok(expr),
        };
        theory.spend(theory.arena.type_parts(ty).len())?;
        Ok(functions.call(theory, ty, component, &operands))
    });
    let (short, long): (Vec<Type>, Vec<Type>) =
        types.iter().partition(|&&ty| theory.arena.type_parts(ty).len() <= LONGEST);
    short.into_iter().for_each(|ty| functions.axiomatise(theory, ty));
    Models::lost_if(!long.is_empty())
}
