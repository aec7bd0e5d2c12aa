"""What a problem, a corpus or a library holds."""

import os
from pathlib import Path
from typing import Any

from premsel import _core
from premsel.arguments import PathLike
from premsel.corpus import Corpus, as_corpus
from premsel.library import Library, load_if_saved
from premsel.problem import Problem


def info(problem: Problem | Corpus | Library | PathLike) -> dict[str, Any]:
    """Counts a problem's annotated formulas, after includes and with repeats.

    For a corpus or a library, it counts its facts and proofs too, and gives a library's settings.
    """
    source = _open(problem) if isinstance(problem, str | os.PathLike) else problem
    if isinstance(source, Problem):
        return _counts(source._core)
    corpus = source.corpus() if isinstance(source, Library) else source
    proofs = corpus.proofs()
    own = {"facts": len(corpus), "proofs": len(proofs), "proved_theorems": len(dict(proofs))}
    return own | _counts(corpus._core.document()) | (source.settings() if isinstance(source, Library) else {})


def _open(path: PathLike) -> Problem | Corpus | Library:
    if Path(path).is_dir():
        return as_corpus(path)
    library = load_if_saved(path)
    return Problem.load(path) if library is None else library


def _counts(document: _core.Document) -> dict[str, Any]:
    roles, dialects, repeats = document.counts()
    return {
        "formulas": sum(roles.values()),
        "conjectures": roles.get("conjecture", 0),
        "negated_conjectures": roles.get("negated_conjecture", 0),
        "type_declarations": roles.get("type", 0),
        "duplicate_names": repeats,
        "roles": roles,
        "dialects": dialects,
    }
