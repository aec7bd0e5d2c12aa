//! What names tell. In a library with a naming convention, a premise's name is made of the words of
//! the goal's name and symbols, and theorems with like names have like proofs.

use super::goal::total;
use super::signals::Naming;
use crate::index::ln;
use crate::ranking::Best;
use crate::tally::Tally;
use crate::{FactId, Knowledge, Ranked, Sample, WordId};

/// In `Names::marks`: the word is in the goal's name; in the name of one of its symbols.
const IN_NAME: u8 = 1;
const IN_SYMBOL: u8 = 2;
/// What a word of a symbol counts in the search for namesakes, beside one of the goal's name.
const SYMBOL_WEIGHT: f32 = 0.3;
/// The newest holders of a word that are read, and the rarest words that they are read for.
const HOLDERS_PER_WORD: usize = 600;
const SEARCHED_WORDS: usize = 12;

/// The facts that show whether a library's names describe its facts, and the share of them that must
/// have two words of their symbols in their names. In Mizar a fifth do, in HOL4 and Lean over two thirds.
const SAMPLED_FACTS: usize = 64;
const DESCRIPTIVE_SHARE: f32 = 0.45;

/// Where facts are only numbered, their names mislead more than they help.
pub fn are_descriptive(known: Knowledge) -> bool {
    let is_described = |&fact: &usize| {
        let sample = known.sample(FactId::new(fact));
        let words: Vec<_> =
            sample.symbols().iter().flat_map(|&it| known.data.rows.words_of_symbol(it)).collect();
        sample.name.iter().filter(|word| words.contains(word)).nth(1).is_some()
    };
    let sampled = (0..known.facts()).step_by(known.facts().div_ceil(SAMPLED_FACTS).max(1));
    sampled.clone().filter(is_described).count() as f32 > DESCRIPTIVE_SHARE * sampled.len() as f32
}

pub struct Names<'a> {
    known: Knowledge<'a>,
    goal: Sample<'a>,
    marks: Tally<u8>,
    /// The goal's words that some fact's name has, from the rarest.
    words: Vec<WordId>,
    /// The IDF of the goal's name.
    pub mass: f32,
    /// By word: how far the premises of like theorems have it in their names.
    votes: Tally<f32>,
}

impl<'a> Names<'a> {
    pub fn new(known: Knowledge<'a>, goal: Sample<'a>) -> Self {
        let (mut marks, mut words) = (Tally::<u8>::new(known.words()), Vec::new());
        let of_symbols = goal.symbols().iter().flat_map(|&symbol| known.data.rows.words_of_symbol(symbol));
        for (&word, mark) in
            goal.name.iter().map(|it| (it, IN_NAME)).chain(of_symbols.map(|it| (it, IN_SYMBOL)))
        {
            if !known.named(word).is_empty() && marks[word.index()] & mark == 0 {
                words.extend((marks[word.index()] == 0).then_some(word));
                marks.add(word.index(), mark);
            }
        }
        words.sort_by_key(|&word| known.named(word).len());
        let mut names = Self { known, goal, marks, words, mass: 0.0, votes: Tally::new(known.words()) };
        names.mass =
            names.words.iter().filter(|&&word| names.has(word, IN_NAME)).map(|&word| names.idf(word)).sum();
        names
    }

    #[inline]
    fn idf(&self, word: WordId) -> f32 {
        ln(self.known.facts() + 1) - ln(self.known.named(word).len())
    }

    #[inline]
    fn has(&self, word: WordId, marks: u8) -> bool {
        self.marks[word.index()] & marks != 0
    }

    /// The facts whose names are most like the goal's words, each with a cosine.
    pub fn namesakes(&self, count: usize) -> Vec<Ranked> {
        let (mut overlaps, mut squares) = (Tally::<f32>::new(self.known.facts()), 0.0);
        for &word in self.words.iter().take(SEARCHED_WORDS) {
            let (holders, weight) =
                (self.known.named(word), if self.has(word, IN_NAME) { 1.0 } else { SYMBOL_WEIGHT });
            overlaps.add_all(
                &holders[holders.len().saturating_sub(HOLDERS_PER_WORD)..],
                weight * self.idf(word).powi(2),
            );
            squares += (weight * self.idf(word)).powi(2);
        }
        let (mut best, norm) = (Best::positive(count), squares.sqrt());
        for &fact in overlaps.touched() {
            let cosine =
                overlaps[fact as usize] / (norm * self.known.index.name_norms[fact as usize]).max(1e-9);
            best.offer(FactId(fact), cosine);
        }
        best.sorted()
    }

    /// Counts the words of the premises in a proof of a like theorem.
    pub fn count_votes(&mut self, premises: &[FactId], weight: f32) {
        let share = weight / (premises.len() as f32).sqrt();
        premises.iter().for_each(|&premise| self.votes.add_all(self.known.sample(premise).name, share));
    }

    pub fn compare(&self, fact: FactId) -> Naming {
        let name = self.known.sample(fact).name;
        let mut it =
            Naming { name_words: name.len() as f32, least_voted_other_word: 2.0, ..Naming::default() };
        let mass = total(name.iter().map(|&word| self.idf(word)));
        for &word in name {
            let (idf, votes) = (self.idf(word), self.votes[word.index()]);
            let share_if = |marks| f32::from(self.has(word, marks)) * idf / mass;
            it.name_in_goal_name += share_if(IN_NAME);
            it.name_in_symbols += share_if(IN_SYMBOL);
            it.name_in_goal += share_if(IN_NAME | IN_SYMBOL);
            it.words_voted += votes.min(1.0) * idf / mass;
            if !self.has(word, IN_NAME | IN_SYMBOL) {
                it.other_words += 1.0;
                it.rarest_other_word = it.rarest_other_word.max(idf);
                it.least_voted_other_word = it.least_voted_other_word.min(votes);
            }
        }
        it.goal_name_share = it.name_in_goal_name * mass / self.mass.max(1e-9);
        it.shared_word_mass = it.name_in_goal * mass;
        it.same_namespace = name.first().map_or(0.0, |&word| {
            2.0 * f32::from(self.goal.name.first() == Some(&word)) + f32::from(self.has(word, IN_SYMBOL))
        });
        it
    }
}
