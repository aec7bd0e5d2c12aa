//! How a reader of any language makes a [`Document`].

use premsel_logic::{Bank, Operator, SymbolKind, Symbols, TermId};

use crate::{Dialect, Document, Error, Result, Role, Statement};

/// Makes terms, and adds them to a document as statements.
///
/// Types are terms too. A declaration is the term `name: type` with the role [`Role::TYPE`].
pub struct Builder {
    document: Document,
    file: u32,
    /// The line that the next statement is said to start on.
    pub line: u32,
}

impl Builder {
    /// `file` is what messages call the source.
    pub fn new(file: &str) -> Self {
        Self::resume(Document::default(), file)
    }

    /// Goes on with a document that already has statements.
    pub fn resume(document: Document, file: &str) -> Self {
        let mut builder = Self { document, file: 0, line: 1 };
        builder.enter_file(file);
        builder
    }

    /// The statements that follow come from this file.
    pub fn enter_file(&mut self, file: &str) {
        self.file = self.document.files.intern(file);
    }

    /// The statements that have been added so far.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Copies a statement from `source`, with its name, role and location. Returns its position.
    pub fn import(&mut self, source: &Document, position: u32) -> u32 {
        self.document.import(source, position)
    }

    /// See [`Document::import_needed_declarations`].
    pub fn import_needed_declarations(&mut self, source: &Document) {
        self.document.import_needed_declarations(&[source]);
    }

    pub fn bank(&mut self) -> &mut Bank {
        &mut self.document.bank
    }

    /// A symbol applied to arguments, of which there may be none.
    pub fn term(&mut self, kind: SymbolKind, name: &str, arguments: &[TermId]) -> TermId {
        let head = self.bank().symbols.intern(kind, name);
        self.bank().apply(head, arguments)
    }

    pub fn variable(&mut self, name: &str, sort: Option<TermId>) -> TermId {
        let name = self.bank().symbols.intern(SymbolKind::Variable, name);
        self.bank().variable(name, sort)
    }

    /// A binder's operands are its variables and then its body.
    pub fn operation(&mut self, operator: Operator, operands: &[TermId]) -> TermId {
        self.bank().apply(operator.symbol(), operands)
    }

    /// Adds a statement, and returns its position. Its types are checked only when it is to be proved.
    pub fn add(&mut self, name: &str, dialect: Dialect, role: Role, formula: TermId) -> Result<u32> {
        let statement = Statement::new(dialect, role, formula, self.file, self.line);
        let refusal = |cause| Error::at_line(&self.document.files[self.file], self.line as usize, cause);
        if role == Role::TYPE && self.document.declared_symbol(&statement).is_none() {
            return Err(refusal("expected a declaration, `name: type`".into()));
        }
        if self.document.bank.symbols.count() > Symbols::LIMIT {
            return Err(refusal(format!(
                "the input passes the limit of {} distinct symbols",
                Symbols::LIMIT
            )));
        }
        Ok(self.push(name, dialect, role, formula))
    }

    /// As [`add`](Self::add), for a statement that did not come from a user.
    pub fn push(&mut self, name: &str, dialect: Dialect, role: Role, formula: TermId) -> u32 {
        self.document.push(name, Statement::new(dialect, role, formula, self.file, self.line))
    }

    /// Adds the statements of a later piece of the same file, just as if they had been made here.
    pub fn append(&mut self, piece: &Document) -> Result<()> {
        let copies = self.bank().import_all(&piece.bank);
        for (position, statement) in (0..).zip(piece.statements()) {
            self.line = statement.line;
            self.add(
                piece.name(position),
                statement.dialect,
                statement.role,
                copies[statement.formula.index()],
            )?;
        }
        Ok(())
    }

    pub fn finish(self) -> Document {
        self.document
    }
}
