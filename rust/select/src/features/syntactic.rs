//! The features that can be read off a term alone (section 3 of the features paper).

use premsel_logic::pattern::{MAX_SIZE, display};
use premsel_logic::{Bank, Operator, Symbols, TermId, Token, flatten};

use super::Family;
use super::batch::Batch;
use super::census::Term;

/// The declarations of one symbol that give `typ` features.
const MOST_DECLARATIONS: usize = 8;

/// Calls `emit` with each feature of the term itself; its subterms come separately.
pub fn keys(family: Family, batch: &Batch, term: Term, key: &mut Vec<Token>, mut emit: impl FnMut(&[Token])) {
    let bank = &batch.document.bank;
    let whole_pattern = term.pattern.filter(|_| term.is_whole).map(|pattern| &batch.patterns[pattern]);
    let head = |term| if bank.is_variable(term) { Token::HOLE } else { Token::function(bank.head(term), 0) };
    let mut emit_translated = |key: &mut [Token]| {
        batch.translate(key);
        emit(key);
    };
    match family {
        Family::Typ => {
            let types = bank
                .variable_type(term.id)
                .into_iter()
                .chain(batch.document.declared_types(bank.head(term.id)).take(MOST_DECLARATIONS));
            for part in bank.subterms(types.filter(|&sort| bank.size(sort) <= MAX_SIZE)) {
                if !bank.is_variable(part) && matches!(bank.operator(part), None | Some(Operator::Arrow)) {
                    flatten(bank, part, key);
                    emit_translated(key);
                }
            }
        }
        _ if bank.is_variable(term.id) => {}
        Family::Sym => emit_translated(&mut [head(term.id)]),
        Family::Pat => {
            emit_translated(&mut [head(term.id)]);
            for &child in bank.arguments(term.id) {
                emit_translated(&mut [head(term.id), head(child)]);
                for &grandchild in bank.arguments(child) {
                    emit_translated(&mut [head(term.id), head(child), head(grandchild)]);
                }
            }
        }
        Family::Trmn | Family::Trmt => {
            if spell_out(bank, term.id, family == Family::Trmt, key) {
                emit_translated(key);
            }
        }
        Family::Trma => whole_pattern.into_iter().for_each(emit),
        _ => {
            key.clear();
            key.extend(
                whole_pattern
                    .into_iter()
                    .flatten()
                    .map(|&it| if it.is_variable() { Token::HOLE } else { it }),
            );
            if !key.is_empty() {
                emit(key);
            }
        }
    }
}

/// Writes a term with its variables' names, or their types. Returns whether it fits a pattern.
fn spell_out(bank: &Bank, root: TermId, as_types: bool, key: &mut Vec<Token>) -> bool {
    key.clear();
    let mut pending = vec![(root, false)];
    while let Some((term, is_in_type)) = pending.pop() {
        if key.len() + pending.len() + bank.size(term) > MAX_SIZE {
            return false;
        }
        if as_types && bank.is_variable(term) {
            match bank.variable_type(term).filter(|_| !is_in_type) {
                Some(sort) => pending.push((sort, true)),
                None => key.push(Token::HOLE),
            }
        } else {
            key.push(Token::function(bank.head(term), bank.arguments(term).len()));
            pending.extend(bank.arguments(term).iter().rev().map(|&argument| (argument, is_in_type)));
        }
    }
    true
}

pub fn name(family: Family, key: &[Token], symbols: &Symbols) -> String {
    let step =
        |token: &Token| if token.is_variable() { "V".into() } else { symbols.spelling(token.symbol()) };
    match family {
        Family::Pat => key.iter().map(step).collect::<Vec<_>>().join("-"),
        _ => display(key, symbols),
    }
}
