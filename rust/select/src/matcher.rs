//! Finds a problem's axioms among the facts of a corpus, so that its proofs teach how to rank them.

use premsel_learn::FactId;
use premsel_logic::SymbolKind;
use premsel_problem::Document;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Corpus;
use crate::corpus::Fingerprinter;
use crate::features::spellings;

/// It serves one corpus, which may grow.
#[derive(Default)]
pub struct Matcher {
    /// By fact, as far as it has looked.
    fingerprints: Vec<Option<u128>>,
    by_formula: FxHashMap<u128, FactId>,
}

impl Matcher {
    fn catch_up(&mut self, corpus: &Corpus) {
        let mut fingerprinter = Fingerprinter::new(&corpus.document);
        for fact in corpus.ids().skip(self.fingerprints.len()) {
            let fingerprint = corpus.statement(fact).map(|position| fingerprinter.of(position));
            self.fingerprints.push(fingerprint);
            fingerprint.map(|fingerprint| self.by_formula.entry(fingerprint).or_insert(fact));
        }
    }

    /// For each axiom: a fact of its own with the same formula, preferably under the same name.
    /// Failing that, the fact of that name, if it has the same symbols or no statement.
    pub fn find(&mut self, corpus: &Corpus, problem: &Document, axioms: &[u32]) -> Vec<Option<FactId>> {
        if axioms.is_empty() {
            return Vec::new();
        }
        let fingerprints = || {
            let mut fingerprinter = Fingerprinter::new(problem);
            axioms.iter().map(|&axiom| fingerprinter.of(axiom)).collect::<Vec<_>>()
        };
        let ((), wanted) = rayon::join(|| self.catch_up(corpus), fingerprints);
        let has_same_symbols = |fact, axiom| {
            corpus.statement(fact).is_none_or(|it| symbols(&corpus.document, it) == symbols(problem, axiom))
        };
        let mut taken = FxHashSet::default();
        let find = |(&axiom, wanted)| {
            let named = corpus.find(problem.name(axiom));
            let same = named.filter(|fact| self.fingerprints[fact.index()] == Some(wanted));
            same.or_else(|| self.by_formula.get(&wanted).copied())
                .or_else(|| named.filter(|&fact| has_same_symbols(fact, axiom)))
                .filter(|&fact| taken.insert(fact))
        };
        axioms.iter().zip(wanted).map(find).collect()
    }
}

/// The fact with the name of one of a problem's conjectures and, if the corpus has its formula, that formula.
pub fn own_fact(corpus: &Corpus, problem: &Document, conjectures: &[u32]) -> Option<FactId> {
    let same_fact = |&position: &u32| {
        let is_same = |known| {
            Fingerprinter::new(&corpus.document).of(known) == Fingerprinter::new(problem).of(position)
        };
        corpus.find(problem.name(position)).filter(|&fact| corpus.statement(fact).is_none_or(is_same))
    };
    conjectures.iter().filter_map(same_fact).min()
}

fn symbols(document: &Document, position: u32) -> FxHashSet<(SymbolKind, &str)> {
    let (bank, formula) = (&document.bank, document.statement(position).formula);
    let is_symbol = |&term: &_| !bank.is_variable(term) && bank.operator(term).is_none();
    bank.subterms([formula])
        .into_iter()
        .filter(is_symbol)
        .map(|term| (bank.kind(term), bank.name(term)))
        .collect()
}

/// Makes a new fact of each axiom that has none.
pub fn add_missing(corpus: &mut Corpus, problem: &Document, axioms: &[u32], facts: &mut [Option<FactId>]) {
    let is_text = corpus.count() > 0 && !corpus.has_statements();
    corpus.import_declarations(problem);
    for (&axiom, fact) in axioms.iter().zip(facts).filter(|(_, fact)| fact.is_none()) {
        let (statement, tags) = if is_text {
            (None, spellings(problem, &[axiom]))
        } else {
            (Some(corpus.import(problem, axiom)), Vec::new())
        };
        *fact =
            Some(corpus.push(problem.name(axiom), statement, tags.iter().map(|text| (text.as_str(), 1.0))));
    }
}
