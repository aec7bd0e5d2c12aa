//! Writes formulas as TPTP, with the parentheses that the strictest reader asks for.

use std::borrow::Cow;

use premsel_logic::Operator::{self, *};
use premsel_logic::spelling::spell;
use premsel_logic::{Bank, SymbolKind, TermId};
use premsel_problem::{Dialect, Document, Role};

/// Some statements of a document, each with the role that it is to have.
pub fn print(document: &Document, statements: impl IntoIterator<Item = (u32, Role)>) -> String {
    let bank = &document.bank;
    let mut printer = Printer::new(bank);
    for (position, role) in statements {
        let statement = document.statement(position);
        let name = spell_name(document.name(position));
        printer.text.extend([statement.dialect.keyword(), "(", &name, ", ", role.keyword()]);
        if let (Some(Typed), &[_, _, subrole]) =
            (bank.operator(statement.formula), bank.arguments(statement.formula))
        {
            printer.text.extend(["-", &bank.symbols.spelling(bank.head(subrole))]);
        }
        printer.text += ", ";
        printer.formula(statement.formula, statement.dialect);
        printer.text += ").\n";
    }
    printer.text
}

/// A statement's formula by itself.
pub fn print_formula(document: &Document, position: u32) -> String {
    let statement = document.statement(position);
    print_term(&document.bank, statement.formula, statement.dialect)
}

pub fn print_term(bank: &Bank, term: TermId, dialect: Dialect) -> String {
    let mut printer = Printer::new(bank);
    printer.formula(term, dialect);
    printer.text
}

/// A statement's name as TPTP spells it.
pub fn spell_name(name: &str) -> Cow<'_, str> {
    let is_integer = name.parse::<u64>().is_ok_and(|number| number.to_string() == name);
    if is_integer { name.into() } else { spell(SymbolKind::Plain, name) }
}

enum Piece<'a> {
    Text(&'a str),
    /// A term that commas or brackets already set apart.
    Bare(TermId),
    /// An operand of a connective. First-order literals need no parentheses there.
    Unit(TermId),
    /// An operand that is in parentheses unless it is atomic.
    Atom(TermId),
}
use Piece::{Atom, Bare, Text, Unit};

struct Printer<'a> {
    bank: &'a Bank,
    text: String,
    dialect: Dialect,
    /// What is still to be written, last first.
    pending: Vec<Piece<'a>>,
}

impl<'a> Printer<'a> {
    fn new(bank: &'a Bank) -> Self {
        Self { bank, text: String::new(), dialect: Dialect::Fof, pending: Vec::new() }
    }

    fn formula(&mut self, formula: TermId, dialect: Dialect) {
        self.dialect = dialect;
        self.pending.push(Bare(formula));
        while let Some(piece) = self.pending.pop() {
            let start = self.pending.len();
            match piece {
                Text(text) => self.text += text,
                Bare(term) => self.expand(term),
                Unit(term) if self.is_literal(term) => self.expand(term),
                Unit(term) | Atom(term) if self.is_atomic(term) => self.expand(term),
                Unit(term) | Atom(term) => self.pending.extend([Text("("), Bare(term), Text(")")]),
            }
            self.pending[start..].reverse();
        }
    }

    fn is_atomic(&self, term: TermId) -> bool {
        match self.bank.operator(term) {
            _ if self.bank.arguments(term).is_empty() => true,
            None => self.dialect != Dialect::Thf,
            Some(operator) => matches!(operator, Tuple | IfThenElse | Let | True | False),
        }
    }

    /// Vampire reads `p = (q & q) & r` as `p = (q & q & r)`, so only an equation of atoms is a literal.
    fn is_literal(&self, term: TermId) -> bool {
        let operand = match (self.bank.operator(term), self.bank.arguments(term)) {
            (Some(Not), &[operand]) => operand,
            _ => term,
        };
        let is_bare = match self.bank.operator(operand) {
            Some(Equal) => self.bank.arguments(operand).iter().all(|&side| self.is_atomic(side)),
            _ => operand != term,
        };
        self.dialect != Dialect::Thf && is_bare
    }

    fn separated(&mut self, terms: &[TermId], separator: &[&'a str], piece: fn(TermId) -> Piece<'a>) {
        for (position, &term) in terms.iter().enumerate() {
            if position > 0 {
                self.pending.extend(separator.iter().map(|&text| Text(text)));
            }
            self.pending.push(piece(term));
        }
    }

    /// Writes what a term starts with, and pushes the rest in reading order.
    fn expand(&mut self, term: TermId) {
        let bank = self.bank;
        let (name, arguments) = (&*bank.symbols.spelling(bank.head(term)), bank.arguments(term));
        match self.bank.operator(term) {
            Some(Tuple) => {
                self.text.push('[');
                self.separated(arguments, &[", "], Bare);
                self.pending.push(Text("]"));
            }
            // A connective that stands as a term.
            Some(_) if arguments.is_empty() && !name.starts_with('$') => self.text.extend(["(", name, ")"]),
            _ if arguments.is_empty() => self.text += name,
            None if self.dialect == Dialect::Thf => {
                self.text.extend([name, " @ "]);
                self.separated(arguments, &[" @ "], Atom);
            }
            None | Some(IfThenElse | Let | True | False) => {
                self.text.extend([name, "("]);
                self.separated(arguments, &[","], Bare);
                self.pending.push(Text(")"));
            }
            Some(operator) => self.operation(operator, arguments),
        }
    }

    fn operation(&mut self, operator: Operator, arguments: &'a [TermId]) {
        let bank = self.bank;
        match (operator, arguments) {
            (Not, &[equation])
                if bank.operator(equation) == Some(Equal) && bank.arguments(equation).len() == 2 =>
            {
                self.separated(bank.arguments(equation), &[" != "], Atom);
            }
            (Not, &[operand]) => self.pending.extend([Text("~ "), Unit(operand)]),
            (Typed, &[name, sort, ..]) => self.pending.extend([Atom(name), Text(": "), self.sort(sort)]),
            // Vampire refuses `$tType > ($tType > $tType)`.
            (Arrow, &[from, to]) if bank.operator(to) == Some(Arrow) => {
                self.pending.extend([Atom(from), Text(" > "), Bare(to)]);
            }
            (_, [variables @ .., body]) if operator.is_binder() => {
                self.text.extend([operator.text(), " ["]);
                for (position, &variable) in variables.iter().enumerate() {
                    self.pending
                        .extend([Text(if position > 0 { ", " } else { "" }), Text(bank.name(variable))]);
                    if let Some(sort) = bank.variable_type(variable) {
                        self.pending.extend([Text(": "), Bare(sort)]);
                    }
                }
                self.pending.extend([Text("] : "), Unit(*body)]);
            }
            _ => self.separated(
                arguments,
                &[" ", operator.text(), " "],
                if operator.is_connective() { Unit } else { Atom },
            ),
        }
    }

    fn sort(&self, sort: TermId) -> Piece<'a> {
        if matches!(self.bank.operator(sort), Some(Arrow | ForallType)) { Bare(sort) } else { Atom(sort) }
    }
}
