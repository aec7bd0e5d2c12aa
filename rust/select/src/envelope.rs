//! What saved libraries and weights have in common: a magic, a format version, the payload's length
//! and its XXH3 checksum, all little-endian, and then the payload in postcard.

use std::io::Read;
use std::path::Path;

use premsel_problem::source::describe;
use premsel_problem::{Error, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::output::write_whole;

const HEADER: usize = 32;

/// Why a file cannot be opened.
pub type Opened<T> = std::result::Result<T, String>;

pub fn extend(mut bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

/// A value, and the bytes after it.
pub fn take<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Opened<(T, &'a [u8])> {
    postcard::take_from_bytes(bytes).map_err(|cause| format!("the file is damaged: {cause}"))
}

pub trait Saved: Sized {
    const MAGIC: &[u8; 8];
    const WHAT: &str;
    /// The one that is written. Every older one must stay readable.
    const VERSION: u64;

    /// Appends the payload.
    fn write(&self, bytes: Vec<u8>) -> Vec<u8>;

    fn read(version: u64, payload: &[u8]) -> Opened<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.write(vec![0; HEADER]);
        let (header, payload) = bytes.split_at_mut(HEADER);
        let numbers = [Self::VERSION, payload.len() as u64, xxh3_64(payload)];
        header.copy_from_slice(&[&Self::MAGIC[..], bytemuck::cast_slice(&numbers)].concat());
        bytes
    }

    /// Whether `bytes` start like one of these, perhaps cut off within the magic.
    fn has_magic(bytes: &[u8]) -> bool {
        !bytes.is_empty() && Self::MAGIC.starts_with(&bytes[..bytes.len().min(Self::MAGIC.len())])
    }

    fn from_bytes(bytes: &[u8]) -> Opened<Self> {
        let what = Self::WHAT;
        if !Self::has_magic(bytes) {
            return Err(format!("this is not a file of premsel's {what}"));
        }
        let (header, payload) =
            bytes.split_at_checked(HEADER).ok_or(format!("the {what} file is cut off in its header"))?;
        let [_, version, length, checksum] = bytemuck::pod_read_unaligned::<[u64; 4]>(header);
        if version > Self::VERSION {
            return Err(format!(
                "the {what} file has format version {version}, from a newer premsel; this one reads up to {}",
                Self::VERSION
            ));
        }
        if (payload.len() as u64) < length {
            return Err(format!("the {what} file is cut off: it has {} of {length} bytes", payload.len()));
        }
        if version == 0 || payload.len() as u64 > length || xxh3_64(payload) != checksum {
            return Err(format!("the {what} file is damaged: its checksum does not match"));
        }
        Self::read(version, payload)
    }

    fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)
            .map_err(|cause| format!("cannot read the {} file: {}", Self::WHAT, describe(&cause)));
        bytes
            .and_then(|bytes| Self::from_bytes(&bytes))
            .map_err(|cause| Error::in_file(path.display(), cause))
    }

    fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, &self.to_bytes())
    }

    /// Whether a path is a file that starts like one of these.
    fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        path.is_file()
            && std::fs::File::open(path)
                .and_then(|file| file.take(HEADER as u64).read_to_end(&mut start))
                .is_ok()
            && Self::has_magic(&start)
    }
}
