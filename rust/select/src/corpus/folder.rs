//! Finds a corpus on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use premsel_learn::FactId;
use premsel_problem::source::{describe, label};
use premsel_problem::{Error, Result, Role};

use super::Corpus;

fn present(folder: &Path, name: &str) -> Option<PathBuf> {
    [folder.join(name), folder.join(format!("{name}.gz"))].into_iter().find(|path| path.is_file())
}

impl Corpus {
    /// Loads a corpus folder, a folder of problems or one TPTP file. `deps` replaces the folder's
    /// proofs, and `features` its statements.
    pub fn load(path: &Path, deps: Option<&Path>, features: Option<&Path>) -> Result<Self> {
        let mut corpus = Self::read(path, deps, features)?;
        // The folder's own lists count even where others took their place.
        let lists = ["statements.p", "seq", "deps", "features", "tags"].map(|name| present(path, name));
        corpus
            .inputs
            .extend(lists.into_iter().flatten().chain(deps.into_iter().chain(features).map(PathBuf::from)));
        Ok(corpus)
    }

    fn read(path: &Path, deps: Option<&Path>, features: Option<&Path>) -> Result<Self> {
        let deps = deps.map(Path::to_path_buf).or_else(|| present(path, "deps"));
        let statements = if path.is_dir() { present(path, "statements.p") } else { Some(path.into()) };
        let features = features
            .map(Path::to_path_buf)
            .or_else(|| present(path, "features").filter(|_| statements.is_none()));
        let mut corpus = match (present(path, "seq"), &features, statements) {
            (Some(seq), Some(features), _) => return Self::from_lists(&seq, features, deps.as_deref()),
            (_, _, Some(statements)) => {
                let document = premsel_tptp::read_file(&statements)?;
                if document.statements().is_empty() {
                    let cause = "the file has no formulas, so it is neither a corpus nor a saved library";
                    return Err(Error::in_file(label(&statements), cause));
                }
                Self::from_document(Arc::new(document))?
            }
            _ => Self::from_problems(path)?,
        };
        if features.is_some() {
            let mut named =
                Self { proofs: corpus.proofs.clone(), inputs: corpus.inputs.clone(), ..Self::default() };
            corpus.ids().for_each(|fact| _ = named.push(corpus.name(fact), None, []));
            corpus = named;
        }
        if let Some(tags) = features.or_else(|| present(path, "tags")) {
            (corpus.texts, corpus.tags) = corpus.read_tags(&tags)?;
        }
        if let Some(deps) = deps {
            corpus.proofs = corpus.read_deps(&deps)?;
        }
        Ok(corpus)
    }

    /// Each problem's axioms are a proof of its conjecture. Facts come in the order of the files,
    /// except that a premise comes before the theorems that use it.
    fn from_problems(folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        for path in problem_files(folder)? {
            let problem = premsel_tptp::read_file(&path)?;
            let conjectures = problem.goal().conjectures;
            if conjectures.is_empty() {
                return Err(Error::in_file(path.display(), "a problem in a corpus needs a conjecture"));
            }
            found.extend(&problem)?;
            found.inputs.extend(problem.files().map(PathBuf::from));
            for position in problem.positions(|role| role != Role::TYPE) {
                let fact = found.require(problem.name(position))?;
                if found.is_outranked(fact, &problem, position) {
                    let statement = found.import(&problem, position);
                    found.restate(fact, statement);
                }
            }
            let fact = |position: u32| found.require(problem.name(position));
            let assumed = problem.positions(|role| role != Role::TYPE && !role.is_conjecture());
            let premises: Vec<_> = assumed.into_iter().map(fact).collect::<Result<_>>()?;
            let theorems: Vec<_> = conjectures.into_iter().map(fact).collect::<Result<_>>()?;
            theorems.into_iter().for_each(|theorem| found.proofs.push(theorem, premises.clone()));
        }
        Ok(found.premises_first())
    }

    fn premises_first(&self) -> Self {
        let mut needs = vec![Vec::new(); self.count()];
        self.proofs.iter().for_each(|(theorem, premises)| needs[theorem.index()].extend_from_slice(premises));
        let mut sorted =
            Self { document: self.document.clone(), inputs: self.inputs.clone(), ..Self::default() };
        let (mut is_seen, mut renamed) = (vec![false; self.count()], vec![FactId(0); self.count()]);
        let mut pending: Vec<_> = self.ids().rev().map(|fact| (fact, false)).collect();
        while let Some((fact, is_ready)) = pending.pop() {
            if is_ready {
                renamed[fact.index()] = sorted.push(self.name(fact), self.statement(fact), []);
            } else if !std::mem::replace(&mut is_seen[fact.index()], true) {
                pending.push((fact, true));
                pending.extend(needs[fact.index()].iter().rev().map(|&premise| (premise, false)));
            }
        }
        for (theorem, premises) in self.proofs.iter() {
            sorted
                .proofs
                .push(renamed[theorem.index()], premises.iter().map(|it| renamed[it.index()]).collect());
        }
        sorted
    }
}

/// The `.p` and `.tptp` files or, where there are none, the files without an extension.
fn problem_files(folder: &Path) -> Result<Vec<PathBuf>> {
    const NOT_PROBLEMS: [&str; 10] =
        ["seq", "deps", "features", "tags", "train", "test", "readme", "license", "copying", "makefile"];
    let failure = |cause| Error::in_file(folder.display(), describe(&cause));
    let entries = folder.read_dir().map_err(failure)?.map(|entry| entry.map(|entry| entry.file_name()));
    let mut names: Vec<_> = entries.collect::<std::io::Result<_>>().map_err(failure)?;
    // Numbers sort by value: `t2` comes before `t10`.
    names.sort_by_cached_key(|name| {
        let runs = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec()))
            .collect::<Vec<_>>()
    });
    let matching = |wanted: fn(&str) -> bool| {
        let names = names.iter().filter(|name| {
            let name = name.to_string_lossy().to_lowercase();
            !name.starts_with('.') && wanted(name.trim_end_matches(".gz"))
        });
        Some(names.map(|name| folder.join(name)).filter(|path| path.is_file()).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    };
    matching(|name| name.ends_with(".p") || name.ends_with(".tptp"))
        .or_else(|| {
            matching(|name| {
                !name.contains('.') && !NOT_PROBLEMS.iter().any(|other| name.split('-').next() == Some(other))
            })
        })
        .ok_or_else(|| {
            Error::in_file(
                folder.display(),
                "a corpus folder needs `statements.p`, or `seq` with `features`, or TPTP problems",
            )
        })
}
