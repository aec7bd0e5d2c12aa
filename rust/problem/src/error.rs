use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormulaErrorKind {
    IllTyped,
    /// It may be legal TPTP, but has a construct that premsel does not implement.
    Unsupported,
    Other,
}

/// Bad input. Its text is worded for the user: where it is, and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file that cannot be read or written, or that is wrong as a whole.
    #[error("{file}: {cause}")]
    File { file: String, cause: String },
    /// A line that does not fit the rest, such as one that repeats a name.
    #[error("{file}:{line}: {cause}")]
    Line { file: String, line: usize, cause: String },
    /// Text that cannot be parsed. `shown` is the text around the place, with a mark under it.
    #[error("{file}:{line}:{column}: {cause}\n{shown}")]
    Syntax { file: String, line: usize, column: usize, cause: String, shown: String },
    /// A formula that parses, but that no prover can be given.
    #[error("{file}:{line}: `{formula}` {cause}")]
    Formula { file: String, line: usize, formula: String, kind: FormulaErrorKind, cause: String },
    /// Whoever read the output has stopped.
    #[error("the output was closed")]
    ClosedPipe,
    /// A wrong argument, which has no place in a file.
    #[error("{0}")]
    Request(String),
}

impl Error {
    pub fn in_file(file: impl Display, cause: impl Display) -> Self {
        Self::File { file: file.to_string(), cause: cause.to_string() }
    }

    pub fn at_line(file: impl Display, line: usize, cause: impl Display) -> Self {
        Self::Line { file: file.to_string(), line, cause: cause.to_string() }
    }

    /// Shows the text around a byte offset. Lines of real problems run to many kilobytes.
    pub fn at_offset(file: &str, text: &str, offset: usize, cause: String) -> Self {
        const CONTEXT: usize = 50;
        let (before, after) = text.split_at(offset.min(text.trim_end().len()));
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count();
        let indent = column.min(CONTEXT);
        let after = after.lines().next().unwrap_or_default().chars().take(CONTEXT);
        let visible = |character: char| if character.is_control() { ' ' } else { character };
        let shown: String = before.chars().skip(column - indent).chain(after).map(visible).collect();
        let shown = format!("  {shown}\n  {:indent$}^", "");
        Self::Syntax { file: file.into(), line, column: column + 1, cause, shown }
    }
}
