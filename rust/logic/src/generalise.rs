//! A term has exponentially many generalisations. These strategies pick a few, by putting variables
//! in place of subterms, so that similar terms meet in a pattern that no fact states.

use crate::pattern::{renumber, subterm_end};
use crate::{DiscriminationTree, Token};

/// The largest term that the linear strategies generalise.
pub const MAX_SIZE: usize = 48;
/// The largest term whose pairs of positions are generalised, which costs its size cubed.
pub const MAX_PAIRED_SIZE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Again and again, the rightmost innermost symbol.
    Rightmost,
    /// Again and again, the leftmost innermost symbol.
    Leftmost,
    /// Each position alone.
    Single,
    /// Each position, and each pair of positions.
    Pairs,
}

/// Replaces the subterm at `position` by a new variable.
fn punch(pattern: &[Token], position: usize, punched: &mut Vec<Token>) {
    punched.clear();
    punched.extend_from_slice(&pattern[..position]);
    punched.push(Token::HOLE);
    punched.extend_from_slice(&pattern[subterm_end(pattern, position)..]);
    renumber(punched);
}

fn is_innermost(pattern: &[Token], position: usize) -> bool {
    let token = pattern[position];
    !token.is_variable() && pattern[position + 1..][..token.arity()].iter().all(|part| part.is_variable())
}

fn insert_new(tree: &mut DiscriminationTree, pattern: &[Token]) -> bool {
    let count = tree.count();
    tree.insert(pattern) as usize == count
}

/// Inserts a term and, if it is new, its generalisations.
///
/// Each strategy stops at a generalisation that is already present: what lies beyond it was reached
/// from there.
pub fn insert(tree: &mut DiscriminationTree, term: &[Token], strategies: &[Strategy]) {
    if !insert_new(tree, term) || term.len() > MAX_SIZE {
        return;
    }
    for &strategy in strategies {
        match strategy {
            Strategy::Rightmost | Strategy::Leftmost => insert_chain(tree, term, strategy),
            Strategy::Single => insert_positions(tree, term, false),
            Strategy::Pairs => insert_positions(tree, term, term.len() <= MAX_PAIRED_SIZE),
        }
    }
}

fn insert_chain(tree: &mut DiscriminationTree, term: &[Token], strategy: Strategy) {
    let (mut current, mut next) = (term.to_vec(), Vec::new());
    loop {
        let mut innermost = (1..current.len()).filter(|&position| is_innermost(&current, position));
        let chosen = if strategy == Strategy::Leftmost { innermost.next() } else { innermost.next_back() };
        let Some(position) = chosen else { return };
        punch(&current, position, &mut next);
        if !insert_new(tree, &next) {
            return;
        }
        std::mem::swap(&mut current, &mut next);
    }
}

fn insert_positions(tree: &mut DiscriminationTree, term: &[Token], pairs: bool) {
    let (mut once, mut twice) = (Vec::new(), Vec::new());
    for first in 1..term.len() {
        punch(term, first, &mut once);
        if insert_new(tree, &once) && pairs {
            for second in first + 1..once.len() {
                punch(&once, second, &mut twice);
                tree.insert(&twice);
            }
        }
    }
}
