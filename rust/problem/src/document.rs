use premsel_logic::{Bank, BankSize, Operator, SymbolId, TermId};
use premsel_store::{Lists, Strings};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, FormulaErrorKind, Role, Statement};

/// The statements of a file and its includes, in order.
#[derive(Clone, Default)]
pub struct Document {
    pub bank: Bank,
    pub(crate) names: Strings,
    pub(crate) files: Strings,
    statements: Vec<Statement>,
    /// By symbol: the statements that declare its type.
    declarations: Lists<u32>,
    /// Their formulas. A repeat is not listed again.
    typings: FxHashSet<TermId>,
}

/// A point that a document can be cut back to.
#[derive(Clone, Copy, Debug)]
pub struct DocumentSize {
    pub bank: BankSize,
    pub names: usize,
    pub statements: usize,
}

impl Document {
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    pub fn statement(&self, position: u32) -> &Statement {
        &self.statements[position as usize]
    }

    /// A statement's name, without TPTP's quotes.
    pub fn name(&self, position: u32) -> &str {
        &self.names[self.statement(position).name]
    }

    /// The number that statements with this name have.
    pub fn name_number(&self, name: &str) -> Option<u32> {
        self.names.find(name)
    }

    pub fn name_count(&self) -> usize {
        self.names.len()
    }

    /// The numbers of the names that different formulas have.
    pub fn shared_names(&self) -> FxHashSet<u32> {
        let mut first = vec![None; self.names.len()];
        let is_other = |it: &&Statement| *first[it.name as usize].get_or_insert(it.formula) != it.formula;
        self.statements.iter().filter(|it| it.role != Role::TYPE).filter(is_other).map(|it| it.name).collect()
    }

    /// The file that was read first.
    pub fn file(&self) -> &str {
        if self.files.is_empty() { "<text>" } else { &self.files[0] }
    }

    /// The files that were read, or the names that messages have for other sources.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        (0..self.files.len() as u32).map(|file| &self.files[file])
    }

    /// A statement's file and line.
    pub fn source(&self, position: u32) -> (&str, u32) {
        let statement = self.statement(position);
        (&self.files[statement.file], statement.line)
    }

    /// `file:line`.
    pub fn place(&self, position: u32) -> String {
        let (file, line) = self.source(position);
        format!("{file}:{line}")
    }

    pub fn error_at(&self, position: u32, cause: impl std::fmt::Display) -> Error {
        let statement = self.statement(position);
        Error::at_line(&self.files[statement.file], statement.line as usize, cause)
    }

    /// `cause` goes on from the statement's name, as in "is ill-typed".
    pub fn refusal(&self, position: u32, cause: impl std::fmt::Display) -> Error {
        self.make_formula_error(position, FormulaErrorKind::Other, cause.to_string())
    }

    pub(crate) fn make_formula_error(&self, position: u32, kind: FormulaErrorKind, cause: String) -> Error {
        let statement = self.statement(position);
        let (file, line) = (self.files[statement.file].into(), statement.line as usize);
        Error::Formula { file, line, formula: self.name(position).into(), kind, cause }
    }

    pub fn positions(&self, wanted: impl Fn(Role) -> bool) -> Vec<u32> {
        (0..self.statements.len() as u32).filter(|&position| wanted(self.statement(position).role)).collect()
    }

    pub fn declarations(&self, symbol: SymbolId) -> &[u32] {
        &self.declarations[symbol.index()]
    }

    /// The types that a symbol is declared with: none or one, unless it is overloaded.
    pub fn declared_types(&self, symbol: SymbolId) -> impl Iterator<Item = TermId> {
        let formulas = self.declarations(symbol).iter().map(|&position| self.statement(position).formula);
        let typings = formulas.filter(|&formula| self.bank.operator(formula) == Some(Operator::Typed));
        typings.map(|typing| self.bank.arguments(typing)[1])
    }

    /// The symbol whose type `statement` declares, if it is a declaration.
    pub fn declared_symbol(&self, statement: &Statement) -> Option<SymbolId> {
        let declares = statement.role == Role::TYPE
            && matches!(self.bank.operator(statement.formula), Some(Operator::Typed | Operator::Subtype))
            && self.bank.arguments(statement.formula).len() >= 2;
        declares.then(|| self.bank.head(self.bank.arguments(statement.formula)[0]))
    }

    pub(crate) fn push(&mut self, name: &str, mut statement: Statement) -> u32 {
        statement.name = self.names.intern(name);
        let position = self.statements.len() as u32;
        if let Some(symbol) = self.declared_symbol(&statement)
            && self.typings.insert(statement.formula)
        {
            self.declarations.push(symbol.index(), position);
        }
        self.statements.push(statement);
        position
    }

    /// Copies a statement from another document, and returns its position here.
    pub fn import(&mut self, source: &Document, position: u32) -> u32 {
        let original = source.statement(position);
        let file = self.files.intern(&source.files[original.file]);
        let formula = self.bank.import(&source.bank, original.formula);
        self.push(
            source.name(position),
            Statement::new(original.dialect, original.role, formula, file, original.line),
        )
    }

    /// Copies the type declarations of another document that this one lacks.
    pub fn import_declarations(&mut self, source: &Document) {
        for position in source.positions(|role| role == Role::TYPE) {
            self.import_declaration(source, position);
        }
    }

    fn import_declaration(&mut self, source: &Document, position: u32) {
        let formula = self.bank.import(&source.bank, source.statement(position).formula);
        if !self.typings.contains(&formula) {
            self.import(source, position);
        }
    }

    /// Copies the declarations that other documents have for its symbols, and for the symbols in those.
    pub fn import_needed_declarations(&mut self, sources: &[&Document]) {
        let mut next = 0;
        while next < self.bank.symbols.count() {
            let symbol = SymbolId::new(next);
            for source in sources {
                let same =
                    source.bank.symbols.find(self.bank.symbols.kind(symbol), self.bank.symbols.name(symbol));
                for &position in same.map_or(&[][..], |same| source.declarations(same)) {
                    self.import_declaration(source, position);
                }
            }
            next += 1;
        }
    }

    /// A hash of everything in it, the locations of its statements included.
    pub fn compute_digest(&self) -> u128 {
        let mut hasher = Xxh3::new();
        let mut add_bytes =
            |bytes: &[u8]| [&bytes.len().to_le_bytes(), bytes].iter().for_each(|part| hasher.update(part));
        for symbol in (0..self.bank.symbols.count()).map(SymbolId::new) {
            add_bytes(self.bank.symbols.spelling(symbol).as_bytes());
        }
        self.files().for_each(|file| add_bytes(file.as_bytes()));
        let mut words = Vec::new();
        for statement in &self.statements {
            add_bytes(self.names.bytes(statement.name));
            add_bytes(statement.role.keyword().as_bytes());
            words.extend([statement.dialect as u32, statement.formula.0, statement.file, statement.line]);
        }
        words.extend(self.bank.rows().iter().map(|term| term.len() as u32));
        add_bytes(bytemuck::cast_slice(&words));
        add_bytes(bytemuck::cast_slice(self.bank.rows().items()));
        hasher.digest128()
    }

    pub fn current_size(&self) -> DocumentSize {
        DocumentSize {
            bank: self.bank.current_size(),
            names: self.names.len(),
            statements: self.statements.len(),
        }
    }

    pub fn truncate(&mut self, size: DocumentSize) {
        for position in (size.statements..self.statements.len()).rev() {
            if let Some(symbol) = self.declared_symbol(&self.statements[position])
                && self.declarations(symbol).last() == Some(&(position as u32))
            {
                self.declarations.pop(symbol.index());
                self.typings.remove(&self.statements[position].formula);
            }
        }
        self.statements.truncate(size.statements);
        self.names.truncate(size.names);
        self.bank.truncate(size.bank);
    }
}
