use std::ops::{Index, Range};

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use crate::raw;

/// Rows of varying length, end to end. Only new rows can be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: Pod")]
pub struct Rows<T> {
    #[serde(with = "raw")]
    items: Vec<T>,
    #[serde(with = "raw")]
    bounds: Vec<u32>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T: Copy> Rows<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn push(&mut self, row: &[T]) {
        self.items.extend_from_slice(row);
        self.end_row();
    }

    pub fn push_from(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.end_row();
    }

    #[inline]
    fn end_row(&mut self) {
        self.bounds.push(u32::try_from(self.items.len()).expect("a table holds under 2^32 entries"));
    }

    /// Where a row lies in [`items`](Self::items), for data that is kept beside it.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.bounds[row] as usize..self.bounds[row + 1] as usize
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|row| &self[row])
    }

    pub fn truncate(&mut self, rows: usize) {
        self.bounds.truncate(rows + 1);
        self.items.truncate(self.bounds[self.len()] as usize);
    }
}

impl<T: Copy> Index<usize> for Rows<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.items[self.span(row)]
    }
}
