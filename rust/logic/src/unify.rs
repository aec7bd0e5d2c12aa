//! Matching and unification of two patterns. Their variables are apart, whatever their numbers.

use crate::pattern::{MAX_SIZE, Skippable, Token};

/// Matches a pattern against an instance, a stretch of the pattern at a time.
pub(crate) struct Matcher<'a> {
    pub instance: Skippable<'a>,
    /// Where in the instance each variable's value starts.
    values: [u8; MAX_SIZE + 1],
}

/// How far a match has come. Going back to an earlier one undoes the bindings made since.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub position: u8,
    bound: u8,
}

impl<'a> Matcher<'a> {
    pub fn new(instance: &'a [Token]) -> Self {
        Self { instance: Skippable::new(instance), values: [0; MAX_SIZE + 1] }
    }

    #[inline]
    pub fn advance(&mut self, mut at: Progress, stretch: &[Token]) -> Option<Progress> {
        for &token in stretch {
            if !token.is_variable() {
                if self.instance.token(at.position) != token {
                    return None;
                }
                at.position += 1;
                continue;
            }
            if token.number() == usize::from(at.bound) {
                self.values[token.number()] = at.position;
                at.bound += 1;
            } else if self.instance.subterm(self.values[token.number()]) != self.instance.subterm(at.position)
            {
                return None;
            }
            at.position = self.instance.end(at.position);
        }
        Some(at)
    }
}

/// Whether some substitution turns `general` into `instance`.
pub fn generalises(general: &[Token], instance: &[Token]) -> bool {
    Matcher::new(instance).advance(Progress::default(), general).is_some()
}

/// Unification with the occurs check, by merging classes of positions. Unlike substituting, this
/// cannot blow up. It keeps its buffers between calls.
#[derive(Default)]
pub struct Unifier {
    /// Both patterns, end to end; the other vectors have an entry for each of these positions.
    tokens: Vec<Token>,
    ends: Vec<u16>,
    classes: Vec<u16>,
    visits: Vec<Visit>,
    pending: Vec<(u16, u16)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Open,
    Closed,
}

impl Unifier {
    pub fn unifiable(&mut self, left: &[Token], right: &[Token]) -> bool {
        self.tokens.clear();
        self.ends.clear();
        self.classes.clear();
        self.load(left);
        self.load(right);
        self.merge(0, left.len() as u16) && self.is_acyclic()
    }

    fn load(&mut self, pattern: &[Token]) {
        let offset = self.tokens.len() as u16;
        let skippable = Skippable::new(pattern);
        let mut first_occurrence = [u8::MAX; MAX_SIZE + 1];
        self.tokens.extend_from_slice(pattern);
        for (&token, position) in pattern.iter().zip(0..=u8::MAX) {
            let mut class = position;
            if token.is_variable() {
                class = first_occurrence[token.number()].min(position);
                first_occurrence[token.number()] = class;
            }
            self.classes.push(offset + u16::from(class));
            self.ends.push(offset + u16::from(skippable.end(position)));
        }
    }

    /// The position that stands for a class. It holds a variable only if all of the class does.
    fn class(&self, mut position: u16) -> usize {
        while self.classes[usize::from(position)] != position {
            position = self.classes[usize::from(position)];
        }
        position.into()
    }

    fn merge(&mut self, left: u16, right: u16) -> bool {
        self.pending.clear();
        self.pending.push((left, right));
        while let Some((left, right)) = self.pending.pop() {
            let (left, right) = (self.class(left), self.class(right));
            if left == right || self.tokens[left].is_variable() {
                self.classes[left] = right as u16;
                continue;
            }
            self.classes[right] = left as u16;
            if self.tokens[right].is_variable() {
                continue;
            }
            if self.tokens[left] != self.tokens[right] {
                return false;
            }
            let mut pair = (left as u16 + 1, right as u16 + 1);
            while pair.0 < self.ends[left] {
                self.pending.push(pair);
                pair = (self.ends[usize::from(pair.0)], self.ends[usize::from(pair.1)]);
            }
        }
        true
    }

    fn is_acyclic(&mut self) -> bool {
        self.visits.clear();
        self.visits.resize(self.tokens.len(), Visit::Unseen);
        let root = self.class(0);
        self.visits[root] = Visit::Open;
        self.pending.push((root as u16, root as u16 + 1));
        while let Some((parent, argument)) = self.pending.pop() {
            if argument == self.ends[usize::from(parent)] {
                self.visits[usize::from(parent)] = Visit::Closed;
                continue;
            }
            self.pending.push((parent, self.ends[usize::from(argument)]));
            let class = self.class(argument);
            match self.visits[class] {
                Visit::Open => return false,
                Visit::Closed => {}
                Visit::Unseen => {
                    self.visits[class] = Visit::Open;
                    self.pending.push((class as u16, class as u16 + 1));
                }
            }
        }
        true
    }
}
