"""Where a problem's premises and training data come from: a corpus, shared axioms, and included files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, runtime_checkable

from premsel import _core, selectors
from premsel.arguments import PathLike, to_list
from premsel.corpus import Corpus, as_corpus
from premsel.problem import Problem, as_problem
from premsel.selectors import Chosen, Families


@runtime_checkable
class _Library(Protocol):
    """What is needed of `premsel.Library`, which is itself built on this module."""

    _core: _core.Library

    def corpus(self) -> Corpus: ...


CorpusLike = Corpus | _Library | PathLike | None
AxiomSource = Problem | CorpusLike
Axioms = AxiomSource | Iterable[AxiomSource]


def _open_shelf(corpus: CorpusLike, selector: Chosen, features: Families | None) -> _core.Shelf:
    """A library keeps its selector and features, unless others are asked for."""
    selector = selectors.parse_given(selector)
    selector = selector if selector and selector.is_built_in else None
    library = corpus._core if isinstance(corpus, _Library) else None
    if isinstance(corpus, str | os.PathLike):
        library = _core.Library.load_if_saved(corpus)
    if library is not None and selector is None and features is None:
        return _core.Shelf(None, library, library.method())
    method = selectors.parse(selector).method(features)
    if library is not None:
        return _core.Shelf(library.corpus(), library, method)
    assert not isinstance(corpus, _Library)
    return _core.Shelf(None if corpus is None else as_corpus(corpus)._core, None, method)


class TaskFactory:
    """Opens any number of problems over one `corpus` and the same `axioms`, which are indexed once."""

    def __init__(
        self, corpus: CorpusLike, selector: Chosen, features: Families | None, axioms: Axioms = None
    ) -> None:
        self._corpus, self.shelf = corpus, _open_shelf(corpus, selector, features)
        sources: list[AxiomSource] = to_list(axioms)
        self._shared_axioms = list(map(self._read_axioms, sources))
        # By file and the directory of its problems: its premises, unless it has a part of a goal too.
        self._includes: dict[tuple[Path, Path], _core.SharedAxioms | None] = {}

    def _read_axioms(self, source: AxiomSource) -> _core.SharedAxioms:
        if isinstance(source, Problem | str | os.PathLike):
            return _core.SharedAxioms(as_problem(source)._core)
        if source is not self._corpus:
            raise _core.InputError(f"axioms are a file, a Problem or the corpus itself; not {source!r:.60}")
        return _core.SharedAxioms(None)

    def _read_include(self, path: Path, problem_path: Path) -> _core.SharedAxioms | None:
        key = path.resolve(), problem_path.parent.resolve()
        if key not in self._includes:
            document = _core.Document.read_included(path, problem_path)
            self._includes[key] = None if any(document.whole().goal_names()) else _core.SharedAxioms(document)
        return self._includes[key]

    def open_task(self, problem: Problem) -> _core.Task:
        return self.shelf.open_problem(problem._core, self._shared_axioms)

    def open_task_sharing_includes(self, path: PathLike) -> _core.Task:
        """As `open_task`, but a file that problems include whole is read, checked and indexed once."""
        document, include_paths = _core.Document.read_own(path)
        includes = [self._read_include(include, Path(path)) for include in dict.fromkeys(include_paths)]
        if None in includes:
            return self.open_task(Problem.load(path))
        return self.shelf.open_problem(document, [*self._shared_axioms, *filter(None, includes)])


def open_task(
    problem: Problem | PathLike,
    corpus: CorpusLike,
    selector: Chosen,
    features: Families | None,
    axioms: Axioms = None,
) -> _core.Task:
    problem = as_problem(problem)
    return TaskFactory(corpus, selector, features, axioms).open_task(problem)
