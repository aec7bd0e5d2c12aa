//! A large file is read in pieces, on all cores.
//!
//! Where a piece starts is a guess: the line may lie within a comment. So a piece counts only if reading
//! arrives exactly at its start. Otherwise, or if it has an include or a mistake, it is read again in its turn.

use premsel_problem::{Dialect, Document};
use rayon::prelude::*;

use crate::statements::{Place, Reader};

/// A smaller piece takes too little time to be worth a thread.
const LEAST_BYTES: usize = 1 << 19;
/// Pieces are joined one by one, so more of them gain little.
const MOST_PIECES: usize = 8;

pub struct Piece {
    pub start: usize,
    pub end: usize,
    pub document: Document,
}

/// Where the pieces after the first start: at lines that seem to start a statement.
pub fn starts(text: &str) -> Vec<usize> {
    if text.len() < 2 * LEAST_BYTES {
        return Vec::new();
    }
    let count = (text.len() / LEAST_BYTES).min(rayon::current_num_threads()).min(MOST_PIECES);
    let is_statement = |&at: &usize| text.get(at..at + 3).and_then(Dialect::from_keyword).is_some();
    let next_statement = |from: usize| {
        memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).map(|at| from + at + 1).find(is_statement)
    };
    let mut starts: Vec<_> =
        (1..count).filter_map(|piece| next_statement(text.len() / count * piece)).collect();
    starts.dedup();
    starts
}

/// The pieces that could be read, the last first.
pub fn read(label: &str, text: &str, starts: &[usize]) -> Vec<Piece> {
    let read_one = |(number, &start): (usize, &usize)| {
        let (mut reader, mut place) = (Reader::new(label), Place::at(start));
        let end = starts.get(number + 1).copied().unwrap_or(text.len());
        let is_plain = matches!(reader.read(label, text, &mut place, end), Ok(None));
        is_plain.then(|| Piece { start, end: place.offset, document: reader.builder.finish() })
    };
    starts.par_iter().enumerate().rev().filter_map(read_one).collect()
}
