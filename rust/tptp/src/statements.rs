//! Reads annotated formulas and include directives.

use std::borrow::Cow;
use std::ops::Range;

use premsel_logic::spelling::unquote;
use premsel_logic::{Operator, SymbolKind, TermId};
use premsel_problem::{Builder, Dialect, Error, Result, Role};
use rustc_hash::FxHashMap;

use crate::formula::FormulaParser;
use crate::lexer::{Cursor, Fault, Lexeme, Parsed};

/// The names that an include asks for, and whether each was found.
pub type Selection = FxHashMap<String, bool>;

pub struct Include {
    pub path: String,
    pub selection: Option<Selection>,
}

/// How far a file has been read.
#[derive(Default)]
pub struct Place {
    /// Where reading goes on.
    pub offset: usize,
    /// Where the last statement starts, and the lines that end before that.
    pub start: usize,
    lines: usize,
}

impl Place {
    pub fn at(offset: usize) -> Self {
        Self { offset, ..Self::default() }
    }
}

pub struct Reader {
    pub builder: Builder,
    parser: FormulaParser,
    /// One for each open include.
    pub selections: Vec<Option<Selection>>,
    /// If it is `Some`, it gets the byte range of each statement's annotations, which may be empty.
    pub source_spans: Option<Vec<Range<usize>>>,
}

impl Reader {
    pub fn new(label: &str) -> Self {
        let (parser, selections, source_spans) = Default::default();
        Self { builder: Builder::new(label), parser, selections, source_spans }
    }

    /// Reads the statements that start before `end`, or up to an include.
    pub fn read(
        &mut self,
        label: &str,
        text: &str,
        place: &mut Place,
        end: usize,
    ) -> Result<Option<Include>> {
        let locate = |fault: Box<Fault>| Error::at_offset(label, text, fault.offset, fault.cause);
        self.builder.enter_file(label);
        let mut cursor = Cursor::new(text, place.offset);
        loop {
            cursor.skip_hash_comments();
            place.offset = if cursor.current == Lexeme::End { text.len() } else { cursor.offset() };
            if place.offset >= end {
                return Ok(None);
            }
            place.lines += memchr::memchr_iter(b'\n', &text.as_bytes()[place.start..place.offset]).count();
            place.start = place.offset;
            if cursor.text() == "include" {
                let include = include(&mut cursor).map_err(locate)?;
                place.offset = cursor.offset();
                return Ok(Some(include));
            }
            let (name, dialect, role, formula) = self.statement(&mut cursor).map_err(locate)?;
            let mut selections = self.selections.iter_mut().rev().flatten();
            if selections.all(|selection| selection.get_mut(&*name).map(|found| *found = true).is_some()) {
                self.builder.line = place.lines as u32 + 1;
                self.builder.add(&name, dialect, role, formula)?;
            }
        }
    }

    fn statement<'a>(&mut self, cursor: &mut Cursor<'a>) -> Parsed<(Cow<'a, str>, Dialect, Role, TermId)> {
        let dialect = Dialect::from_keyword(cursor.text());
        let dialect = dialect.ok_or_else(|| cursor.unexpected("fof, cnf, tff, tcf, thf or include"))?;
        cursor.advance();
        cursor.expect(Lexeme::Open, "`(`")?;
        let name = name(cursor)?;
        cursor.expect(Lexeme::Comma, "`,`")?;
        let (role, subrole) = role(cursor)?;
        cursor.expect(Lexeme::Comma, "`,`")?;
        let mut formula = self.parser.parse(cursor, self.builder.bank(), dialect)?;
        let annotations_start = cursor.offset();
        while cursor.accept(Lexeme::Comma) {
            skip_general_term(cursor)?;
        }
        if let Some(spans) = &mut self.source_spans {
            spans.push(annotations_start..cursor.offset());
        }
        cursor.expect(Lexeme::Close, "a connective or `)`")?;
        cursor.expect(Lexeme::Dot, "`.`")?;

        // A subrole such as `datatype` adds to what a declaration means, so it becomes part of it.
        let bank = self.builder.bank();
        if let (Role::TYPE, Some(subrole), Some(Operator::Typed), &[declared, sort]) =
            (role, subrole, bank.operator(formula), bank.arguments(formula))
        {
            let subrole = self.builder.term(SymbolKind::Plain, subrole, &[]);
            formula = self.builder.operation(Operator::Typed, &[declared, sort, subrole]);
        }
        Ok((name, dialect, role, formula))
    }
}

fn name<'a>(cursor: &mut Cursor<'a>) -> Parsed<Cow<'a, str>> {
    let name = match cursor.current {
        Lexeme::Word | Lexeme::Number => cursor.text().into(),
        Lexeme::Quoted => unquote(cursor.text()),
        Lexeme::Backquoted => cursor.text()[1..].into(),
        _ => return Err(cursor.unexpected("a name (lower-case, a number, or in single quotes)")),
    };
    cursor.advance();
    Ok(name)
}

/// A role, and the first word of its subrole.
fn role<'a>(cursor: &mut Cursor<'a>) -> Parsed<(Role, Option<&'a str>)> {
    if cursor.text() == "logic" {
        let cause =
            "the role `logic` declares a non-classical (modal) logic; only classical logic is supported";
        return Err(cursor.fault(cause.into()));
    }
    let role = Role::from_keyword(cursor.text())
        .ok_or_else(|| cursor.unexpected("a role such as axiom or conjecture"))?;
    cursor.advance();
    let subrole = cursor.accept(Lexeme::Dash).then(|| cursor.text());
    if subrole.is_some() {
        skip_general_term(cursor)?;
    }
    Ok((role, subrole))
}

fn include(cursor: &mut Cursor) -> Parsed<Include> {
    cursor.advance();
    cursor.expect(Lexeme::Open, "`(`")?;
    let mut include = Include { path: name(cursor)?.into(), selection: None };
    if cursor.accept(Lexeme::Comma) && !cursor.accept(Lexeme::Operator(Operator::Product)) {
        cursor.expect(Lexeme::OpenList, "`[` and names")?;
        let selection = include.selection.insert(Selection::default());
        while !cursor.accept(Lexeme::CloseList) {
            if !selection.is_empty() {
                cursor.expect(Lexeme::Comma, "`,` or `]`")?;
            }
            selection.insert(name(cursor)?.into(), false);
        }
    }
    cursor.expect(Lexeme::Close, "`)`")?;
    cursor.expect(Lexeme::Dot, "`.`")?;
    Ok(include)
}

/// Annotations play no part in selection, so only their brackets are checked.
fn skip_general_term(cursor: &mut Cursor) -> Parsed<()> {
    if matches!(cursor.current, Lexeme::Comma | Lexeme::Close) {
        return Err(cursor.unexpected("an annotation"));
    }
    let mut closers = Vec::new();
    loop {
        match cursor.current {
            Lexeme::Comma | Lexeme::Close if closers.is_empty() => return Ok(()),
            Lexeme::Open => closers.push(Lexeme::Close),
            Lexeme::OpenList => closers.push(Lexeme::CloseList),
            closer if closers.last() == Some(&closer) => _ = closers.pop(),
            Lexeme::Close
            | Lexeme::CloseList
            | Lexeme::Dot
            | Lexeme::End
            | Lexeme::Invalid
            | Lexeme::UnclosedComment => {
                return Err(cursor.unexpected(if closers.last() == Some(&Lexeme::CloseList) {
                    "`]`"
                } else {
                    "`)`"
                }));
            }
            _ => {}
        }
        cursor.advance();
    }
}
