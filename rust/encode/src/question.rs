//! A question asks for the values of the variables in its leading `?[...]`.

use premsel_logic::typed::{Head, Substitution};

use crate::theory::{Origin, Source, Theory};

/// Gives each of those variables a name that no other has, such as `Who?0`, and returns the names. Passes
/// make new copies of variables, but keep their names.
pub fn tag_variables(theory: &mut Theory) -> Vec<String> {
    let is_conjecture = |origin: &Origin| matches!(origin, Origin::Stated(Source::Conjecture));
    let Some(goal) = theory.formulas.iter_mut().find(|formula| is_conjecture(&formula.origin)) else {
        return Vec::new();
    };
    let (arena, mut values) = (&mut theory.arena, Substitution::default());
    let (mut claim, mut names, mut tagged) = (arena.not(goal.expr), Vec::new(), Vec::new());
    while let (Head::Exists, operands) = arena.open(claim) {
        for &variable in &operands[..operands.len() - 1] {
            let name = format!("{}?{}", arena.variable_name(variable), names.len());
            tagged.push(arena.variable(&name, arena.type_of(variable)));
            values.terms.extend(tagged.last().map(|&new| (variable, new)));
            names.push(name);
        }
        claim = operands[operands.len() - 1];
    }
    // A type variable cannot be exchanged like that, so a question about types gets no answer.
    if tagged.iter().any(|&variable| arena.type_of(variable) == premsel_logic::typed::Type::KIND) {
        return Vec::new();
    }
    let body = arena.substitute(claim, &mut values);
    let claim = arena.bind(Head::Exists, &tagged, body);
    goal.expr = arena.not(claim);
    names
}
