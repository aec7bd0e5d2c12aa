//! Rewrites the formulas that E and Vampire print in their own conventions into what those provers mean.
//! The result is validated like any other proof.

use premsel_logic::{Operator, SymbolKind, TermId};
use premsel_problem::{Builder, Document};
use rustc_hash::FxHashMap;

/// The rule by which Vampire names a subformula.
pub const NAMING_RULE: &str = "predicate_definition_introduction";

/// Vampire prints `body | ~name` for a name that it then puts in place of `body`, which takes `name <=> body`.
fn complete_definition(builder: &mut Builder, formula: TermId, name: &str) -> Option<TermId> {
    let bank = &builder.document().bank;
    let (variables, matrix) = match (bank.operator(formula), bank.arguments(formula)) {
        (Some(Operator::Forall), [variables @ .., matrix]) => (variables.to_vec(), *matrix),
        _ => (Vec::new(), formula),
    };
    let mut disjuncts =
        (bank.operator(matrix) == Some(Operator::Or)).then(|| bank.arguments(matrix).to_vec())?;
    let is_negated_name = |&literal: &TermId| {
        bank.operator(literal) == Some(Operator::Not) && bank.name(bank.arguments(literal)[0]) == name
    };
    let atom = bank.arguments(disjuncts.remove(disjuncts.iter().position(is_negated_name)?))[0];
    let body = if let [only] = disjuncts[..] { only } else { builder.operation(Operator::Or, &disjuncts) };
    let equivalence = builder.operation(Operator::Iff, &[atom, body]);
    Some(match variables.is_empty() {
        true => equivalence,
        false => builder.operation(Operator::Forall, &[variables, vec![equivalence]].concat()),
    })
}

/// `names` has the position of each step of the `NAMING_RULE`, with the name that it defines. Positions are kept.
pub fn apply_conventions(document: Document, label: &str, names: &FxHashMap<u32, &str>) -> Document {
    // E adds `$answer` literals to a question's clauses, and treats them as false.
    let answer_symbol = document.bank.symbols.find(SymbolKind::Defined, "$answer");
    if answer_symbol.is_none() && names.is_empty() {
        return document;
    }
    let mut builder = Builder::new(label);
    let mut copies = builder.bank().import_all(&document.bank);
    for term in (0..copies.len()).map(TermId::new).filter(|&term| !document.bank.is_variable(term)) {
        let arguments: Vec<_> =
            document.bank.arguments(term).iter().map(|part| copies[part.index()]).collect();
        let head = builder.bank().head(copies[term.index()]);
        copies[term.index()] = match Some(document.bank.head(term)) == answer_symbol {
            true => builder.operation(Operator::False, &[]),
            false => builder.bank().apply(head, &arguments),
        };
    }
    for (position, statement) in (0..).zip(document.statements()) {
        let formula = copies[statement.formula.index()];
        let completed =
            names.get(&position).and_then(|name| complete_definition(&mut builder, formula, name));
        builder.line = document.source(position).1;
        builder.push(
            document.name(position),
            statement.dialect,
            statement.role,
            completed.unwrap_or(formula),
        );
    }
    builder.finish()
}
