//! The distinct terms and patterns of some formulas, so that each is worked on once however often it occurs.

use premsel_logic::{SymbolId, Token, flatten};
use premsel_problem::Document;
use premsel_store::{Interner, Rows};

use super::Family;
use super::census::{Census, Occurrence, Term};

pub struct Batch<'a> {
    pub document: &'a Document,
    /// If the document is not the corpus's: its symbols' ids there.
    translation: Option<Vec<SymbolId>>,
    /// For each fact or goal: its distinct terms.
    pub rows: Rows<Occurrence>,
    /// In order of first occurrence, and so are the patterns.
    pub terms: Vec<Term>,
    pub patterns: Interner<Token>,
    /// The first and the last row that hold each pattern.
    pub pattern_rows: Vec<(u32, u32)>,
}

impl<'a> Batch<'a> {
    /// `rows` gives the positions of each row's statements.
    pub fn new<Row: IntoIterator<Item = u32>>(
        document: &'a Document,
        translation: Option<Vec<SymbolId>>,
        rows: impl Iterator<Item = Row>,
        families: &[Family],
    ) -> Self {
        let mut positions = Rows::default();
        rows.for_each(|row| positions.push_from(row));
        let Census { rows, terms, .. } = Census::new(document, &positions, families);
        let mut batch = Self {
            document,
            translation,
            rows,
            terms,
            patterns: Interner::default(),
            pattern_rows: Vec::new(),
        };
        if families.iter().any(|family| family.needs_patterns()) {
            batch.find_patterns();
        }
        batch
    }

    fn find_patterns(&mut self) {
        let (bank, mut pattern) = (&self.document.bank, Vec::new());
        for number in 0..self.terms.len() {
            let term = self.terms[number];
            let is_whole = flatten(bank, term.id, &mut pattern);
            if pattern.first().is_none_or(|head| head.is_variable()) {
                continue;
            }
            self.translate(&mut pattern);
            let id = self.patterns.intern(&pattern);
            match self.pattern_rows.get_mut(id as usize) {
                Some((_, last_row)) => *last_row = term.last_row.max(*last_row),
                None => self.pattern_rows.push((term.first_row, term.last_row)),
            }
            self.terms[number] = Term { pattern: Some(id), is_whole, ..term };
        }
    }

    #[inline]
    pub fn translate(&self, tokens: &mut [Token]) {
        if let Some(symbols) = &self.translation {
            tokens.iter_mut().for_each(|token| *token = token.translated(symbols));
        }
    }
}
