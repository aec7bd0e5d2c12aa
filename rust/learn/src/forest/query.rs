//! Weighs a tree's leaves by how well the path to each fits the goal.

use super::member::Member;
use super::options::{DepthWeight, Options, Paths};
use super::tree::{Node, ROOT, Tree};
use crate::tally::Tally;

/// Visits the samples that count for a goal, each with the product of the weights of its leaf's wrong turns.
pub fn weigh_members(tree: &Tree, options: &Options, goal: &Tally<u8>, mut visit: impl FnMut(Member, f32)) {
    let (least, spread) = (options.least_weight, 1.0 - options.least_weight);
    // The depths of the wrong turns on the way to the current node.
    let mut wrong_turns: Vec<u32> = Vec::new();
    // A child on the wrong side: its depth, the wrong turns above it, and their weight.
    let mut detours = vec![(ROOT, 0u32, 0, 1.0f32)];
    while let Some((mut node, mut depth, earlier_turns, weight)) = detours.pop() {
        wrong_turns.truncate(earlier_turns);
        wrong_turns.extend(depth.checked_sub(1));
        let members = loop {
            let (feature, children) = match tree.node(node) {
                Node::Leaf(members) => break members,
                Node::Branch(feature, children) => (feature, children),
            };
            let fitting = usize::from(goal[feature.index()] > 0);
            if options.paths == Paths::Multi {
                let turn = match options.depth_weight {
                    DepthWeight::Constant => least,
                    DepthWeight::Inverse => 1.0 - spread / (depth + 1) as f32,
                    // These depend on the leaf's depth.
                    DepthWeight::Ascending | DepthWeight::Descending => 1.0,
                };
                detours.push((children[1 - fitting], depth + 1, wrong_turns.len(), weight * turn));
            }
            (node, depth) = (children[fitting], depth + 1);
        };
        let shares = wrong_turns.iter().map(|&turn| spread * turn as f32 / depth as f32);
        let weight = match options.depth_weight {
            DepthWeight::Ascending => shares.map(|share| least + share).product(),
            DepthWeight::Descending => shares.map(|share| 1.0 - share).product(),
            _ => weight,
        };
        members.iter().for_each(|&member| visit(member, weight));
    }
}
