"""A live library, for embedding in a hammer."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from premsel import _core, arguments, outputs, selectors
from premsel.arguments import GivenFeatures, PathLike
from premsel.corpus import Corpus, as_corpus
from premsel.problem import Problem
from premsel.selection import Explanation
from premsel.selectors import Families, Selector

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from premsel.runs.results import Result
    from premsel.trees import Tree


@dataclass(frozen=True)
class Goal:
    """A goal with both a statement and features. Either alone can be given as it is."""

    statement: str | None = None
    features: GivenFeatures | None = None


GoalLike = str | Goal | GivenFeatures


class Ranking(NamedTuple):
    """Best first."""

    names: list[str]
    scores: "NDArray[np.float32]"  # noqa: UP037


def _goal(goal: GoalLike) -> tuple[str | None, list[tuple[str, float]]]:
    if isinstance(goal, Goal):
        return goal.statement, arguments.weighted(goal.features)
    return (goal, []) if isinstance(goal, str) else (None, arguments.weighted(goal))


class Library:
    """Facts, proofs and a selector that has learned them. Threads can share it, and it pickles.

    A call that is refused leaves it as it was.
    """

    _inputs: Sequence[str] = ()

    def __init__(
        self,
        corpus: Corpus | PathLike | None = None,
        *,
        selector: str | Selector | None = None,
        features: Families | None = None,
    ) -> None:
        selector = selectors.parse(selector)
        method, self._inputs = selector.method(features), selector.inputs()
        self._core = _core.Library(None if corpus is None else as_corpus(corpus)._core, method)

    @classmethod
    def load(cls, path: PathLike) -> Library:
        """Reads what `save` or `premsel learn` wrote."""
        return cls._from_core(_core.Library.load(path))

    @classmethod
    def _from_core(cls, core: _core.Library) -> Library:
        library = cls.__new__(cls)
        library._core = core
        return library

    def save(self, path: PathLike) -> None:
        """Writes one file, atomically. It may replace a saved library, but no other file that this one
        was made from."""
        outputs.refuse_inputs(path, [*self.corpus().inputs, *self._inputs])
        self._core.save(path)

    def __getstate__(self) -> bytes:
        return self._core.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._core = _core.Library.from_bytes(state)

    def __len__(self) -> int:
        return len(self._core)

    def __repr__(self) -> str:
        return f"<Library of {len(self)} facts and {self.corpus()._core.proof_counts()[0]} proofs>"

    def __contains__(self, name: str) -> bool:
        return name in self._core

    def corpus(self) -> Corpus:
        """The facts and proofs as they are now."""
        return Corpus(self._core.corpus())

    def settings(self) -> dict[str, Any]:
        """The selector with all its options, and the feature families."""
        selector, families = self._core.method().settings()
        return {"selector": json.loads(selector), "features": families}

    def add(
        self,
        name: str,
        statement: str | None = None,
        *,
        features: GivenFeatures | None = None,
        premises: Iterable[str] = (),
    ) -> None:
        """Adds a fact: one TPTP formula, bare or annotated; or the caller's features; or both.

        `premises` are those of its proof. An ill-typed statement is refused. A fact that is there already,
        with the same statement, gains the proof; its features cannot change.
        """
        self._core.add((name, statement, arguments.weighted(features), arguments.names(premises)))

    def extend(self, tptp: str) -> None:
        """Adds the type declarations and annotated formulas of a TPTP text."""
        self._core.extend(tptp)

    def add_proof(self, theorem: str, premises: Iterable[str]) -> None:
        """Adds a proof of a fact that is there already. It keeps its others."""
        self._core.add_proof(theorem, arguments.names(premises))

    def checkpoint(self) -> int:
        """A number to give to `rollback`. Checkpoints are saved with the library."""
        return self._core.checkpoint()

    def rollback(self, checkpoint: int) -> None:
        """Forgets all that came after a checkpoint, which can be used again."""
        self._core.rollback(checkpoint if 0 < checkpoint < 2**64 else 0)

    def rank(
        self,
        goal: GoalLike,
        n: int = 64,
        *,
        visible: Iterable[str] | None = None,
        force: Iterable[str] = (),
        ban: Iterable[str] = (),
    ) -> Ranking:
        """At most `n` premises for a goal: TPTP text, features, or a `Goal`.

        Those in `force` come first. The rest are `visible` facts, by default all, that are not in `ban`.
        """
        return self.rank_many([goal], n, visible=visible, force=force, ban=ban)[0]

    def rank_many(
        self,
        goals: Iterable[GoalLike],
        n: int = 64,
        *,
        visible: Iterable[str] | None = None,
        force: Iterable[str] = (),
        ban: Iterable[str] = (),
    ) -> list[Ranking]:
        """`rank` for each goal, on all cores."""
        import numpy as np

        if isinstance(goals, str):
            raise _core.InputError("expected a list of goals, not a single string")
        limits = (
            None if visible is None else arguments.names(visible),
            arguments.names(force),
            arguments.names(ban),
        )
        rankings = self._core.rank([_goal(goal) for goal in goals], arguments.count(n), *limits)
        return [Ranking(names, np.array(scores, np.float32)) for names, scores in rankings]

    def statement(self, name: str) -> str | None:
        """A fact's formula as TPTP, unless it has only features."""
        return self.corpus().statement(name)

    def prove(self, goal: str, **options: Any) -> "Result":  # noqa: UP037
        """`premsel.prove`, with the library's facts as premises.

        The goal is one bare TPTP formula, or annotated formulas, among which may be axioms of its own.
        """
        from premsel.runs.proving import prove

        axioms = [self, *arguments.to_list(options.pop("axioms", None))]
        return prove(Problem(_core.Document.parse_goal(goal)), self, axioms=axioms, **options)

    def explain(self, goal: GoalLike, premise: str) -> Explanation:
        """Why a premise might serve a goal."""
        return Explanation(*self._core.explain(_goal(goal), premise))

    def features(self, goal: GoalLike) -> list[str]:
        """The features that a goal shares with the library."""
        return self._core.goal_features(_goal(goal))

    def tree(self, number: int = 0) -> "Tree":  # noqa: UP037
        """One tree of a library whose selector is a forest."""
        from premsel.trees import Node, Tree

        return Tree([Node(*node) for node in self._core.tree(number % 2**32)])


def load_if_saved(path: PathLike) -> Library | None:
    """The saved library at `path`, or `None` if `path` is something else."""
    core = _core.Library.load_if_saved(path)
    return None if core is None else Library._from_core(core)
