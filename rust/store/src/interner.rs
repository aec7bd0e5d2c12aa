use std::hash::Hasher;
use std::ops::Index;
use std::sync::OnceLock;

use bytemuck::Pod;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use crate::Rows;

/// Keeping the hash beside the id lets the table grow without reading any row.
#[derive(Clone, Copy)]
struct Slot {
    id: u32,
    hash: u32,
}

#[inline]
fn hash<T: Pod>(row: &[T]) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(bytemuck::cast_slice(row));
    hasher.finish() as u32
}

/// The table reads both ends of a 64-bit hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Most rows are too short for a call to `memcmp` to pay.
#[inline]
fn same<T: Eq>(left: &[T], right: &[T]) -> bool {
    if left.len() > 4 {
        left == right
    } else {
        left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a == b)
    }
}

/// Numbers distinct slices 0, 1, 2, ... in order of arrival.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "T: Pod")]
pub struct Interner<T> {
    rows: Rows<T>,
    /// Rebuilt on first use after loading, so saved files do not depend on the hash function.
    #[serde(skip)]
    table: OnceLock<HashTable<Slot>>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { rows: Rows::default(), table: OnceLock::new() }
    }
}

impl<T: Pod + Eq> Interner<T> {
    /// The rows must be distinct.
    pub fn from_rows(rows: Rows<T>) -> Self {
        Self { rows, table: OnceLock::new() }
    }

    pub fn rows(&self) -> &Rows<T> {
        &self.rows
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    fn table(&self) -> &HashTable<Slot> {
        self.table.get_or_init(|| {
            let mut table = HashTable::with_capacity(self.len());
            for (id, row) in (0..).zip(self.rows.iter()) {
                let hash = hash(row);
                table.insert_unique(widen(hash), Slot { id, hash }, |slot| widen(slot.hash));
            }
            table
        })
    }

    #[inline]
    pub fn find(&self, row: &[T]) -> Option<u32> {
        let hash = hash(row);
        let is_row = |slot: &Slot| slot.hash == hash && same(&self.rows[slot.id as usize], row);
        self.table().find(widen(hash), is_row).map(|slot| slot.id)
    }

    #[inline]
    pub fn intern(&mut self, row: &[T]) -> u32 {
        self.table();
        let (table, hash) = (self.table.get_mut().expect("just built"), hash(row));
        let is_row = |slot: &Slot| slot.hash == hash && same(&self.rows[slot.id as usize], row);
        match table.entry(widen(hash), is_row, |slot| widen(slot.hash)) {
            Entry::Occupied(entry) => entry.get().id,
            Entry::Vacant(entry) => {
                let id = self.rows.len() as u32;
                entry.insert(Slot { id, hash });
                self.rows.push(row);
                id
            }
        }
    }

    /// Adds a row that is known to be new, without building the table.
    pub fn push_new(&mut self, row: &[T]) -> u32 {
        self.table.take();
        self.push_unlisted(row)
    }

    /// Adds a row that is known to be new, and that the caller can find again by itself.
    #[inline]
    pub fn push_unlisted(&mut self, row: &[T]) -> u32 {
        self.rows.push(row);
        self.rows.len() as u32 - 1
    }

    /// Forgets all but the first `count` rows.
    pub fn truncate(&mut self, count: usize) {
        if let Some(table) = self.table.get_mut() {
            for id in count..self.rows.len() {
                if let Ok(entry) = table.find_entry(widen(hash(&self.rows[id])), |slot| slot.id == id as u32)
                {
                    entry.remove();
                }
            }
        }
        self.rows.truncate(count);
    }
}

impl<T: Copy> Index<u32> for Interner<T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: u32) -> &[T] {
        &self.rows[id as usize]
    }
}

/// An [`Interner`] of text.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Strings(Interner<u8>);

impl Strings {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn find(&self, text: &str) -> Option<u32> {
        self.0.find(text.as_bytes())
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> u32 {
        self.0.intern(text.as_bytes())
    }

    pub fn push_new(&mut self, text: &str) -> u32 {
        self.0.push_new(text.as_bytes())
    }

    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }

    /// The text without the check that it is UTF-8, for bulk output.
    #[inline]
    pub fn bytes(&self, id: u32) -> &[u8] {
        &self.0[id]
    }
}

impl Index<u32> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, id: u32) -> &str {
        str::from_utf8(self.bytes(id)).expect("only text is interned")
    }
}
