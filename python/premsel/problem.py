"""A TPTP problem or axiom file."""

from premsel import _core
from premsel.arguments import PathLike


class Problem:
    """Annotated formulas, read but not yet type-checked."""

    def __init__(self, core: _core.Document) -> None:
        self._core = core

    @classmethod
    def load(cls, path: PathLike) -> Problem:
        """Reads a file, plain or gzipped, with its includes. `-` is standard input."""
        return cls(_core.Document.read(path))

    @classmethod
    def parse(cls, text: str) -> Problem:
        """Reads annotated formulas from text."""
        return cls(_core.Document.parse(text))

    def __repr__(self) -> str:
        roles, _, _ = self._core.counts()
        return f"<Problem of {sum(roles.values())} formulas>"


def as_problem(problem: Problem | PathLike) -> Problem:
    return problem if isinstance(problem, Problem) else Problem.load(problem)
