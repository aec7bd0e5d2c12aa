//! Turns a typed first-order theory into an untyped one.
//!
//! Types become terms, and each variable gets a guard: `![X: t]: p` becomes
//! `![X]: (has_type(t, X) => p)`. Axioms give each function's result its type, and each type a
//! member. This is the guard encoding of Blanchette, Böhme, Popescu and Smallbone, "Encoding
//! Monomorphic and Polymorphic Types".

use indexmap::IndexMap;
use premsel_logic::typed::{Expr, Exprs, Former, Function, FunctionId, Head, Holds, Type, Types, deeper};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::theory::{Lowered, Models, Theory};

/// A larger type is named by a constant if it can be. Spelled out in the guards of all its parts, it
/// would make the text quadratic.
const LARGEST_SPELLED_TYPE: usize = 64;

struct Erasure {
    /// Then a type must show its parts, so that a type variable can match them.
    is_polymorphic: bool,
    has_type: FunctionId,
    /// Each typed thing has an untyped twin.
    functions: IndexMap<FunctionId, FunctionId, FxBuildHasher>,
    formers: FxHashMap<(Former, usize), FunctionId>,
    variables: FxHashMap<Expr, Expr>,
    types: FxHashMap<Type, Expr>,
}

fn untyped_helper(theory: &mut Theory, name: &str, arity: usize, result: Type) -> FunctionId {
    theory.helper(name, &[], &vec![Type::INDIVIDUAL; arity], result)
}

impl Erasure {
    fn variable(&mut self, theory: &mut Theory, variable: Expr) -> Expr {
        *self.variables.entry(variable).or_insert_with(|| theory.arena.variable("X", Type::INDIVIDUAL))
    }

    fn type_term(&mut self, theory: &mut Theory, ty: Type) -> Expr {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let term = match theory.arena.former(ty) {
            Former::Variable(variable) => self.variable(theory, variable),
            _ if !self.is_polymorphic && theory.arena.type_size(ty) > LARGEST_SPELLED_TYPE => {
                let name = untyped_helper(theory, "type", 0, Type::INDIVIDUAL);
                theory.arena.call(name, Type::NO_ARGUMENTS, &[])
            }
            former => {
                let parts = self.type_terms(theory, ty);
                let new = || untyped_helper(theory, "type", parts.len(), Type::INDIVIDUAL);
                let function = *self.formers.entry((former, parts.len())).or_insert_with(new);
                theory.arena.call(function, Type::NO_ARGUMENTS, &parts)
            }
        };
        *self.types.entry(ty).or_insert(term)
    }

    fn type_terms(&mut self, theory: &mut Theory, whole: Type) -> Exprs {
        let parts = Types::from(theory.arena.type_parts(whole));
        parts.into_iter().map(|part| deeper(|| self.type_term(theory, part))).collect()
    }

    fn guard(&mut self, theory: &mut Theory, ty: Type, term: Expr) -> Expr {
        let ty = self.type_term(theory, ty);
        theory.arena.call(self.has_type, Type::NO_ARGUMENTS, &[ty, term])
    }

    fn function(&mut self, theory: &mut Theory, typed: FunctionId) -> FunctionId {
        *self.functions.entry(typed).or_insert_with(|| {
            let arena = &mut theory.arena;
            let result = if arena.is_predicate(typed) { Type::BOOLEAN } else { Type::INDIVIDUAL };
            let Function { name, type_parameters, arity, .. } = arena.function(typed).clone();
            let arity = type_parameters.len() + arity;
            let ty = arena.function_type(&vec![Type::INDIVIDUAL; arity], result);
            arena.declare(Function::new(&name, ty, arity))
        })
    }

    fn erase(&mut self, theory: &mut Theory, expr: Expr) -> Lowered {
        let (head, typed) = theory.arena.open(expr);
        let operands = typed.iter().map(|&operand| deeper(|| self.erase(theory, operand)));
        let operands = operands.collect::<Lowered<Exprs>>()?;
        Ok(match (head, &operands[..]) {
            (Head::Variable(_), _) => self.variable(theory, expr),
            (Head::Call(function, types), _) => {
                theory.spend(theory.arena.type_size(types))?;
                let (function, types) = (self.function(theory, function), self.type_terms(theory, types));
                theory.arena.call(function, Type::NO_ARGUMENTS, &[&types[..], &operands].concat())
            }
            (Head::Forall | Head::Exists, [variables @ .., body]) => {
                let types = theory.arena.types_of(&typed);
                if self.is_polymorphic {
                    theory.spend(types.iter().map(|&ty| theory.arena.type_size(ty)).sum())?;
                }
                let values = variables.iter().zip(types).filter(|&(_, ty)| ty != Type::KIND);
                let guards: Exprs = values.map(|(&variable, ty)| self.guard(theory, ty, variable)).collect();
                let connective = if head == Head::Forall { Head::Implies } else { Head::And };
                let guard = theory.arena.make(Head::And, &guards);
                let body =
                    if guards.is_empty() { *body } else { theory.arena.make(connective, &[guard, *body]) };
                theory.arena.bind(head, variables, body)
            }
            _ => theory.arena.make(head, &operands),
        })
    }

    fn assert_typing(&mut self, theory: &mut Theory, typed: FunctionId, untyped: FunctionId) {
        let Function { type_parameters, ty, arity, .. } = theory.arena.function(typed).clone();
        let mut arguments: Exprs =
            type_parameters.iter().map(|&parameter| self.variable(theory, parameter)).collect();
        arguments.extend(theory.arena.variables(&vec![Type::INDIVIDUAL; arity]));
        let (value, result) =
            (theory.arena.call(untyped, Type::NO_ARGUMENTS, &arguments), theory.arena.uncurried(ty, arity).1);
        let axiom = self.guard(theory, result, value);
        theory.assert("typing", axiom);
    }
}

pub fn erase_types(theory: &mut Theory) -> Models {
    if !theory.holds(Holds::SORT | Holds::BOOLEAN_TERM) {
        return Models::Kept;
    }
    // Whether a claim about all types holds in a model depends on which types there are.
    let models = Models::lost_if(theory.holds(Holds::TYPE_QUANTIFIER));
    let has_type = untyped_helper(theory, "has_type", 2, Type::BOOLEAN);
    let is_polymorphic = theory.holds(Holds::POLYMORPHISM);
    let (functions, formers, variables, types) = Default::default();
    let mut erasure = Erasure { is_polymorphic, has_type, functions, formers, variables, types };
    theory.lower_each(Holds::empty(), |theory, formula| erasure.erase(theory, formula));

    for (typed, untyped) in erasure.functions.clone() {
        if !theory.arena.is_predicate(typed) {
            erasure.assert_typing(theory, typed, untyped);
        }
    }
    let ty = theory.arena.variable("T", Type::INDIVIDUAL);
    let (_, member) = theory.fresh("member", &[ty], Type::INDIVIDUAL);
    let axiom = theory.arena.call(has_type, Type::NO_ARGUMENTS, &[ty, member]);
    theory.assert("typing", axiom);
    models
}
