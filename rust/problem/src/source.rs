//! The one place where a user's file becomes text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::{Error, Result};

/// The most text in a file, or in a problem with its includes: 60 times the Mizar40 library.
pub const MAX_BYTES: usize = 2 << 30;

/// How a path is shown in messages. `-` is standard input.
pub fn label(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

/// Reads a plain or gzipped file. Its lines end in a line feed, perhaps after a carriage return.
pub fn read_text(path: &Path) -> Result<String> {
    read_prefix(path, usize::MAX)
}

/// As [`read_text`], but it stops after `max_bytes` of the file's content.
pub fn read_prefix(path: &Path, max_bytes: usize) -> Result<String> {
    let bytes = read_bytes(path, max_bytes).map_err(|cause| Error::in_file(label(path), describe(&cause)))?;
    let converted = match encoding_rs::UTF_8.decode(&bytes).0 {
        Cow::Borrowed(text) if text.len() == bytes.len() => None,
        text => Some(text.into_owned()),
    };
    let text = converted.unwrap_or_else(|| String::from_utf8(bytes).expect("the decoder left it as it was"));
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// The system's words for an error, without its number.
pub fn describe(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().into()
}

fn read_bytes(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("the file holds more than the limit of 2 GiB of text");
    let (source, size): (Box<dyn Read>, usize) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = max_bytes.min(file.metadata()?.len() as usize);
        (Box::new(file), size)
    };
    if size > MAX_BYTES {
        return Err(too_large());
    }
    let mut source = BufReader::with_capacity(1 << 16, source);
    let source: Box<dyn Read> = match source.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        true => Box::new(flate2::bufread::MultiGzDecoder::new(source)),
        false => Box::new(source),
    };
    let mut bytes = Vec::with_capacity(size + 1);
    source.take(max_bytes.min(MAX_BYTES + 1) as u64).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
