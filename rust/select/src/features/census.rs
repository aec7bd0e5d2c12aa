//! Finds the distinct terms of each formula, and marks how they occur in it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use premsel_learn::Marks;
use premsel_logic::Operator::*;
use premsel_logic::{Bank, TermId};
use premsel_problem::{Dialect, Document, Role};
use premsel_store::Rows;
use rustc_hash::FxHashMap;

use super::Family;

/// From here on, an array over the whole bank is faster than a hash table, and a second thread pays.
const MANY_ROWS: usize = 1000;
const EITHER: Marks = Marks::POSITIVE.with(Marks::NEGATIVE);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Occurrence {
    /// A place in `Batch::terms`.
    pub term: u32,
    pub marks: Marks,
}

#[derive(Clone, Copy)]
pub struct Term {
    pub id: TermId,
    /// Its number among `Batch::patterns`, unless it is a variable or too wide to have one.
    pub pattern: Option<u32>,
    /// Whether the pattern is the whole term, and not an abridgement.
    pub is_whole: bool,
    /// The first and the last row that hold it.
    pub first_row: u32,
    pub last_row: u32,
}

fn flip(marks: Marks) -> Marks {
    let only = |polarity| if marks.has(polarity) { EITHER.without(polarity) } else { Marks::NONE };
    marks.without(EITHER).with(only(Marks::POSITIVE)).with(only(Marks::NEGATIVE))
}

/// Pushes a term's arguments, last first, each with the marks of its place.
#[inline(always)]
fn push_arguments(bank: &Bank, term: TermId, marks: Marks, pending: &mut Vec<(TermId, Marks)>) {
    let (arguments, condition) = (bank.arguments(term), flip(marks).without(Marks::CONCLUSION));
    let inner = match (bank.operator(term), arguments) {
        (Some(Implies), &[given, then]) | (Some(ImpliedBy), &[then, given]) => {
            return pending.extend([(then, marks), (given, condition)]);
        }
        (Some(operator), [.., body]) if operator.is_binder() => {
            let claims_existence = (operator == Exists && marks.has(Marks::POSITIVE))
                || (operator == Forall && marks.has(Marks::NEGATIVE));
            return pending
                .push((*body, if claims_existence { marks.with(Marks::WITNESSED) } else { marks }));
        }
        (Some(Not | Nor | Nand), _) => flip(marks),
        (Some(Iff | Xor), _) => marks.with(EITHER),
        (Some(And | Or | Equal), _) => marks,
        _ => marks.without(Marks::ATOM),
    };
    pending.extend(arguments.iter().rev().map(|&argument| (argument, inner)));
}

/// Which terms of a document count, and which of them count as the same.
#[derive(Clone, Copy)]
struct Lens<'a> {
    document: &'a Document,
    wants_variables: bool,
    /// Where only symbols count, the first term with a head stands for all that have it.
    by_head: bool,
}

/// The terms of some consecutive rows.
pub struct Census<'a> {
    lens: Lens<'a>,
    pub rows: Rows<Occurrence>,
    pub terms: Vec<Term>,
    /// By term or head: its place in `terms` plus one, and its place in the current row.
    few_places: FxHashMap<usize, (u32, u32)>,
    all_places: Vec<(u32, u32)>,
}

impl<'a> Census<'a> {
    /// `rows` has the positions of each row's statements.
    pub fn new(document: &'a Document, rows: &Rows<u32>, families: &[Family]) -> Self {
        let lens = Lens {
            document,
            wants_variables: families.contains(&Family::Typ),
            by_head: families.iter().all(|family| matches!(family, Family::Sym | Family::Tag)),
        };
        let (count, part) = (rows.len(), |range| Self::of(lens, rows, range));
        if count <= MANY_ROWS {
            return part(0..count);
        }
        let (first, second) = rayon::join(|| part(0..count / 2), || part(count / 2..count));
        first.followed_by(second)
    }

    fn of(lens: Lens<'a>, rows: &Rows<u32>, range: Range<usize>) -> Self {
        let bank = &lens.document.bank;
        let keys = if lens.by_head { bank.symbols.count() } else { bank.term_count() };
        let mut census = Self {
            lens,
            rows: Rows::default(),
            terms: Vec::new(),
            few_places: FxHashMap::default(),
            all_places: vec![(0, 0); if rows.len() > MANY_ROWS { keys } else { 0 }],
        };
        let (mut pending, mut occurrences) = (Vec::new(), Vec::<Occurrence>::new());
        for row in range {
            for statement in rows[row].iter().map(|&position| lens.document.statement(position)) {
                pending.push((statement.formula, top_marks(statement.role)));
                while let Some((id, marks)) = pending.pop() {
                    if bank.is_variable(id) && !lens.wants_variables {
                        continue;
                    }
                    push_arguments(bank, id, marks, &mut pending);
                    // In higher-order logic a connective is a symbol like any other.
                    let marks = match bank.operator(id) {
                        Some(Forall | Exists) => continue,
                        Some(it) if it.is_connective() && statement.dialect != Dialect::Thf => continue,
                        Some(it) if it.is_connective() => marks.without(Marks::ATOM),
                        _ => marks,
                    };
                    let (term, place, in_row) = census.enter(id, row as u32);
                    if std::mem::replace(&mut term.last_row, row as u32) != row as u32 {
                        *in_row = occurrences.len() as u32;
                        occurrences.push(Occurrence { term: place, marks });
                    }
                    occurrences[*in_row as usize].marks = occurrences[*in_row as usize].marks.with(marks);
                }
            }
            census.rows.push(&occurrences);
            occurrences.clear();
        }
        census
    }

    /// A term's entry, its place in `terms`, and its place in the current row.
    #[inline]
    fn enter(&mut self, id: TermId, first_row: u32) -> (&mut Term, u32, &mut u32) {
        let key = if self.lens.by_head { self.lens.document.bank.head(id).index() } else { id.index() };
        let (place, in_row) =
            self.all_places.get_mut(key).unwrap_or_else(|| self.few_places.entry(key).or_default());
        if *place == 0 {
            self.terms.push(Term { id, pattern: None, is_whole: false, first_row, last_row: u32::MAX });
            *place = self.terms.len() as u32;
        }
        (&mut self.terms[*place as usize - 1], *place - 1, in_row)
    }

    fn followed_by(mut self, later: Self) -> Self {
        let place_of = |it: &Term| {
            let (term, place, _) = self.enter(it.id, it.first_row);
            term.last_row = it.last_row;
            place
        };
        let places: Vec<u32> = later.terms.iter().map(place_of).collect();
        for row in later.rows.iter() {
            self.rows.push_from(row.iter().map(|&it| Occurrence { term: places[it.term as usize], ..it }));
        }
        self
    }
}

/// A hypothesis is a condition of the goal, and a negated conjecture is its denial.
fn top_marks(role: Role) -> Marks {
    Marks::ATOM.with(match role {
        Role::HYPOTHESIS | Role::ASSUMPTION => Marks::NEGATIVE,
        Role::NEGATED_CONJECTURE => Marks::NEGATIVE.with(Marks::CONCLUSION),
        _ => Marks::POSITIVE.with(Marks::CONCLUSION),
    })
}
