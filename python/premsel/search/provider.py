"""The premises of one goal, for every workflow. The core's task decides which the goal may use."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from premsel import _core, rankers, selectors
from premsel.provers.encodings import Encoding
from premsel.runs.steps import Step
from premsel.selectors import Selector

# In a schedule: the problem's own order. Sledgehammer lists the best facts first.
LISTED = "listed"
# Ranking this many costs little more than ranking a few, and serves most slices.
BULK_RANKING_LENGTH = 1024
# A slice is cut from a ranking this many times as long. In Metamath, over half of one can be laws of logic.
_RANKING_OVERSAMPLING = 3
_PROFILE_SAMPLE_SIZE = 128


@dataclass(frozen=True)
class ProblemProfile:
    """What a schedule depends on: the number of premises, the kinds of logic that occur, and their traits."""

    size: int
    logic: frozenset[str]
    traits: tuple[tuple[str, float], ...]

    @classmethod
    def measure(
        cls,
        premises: Sequence[int],
        logic: frozenset[str],
        make_problem: Callable[[list[int]], _core.Problem],
    ) -> Self:
        traits = make_problem(list(premises[:: 1 + len(premises) // _PROFILE_SAMPLE_SIZE])).traits()
        return cls(len(premises), logic, tuple((name, round(share, 1)) for name, share in traits.items()))


class RankingSource(Protocol):
    def rank(self, selector: str | None, count: int, seeds: Sequence[int] = ()) -> Sequence[int]:
        """The best `count` premises by `selector`, or the run's own. `seeds` stand in for the goal."""


@functools.cache
def _parse_method(selector: str) -> _core.Method:
    return selectors.parse(selector).method()


class TaskRankings:
    """Ranks on demand, with the task's library or with `custom_selector`, a ranker of the user's."""

    def __init__(self, task: _core.Task, custom_selector: Selector | None) -> None:
        self._task, self._custom_selector = task, custom_selector
        # By selector: the number of premises that were requested, and the ranking.
        self._cache: dict[str | None, tuple[int, list[int]]] = {}

    def _compute_ranking(self, selector: str | None, count: int, seeds: Sequence[int]) -> list[int]:
        if self._custom_selector and not seeds:
            return [fact for fact, _ in rankers.for_task(self._custom_selector, self._task, count)]
        method = _parse_method(selector) if selector else None
        return [fact for fact, _ in self._task.rank(method, count, list(seeds))]

    def rank(self, selector: str | None, count: int, seeds: Sequence[int] = ()) -> Sequence[int]:
        if seeds:
            return self._compute_ranking(selector, count, seeds)
        if self._cache.get(selector, (0,))[0] < count:
            # Most goals are proved by the first slice, so only a second one pays for the later ranks.
            length = max(count, BULK_RANKING_LENGTH) if selector in self._cache else count
            self._cache[selector] = length, self._compute_ranking(selector, length, ())
        return self._cache[selector][1][:count]


@dataclass(frozen=True)
class PrecomputedRankings:
    by_selector: Mapping[str | None, Sequence[int]]

    def rank(self, selector: str | None, count: int, seeds: Sequence[int] = ()) -> Sequence[int]:
        return self.by_selector[selector][:count]


@dataclass(frozen=True)
class PremiseProvider:
    """Premises are the numbers that `task` has for them."""

    task: _core.Task
    all_premises: Sequence[int]
    rankings: RankingSource
    # The kinds of logic that occur, such as "polymorphism".
    logic: frozenset[str]
    # The name of each fact of a library that has no meaning for a prover, with the reason.
    unusable_facts: Sequence[tuple[str, str]] = ()

    @classmethod
    def from_task(cls, task: _core.Task, custom_selector: Selector | None = None) -> Self:
        """Raises `InputError` if the problem is ill-typed."""
        task, logic, unusable_facts = task.check()
        return cls(
            task, view_premises(task), TaskRankings(task, custom_selector), frozenset(logic), unusable_facts
        )

    def make_problem(self, premises: Sequence[int]) -> _core.Problem:
        return self.task.problem(list(premises))

    def measure_profile(self) -> ProblemProfile:
        return ProblemProfile.measure(self.all_premises, self.logic, self.make_problem)

    def rank(self, selector: str | None, count: int) -> Sequence[int]:
        return self.all_premises[:count] if selector == LISTED else self.rankings.rank(selector, count)

    def make_slice(self, step: Step, count: int) -> Sequence[int]:
        """About `count` premises that tell a prover something, with the definitions that they need."""
        if step.seeds:
            return list(dict.fromkeys([*step.seeds, *self.rankings.rank(step.selector, count, step.seeds)]))
        ranking = list(step.ranking(self.rank, _RANKING_OVERSAMPLING * count))
        return self.task.slice(ranking, count, (step.has_definitions, Encoding.INDUCTION in step.encoding))


def view_premises(task: _core.Task) -> Sequence[int]:
    return memoryview(task.premises()).cast("I")
