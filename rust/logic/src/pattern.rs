//! A pattern is a term written out in preorder, one token a symbol. Its variables are numbered by
//! first occurrence, so terms that differ only in the names of variables give equal patterns.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Bank, SymbolId, Symbols, TermId};

/// The most tokens in a pattern. Positions, arities and variable numbers then fit a byte.
pub const MAX_SIZE: usize = 255;

/// A symbol with its number of arguments, or a numbered variable.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Token(u32);

const VARIABLE: u32 = 0xff;

impl Token {
    /// A variable that is equal to no other, not even to another hole.
    pub const HOLE: Self = Self::variable(MAX_SIZE);

    #[inline]
    pub const fn function(symbol: SymbolId, arity: usize) -> Self {
        Self(symbol.0 << 8 | arity as u32)
    }

    #[inline]
    pub const fn variable(number: usize) -> Self {
        Self((number as u32) << 8 | VARIABLE)
    }

    #[inline]
    pub const fn is_variable(self) -> bool {
        self.0 & 0xff == VARIABLE
    }

    /// A variable's number.
    #[inline]
    pub const fn number(self) -> usize {
        (self.0 >> 8) as u8 as usize
    }

    #[inline]
    pub const fn symbol(self) -> SymbolId {
        SymbolId(self.0 >> 8)
    }

    /// The same token in another table's numbering of symbols.
    #[inline]
    pub fn translated(self, symbols: &[SymbolId]) -> Self {
        if self.is_variable() { self } else { Self::function(symbols[self.symbol().index()], self.arity()) }
    }

    #[inline]
    pub const fn arity(self) -> usize {
        if self.is_variable() { 0 } else { (self.0 & 0xff) as usize }
    }
}

/// Writes a term as a pattern, and says whether the pattern is the whole term.
///
/// A term above [`MAX_SIZE`] is abridged: its top levels are kept, and what lies below them becomes
/// variables. The pattern is empty if not even one level fits.
pub fn flatten(bank: &Bank, term: TermId, pattern: &mut Vec<Token>) -> bool {
    const ABRIDGED_LEVELS: [usize; 4] = [6, 4, 2, 1];
    let is_whole = bank.size(term) <= MAX_SIZE;
    let levels: &[usize] = if is_whole { &[MAX_SIZE] } else { &ABRIDGED_LEVELS };
    if !levels.iter().any(|&levels| flatten_levels(bank, term, levels, pattern)) {
        pattern.clear();
    }
    is_whole
}

fn flatten_levels(bank: &Bank, root: TermId, levels: usize, pattern: &mut Vec<Token>) -> bool {
    pattern.clear();
    let mut variables = SmallVec::<TermId, 32>::new();
    let mut pending = SmallVec::<(TermId, u8), 32>::from([(root, 0)]);
    while let Some((term, depth)) = pending.pop() {
        let arguments = bank.arguments(term);
        if bank.is_variable(term) || (usize::from(depth) >= levels && !arguments.is_empty()) {
            let number = variables.iter().position(|&known| known == term).unwrap_or_else(|| {
                variables.push(term);
                variables.len() - 1
            });
            pattern.push(Token::variable(number));
            continue;
        }
        if pattern.len() + 1 + pending.len() + arguments.len() > MAX_SIZE {
            return false;
        }
        pattern.push(Token::function(bank.head(term), arguments.len()));
        arguments.iter().rev().for_each(|&argument| pending.push((argument, depth + 1)));
    }
    true
}

/// Numbers the variables by first occurrence again, giving each hole a number of its own.
pub fn renumber(pattern: &mut [Token]) {
    let (mut renamed, mut count) = ([u8::MAX; MAX_SIZE + 1], 0);
    for token in pattern.iter_mut().filter(|token| token.is_variable()) {
        if *token == Token::HOLE || renamed[token.number()] == u8::MAX {
            renamed[token.number()] = count;
            count += 1;
        }
        *token = Token::variable(renamed[token.number()].into());
    }
}

/// The position just after the subterm that starts at `start`.
#[inline]
pub fn subterm_end(pattern: &[Token], start: usize) -> usize {
    let (mut end, mut open) = (start, 1);
    while open > 0 {
        open = open + pattern[end].arity() - 1;
        end += 1;
    }
    end
}

/// A pattern in which any subterm can be skipped in one step.
pub struct Skippable<'a> {
    pub tokens: &'a [Token],
    ends: [u8; MAX_SIZE + 1],
}

impl<'a> Skippable<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        let mut ends = [0; MAX_SIZE + 1];
        for (start, token) in tokens.iter().enumerate().rev() {
            ends[start] = (0..token.arity()).fold(start as u8 + 1, |next, _| ends[usize::from(next)]);
        }
        Self { tokens, ends }
    }

    #[inline]
    pub fn token(&self, position: u8) -> Token {
        self.tokens[usize::from(position)]
    }

    #[inline]
    pub fn end(&self, start: u8) -> u8 {
        self.ends[usize::from(start)]
    }

    #[inline]
    pub fn subterm(&self, start: u8) -> &'a [Token] {
        &self.tokens[start.into()..self.end(start).into()]
    }
}

/// A pattern as people read it: `plus(X,s(Y))`. A hole shows as `A`.
pub fn display(pattern: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    let mut missing_arguments = Vec::new();
    for &token in pattern {
        match (token.is_variable(), token.number()) {
            (false, _) => text += &symbols.spelling(token.symbol()),
            (true, MAX_SIZE) => text.push('A'),
            (true, number @ 0..6) => text += &"XYZUVW"[number..=number],
            (true, number) => text += &format!("X{number}"),
        }
        if token.arity() > 0 {
            text.push('(');
            missing_arguments.push(token.arity());
            continue;
        }
        while let Some(missing) = missing_arguments.pop() {
            if missing > 1 {
                text.push(',');
                missing_arguments.push(missing - 1);
                break;
            }
            text.push(')');
        }
    }
    text
}
