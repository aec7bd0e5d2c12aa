//! Reads a file or a text, and follows its includes.

use std::path::{Path, PathBuf};

use premsel_logic::{Bank, TermId};
use premsel_problem::source::{MAX_BYTES, label, read_text};
use premsel_problem::{Builder, Dialect, Document, Error, Result, Role};

use crate::formula::FormulaParser;
use crate::lexer::{Cursor, Lexeme};
use crate::pieces::{self, Piece};
use crate::statements::{Include, Place, Reader};

/// Files that include each other twice over would take forever.
const MAX_INCLUDES: usize = 100_000;

struct OpenFile {
    path: PathBuf,
    /// The resolved path, by which a cycle is seen.
    identity: Option<PathBuf>,
    text: String,
    place: Place,
    /// Those that were read ahead, the last first.
    pieces: Vec<Piece>,
}

impl OpenFile {
    fn new(path: &Path, text: String) -> Self {
        Self {
            path: path.into(),
            identity: path.canonicalize().ok(),
            text,
            place: Place::default(),
            pieces: Vec::new(),
        }
    }

    fn error(&self, cause: String) -> Error {
        Error::at_offset(&label(&self.path), &self.text, self.place.start, cause)
    }

    fn read_until_include(&mut self, reader: &mut Reader) -> Result<Option<Include>> {
        let (label, Self { text, place, pieces, .. }) = (&label(&self.path), self);
        let is_whole = place.offset == 0 && reader.selections.iter().all(Option::is_none);
        let starts = if is_whole { pieces::starts(text) } else { Vec::new() };
        if let Some(&second) = starts.first() {
            let include;
            (include, *pieces) = rayon::join(
                || reader.read(label, text, place, second),
                || pieces::read(label, text, &starts),
            );
            if let Some(include) = include? {
                return Ok(Some(include));
            }
        }
        while let Some(start) = pieces.last().map(|next| next.start) {
            if let Some(include) = reader.read(label, text, place, start)? {
                return Ok(Some(include));
            }
            if let Some(piece) = pieces.pop().filter(|_| place.offset == start) {
                reader.builder.append(&piece.document)?;
                place.offset = piece.end;
            }
        }
        reader.read(label, text, place, text.len())
    }
}

/// Reads a file, which may be gzipped. `-` is standard input.
pub fn read_file(path: &Path) -> Result<Document> {
    read(vec![OpenFile::new(path, read_text(path)?)], None)
}

/// Reads a problem but for the files that it includes whole, and returns their paths. So problems can share them.
pub fn read_own(path: &Path) -> Result<(Document, Vec<PathBuf>)> {
    let mut includes = Vec::new();
    Ok((read(vec![OpenFile::new(path, read_text(path)?)], Some(&mut includes))?, includes))
}

/// Reads a file as a problem would, which matters to the includes within it.
pub fn read_included(path: &Path, problem: &Path) -> Result<Document> {
    read(vec![OpenFile::new(problem, String::new()), OpenFile::new(path, read_text(path)?)], None)
}

pub fn parse(text: &str) -> Result<Document> {
    read(vec![OpenFile::new(Path::new("<text>"), text.into())], None)
}

/// Reads annotated formulas, or one bare formula in the simplest dialect that has its syntax.
pub fn parse_statements_or_formula(text: &str, name: &str, role: Role) -> Result<Document> {
    let mut cursor = Cursor::new(text, 0);
    cursor.skip_hash_comments();
    let starts_statement = Dialect::from_keyword(cursor.text()).is_some() || cursor.text() == "include";
    cursor.advance();
    if starts_statement && cursor.current == Lexeme::Open {
        return parse(text);
    }
    let mut builder = Builder::new("<text>");
    let mut read = |dialect| read_bare(text, builder.bank(), dialect).map(|formula| (dialect, formula));
    let (dialect, formula) =
        read(Dialect::Fof).or_else(|_| read(Dialect::Tff)).or_else(|_| read(Dialect::Thf))?;
    builder.add(name, dialect, role, formula)?;
    Ok(builder.finish())
}

/// Reads the last of `files` first. What the first includes whole is only listed in `deferred`, if that is given.
fn read(mut files: Vec<OpenFile>, mut deferred: Option<&mut Vec<PathBuf>>) -> Result<Document> {
    let root = &files[files.len() - 1];
    let mut reader = Reader::new(&label(&root.path));
    let (mut bytes, mut includes) = (root.text.len(), 0);
    while let Some(file) = files.last_mut() {
        match file.read_until_include(&mut reader)? {
            Some(include) => {
                let path = find_include(&files, &include.path)?;
                if let Some(deferred) =
                    deferred.as_mut().filter(|_| files.len() == 1 && include.selection.is_none())
                {
                    deferred.push(path);
                    continue;
                }
                let included = open_include(&files, &path, &include.path)?;
                (bytes, includes) = (bytes + included.text.len(), includes + 1);
                if bytes > MAX_BYTES || includes > MAX_INCLUDES {
                    let cause = format!("the includes pass the limit of {MAX_INCLUDES} files or 2 GiB");
                    return Err(files[files.len() - 1].error(cause));
                }
                files.push(included);
                reader.selections.push(include.selection);
            }
            None => {
                files.pop();
                let wanted = reader.selections.pop().flatten().into_iter().flatten();
                if let Some((name, _)) = wanted.filter(|(_, found)| !found).min() {
                    return Err(
                        files[files.len() - 1].error(format!("the included file has no formula `{name}`"))
                    );
                }
            }
        }
    }
    Ok(reader.builder.finish())
}

/// Looks beside the including file, then beside the files that included it, then in `$TPTP`.
fn find_include(files: &[OpenFile], name: &str) -> Result<PathBuf> {
    let including = &files[files.len() - 1];
    let root = std::env::var_os("TPTP").map(PathBuf::from);
    let folders = files.iter().rev().filter_map(|file| file.path.parent()).chain(root.as_deref());
    let mut candidates = folders.flat_map(|folder| [folder.join(name), folder.join(format!("{name}.gz"))]);
    let Some(path) = candidates.find(|path| path.is_file()) else {
        let root = root.map_or("is not set".into(), |root| format!("is {}", root.display()));
        return Err(including
            .error(format!("cannot find the include `{name}` beside this file or in $TPTP, which {root}")));
    };
    Ok(path)
}

fn open_include(files: &[OpenFile], path: &Path, name: &str) -> Result<OpenFile> {
    let (including, file) = (&files[files.len() - 1], OpenFile::new(path, read_text(path)?));
    if files.iter().any(|open| open.identity.is_some() && open.identity == file.identity) {
        return Err(including.error(format!("the includes form a cycle: `{name}` is already being read")));
    }
    Ok(file)
}

/// A formula that is all of `text`.
fn read_bare(text: &str, bank: &mut Bank, dialect: Dialect) -> Result<TermId> {
    let (mut cursor, mut parser) = (Cursor::new(text, 0), FormulaParser::default());
    cursor.skip_hash_comments();
    let formula = parser.parse(&mut cursor, bank, dialect);
    let formula =
        formula.and_then(|formula| cursor.expect(Lexeme::End, "the end of the formula").map(|()| formula));
    formula.map_err(|fault| Error::at_offset("<text>", text, fault.offset, fault.cause))
}
