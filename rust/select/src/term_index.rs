//! Finds the facts of a corpus by their terms.

use std::sync::Arc;

use premsel_learn::FactId;
use premsel_logic::pattern::{MAX_SIZE, display};
use premsel_logic::{Relation, SubstitutionTree, flatten};
use premsel_problem::{Error, Result, Role};
use premsel_store::Lists;

use crate::features::Batch;
use crate::{Corpus, Family};

pub struct TermIndex {
    pub corpus: Arc<Corpus>,
    tree: SubstitutionTree,
    /// By term of the tree: the facts that hold it.
    holders: Lists<FactId>,
}

impl TermIndex {
    pub fn new(corpus: Arc<Corpus>) -> Self {
        let batch = Batch::new(
            &corpus.document,
            None,
            corpus.ids().map(|fact| corpus.statement(fact)),
            &[Family::Uni],
        );
        let (mut tree, mut holders) = (SubstitutionTree::default(), Lists::default());
        for (fact, occurrences) in corpus.ids().zip(batch.rows.iter()) {
            let terms = occurrences.iter().map(|occurrence| batch.terms[occurrence.term as usize]);
            for pattern in terms.filter(|term| term.is_whole).filter_map(|term| term.pattern) {
                let term = tree.insert(&batch.patterns[pattern]) as usize;
                if holders[term].last() != Some(&fact) {
                    holders.push(term, fact);
                }
            }
        }
        Self { corpus: corpus.clone(), tree, holders }
    }

    /// The stored terms that stand in `relation` to a term, oldest first, each with its facts.
    pub fn find(&self, term: &str, relation: Relation) -> Result<Vec<(String, &[FactId])>> {
        let (document, mut query) =
            (premsel_tptp::parse_statements_or_formula(term, "term", Role::AXIOM)?, Vec::new());
        let [statement] = document.statements() else {
            return Err(Error::Request("expected one term".into()));
        };
        if !flatten(&document.bank, statement.formula, &mut query) {
            return Err(Error::Request(format!("the index takes terms of up to {MAX_SIZE} symbols")));
        }
        let symbols = &self.corpus.document.bank.symbols;
        let translation = document.bank.symbols.translation(symbols);
        query.iter_mut().for_each(|token| *token = token.translated(&translation));
        let found = self.tree.retrieve(&query, relation, u32::MAX, usize::MAX);
        Ok(found
            .into_iter()
            .map(|term| (display(self.tree.term(term), symbols), &self.holders[term as usize]))
            .collect())
    }
}
