"""The features of a corpus, and the term indexes behind the semantic ones."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from premsel import _core, selectors
from premsel.arguments import PathLike
from premsel.corpus import Corpus, as_corpus
from premsel.problem import Problem, as_problem
from premsel.selectors import Families

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FAMILIES = tuple(_core.families())
_LINES_AT_A_TIME = 1024


def _corpus_of(source: Corpus | Problem | PathLike) -> Corpus:
    """A file is read as a problem, in which names may repeat."""
    if isinstance(source, Corpus):
        return source
    if not isinstance(source, Problem) and Path(source).is_dir():
        return as_corpus(source)
    if not isinstance(source, Problem) and (library := _core.Library.load_if_saved(source)) is not None:
        return Corpus(library.corpus(), source)
    return Corpus(_core.Corpus.from_problem(as_problem(source)._core))


class Features:
    """Each fact's features under a union of families.

    A fact has only features that were known when it arrived. With `whole_corpus`, every term is
    indexed first, as in the features paper; later facts then shape earlier features.
    """

    def __init__(
        self,
        source: Corpus | Problem | PathLike,
        families: Families | None = None,
        *,
        whole_corpus: bool = False,
    ) -> None:
        self.corpus = _corpus_of(source)
        self._core = _core.Features(self.corpus._core, selectors.knn().method(families), whole_corpus)

    def __len__(self) -> int:
        """The number of distinct features."""
        return len(self._core)

    def __getitem__(self, fact: str) -> list[str]:
        return self._core.of(fact)

    def names(self) -> list[str]:
        """The names of the columns."""
        return self._core.names()

    def frequencies(self) -> list[int]:
        """For each column, the number of facts that have it."""
        return self._core.frequencies()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.corpus), len(self)

    def csr(self) -> "tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int64]]":  # noqa: UP037
        """The arrays for `scipy.sparse.csr_array(features.csr(), shape=features.shape)`."""
        return self._core.csr()

    def write(self, stream: BinaryIO) -> None:
        """Writes `fact:"f1", "f2"` lines."""
        for start in range(0, len(self.corpus), _LINES_AT_A_TIME):
            stream.write(self._core.lines(start, start + _LINES_AT_A_TIME))


class Retrieval(NamedTuple):
    """The facts that hold a fitting term, oldest first; and each such term with its facts."""

    facts: list[str]
    terms: dict[str, list[str]]


class TermIndex:
    """Finds facts by their terms and atoms. A query's variables are apart from the facts'."""

    def __init__(self, source: Corpus | Problem | PathLike) -> None:
        self.corpus = _corpus_of(source)
        self._core = _core.TermIndex(self.corpus._core)

    def _find(self, term: str, relation: int) -> Retrieval:
        found, names = self._core.find(term, relation), self.corpus.names
        facts = sorted({fact for _, holders in found for fact in holders})
        return Retrieval(
            [names[fact] for fact in facts], {it: [names[fact] for fact in holders] for it, holders in found}
        )

    def generalisations(self, term: str) -> Retrieval:
        """The terms of which this one is an instance."""
        return self._find(term, 0)

    def instances(self, term: str) -> Retrieval:
        """The terms that are instances of this one."""
        return self._find(term, 1)

    def unifiers(self, term: str) -> Retrieval:
        """The terms that have an instance in common with this one."""
        return self._find(term, 2)
