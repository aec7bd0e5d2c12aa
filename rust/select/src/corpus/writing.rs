//! A corpus as the files of a folder.

use premsel_problem::{Error, Result, Role};

use super::Corpus;
use super::lists::split_features;

fn unfit<T>(name: &str, cause: &str) -> Result<T> {
    Err(Error::Request(format!("a corpus folder cannot hold `{name}`, which {cause}; save it as a library")))
}

impl Corpus {
    /// The statements, each under its fact's name; and the tags, as lines of `fact:"f1", "f2"`.
    pub fn as_files(&self) -> Result<(String, Vec<u8>)> {
        let (document, has_statements) = (&self.document, self.has_statements());
        let declarations =
            document.positions(|role| role == Role::TYPE).into_iter().map(|it| (it, Role::TYPE));
        let (mut statements, mut tags) = (premsel_tptp::print(document, declarations), Vec::new());
        for fact in self.ids() {
            let name = self.name(fact);
            if self.find(name) != Some(fact) || name.contains(['\n', '\r']) || name.trim() != name {
                return unfit(name, "shares its name, or has one that is no line");
            }
            if let Some(position) = self.statement(fact) {
                let (statement, formula) =
                    (document.statement(position), premsel_tptp::print_formula(document, position));
                let (dialect, role) = (statement.dialect.keyword(), statement.role.keyword());
                statements += &format!("{dialect}({}, {role}, {formula}).\n", premsel_tptp::spell_name(name));
            } else if has_statements {
                return unfit(name, "has no statement, unlike others");
            }
            let list =
                self.tags_of(fact).map(|(text, _)| format!("\"{text}\"")).collect::<Vec<_>>().join(", ");
            let mut read = Vec::new();
            _ = split_features(&list, |text| read.push((text, 1.0)));
            if list.contains(['\n', '\r']) || !self.tags_of(fact).eq(read) {
                return unfit(name, "has a feature with a weight, a line break or a bare quote");
            }
            if !(list.is_empty() && has_statements) {
                tags.extend(
                    [self.line(fact, std::iter::empty()).trim_ascii_end(), list.as_bytes(), b"\n"].concat(),
                );
            }
        }
        Ok((statements, tags))
    }
}
