//! Flat containers addressed by dense `u32` ids.
//!
//! Each keeps its items in one or two vectors, so it is cheap to scan, clone, cut back and save.

mod id;
mod interner;
mod lists;
pub mod raw;
mod rows;

pub use interner::{Interner, Strings};
pub use lists::Lists;
pub use rows::Rows;
