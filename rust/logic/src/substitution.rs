//! A linear substitution tree (Graf, *Term Indexing*, 1996).
//!
//! The root is one hole. Each node substitutes a pattern for every hole of its parent, and may
//! leave holes of its own; a leaf leaves none, and is a stored term. The stored terms' variables
//! count as constants here. So an inner node is a generalisation that the terms below it share.
//!
//! A term gets a new leaf only where it shares no symbol with any child. So among siblings, a hole
//! and the symbol put there lead to at most one child, and insertion needs no scan.

use std::sync::OnceLock;

use premsel_store::{Interner, raw};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Token;
use crate::pattern::{Skippable, renumber, subterm_end};
use crate::unify::{Unifier, generalises};

const ROOT: u32 = 0;
/// In place of a position in the query: a hole that lies under one of the query's variables.
const ANYTHING: u8 = u8::MAX;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Node {
    /// One pattern for each hole of the parent, end to end.
    #[serde(with = "raw")]
    bindings: Vec<Token>,
    parent: u32,
    /// The oldest term below this node. Siblings are in this order.
    oldest: u32,
    #[serde(with = "raw")]
    children: Vec<u32>,
}

/// How the stored terms that are wanted stand to the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Generalises,
    Instance,
    Unifies,
}

/// A parent, the number of one of its holes, and the first token put there.
type Edge = (u32, u8, Token);

#[derive(Clone, Serialize, Deserialize)]
pub struct SubstitutionTree {
    terms: Interner<Token>,
    #[serde(with = "raw")]
    leaves: Vec<u32>,
    nodes: Vec<Node>,
    #[serde(skip)]
    edges: OnceLock<FxHashMap<Edge, u32>>,
}

impl Default for SubstitutionTree {
    fn default() -> Self {
        let nodes = vec![Node::default()];
        Self { terms: Interner::default(), leaves: Vec::new(), nodes, edges: OnceLock::new() }
    }
}

/// Cuts patterns that lie end to end apart.
fn split(mut bindings: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || {
        let end = (!bindings.is_empty()).then(|| subterm_end(bindings, 0))?;
        bindings.split_off(..end)
    })
}

fn edges_to(node: &Node) -> impl Iterator<Item = Edge> {
    let edge = |(binding, hole): (&[Token], u8)| (node.parent, hole, binding[0]);
    split(&node.bindings).zip(0..=u8::MAX).map(edge).filter(|edge| edge.2 != Token::HOLE)
}

/// Matches a node's bindings against the subterms of `term` at its parent's holes, and returns
/// where its own holes are.
fn enter(bindings: &[Token], term: &Skippable, holes: &[u8]) -> Option<Vec<u8>> {
    let mut inner = Vec::new();
    for (binding, &start) in split(bindings).zip(holes) {
        let mut position = start;
        for &token in binding {
            if token == Token::HOLE {
                inner.push(position);
                position = term.end(position);
            } else if token == term.token(position) {
                position += 1;
            } else {
                return None;
            }
        }
    }
    Some(inner)
}

impl SubstitutionTree {
    /// Terms are numbered in order of arrival, and so are nodes.
    pub fn term_count(&self) -> usize {
        self.leaves.len()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn term(&self, id: u32) -> &[Token] {
        &self.terms[id]
    }

    /// The number of terms that the tree held when it had `nodes` nodes.
    pub fn terms_at(&self, nodes: usize) -> usize {
        self.leaves.partition_point(|&leaf| (leaf as usize) < nodes)
    }

    fn edges(&self) -> &FxHashMap<Edge, u32> {
        self.edges.get_or_init(|| {
            let all =
                self.nodes.iter().zip(0..).flat_map(|(node, id)| edges_to(node).map(move |edge| (edge, id)));
            all.collect()
        })
    }

    fn link(&mut self, node: u32) {
        if let Some(edges) = self.edges.get_mut() {
            edges.extend(edges_to(&self.nodes[node as usize]).map(|edge| (edge, node)));
        }
    }

    /// Goes down through nodes that generalise the term. Returns the last one, the positions of its
    /// holes in the term, and a child that shares a symbol with the term, if any does.
    fn descend(&self, term: &Skippable) -> (u32, Vec<u8>, Option<u32>) {
        let (edges, mut node, mut holes) = (self.edges(), ROOT, vec![0]);
        loop {
            let child_at = |(&position, hole)| edges.get(&(node, hole, term.token(position))).copied();
            let mut related = holes.iter().zip(0..=u8::MAX).filter_map(child_at).peekable();
            let first = related.peek().copied();
            let entered =
                |child: u32| Some((child, enter(&self.nodes[child as usize].bindings, term, &holes)?));
            match related.find_map(entered) {
                Some(deeper) => (node, holes) = deeper,
                None => return (node, holes, first),
            }
        }
    }

    /// Puts what `child` and the term share in a new node above `child`, and returns that node
    /// with the positions of its holes.
    fn fork(&mut self, child: u32, term: &Skippable, holes: &[u8]) -> (u32, Vec<u8>) {
        let Node { bindings, parent, oldest, .. } = &self.nodes[child as usize];
        let mut fork = Node { bindings: Vec::new(), parent: *parent, oldest: *oldest, children: vec![child] };
        let (mut rest, mut inner) = (Vec::new(), Vec::new());
        for (mut binding, mut position) in split(bindings).zip(holes.iter().copied()) {
            while let Some(&token) = binding.first() {
                let length = if token == term.token(position) {
                    fork.bindings.push(token);
                    position += 1;
                    1
                } else {
                    let end = subterm_end(binding, 0);
                    fork.bindings.push(Token::HOLE);
                    rest.extend_from_slice(&binding[..end]);
                    inner.push(position);
                    position = term.end(position);
                    end
                };
                binding = &binding[length..];
            }
        }
        if let Some(edges) = self.edges.get_mut() {
            edges_to(&self.nodes[child as usize]).for_each(|edge| _ = edges.remove(&edge));
        }
        let id = self.nodes.len() as u32;
        let siblings = &self.nodes[fork.parent as usize].children;
        let place = siblings.partition_point(|&sibling| self.nodes[sibling as usize].oldest < fork.oldest);
        self.nodes[fork.parent as usize].children[place] = id;
        self.nodes.push(fork);
        (self.nodes[child as usize].bindings, self.nodes[child as usize].parent) = (rest, id);
        self.link(id);
        self.link(child);
        (id, inner)
    }

    /// Adds a term unless it is there, and returns its number.
    pub fn insert(&mut self, tokens: &[Token]) -> u32 {
        let id = self.terms.intern(tokens);
        if (id as usize) < self.term_count() {
            return id;
        }
        let term = Skippable::new(tokens);
        let (mut parent, mut holes, related) = self.descend(&term);
        if let Some(child) = related {
            (parent, holes) = self.fork(child, &term, &holes);
        }
        let bindings = holes.iter().flat_map(|&position| term.subterm(position)).copied().collect();
        let leaf = self.nodes.len() as u32;
        self.nodes.push(Node { bindings, parent, oldest: id, children: Vec::new() });
        self.nodes[parent as usize].children.push(leaf);
        self.leaves.push(leaf);
        self.link(leaf);
        id
    }

    /// Keeps the first `terms` terms, by building the tree again.
    pub fn truncate(&mut self, terms: usize) {
        if terms < self.term_count() {
            let old = std::mem::take(self);
            (0..terms as u32).for_each(|id| _ = self.insert(old.term(id)));
        }
    }

    fn path_up(&self, node: u32) -> impl Iterator<Item = u32> {
        let up = |&node: &u32| Some(self.nodes[node as usize].parent);
        std::iter::successors(Some(node), up).take_while(|&node| node != ROOT)
    }

    /// The nodes from a term's leaf up to the root, which is left out. For a term that is not
    /// stored, the nodes that would be above its leaf.
    pub fn ancestors(&self, term: &[Token]) -> impl Iterator<Item = u32> {
        self.path_up(match self.terms.find(term) {
            Some(id) => self.leaves[id as usize],
            None => self.descend(&Skippable::new(term)).0,
        })
    }

    /// The term that a node stands for: all the substitutions down to it, applied.
    pub fn node_pattern(&self, node: u32) -> Vec<Token> {
        let mut pattern = vec![Token::HOLE];
        for node in self.path_up(node).collect::<Vec<_>>().into_iter().rev() {
            let mut bindings = split(&self.nodes[node as usize].bindings);
            let mut filled = Vec::new();
            for token in pattern {
                match token {
                    Token::HOLE => {
                        filled.extend_from_slice(bindings.next().expect("a binding for each hole"))
                    }
                    _ => filled.push(token),
                }
            }
            pattern = filled;
        }
        renumber(&mut pattern);
        pattern
    }

    /// The oldest `limit` of the terms numbered below `horizon` that stand in `relation` to the query.
    pub fn retrieve(&self, query: &[Token], relation: Relation, mut horizon: u32, limit: usize) -> Vec<u32> {
        let (skippable, mut unifier, mut found) = (Skippable::new(query), Unifier::default(), Vec::new());
        let keep_oldest = |found: &mut Vec<u32>| {
            found.sort_unstable();
            found.truncate(limit);
        };
        // `holes` is a stack: each frame owns a stretch of it.
        let mut holes = vec![0];
        let mut frames = vec![(self.top_nodes(query[0]).iter(), 0..1)];
        while let Some((children, own)) = frames.last_mut() {
            let next = children.next().map(|&child| &self.nodes[child as usize]);
            let Some(node) = next.filter(|node| node.oldest < horizon) else {
                frames.pop();
                continue;
            };
            let own = own.clone();
            holes.truncate(own.end);
            if !overlay(&node.bindings, &skippable, relation, own.start, &mut holes) {
                continue;
            }
            if !node.children.is_empty() {
                frames.push((node.children.iter(), own.end..holes.len()));
                continue;
            }
            let term = self.term(node.oldest);
            if match relation {
                Relation::Generalises => generalises(term, query),
                Relation::Instance => generalises(query, term),
                Relation::Unifies => unifier.unifiable(query, term),
            } {
                found.push(node.oldest);
                if found.len() > limit.saturating_add(limit / 4) {
                    keep_oldest(&mut found);
                    horizon = found.last().copied().unwrap_or(0);
                }
            }
        }
        keep_oldest(&mut found);
        found
    }

    /// The children of the root that a query with this head can reach. No stored term is a variable.
    fn top_nodes(&self, head: Token) -> &[u32] {
        match head.is_variable() {
            true => &self.nodes[ROOT as usize].children,
            false => self.edges().get(&(ROOT, 0, head)).map_or(&[], std::slice::from_ref),
        }
    }
}

/// Lays bindings over the query at `holes[first..]`, and pushes the places of their holes. It only
/// looks for clashing symbols; whether repeated variables agree is checked at the leaves.
#[inline]
fn overlay(
    bindings: &[Token],
    query: &Skippable,
    relation: Relation,
    first: usize,
    holes: &mut Vec<u8>,
) -> bool {
    let mut next = 0;
    for hole in first..holes.len() {
        let mut position = holes[hole];
        let end = if position == ANYTHING { position } else { query.end(position) };
        loop {
            let token = bindings[next];
            if position == ANYTHING || (query.token(position).is_variable() && !token.is_variable()) {
                if relation == Relation::Generalises {
                    return false;
                }
                let skipped = &bindings[next..subterm_end(bindings, next)];
                holes.extend(skipped.iter().filter(|&&token| token == Token::HOLE).map(|_| ANYTHING));
                next += skipped.len();
                position = position.saturating_add(1);
            } else if token.is_variable() {
                if token == Token::HOLE {
                    holes.push(position);
                } else if relation == Relation::Instance && !query.token(position).is_variable() {
                    return false;
                }
                (next, position) = (next + 1, query.end(position));
            } else if token == query.token(position) {
                (next, position) = (next + 1, position + 1);
            } else {
                return false;
            }
            if position == end {
                break;
            }
        }
    }
    true
}
