//! Functions as values become members of uninterpreted sorts, with `apply` to call them.
//!
//! Each symbol keeps as many direct arguments as all its calls have. So if `map(F)` occurs by itself,
//! `map(F, L)` becomes `apply(map(F), L)`.

use indexmap::IndexSet;
use premsel_logic::typed::{Expr, FunctionId, Head, Holds, Type, deeper};
use rustc_hash::FxBuildHasher;

use crate::polarity::Polarity;
use crate::theory::{Lowered, Models, Theory};

/// Whether a formula says something of all functions of a type. A first-order model need not have them all.
fn covers_functions(theory: &Theory, expr: Expr, polarity: Polarity) -> bool {
    let (arena, head) = (&theory.arena, theory.arena.head(expr));
    let operands = arena.operands(expr);
    let is_function = |&variable: &Expr| arena.arrow(arena.type_of(variable)).is_some();
    let within =
        |(place, &operand)| deeper(|| covers_functions(theory, operand, polarity.of_operand(head, place)));
    arena.holds(expr).contains(Holds::FUNCTION)
        && ((!polarity.is_existential(head)
            && operands[..head.bound(operands.len())].iter().any(is_function))
            || operands.iter().enumerate().any(within))
}

fn set_arities(theory: &mut Theory) {
    let mut fewest = vec![usize::MAX; theory.arena.function_count()];
    for part in theory.parts(Holds::empty()) {
        if let Head::Call(function, _) = theory.arena.head(part) {
            fewest[function.index()] = fewest[function.index()].min(theory.arena.operands(part).len());
        }
    }
    for (function, count) in fewest.into_iter().enumerate().filter(|&(_, count)| count != usize::MAX) {
        let function = FunctionId::new(function);
        // Where the result is a type variable, a call can have more arguments than the type shows.
        let arity = theory.arena.uncurried(theory.arena.function(function).ty, count).0.len();
        theory.arena.set_arity(function, arity);
    }
}

struct Application {
    apply: FunctionId,
    /// The types of the functions that are compared or passed.
    value_types: IndexSet<Type, FxBuildHasher>,
}

impl Application {
    fn apply(&self, theory: &mut Theory, function: Expr, argument: Expr) -> Expr {
        let (from, to) =
            theory.arena.arrow(theory.arena.type_of(function)).expect("only functions are applied");
        theory.call_at(self.apply, &[from, to], &[function, argument])
    }

    fn lower(&mut self, theory: &mut Theory, expr: Expr) -> Lowered {
        let (head, mut operands) = theory.arena.open(expr);
        for (place, operand) in operands.iter_mut().enumerate() {
            let ty = theory.arena.type_of(*operand);
            let is_called_or_bound =
                (head == Head::Apply && place == 0) || matches!(head, Head::Forall | Head::Exists);
            if theory.arena.arrow(ty).is_some() && !is_called_or_bound {
                self.value_types.insert(ty);
            }
            *operand = deeper(|| self.lower(theory, *operand))?;
        }
        let (function, others) = match head {
            Head::Apply => (operands[0], &operands[1..]),
            Head::Call(function, _) if operands.len() > theory.arena.function(function).arity => {
                let (direct, others) = operands.split_at(theory.arena.function(function).arity);
                (theory.arena.make(head, direct), others)
            }
            _ => return Ok(theory.arena.rebuild(expr, &operands)),
        };
        Ok(others.iter().fold(function, |function, &argument| self.apply(theory, function, argument)))
    }

    /// Two functions are equal if they agree at the argument where they would differ.
    fn assert_extensionality(&mut self, theory: &mut Theory) {
        let witness = theory.generic_helper("differ_at", 2, |arena, types| {
            (vec![arena.function_type(&types[..1], types[1]); 2], types[0])
        });
        let mut next = 0;
        while let Some(&ty) = self.value_types.get_index(next) {
            next += 1;
            let Some((from, to)) = theory.arena.arrow(ty) else { continue };
            self.value_types.extend([from, to]);
            let functions = theory.arena.variables(&[ty, ty]);
            let argument = theory.call_at(witness, &[from, to], &functions);
            let values = [0, 1].map(|side| self.apply(theory, functions[side], argument));
            let (agree, same) =
                (theory.arena.equal(values[0], values[1]), theory.arena.equal(functions[0], functions[1]));
            let axiom = theory.arena.implies(agree, same);
            theory.assert("extensionality", axiom);
        }
    }
}

/// With `is_light`, there are no axioms of extensionality.
pub fn make_explicit(theory: &mut Theory, is_light: bool) -> Models {
    set_arities(theory);
    if !theory.holds(Holds::FUNCTION | Holds::TYPE_ARGUMENT) {
        return Models::Kept;
    }
    let is_lost =
        theory.formulas.iter().any(|formula| covers_functions(theory, formula.expr, Polarity::Positive));
    let apply = theory.generic_helper("apply", 2, |arena, types| {
        (vec![arena.function_type(&types[..1], types[1]), types[0]], types[1])
    });
    let mut application = Application { apply, value_types: IndexSet::default() };
    theory.lower_each(Holds::empty(), |theory, formula| application.lower(theory, formula));
    if is_light {
        return Models::lost_if(is_lost || !application.value_types.is_empty());
    }
    application.assert_extensionality(theory);
    Models::lost_if(is_lost)
}
