//! The line-based files that hammers write: `seq`, `features` and `deps`.

use std::path::Path;

use premsel_learn::{FactId, Proofs};
use premsel_logic::SymbolKind;
use premsel_logic::spelling::{spell, unquote};
use premsel_problem::source::{label, read_text};
use premsel_problem::{Error, Result};
use premsel_store::{Rows, Strings};

use super::{Corpus, Tag};

/// Calls `read` on each line that is not blank, trimmed, and adds the place to its complaint.
fn each_line(path: &Path, mut read: impl FnMut(&str) -> std::result::Result<(), String>) -> Result<()> {
    for (line, number) in read_text(path)?.lines().zip(1..) {
        // Joining files with `cat` leaves byte-order marks at the starts of lines.
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            read(line).map_err(|cause| Error::at_line(label(path), number, cause))?;
        }
    }
    Ok(())
}

/// The features of a list like `"f", "g(A)"`. Within a feature, a quote follows a backslash.
pub fn split_features<'a>(list: &'a str, mut visit: impl FnMut(&'a str)) -> std::result::Result<(), String> {
    let mut rest = list.trim();
    while !rest.is_empty() {
        let body = rest.strip_prefix('"').ok_or("expected a feature in double quotes")?;
        let mut quotes = memchr::memchr_iter(b'"', body.as_bytes());
        rest = loop {
            let end = quotes.next().ok_or("a feature's quotes are never closed")?;
            let after = body[end + 1..].trim_ascii_start();
            let next = after.strip_prefix(',').map(str::trim_ascii_start);
            if after.is_empty() || next.is_some_and(|next| next.is_empty() || next.starts_with('"')) {
                // CoqHammer writes `""` for a fact without features.
                if end > 0 {
                    visit(&body[..end]);
                }
                break next.unwrap_or_default();
            }
            if !body[..end].ends_with('\\') {
                return Err("expected a comma and another feature after a closing quote".into());
            }
        };
    }
    Ok(())
}

/// Whether a name in a list would be read back as something else without quotes.
fn needs_quotes(name: &[u8]) -> bool {
    name.starts_with(b"'") || name.iter().any(u8::is_ascii_whitespace)
}

/// Parses `theorem:premise premise ...` lines. It holds the function that finds a fact by its name.
struct ListParser<Find>(Find);

impl<Find: Fn(&str) -> Option<FactId>> ListParser<Find> {
    fn require(&self, name: &str) -> std::result::Result<FactId, String> {
        self.0(name)
            .ok_or_else(|| format!("the corpus has no fact `{}`", name.chars().take(200).collect::<String>()))
    }

    /// The fact whose name starts `text` in TPTP's quotes, and the rest.
    fn split_quoted<'a>(&self, text: &'a str) -> Option<(FactId, &'a str)> {
        let mut is_escaped = false;
        let is_closing = |character| {
            let is_closing = character == '\'' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_closing
        };
        let (name, rest) = text.split_at(text.strip_prefix('\'')?.find(is_closing)? + 2);
        self.0(&unquote(name)).map(|fact| (fact, rest))
    }

    /// Names between spaces. One that holds a space is in quotes.
    fn parse_names(&self, mut list: &str) -> std::result::Result<Vec<FactId>, String> {
        let mut facts = Vec::new();
        while let Some(word) = list.split_ascii_whitespace().next() {
            list = list.trim_ascii_start();
            let (fact, rest) = self
                .split_quoted(list)
                .map_or_else(|| self.require(word).map(|fact| (fact, &list[word.len()..])), Ok)?;
            facts.push(fact);
            list = rest;
        }
        Ok(facts)
    }

    /// Splits `fact:rest`. A name may hold colons itself.
    fn split_label<'a>(&self, line: &'a str) -> std::result::Result<(FactId, &'a str), String> {
        if let Some((fact, rest)) = self.split_quoted(line)
            && let Some(rest) = rest.trim_start().strip_prefix(':')
        {
            return Ok((fact, rest));
        }
        let (first, _) = line.split_once(':').ok_or("expected a fact's name and then `:`")?;
        let split = |(colon, _)| self.0(line[..colon].trim_end()).map(|fact| (fact, &line[colon + 1..]));
        line.match_indices(':')
            .take(16)
            .find_map(split)
            .map_or_else(|| self.require(first.trim_end()).map(|fact| (fact, "")), Ok)
    }
}

/// The last ranking for `goal` in a file that may have lines for other goals too, whose facts `find` need not
/// know.
pub fn read_ranking(path: &Path, goal: &str, find: impl Fn(&str) -> Option<FactId>) -> Result<Vec<FactId>> {
    let (label_parser, mut ranking) =
        (ListParser(|name: &str| (name == goal).then_some(FactId(0))), Vec::new());
    each_line(path, |line| {
        if let Ok((_, names)) = label_parser.split_label(line) {
            ranking = ListParser(&find).parse_names(names)?;
        }
        Ok(())
    })?;
    Ok(ranking)
}

impl Corpus {
    /// A corpus from the three files of a hammer.
    pub fn from_lists(seq: &Path, features: &Path, deps: Option<&Path>) -> Result<Self> {
        let mut corpus = Self::default();
        each_line(seq, |name| match corpus.find(name) {
            Some(_) => Err(format!("`{name}` is listed twice")),
            None => Ok(_ = corpus.push(name, None, [])),
        })?;
        let (tags, proofs) =
            rayon::join(|| corpus.read_tags(features), || deps.map(|deps| corpus.read_deps(deps)));
        (corpus.texts, corpus.tags) = tags?;
        corpus.proofs = proofs.transpose()?.unwrap_or_default();
        corpus.inputs = [seq, features].into_iter().chain(deps).map(Path::to_path_buf).collect();
        Ok(corpus)
    }

    fn known(&self, name: &str) -> std::result::Result<FactId, String> {
        ListParser(|name: &str| self.find(name)).require(name)
    }

    fn labelled<'a>(&self, line: &'a str) -> std::result::Result<(FactId, &'a str), String> {
        ListParser(|name: &str| self.find(name)).split_label(line)
    }

    pub(super) fn read_deps(&self, path: &Path) -> Result<Proofs> {
        let mut proofs = Proofs::default();
        self.each_proof(path, |theorem, premises| proofs.push(theorem, premises))?;
        Ok(proofs)
    }

    /// Reads `theorem:premise premise ...` lines. Each line is one proof, or one ranking.
    pub fn each_proof(&self, path: &Path, mut visit: impl FnMut(FactId, Vec<FactId>)) -> Result<()> {
        each_line(path, |line| {
            let (theorem, premises) = self.labelled(line)?;
            visit(theorem, ListParser(|name: &str| self.find(name)).parse_names(premises)?);
            Ok(())
        })
    }

    fn write_name(&self, fact: FactId, is_quoted: bool, line: &mut Vec<u8>) {
        match is_quoted {
            true => line.extend_from_slice(spell(SymbolKind::Plain, self.name(fact)).as_bytes()),
            false => line.extend_from_slice(self.name_bytes(fact)),
        }
    }

    /// A line of `deps` or of predictions.
    pub fn line(&self, theorem: FactId, premises: impl ExactSizeIterator<Item = FactId>) -> Vec<u8> {
        let (mut line, label) =
            (Vec::with_capacity(16 * (premises.len() + 1)), format!("{}:", self.name(theorem)));
        self.write_name(theorem, self.labelled(label.trim()) != Ok((theorem, "")), &mut line);
        line.push(b':');
        // Fetched in a loop of their own, the names come from memory side by side.
        let names: Vec<_> = premises.map(|premise| (premise, self.name_bytes(premise))).collect();
        for (premise, name) in names {
            self.write_name(premise, needs_quotes(name), &mut line);
            line.push(b' ');
        }
        line.pop_if(|last| *last == b' ');
        line.push(b'\n');
        line
    }

    /// Reads a list of facts, one a line.
    pub fn read_names(&self, path: &Path) -> Result<Vec<FactId>> {
        let mut facts = Vec::new();
        each_line(path, |name| self.known(name).map(|fact| facts.push(fact)))?;
        Ok(facts)
    }

    /// Reads `fact:"f1", "f2"` lines, in any order.
    pub(super) fn read_tags(&self, path: &Path) -> Result<(Strings, Rows<Tag>)> {
        let (mut texts, mut read, mut lines) = (Strings::default(), Vec::new(), Vec::new());
        each_line(path, |line| {
            let ((fact, list), start) = (self.labelled(line)?, read.len());
            split_features(list, |text| read.push(texts.intern(text)))?;
            lines.push((fact, start..read.len()));
            Ok(())
        })?;
        if lines.is_empty() && self.count() > 0 {
            return Err(Error::in_file(label(path), "the file is empty"));
        }
        lines.sort_by_key(|(fact, _)| *fact);
        let (mut tags, mut lines) = (Rows::default(), lines.into_iter().peekable());
        for fact in self.ids() {
            let spans = std::iter::from_fn(|| lines.next_if(|(owner, _)| *owner == fact));
            tags.push_from(spans.flat_map(|(_, span)| &read[span]).map(|&text| Tag { text, weight: 1.0 }));
        }
        Ok((texts, tags))
    }
}
