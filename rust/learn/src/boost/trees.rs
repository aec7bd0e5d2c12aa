//! Boosted trees over byte signals, evaluated for a block of premises at once.
//!
//! Instead of following each premise down a tree, every node picks, for the whole block, between
//! the leaves that its two children picked. That has no branches, and runs in vector registers.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::signals::{Codes, WIDTHS};

pub const BLOCK: usize = 96;
pub const MAX_LEAVES: usize = 128;

/// A child below [`MAX_LEAVES`] is that leaf; from there on, it is a later split.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Split {
    pub signal: u8,
    /// Codes up to this go left.
    pub threshold: u8,
    pub left: u8,
    pub right: u8,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tree {
    /// The root first.
    pub splits: Vec<Split>,
    pub leaves: Vec<f32>,
}

impl Tree {
    /// Some trees serve only one kind of library, and send all rows of another straight to a leaf.
    #[inline]
    fn only_leaf(&self, columns: &[Lanes<i8>]) -> Option<usize> {
        let Some(root) = self.splits.first() else { return Some(0) };
        let highest =
            || columns[usize::from(root.signal)].0.iter().fold(i8::MIN, |most, &code| code.max(most));
        Some(root.left.into()).filter(|&left| left < MAX_LEAVES && highest() <= signed(root.threshold))
    }

    pub(super) fn is_valid(&self, width: usize) -> bool {
        let is_child = |parent: usize, child: u8| match usize::from(child).checked_sub(MAX_LEAVES) {
            Some(split) => split > parent && split < self.splits.len(),
            None => usize::from(child) < self.leaves.len(),
        };
        let is_sound = |(number, split): (usize, &Split)| {
            usize::from(split.signal) < width && is_child(number, split.left) && is_child(number, split.right)
        };
        self.leaves.len() == self.splits.len() + 1
            && self.leaves.len() <= MAX_LEAVES
            && self.leaves.iter().all(|value| value.is_finite())
            && self.splits.iter().enumerate().all(is_sound)
    }
}

/// A byte for each row of a block.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes<Byte>([Byte; BLOCK]);

/// A code as a signed byte of the same order, since vector registers compare only those in one step.
#[inline]
fn signed(code: u8) -> i8 {
    code.wrapping_sub(128).cast_signed()
}

/// The sum of the trees for each of up to [`BLOCK`] rows.
#[multiversion(targets("x86_64+avx2"))]
pub fn evaluate(trees: &[Tree], rows: &[Codes], width: usize) -> [f32; BLOCK] {
    let mut columns = [Lanes([i8::MIN; BLOCK]); WIDTHS[2]];
    for (lane, row) in (0..BLOCK).zip(rows) {
        columns.iter_mut().zip(&row[..width]).for_each(|(column, &code)| column.0[lane] = signed(code));
    }
    // The leaves that each split has picked. After the splits come the leaves, which pick themselves.
    let place = |child: u8| usize::from(child) ^ MAX_LEAVES;
    let mut picks: [Lanes<u8>; 2 * MAX_LEAVES] =
        std::array::from_fn(|it| Lanes([place(it as u8) as u8; BLOCK]));
    let (mut sums, mut values) = ([0.0f32; BLOCK], [0.0f32; 256]);
    for tree in trees {
        if let Some(leaf) = tree.only_leaf(&columns) {
            sums.iter_mut().for_each(|sum| *sum += tree.leaves[leaf]);
            continue;
        }
        for (number, split) in tree.splits.iter().enumerate().rev() {
            let (left, right) = (picks[place(split.left)].0, picks[place(split.right)].0);
            let column = columns[usize::from(split.signal)].0;
            let picked = &mut picks[number % MAX_LEAVES].0;
            for lane in 0..BLOCK {
                let goes_left = u8::from(column[lane] <= signed(split.threshold)).wrapping_neg();
                picked[lane] = (left[lane] & goes_left) | (right[lane] & !goes_left);
            }
        }
        values[..tree.leaves.len()].copy_from_slice(&tree.leaves);
        for (sums, leaves) in sums.as_chunks_mut::<8>().0.iter_mut().zip(picks[0].0.as_chunks::<8>().0) {
            let gathered = leaves.map(|leaf| values[usize::from(leaf)]);
            *sums = std::array::from_fn(|lane| sums[lane] + gathered[lane]);
        }
    }
    sums
}
