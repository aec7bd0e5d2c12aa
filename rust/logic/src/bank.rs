//! The term bank stores each distinct term once, so equal terms have equal ids.
//!
//! Connectives, binders and types are terms too. A variable carries its type, so a term means the
//! same wherever it stands. Arguments have smaller ids than their parents.

use premsel_store::{Interner, Rows};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Operator, SymbolId, SymbolKind, Symbols};

premsel_store::id!(TermId);

/// The entry of a variable in `Bank::sizes`.
const VARIABLE: u16 = 0;
/// In `Bank::first_parents`: the term has none; or it was loaded, and all its parents are in the hash table.
const NO_PARENT: TermId = TermId(u32::MAX);
const LISTED_PARENTS: TermId = TermId(u32::MAX - 1);

#[derive(Clone, Default)]
pub struct Bank {
    pub symbols: Symbols,
    /// A head symbol, then the arguments or the variable's type.
    terms: Interner<u32>,
    sizes: Vec<u16>,
    /// By term: the first one that had it as its newest part. Most terms are found only here, which is far
    /// cheaper than a hash table that outgrows the processor's cache.
    first_parents: Vec<TermId>,
    key: Vec<u32>,
}

/// A point that a bank can be cut back to.
#[derive(Clone, Copy, Debug)]
pub struct BankSize {
    pub symbols: usize,
    pub terms: usize,
}

impl Bank {
    /// The inverse of [`rows`](Self::rows).
    pub fn from_rows(symbols: Symbols, terms: Rows<u32>) -> Self {
        let mut sizes: Vec<u16> = Vec::with_capacity(terms.len());
        for term in terms.iter() {
            let size =
                term[1..].iter().fold(1u16, |size, &part| size.saturating_add(sizes[part as usize].max(1)));
            sizes.push(if symbols.kind(SymbolId(term[0])) == SymbolKind::Variable { VARIABLE } else { size });
        }
        let first_parents = vec![LISTED_PARENTS; sizes.len()];
        Self { symbols, terms: Interner::from_rows(terms), sizes, first_parents, key: Vec::new() }
    }

    /// Each term as its head symbol and its parts.
    pub fn rows(&self) -> &Rows<u32> {
        self.terms.rows()
    }

    #[inline]
    fn intern(&mut self, head: SymbolId, parts: &[TermId]) -> (TermId, bool) {
        self.key.clear();
        self.key.push(head.0);
        parts.iter().for_each(|part| self.key.push(part.0));
        let term = match parts.iter().max().map(|newest| &mut self.first_parents[newest.index()]) {
            Some(first @ &mut NO_PARENT) => {
                *first = TermId(self.terms.push_unlisted(&self.key));
                *first
            }
            Some(&mut first) if first != LISTED_PARENTS && self.terms[first.0].iter().eq(&self.key) => first,
            _ => TermId(self.terms.intern(&self.key)),
        };
        let is_new = term.index() == self.sizes.len();
        if is_new {
            self.first_parents.push(NO_PARENT);
        }
        (term, is_new)
    }

    #[inline]
    pub fn apply(&mut self, head: SymbolId, arguments: &[TermId]) -> TermId {
        let (term, is_new) = self.intern(head, arguments);
        if is_new {
            let size = arguments.iter().fold(1u16, |size, &part| size.saturating_add(self.size(part) as u16));
            self.sizes.push(size);
        }
        term
    }

    pub fn variable(&mut self, name: SymbolId, sort: Option<TermId>) -> TermId {
        let (term, is_new) = self.intern(name, sort.as_slice());
        if is_new {
            self.sizes.push(VARIABLE);
        }
        term
    }

    #[inline]
    pub fn head(&self, term: TermId) -> SymbolId {
        SymbolId(self.terms[term.0][0])
    }

    #[inline]
    pub fn operator(&self, term: TermId) -> Option<Operator> {
        self.head(term).operator()
    }

    /// The name of the head symbol.
    pub fn name(&self, term: TermId) -> &str {
        self.symbols.name(self.head(term))
    }

    /// The kind of the head symbol.
    #[inline]
    pub fn kind(&self, term: TermId) -> SymbolKind {
        self.symbols.kind(self.head(term))
    }

    #[inline]
    pub fn is_variable(&self, term: TermId) -> bool {
        self.sizes[term.index()] == VARIABLE
    }

    /// The arguments, or a variable's type.
    #[inline]
    pub fn parts(&self, term: TermId) -> &[TermId] {
        bytemuck::cast_slice(&self.terms[term.0][1..])
    }

    #[inline]
    pub fn arguments(&self, term: TermId) -> &[TermId] {
        if self.is_variable(term) { &[] } else { self.parts(term) }
    }

    pub fn variable_type(&self, term: TermId) -> Option<TermId> {
        self.parts(term).first().copied().filter(|_| self.is_variable(term))
    }

    /// The number of symbols in the term when written out, up to `u16::MAX`.
    #[inline]
    pub fn size(&self, term: TermId) -> usize {
        self.sizes[term.index()].max(1).into()
    }

    pub fn term_count(&self) -> usize {
        self.sizes.len()
    }

    /// The distinct subterms of `roots`, with the types of variables; parts come before wholes.
    pub fn subterms(&self, roots: impl IntoIterator<Item = TermId>) -> Vec<TermId> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            found.extend(self.parts(term).iter().filter(|&&part| seen.insert(part)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// Copies a term from another bank.
    pub fn import(&mut self, source: &Bank, root: TermId) -> TermId {
        let mut copies = FxHashMap::default();
        let mut parts = Vec::new();
        for term in source.subterms([root]) {
            parts.clear();
            parts.extend(source.parts(term).iter().map(|part| copies[part]));
            let head = self.symbols.intern(source.kind(term), source.name(term));
            copies.insert(term, self.copy(source, term, head, &parts));
        }
        copies[&root]
    }

    /// Copies all symbols and terms of another bank, in their order. Returns each term's copy.
    pub fn import_all(&mut self, source: &Bank) -> Vec<TermId> {
        let symbols = (0..source.symbols.count()).map(SymbolId::new);
        let symbols: Vec<_> =
            symbols.map(|it| self.symbols.intern(source.symbols.kind(it), source.symbols.name(it))).collect();
        let (mut copies, mut parts) = (Vec::with_capacity(source.term_count()), Vec::new());
        for term in (0..source.term_count()).map(TermId::new) {
            parts.clear();
            parts.extend(source.parts(term).iter().map(|part| copies[part.index()]));
            copies.push(self.copy(source, term, symbols[source.head(term).index()], &parts));
        }
        copies
    }

    #[inline]
    fn copy(&mut self, source: &Bank, term: TermId, head: SymbolId, parts: &[TermId]) -> TermId {
        if source.is_variable(term) {
            self.variable(head, parts.first().copied())
        } else {
            self.apply(head, parts)
        }
    }

    pub fn current_size(&self) -> BankSize {
        BankSize { symbols: self.symbols.count(), terms: self.term_count() }
    }

    pub fn truncate(&mut self, size: BankSize) {
        for term in (size.terms..self.term_count()).map(TermId::new) {
            if let Some(&newest) = self.parts(term).iter().max()
                && self.first_parents[newest.index()] == term
            {
                self.first_parents[newest.index()] = NO_PARENT;
            }
        }
        self.first_parents.truncate(size.terms);
        self.symbols.truncate(size.symbols);
        self.terms.truncate(size.terms);
        self.sizes.truncate(size.terms);
    }
}
