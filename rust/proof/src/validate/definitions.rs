//! Recognises conservative definitions: formulas that some interpretation of their new symbols makes true,
//! whatever the other symbols mean.

use premsel_logic::typed::{Arena, Expr, FunctionId, Head, Holds, Meaning, Type};
use rustc_hash::FxHashSet;

use super::clauses::split_literal;
use super::matching::find_match;

/// Each form holds for all values of its free variables.
#[derive(Clone, Copy)]
pub enum Definition {
    /// `name <=> body` or `name = body`. `name` is a new symbol on distinct variables, perhaps negated.
    Explicit { name: Expr, body: Expr },
    /// `quantified <=> instance`, where `instance` has Skolem terms for the variables of `quantified`.
    Skolem { quantified: Expr, instance: Expr },
    /// A disjunction with a literal of a new predicate, which a constant truth value makes true.
    PureLiteral,
}

pub fn list_functions(arena: &Arena, expr: Expr) -> impl Iterator<Item = FunctionId> {
    arena.parts(expr, Holds::empty()).filter_map(|part| match arena.head(part) {
        Head::Call(function, _) => Some(function),
        _ => None,
    })
}

/// Whether a proof may choose the interpretation of `function`, if no other formula has fixed it.
pub fn is_uninterpreted(arena: &Arena, function: FunctionId) -> bool {
    let function = arena.function(function);
    function.meaning == Meaning::Plain && function.type_parameters.is_empty()
}

struct Recognizer<'a> {
    arena: &'a Arena,
    new_functions: &'a FxHashSet<FunctionId>,
}

impl Recognizer<'_> {
    fn get_new_head(&self, term: Expr) -> Option<FunctionId> {
        let Head::Call(function, Type::NO_ARGUMENTS) = self.arena.head(term) else { return None };
        self.new_functions.contains(&function).then_some(function)
    }

    /// The function of `term`, if it is new and its arguments are distinct variables that include `required`.
    fn get_defined_function(&self, term: Expr, required: &[Expr]) -> Option<FunctionId> {
        let (function, mut arguments) = (self.get_new_head(term)?, FxHashSet::default());
        let are_distinct_variables = self
            .arena
            .operands(term)
            .iter()
            .all(|&argument| self.arena.is_variable(argument) && arguments.insert(argument));
        (are_distinct_variables && required.iter().all(|variable| arguments.contains(variable)))
            .then_some(function)
    }

    fn recognize_explicit(&self, name: Expr, body: Expr) -> Option<Definition> {
        let function = self
            .get_defined_function(split_literal(self.arena, name).1, &self.arena.free_variables(&[body]))?;
        let is_recursive = list_functions(self.arena, body).any(|other| other == function);
        (!is_recursive).then_some(Definition::Explicit { name, body })
    }

    fn recognize_skolem(&self, binder: Head, quantified: Expr, instance: Expr) -> Option<Definition> {
        let arena = self.arena;
        let (&body, variables) =
            arena.operands(quantified).split_last().filter(|_| arena.head(quantified) == binder)?;
        let (bindings, parameters) =
            (find_match(arena, body, instance)?, arena.free_variables(&[quantified]));
        let is_unchanged = |parameter: &Expr| bindings.get(parameter) == Some(parameter);
        let mut taken: FxHashSet<_> = list_functions(arena, quantified).collect();
        let is_witness = |&term: &Expr| {
            self.get_defined_function(term, &parameters).is_some_and(|function| taken.insert(function))
        };
        let is_valid = parameters.iter().all(is_unchanged)
            && variables.iter().filter_map(|variable| bindings.get(variable)).all(is_witness);
        is_valid.then_some(Definition::Skolem { quantified, instance })
    }

    fn recognize_pure_literal(&self, formula: Expr) -> Option<Definition> {
        let disjuncts = match self.arena.head(formula) {
            Head::Or | Head::Implies => self.arena.operands(formula),
            _ => &[formula],
        };
        disjuncts.iter().find_map(|&disjunct| self.get_new_head(split_literal(self.arena, disjunct).1))?;
        Some(Definition::PureLiteral)
    }
}

/// The definition that the closed `formula` is, of some of the uninterpreted `new_functions`.
pub fn recognize_definition(
    arena: &Arena,
    mut formula: Expr,
    new_functions: &FxHashSet<FunctionId>,
) -> Option<Definition> {
    while let (Head::Forall, [variables @ .., body]) = (arena.head(formula), arena.operands(formula)) {
        if variables.iter().any(|&variable| arena.type_of(variable) == Type::KIND) {
            return None;
        }
        formula = *body;
    }
    let recognizer = Recognizer { arena, new_functions };
    let definition = match (arena.head(formula), arena.operands(formula)) {
        (Head::Iff | Head::Equal, &[left, right]) => {
            recognizer.recognize_explicit(left, right).or_else(|| recognizer.recognize_explicit(right, left))
        }
        (Head::Implies, &[left, right]) => recognizer
            .recognize_skolem(Head::Exists, left, right)
            .or_else(|| recognizer.recognize_skolem(Head::Forall, right, left)),
        _ => None,
    };
    definition.or_else(|| recognizer.recognize_pure_literal(formula))
}
