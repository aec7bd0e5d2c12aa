//! Reads what TSTP adds to a problem's syntax: each formula's source annotation, and SZS answer tuples.

use std::ops::Range;

use premsel_logic::spelling::unquote;
use premsel_logic::{Bank, Operator, SymbolId, SymbolKind, TermId};
use premsel_problem::{Dialect, Document, Error, Result};

use crate::formula::FormulaParser;
use crate::lexer::{Cursor, Lexeme, Parsed};
use crate::statements::{Place, Reader};

pub struct AnnotatedDocument {
    pub document: Document,
    /// Holds the annotations, so that their words are not symbols of `document`. A list is a tuple.
    pub annotation_bank: Bank,
    /// By statement: its source annotation.
    pub sources: Vec<Option<TermId>>,
}

/// One value for each variable of a question. `None` is `_`, which stands for any value.
pub type AnswerTuple = Vec<Option<TermId>>;

/// Parses the statements in the byte range `section` of `text`. `label` names the text in errors.
pub fn parse_annotated(label: &str, text: &str, section: Range<usize>) -> Result<AnnotatedDocument> {
    let (mut reader, mut cursor_state) = (Reader::new(label), Place::at(section.start));
    reader.source_spans = Some(Vec::new());
    if reader.read(label, text, &mut cursor_state, section.end)?.is_some() {
        let cause = "a proof cannot contain an `include` directive".into();
        return Err(Error::at_offset(label, text, cursor_state.start, cause));
    }
    let mut annotation_bank = Bank::default();
    let spans = reader.source_spans.into_iter().flatten();
    let sources = spans.map(|span| parse_general_term(&text[span], &mut annotation_bank)).collect();
    Ok(AnnotatedDocument { document: reader.builder.finish(), annotation_bank, sources })
}

/// An open bracket of a general term.
struct Frame {
    head: SymbolId,
    items: Vec<TermId>,
    /// Whether an item has been read since the last comma.
    has_current_item: bool,
}

/// Parses an annotation whose brackets are balanced. Of each comma-separated item it keeps the first term,
/// which drops `:details` after a parent and all but the start of an embedded formula.
fn parse_general_term(text: &str, bank: &mut Bank) -> Option<TermId> {
    let open_frame = |head| Frame { head, items: Vec::new(), has_current_item: false };
    let list_head = Operator::Tuple.symbol();
    let (mut cursor, mut frames) = (Cursor::new(text, 0), vec![open_frame(list_head)]);
    loop {
        let (lexeme, token) = (cursor.current, cursor.text());
        cursor.advance();
        let mut term = None;
        match lexeme {
            Lexeme::End => return frames[0].items.first().copied(),
            Lexeme::Comma => frames.last_mut()?.has_current_item = false,
            Lexeme::Open | Lexeme::OpenList => frames.push(open_frame(list_head)),
            Lexeme::Close | Lexeme::CloseList => {
                term = frames.pop().map(|frame| bank.apply(frame.head, &frame.items));
            }
            Lexeme::Operator(_) | Lexeme::Dash => {}
            _ => {
                let name = match lexeme {
                    Lexeme::Quoted => unquote(token),
                    _ => token.trim_start_matches('`').into(),
                };
                let head = bank.symbols.intern(SymbolKind::Plain, &name);
                if cursor.accept(Lexeme::Open) {
                    frames.push(open_frame(head));
                } else {
                    term = Some(bank.apply(head, &[]));
                }
            }
        }
        let frame = frames.last_mut()?;
        if let Some(term) = term.filter(|_| !frame.has_current_item) {
            frame.items.push(term);
            frame.has_current_item = true;
        }
    }
}

/// Parses `[[a,b],([c,d]|[e,_])|_]` at byte `offset` of `text`. Each answer is a disjunction of tuples.
pub fn parse_answers(
    label: &str,
    text: &str,
    offset: usize,
    bank: &mut Bank,
) -> Result<Vec<Vec<AnswerTuple>>> {
    parse_answer_list(&mut Cursor::new(text, offset), bank)
        .map_err(|fault| Error::at_offset(label, text, fault.offset, fault.cause))
}

fn parse_answer_list(cursor: &mut Cursor, bank: &mut Bank) -> Parsed<Vec<Vec<AnswerTuple>>> {
    let (bar, mut answers) = (Lexeme::Operator(Operator::Or), Vec::new());
    cursor.expect(Lexeme::OpenList, "`[`")?;
    while answers.is_empty() || cursor.accept(Lexeme::Comma) {
        let is_disjunction = cursor.accept(Lexeme::Open);
        let mut tuples = vec![parse_answer_tuple(cursor, bank)?];
        while is_disjunction && !cursor.accept(Lexeme::Close) {
            cursor.expect(bar, "`|` or `)`")?;
            tuples.push(parse_answer_tuple(cursor, bank)?);
        }
        answers.push(tuples);
    }
    if !cursor.accept(bar) {
        cursor.expect(Lexeme::CloseList, "`,`, `|_]` or `]`")?;
    }
    Ok(answers)
}

fn parse_answer_tuple(cursor: &mut Cursor, bank: &mut Bank) -> Parsed<AnswerTuple> {
    let (mut parser, mut values) = (FormulaParser::default(), AnswerTuple::new());
    cursor.expect(Lexeme::OpenList, "`[`")?;
    while values.is_empty() || cursor.accept(Lexeme::Comma) {
        if cursor.text() == "_" {
            cursor.advance();
            values.push(None);
        } else {
            // THF has the syntax of every dialect's terms. E prints a variable where any value will do.
            let term = parser.parse(cursor, bank, Dialect::Thf)?;
            values.push(Some(term).filter(|&term| !bank.is_variable(term)));
        }
    }
    cursor.expect(Lexeme::CloseList, "`,` or `]`")?;
    Ok(values)
}
