//! The claims of a proof that are left to provers.

use premsel_logic::{Operator, TermId};
use premsel_problem::{Builder, Dialect, Goal, Role};
use premsel_tptp::AnswerTuple;

use crate::Defect;

/// A problem that must be a theorem. Its fields hold positions in the validation's document.
#[derive(Debug)]
pub struct Obligation {
    /// The name of the step that it stands for, or `None` for an answer.
    pub step: Option<String>,
    /// The inference rule of that step, if it has one.
    pub rule: String,
    pub kind: ObligationKind,
    pub premises: Vec<u32>,
    pub goal: Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObligationKind {
    /// An input step restates the problem in other words.
    Input,
    /// The proof claims that this is a consequence, so a counter-model refutes it.
    Consequence,
    /// The proof claims less than a consequence, so a counter-model shows nothing.
    Sufficient,
}

/// Adds the negation of the statement at `position`, and returns its position.
pub fn add_negation(builder: &mut Builder, position: u32) -> u32 {
    let (statement, bank) = (*builder.document().statement(position), &builder.document().bank);
    // In a clause, a variable without a type may be free. Binding one that is not does no harm.
    let is_implicit = |&term: &TermId| bank.is_variable(term) && bank.variable_type(term).is_none();
    let mut operands =
        if statement.dialect.is_clausal() { bank.subterms([statement.formula]) } else { Vec::new() };
    operands.retain(is_implicit);
    operands.push(statement.formula);
    let closure =
        if operands.len() > 1 { builder.operation(Operator::Forall, &operands) } else { statement.formula };
    let negation = builder.operation(Operator::Not, &[closure]);
    builder.push("negation", statement.dialect, Role::PLAIN, negation)
}

/// Adds the statement that one of `tuples` answers the question at `question`, and returns its position.
pub fn add_answer_claim(builder: &mut Builder, question: u32, tuples: &[AnswerTuple]) -> Result<u32, Defect> {
    let (statement, bank) = (*builder.document().statement(question), &builder.document().bank);
    let (mut variables, mut body) = (Vec::new(), statement.formula);
    while let (Some(Operator::Exists), [bound @ .., rest]) = (bank.operator(body), bank.arguments(body)) {
        variables.extend(bound);
        body = *rest;
    }
    if let Some(tuple) = tuples.iter().find(|tuple| tuple.len() != variables.len()) {
        let cause = format!("asks for {} values, and an answer has {}", variables.len(), tuple.len());
        return Err(Defect::invalid_at(builder.document(), question, cause));
    }
    // The question's quantifiers could capture such a variable.
    if bank
        .subterms(tuples.iter().flatten().flatten().copied())
        .into_iter()
        .any(|term| bank.is_variable(term))
    {
        return Err(Defect::unsupported_at(
            builder.document(),
            question,
            "has an answer with a variable in it",
        ));
    }
    let mut bind_value = |body, (&variable, &value): (&TermId, &Option<TermId>)| match value {
        None => builder.operation(Operator::Forall, &[variable, body]),
        Some(value) => {
            let equation = builder.operation(Operator::Equal, &[variable, value]);
            let conjunction = builder.operation(Operator::And, &[equation, body]);
            builder.operation(Operator::Exists, &[variable, conjunction])
        }
    };
    let instances: Vec<_> =
        tuples.iter().map(|tuple| variables.iter().zip(tuple).rfold(body, &mut bind_value)).collect();
    let claim = builder.operation(Operator::Or, &instances);
    Ok(builder.push("answer", statement.dialect.max(Dialect::Fof), Role::CONJECTURE, claim))
}
