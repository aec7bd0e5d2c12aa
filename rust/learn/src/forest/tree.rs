//! One decision tree, and its exact incremental update.
//!
//! New samples sink to their leaves. Most nodes on the way can tell from their [`Watch`] that their
//! split stands. The others count again. When a split changes, it has mostly just swapped places with
//! one below it, so the old subtrees are kept at hand: a node's subtree depends only on its samples.

use premsel_store::raw;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::member::Member;
use super::options::{Options, Update};
use super::split::{Counts, Watch, evenness};
use crate::tally::Tally;
use crate::{FeatureId, Knowledge, Sample};

pub const ROOT: u32 = 0;
/// A tree is compacted when it has this many times as many nodes as after the last time.
const GROWTH_BEFORE_COMPACTING: f64 = 1.25;

#[derive(Clone, Serialize, Deserialize)]
pub enum Node {
    Leaf(#[serde(with = "raw")] Vec<Member>),
    /// The children without the feature and with it.
    Branch(FeatureId, [u32; 2]),
}

/// What learning needs to know of a node, and a query does not.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Ledger {
    size: u32,
    /// The sum of its members' hashes.
    fingerprint: u64,
    /// The samples that came since the node was last examined.
    unexamined: u32,
    /// Whether samples came in this update.
    is_touched: bool,
    watch: Watch,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tree {
    pub number: usize,
    nodes: Vec<Node>,
    ledgers: Vec<Ledger>,
    /// The number of nodes after the last compacting.
    compacted: usize,
    /// By fingerprint: the nodes that a changed split has cut off in this update.
    #[serde(skip)]
    orphans: FxHashMap<u64, u32>,
    least_leaf: u32,
}

impl Tree {
    pub fn new(number: usize) -> Self {
        Self {
            number,
            nodes: vec![Node::Leaf(Vec::new())],
            ledgers: vec![Ledger::default()],
            compacted: 1,
            orphans: FxHashMap::default(),
            least_leaf: 1,
        }
    }

    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    fn feature(&self, node: u32) -> Option<FeatureId> {
        if let Node::Branch(feature, _) = *self.node(node) { Some(feature) } else { None }
    }

    /// The nodes from `top` down, each with its depth below it; a subtree's are together.
    pub fn descendants(&self, top: u32) -> impl Iterator<Item = (u32, usize)> {
        let mut pending = vec![(top, 0)];
        std::iter::from_fn(move || {
            let (node, depth) = pending.pop()?;
            if let Node::Branch(_, [without, with]) = *self.node(node) {
                pending.extend([(with, depth + 1), (without, depth + 1)]);
            }
            Some((node, depth))
        })
    }

    pub fn members(&self, top: u32) -> Vec<Member> {
        let mut all = Vec::new();
        for (node, _) in self.descendants(top) {
            if let Node::Leaf(members) = self.node(node) {
                all.extend_from_slice(members);
            }
        }
        all
    }

    pub fn leaf_for(&self, sample: Sample) -> &[Member] {
        let mut node = ROOT;
        loop {
            match self.node(node) {
                Node::Branch(feature, children) => node = children[usize::from(sample.has(*feature))],
                Node::Leaf(members) => return members,
            }
        }
    }

    pub fn learn(&mut self, known: Knowledge, options: &Options, new: &[Member]) {
        new.iter().for_each(|&member| self.sink(known, member));
        let least_leaf = options.least_leaf(self.ledgers[ROOT as usize].size);
        let is_outgrown = least_leaf != self.least_leaf && options.update != Update::Online;
        self.least_leaf = least_leaf;
        if is_outgrown || options.update == Update::Rebuild {
            self.reset_splits();
        }
        let mut counts = Counts::new(known, options, least_leaf);
        let mut pending = vec![ROOT];
        while let Some(node) = pending.pop() {
            if !self.ledgers[node as usize].is_touched {
                continue;
            }
            if !self.stands(node, options) {
                self.refit(node, known, options, &mut counts, &mut pending);
            } else if let Node::Branch(_, children) = *self.node(node) {
                pending.extend(children);
            }
            self.ledgers[node as usize].is_touched = false;
        }
        self.orphans = FxHashMap::default();
        if self.nodes.len() as f64 > GROWTH_BEFORE_COMPACTING * self.compacted as f64 {
            self.compact();
        }
    }

    /// Drops the nodes that were cut off. The others are put in the order in which a query visits them,
    /// so that it seldom waits for memory.
    fn compact(&mut self) {
        let kept: Vec<_> = self.descendants(ROOT).map(|(node, _)| node as usize).collect();
        let mut places = vec![0; self.nodes.len()];
        kept.iter().zip(0..).for_each(|(&node, place)| places[node] = place);
        let moved = |&node: &usize| match &self.nodes[node] {
            Node::Branch(feature, children) => Node::Branch(*feature, children.map(|it| places[it as usize])),
            leaf => leaf.clone(),
        };
        self.nodes = kept.iter().map(moved).collect();
        self.ledgers = kept.iter().map(|&node| self.ledgers[node]).collect();
        self.compacted = kept.len();
    }

    /// Makes the next update build the whole tree again.
    pub fn reset_splits(&mut self) {
        self.replace(ROOT, Node::Leaf(self.members(ROOT)));
        self.orphans = FxHashMap::default();
    }

    fn sink(&mut self, known: Knowledge, member: Member) {
        let (sample, hash, mut node) = (known.sample(member.fact), member.hash(), ROOT);
        loop {
            let ledger = &mut self.ledgers[node as usize];
            ledger.size += member.copies;
            ledger.fingerprint = ledger.fingerprint.wrapping_add(hash);
            ledger.unexamined = ledger.unexamined.saturating_add(member.copies);
            ledger.is_touched = true;
            ledger.watch.add(sample, member.copies);
            match &mut self.nodes[node as usize] {
                Node::Branch(feature, children) => node = children[usize::from(sample.has(*feature))],
                Node::Leaf(members) => return members.push(member),
            }
        }
    }

    /// Whether a node can stay as it is without counting.
    fn stands(&self, node: u32, options: &Options) -> bool {
        let (ledger, feature) = (&self.ledgers[node as usize], self.feature(node));
        if ledger.unexamined == u32::MAX {
            return feature.is_none() && ledger.size < 2 * self.least_leaf;
        }
        ledger.unexamined < options.resplit_after
            || (options.update == Update::Online && feature.is_some())
            || (options.splits_evenly() && ledger.watch.confirms(feature, ledger.size, self.least_leaf))
    }

    /// Cuts off what is below `top`, and leaves it to be examined.
    fn replace(&mut self, top: u32, node: Node) {
        let below: Vec<_> = self
            .descendants(top)
            .skip(1)
            .map(|(node, _)| (self.ledgers[node as usize].fingerprint, node))
            .collect();
        self.orphans.extend(below);
        self.nodes[top as usize] = node;
        self.ledgers[top as usize] =
            Ledger { unexamined: u32::MAX, is_touched: true, ..self.ledgers[top as usize] };
    }

    /// The orphaned subtree with just these members, or else a new leaf.
    fn subtree_of(&mut self, members: Vec<Member>) -> u32 {
        let fingerprint = members.iter().fold(0u64, |sum, member| sum.wrapping_add(member.hash()));
        if let Some(&top) = self.orphans.get(&fingerprint) {
            let adopted: Vec<_> = self.descendants(top).collect();
            adopted
                .iter()
                .for_each(|&(node, _)| _ = self.orphans.remove(&self.ledgers[node as usize].fingerprint));
            return top;
        }
        let (node, size) = (self.nodes.len() as u32, members.iter().map(|member| member.copies).sum());
        self.nodes.push(Node::Leaf(Vec::new()));
        self.ledgers.push(Ledger { size, fingerprint, ..Ledger::default() });
        self.replace(node, Node::Leaf(members));
        node
    }

    /// A branch's children, the smaller first.
    fn children_by_size(&self, node: u32) -> Option<[u32; 2]> {
        let Node::Branch(_, mut children) = *self.node(node) else { return None };
        children.sort_by_key(|&child| self.ledgers[child as usize].size);
        Some(children)
    }

    /// Whether `top`, or a node with most of its samples, needs counting.
    fn leads_to_counting(&self, top: u32, options: &Options) -> bool {
        let larger = |&node: &u32| self.children_by_size(node).map(|[_, larger]| larger);
        let is_near = |&node: &u32| {
            let ledger = &self.ledgers[node as usize];
            ledger.is_touched && 2 * ledger.size > self.ledgers[top as usize].size
        };
        std::iter::successors(Some(top), larger).take_while(is_near).any(|node| !self.stands(node, options))
    }

    /// Counts at `node`, and follows the larger child for as long as that leads to more counting:
    /// taking the smaller child's samples away is far cheaper. Leaves the rest pending.
    fn refit(
        &mut self,
        mut node: u32,
        known: Knowledge,
        options: &Options,
        counts: &mut Counts,
        pending: &mut Vec<u32>,
    ) {
        counts.reset(&self.members(node));
        loop {
            if !self.stands(node, options) {
                self.examine(node, known, options, counts);
            }
            self.ledgers[node as usize].is_touched = false;
            let Some([smaller, larger]) = self.children_by_size(node) else { return };
            pending.push(smaller);
            if !self.leads_to_counting(larger, options) {
                return pending.push(larger);
            }
            counts.subtract(&self.members(smaller));
            node = larger;
        }
    }

    fn examine(&mut self, node: u32, known: Knowledge, options: &Options, counts: &mut Counts) {
        let size = self.ledgers[node as usize].size;
        let watch = counts.watch(size);
        let best = match options.splits_evenly() {
            true => watch.best(size),
            false => counts.choose(options, self.number, &self.members(node), size),
        };
        let feature = best.filter(|&best| evenness(best, size).0 >= self.least_leaf).map(|best| best.0);
        if feature != self.feature(node) {
            self.split(node, known, feature);
        }
        self.ledgers[node as usize] = Ledger { unexamined: 0, watch, ..self.ledgers[node as usize] };
    }

    fn split(&mut self, node: u32, known: Knowledge, feature: Option<FeatureId>) {
        let members = self.members(node);
        let Some(feature) = feature else { return self.replace(node, Node::Leaf(members)) };
        self.replace(node, Node::Leaf(Vec::new()));
        let (holders, mut marked) = (known.holders(feature), Tally::<u8>::new(known.facts()));
        // Marking a holder is far cheaper than searching a row.
        let (with, without) = if holders.len() < 16 * members.len() {
            marked.add_all(holders, 1);
            members.into_iter().partition(|member| marked[member.fact.index()] > 0)
        } else {
            members.into_iter().partition(|member| known.sample(member.fact).has(feature))
        };
        self.nodes[node as usize] = Node::Branch(feature, [self.subtree_of(without), self.subtree_of(with)]);
    }
}
