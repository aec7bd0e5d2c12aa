//! The type checker turns a statement into a typed formula, or says why it has no meaning.
//!
//! It follows TPTP for every classical dialect. A variable without a type is an individual, `$i`. An
//! undeclared symbol takes individuals, and gives a truth value where a formula is expected and an
//! individual elsewhere. Type arguments are explicit, so nothing has to be inferred by unification.

mod binders;
mod built_in;
mod declarations;
mod lets;
mod terms;
mod types;

use premsel_logic::typed::{Arena, Expr, FunctionId, Holds, Number, Type};
use premsel_logic::{Bank, SymbolId};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Dialect, Document, Error, FormulaErrorKind, Result};
use declarations::Declared;

/// Why a statement is refused.
enum Fault {
    /// It goes on from the name of the statement being checked.
    Here(FormulaErrorKind, String),
    /// A declaration that the statement uses is at fault.
    Elsewhere(Error),
}

type Checked<T> = std::result::Result<T, Box<Fault>>;

#[cold]
fn ill_typed<T>(cause: impl std::fmt::Display) -> Checked<T> {
    Err(Box::new(Fault::Here(FormulaErrorKind::IllTyped, format!("is ill-typed: {cause}"))))
}

#[cold]
fn unsupported<T>(what: impl std::fmt::Display) -> Checked<T> {
    Err(Box::new(Fault::Here(
        FormulaErrorKind::Unsupported,
        format!("uses {what}, which premsel cannot give a meaning"),
    )))
}

/// Checks statements of one document, which share their functions and types.
pub struct Checker<'a> {
    document: &'a Document,
    bank: &'a Bank,
    pub arena: Arena,
    /// Whether a statement so far relied on something that provers read differently, and that its
    /// typed formula spells out, such as an equation of formulas.
    pub has_spelled_out: bool,
    declared: FxHashMap<SymbolId, Declared>,
    /// The undeclared symbols, by their number of arguments and their result.
    defaults: FxHashMap<(SymbolId, usize, Type), FunctionId>,
    /// Those of them that typed formulas use. There, one symbol cannot have both results.
    typed_defaults: FxHashSet<(SymbolId, usize, Type)>,
    numerals: FxHashMap<Number, FunctionId>,
    dialect: Dialect,
    /// What the variables and the symbols of `$let` stand for here.
    scope: FxHashMap<SymbolId, Expr>,
    /// What the open binders hide.
    hidden: Vec<(SymbolId, Option<Expr>)>,
    /// The variables that a clause quantifies without saying so.
    implicit: FxHashMap<SymbolId, Expr>,
}

impl<'a> Checker<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            bank: &document.bank,
            arena: Arena::default(),
            has_spelled_out: false,
            declared: FxHashMap::default(),
            defaults: FxHashMap::default(),
            typed_defaults: FxHashSet::default(),
            numerals: FxHashMap::default(),
            dialect: Dialect::Fof,
            scope: FxHashMap::default(),
            hidden: Vec::new(),
            implicit: FxHashMap::default(),
        }
    }

    /// A statement as a closed formula.
    pub fn formula(&mut self, position: u32) -> Result<Expr> {
        let statement = self.document.statement(position);
        self.dialect = statement.dialect;
        let body = self.expect(statement.formula, Type::BOOLEAN);
        let mut implicit: Vec<_> = self.implicit.drain().map(|(_, variable)| variable).collect();
        implicit.sort_unstable();
        self.leave_to(0);
        let body = body.map_err(|fault| self.error(position, *fault))?;
        Ok(self.arena.forall(&implicit, body))
    }

    fn error(&self, position: u32, fault: Fault) -> Error {
        match fault {
            Fault::Here(kind, cause) => self.document.make_formula_error(position, kind, cause),
            Fault::Elsewhere(error) => error,
        }
    }

    fn enter(&mut self, name: SymbolId, variable: Expr) {
        self.hidden.push((name, self.scope.insert(name, variable)));
    }

    /// Closes binders until only `depth` names are left open.
    fn leave_to(&mut self, depth: usize) {
        for (name, outer) in self.hidden.drain(depth..).rev() {
            match outer {
                Some(outer) => self.scope.insert(name, outer),
                None => self.scope.remove(&name),
            };
        }
    }

    fn is_higher_order(&self) -> bool {
        self.dialect == Dialect::Thf
    }
}

/// Refuses the first of these formulas and declarations that is ill-typed or has no meaning.
/// Otherwise returns what the formulas hold.
pub fn check(document: &Document, positions: impl IntoIterator<Item = u32>) -> Result<Holds> {
    let positions: Vec<u32> = positions.into_iter().collect();
    // Typed formulas must agree on their undeclared symbols, so they need one checker for all.
    let has_types = positions.iter().any(|&position| document.statement(position).dialect.is_typed());
    let chunks = positions.par_chunks(if has_types { usize::MAX } else { 1024 });
    let outcomes: Vec<_> = chunks.map(|chunk| check_in_turn(document, chunk)).collect();
    outcomes.into_iter().collect()
}

/// The error of the first of these formulas and declarations that is ill-typed. It passes over those that
/// have no meaning for another reason, such as a free variable.
pub fn find_type_error(document: &Document, positions: impl IntoIterator<Item = u32>) -> Option<Error> {
    let mut checker = Checker::new(document);
    let mut errors =
        positions.into_iter().filter_map(|position| check_statement(&mut checker, position).err());
    errors.find(|error| matches!(error, Error::Formula { kind: FormulaErrorKind::IllTyped, .. }))
}

fn check_in_turn(document: &Document, positions: &[u32]) -> Result<Holds> {
    let (mut checker, mut holds) = (Checker::new(document), Holds::empty());
    for &position in positions {
        holds |= check_statement(&mut checker, position)?;
    }
    Ok(holds)
}

fn check_statement(checker: &mut Checker, position: u32) -> Result<Holds> {
    let document = checker.document;
    // The formulas are not kept, so memory need not grow with the document.
    if checker.arena.weight() > 1 << 18 {
        *checker =
            Checker { typed_defaults: std::mem::take(&mut checker.typed_defaults), ..Checker::new(document) };
    }
    match document.declared_symbol(document.statement(position)) {
        Some(symbol) => checker
            .read_declarations(symbol)
            .map(|()| Holds::empty())
            .map_err(|fault| checker.error(position, *fault)),
        None => checker.formula(position).map(|formula| checker.arena.holds(formula)),
    }
}
