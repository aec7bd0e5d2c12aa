//! Prints a derivation as TSTP.

use std::fmt::{self, Display};

use premsel_logic::SymbolKind;
use premsel_logic::spelling::spell;
use premsel_problem::{Dialect, Excerpt, Goal, Role};
use premsel_tptp::{print_formula, print_term, spell_name};

use crate::build::{PremiseUse, Proof};
use crate::derivation::{Derivation, Source, Status};

/// A step with each field as TPTP text. Its `Display` form is the annotated formula.
#[derive(Debug, Default)]
pub struct StepText {
    pub name: String,
    pub dialect: String,
    pub role: String,
    pub formula: String,
    /// `given`, `definition`, or the SZS status of an inference.
    pub status: String,
    /// The inference rule, or the file of a given formula.
    pub rule: String,
    pub parents: Vec<String>,
    pub new_symbols: Vec<String>,
    pub bindings: Vec<(String, Option<String>)>,
    pub options: Vec<String>,
}

impl Display for StepText {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, dialect, role, formula, status, rule, .. } = self;
        write!(output, "{dialect}({name}, {role}, {formula}, ")?;
        match status.as_str() {
            "given" => {
                // A quoted word is one line of printable ASCII.
                let file = rule.escape_default().to_string().replace("\\\"", "\"");
                write!(output, "file('{}', {name})).", if file.is_empty() { "unknown" } else { &file })
            }
            "definition" => {
                let symbols = self.new_symbols.join(", ");
                write!(output, "introduced(definition, [new_symbols(definition, [{symbols}])], [])).")
            }
            _ => {
                write!(output, "inference({rule}, [status({status})")?;
                if !self.options.is_empty() {
                    write!(output, ", options([{}])", self.options.join(", "))?;
                }
                write!(output, "], [{}])).", self.parents.join(", "))
            }
        }
    }
}

impl Proof {
    /// The name of each use's formula, with the terms for its variables.
    pub fn print_uses(&self) -> Vec<(String, Vec<(String, String)>)> {
        let (document, dialect) = (&self.derivation.document, self.derivation.get_dialect());
        let print_binding =
            |(variable, term): &(String, _)| (variable.clone(), print_term(&document.bank, *term, dialect));
        let print_use = |premise_use: &PremiseUse| {
            let name = spell_name(document.name(premise_use.position)).into();
            (name, premise_use.bindings.iter().map(print_binding).collect())
        };
        self.uses.iter().map(print_use).collect()
    }
}

impl Derivation {
    /// The most expressive dialect of its steps.
    fn get_dialect(&self) -> Dialect {
        (0..self.steps.len()).map(|index| self.get_statement(index).dialect).max().unwrap_or(Dialect::Fof)
    }

    /// The type declarations that the steps need.
    pub fn print_declarations(&self) -> String {
        let positions: Vec<_> = self.steps.iter().map(|step| step.position).collect();
        let steps = Excerpt { document: &self.document, goal: &Goal::default(), premises: &positions };
        let declarations = steps.declarations().into_iter().map(|position| (position, Role::TYPE));
        premsel_tptp::print(&self.document, declarations)
    }

    pub fn print_steps(&self) -> impl Iterator<Item = StepText> {
        (0..self.steps.len()).map(|index| self.print_step(index))
    }

    /// Each answer as tuples of TPTP terms, with `_` for any value.
    pub fn print_answers(&self) -> Vec<Vec<Vec<String>>> {
        let dialect = self.get_dialect();
        let print_value = |value: &Option<_>| {
            value.map_or("_".into(), |term| print_term(&self.document.bank, term, dialect))
        };
        let print_tuple = |tuple: &Vec<_>| tuple.iter().map(print_value).collect();
        self.answers.iter().map(|tuples| tuples.iter().map(print_tuple).collect()).collect()
    }

    fn print_step(&self, index: usize) -> StepText {
        let (step, statement) = (&self.steps[index], self.get_statement(index));
        let print_value = |term| print_term(&self.document.bank, term, statement.dialect);
        let mut text = StepText {
            name: spell_name(self.get_name(index)).into(),
            dialect: statement.dialect.keyword().into(),
            role: statement.role.keyword().into(),
            formula: print_formula(&self.document, step.position),
            parents: step.parents().map(|parent| spell_name(self.get_name(parent)).into()).collect(),
            bindings: step
                .bindings
                .iter()
                .map(|(name, value)| (name.clone(), value.map(print_value)))
                .collect(),
            ..StepText::default()
        };
        let (status, rule) = match &step.source {
            Source::Input { file, .. } => ("given", file.as_str()),
            Source::Introduced { new_symbols } => {
                text.new_symbols =
                    new_symbols.iter().map(|name| spell(SymbolKind::Plain, name).into()).collect();
                ("definition", "definition")
            }
            Source::Inference(inference) => {
                text.options = inference.options.clone();
                let status = match &inference.status {
                    Status::Consequence | Status::Unstated if inference.negated_parents.is_empty() => "thm",
                    Status::Consequence | Status::Unstated => "cth",
                    Status::Equisatisfiable => "esa",
                    Status::Unknown(status) => status,
                };
                (status, inference.rule.as_str())
            }
        };
        StepText { status: status.into(), rule: rule.into(), ..text }
    }
}
