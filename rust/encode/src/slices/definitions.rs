//! Finds, by their form, the premises that say what a symbol or a type is.
//!
//! A definition is `![X, Y]: f(X, Y) = ...`, with no `f` on the right. Its left side may be wrapped, as in
//! `member(Z, union(X, Y))` or Sledgehammer's `holds(apply(f(X), Y))`.

use premsel_logic::{Bank, Operator, SymbolId, SymbolKind, TermId};
use rustc_hash::{FxHashMap, FxHashSet};

/// More premises than this of one form about a symbol are mostly lemmas.
const MOST_OF_A_FORM: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// It names a connective or a combinator, or a fixed truth value.
    Logical,
    Direct,
    /// `f(X) = f(Y) <=> ...`, as for the constructor of a datatype.
    Injective,
    /// With the outermost symbol of its left side.
    Wrapped(SymbolId),
    /// `![P]: (... => ![X: t]: P @ X)`, about the type `t`.
    Induction,
}

/// By symbol: the premises about it.
#[derive(Default)]
pub struct Definitions(FxHashMap<SymbolId, Vec<(Form, u32)>>);

/// The user's symbols in a term, apart from the types of variables. One may come several times.
pub fn symbols(bank: &Bank, root: TermId) -> impl Iterator<Item = SymbolId> {
    let (mut pending, mut seen) = (vec![root], FxHashSet::default());
    let terms = std::iter::from_fn(move || {
        let term = pending.pop()?;
        pending.extend(bank.arguments(term).iter().rev().filter(|&&argument| seen.insert(argument)));
        Some(term)
    });
    terms.filter(|&term| bank.kind(term) == SymbolKind::Plain).map(|term| bank.head(term))
}

/// The variables of a formula's leading quantifiers, and what is left of it.
pub fn opened(bank: &Bank, mut formula: TermId) -> (Vec<TermId>, TermId) {
    let mut bound = Vec::new();
    while let (Some(Operator::Forall | Operator::ForallType), [variables @ .., body]) =
        (bank.operator(formula), bank.arguments(formula))
    {
        bound.extend(variables);
        formula = *body;
    }
    (bound, formula)
}

/// The variable that a term is, perhaps in the form `^[X]: F @ X`.
fn variable(bank: &Bank, mut term: TermId) -> Option<TermId> {
    let mut bound = Vec::new();
    while let (Some(Operator::Lambda), [variables @ .., body]) = (bank.operator(term), bank.arguments(term)) {
        bound.extend(variables);
        term = *body;
    }
    match (bank.operator(term), bank.arguments(term)) {
        (Some(Operator::Apply), [function, arguments @ ..]) if arguments == bound => Some(*function),
        _ => bound.is_empty().then_some(term),
    }
    .filter(|&term| bank.is_variable(term))
}

/// The call on variables alone within a term, if all else in it is a variable too.
fn innermost(bank: &Bank, mut call: TermId) -> Option<TermId> {
    while bank.kind(call) == SymbolKind::Plain {
        let mut inner = bank.arguments(call).iter().filter(|&&argument| variable(bank, argument).is_none());
        match (inner.next(), inner.next()) {
            (None, _) => return Some(call),
            (Some(&only), None) => call = only,
            _ => break,
        }
    }
    None
}

fn about_symbol(bank: &Bank, body: TermId) -> Option<(SymbolId, Form)> {
    let (sign, left, right) = match (bank.operator(body)?, bank.arguments(body)) {
        (sign @ (Operator::Equal | Operator::Iff), &[left, right]) => (sign, left, Some(right)),
        (Operator::Not, &[atom]) => (Operator::Not, atom, None),
        (Operator::Apply, &[not, atom]) if bank.operator(not) == Some(Operator::Not) => {
            (Operator::Not, atom, None)
        }
        _ => return None,
    };
    if let (Some(Operator::Equal), &[one, other]) = (bank.operator(left), bank.arguments(left)) {
        let is_plain = [one, other].iter().all(|&side| innermost(bank, side) == Some(side));
        return is_plain.then_some((bank.head(one), Form::Injective));
    }
    let (call, used) = (innermost(bank, left)?, || right.into_iter().flat_map(|right| symbols(bank, right)));
    let is_truth_value = sign != Operator::Equal && bank.arguments(call).is_empty();
    let form = match call == left {
        true if is_truth_value || used().next().is_none() => Form::Logical,
        true => Form::Direct,
        false => Form::Wrapped(bank.head(left)),
    };
    used().all(|symbol| symbol != bank.head(call)).then_some((bank.head(call), form))
}

fn about_type(bank: &Bank, body: TermId) -> Option<(SymbolId, Form)> {
    let (Operator::Implies, &[_, conclusion]) = (bank.operator(body)?, bank.arguments(body)) else {
        return None;
    };
    let (bound, claim) = opened(bank, conclusion);
    let (Operator::Apply, &[property, subject]) = (bank.operator(claim)?, bank.arguments(claim)) else {
        return None;
    };
    let ty = bank.variable_type(subject).filter(|_| bank.is_variable(property) && bound == [subject])?;
    Some((bank.head(ty), Form::Induction))
}

impl Definitions {
    pub fn add(&mut self, bank: &Bank, formula: TermId, premise: u32) {
        let (_, body) = opened(bank, formula);
        if let Some((symbol, form)) = about_symbol(bank, body).or_else(|| about_type(bank, body)) {
            self.0.entry(symbol).or_default().push((form, premise));
        }
    }

    fn first(&self, symbol: SymbolId, count: usize, is_wanted: impl Fn(Form, u32) -> bool) -> Vec<u32> {
        let all = self.0.get(&symbol).into_iter().flatten();
        all.filter(|&&(form, premise)| is_wanted(form, premise)).map(|it| it.1).take(count).collect()
    }

    pub fn logical(&self, symbol: SymbolId, is_available: &dyn Fn(u32) -> bool) -> Vec<u32> {
        self.first(symbol, 1, |form, premise| form == Form::Logical && is_available(premise))
    }

    /// A wrapped definition counts only if its wrapper is `present`.
    pub fn others(
        &self,
        symbol: SymbolId,
        present: &FxHashSet<SymbolId>,
        is_available: &dyn Fn(u32) -> bool,
    ) -> Vec<u32> {
        let forms: [&dyn Fn(Form) -> bool; 3] = [
            &|form| form == Form::Direct,
            &|form| form == Form::Injective,
            &|form| matches!(form, Form::Wrapped(wrapper) if present.contains(&wrapper)),
        ];
        let first = |has_form: &dyn Fn(Form) -> bool| {
            self.first(symbol, MOST_OF_A_FORM, |form, premise| has_form(form) && is_available(premise))
        };
        forms.into_iter().flat_map(first).collect()
    }

    pub fn induction(&self, ty: SymbolId, is_available: &dyn Fn(u32) -> bool) -> Vec<u32> {
        self.first(ty, MOST_OF_A_FORM, |form, premise| form == Form::Induction && is_available(premise))
    }
}
