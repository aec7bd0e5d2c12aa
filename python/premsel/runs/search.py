"""The attempts on one goal: which to make next, and what they have shown."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from premsel import _core
from premsel.provers.encodings import Encoding
from premsel.provers.prover import Outcome, Prover, Verdict
from premsel.runs.runner import Job
from premsel.runs.steps import Step
from premsel.search.provider import PremiseProvider

LEAST_SECONDS = 0.05
_GROWTH_AFTER_SATURATION = 4
REFUTED = (Verdict.PROVED, Verdict.CONTRADICTORY)


@dataclass(frozen=True)
class Trial:
    step: Step
    problem: _core.Problem
    outcome: Outcome
    # The indices of the premises that could not be lowered for the prover.
    left_out: Sequence[int] = ()

    def get_verdict_core(self) -> _core.Problem:
        """The core that the verdict is about: contradictory premises come without the goal."""
        return self.core(keeps_goal=self.outcome.verdict != Verdict.CONTRADICTORY)

    def core(self, keeps_goal: bool = True) -> _core.Problem:
        """The problem with only the premises that the refutation used."""
        return self.problem.narrowed(list(self.outcome.used), keeps_goal)

    def used(self) -> list[str]:
        return self.core().premise_names()


def try_step(step: Step, problem: _core.Problem, megabytes: int) -> Job[Trial]:
    try:
        attempt = step.attempt(problem, step.seconds, megabytes)
    except _core.InputError as error:
        return Trial(step, problem, Outcome(Verdict.ERROR, message=f"{step.prover.name}: {error}"))
    return Trial(step, problem, (yield attempt), attempt.left_out)


class Search:
    """Goes through rounds of steps. Several `work` jobs can share one search.

    An adaptive search skips what cannot help, follows a saturation with a larger slice, stays within
    `budget` CPU seconds, and stops at the first answer. Otherwise it makes exactly the steps given.
    With `pays_overhead`, the budget also covers premsel's own time for each attempt.

    A search in several turns pauses when only `reserve` seconds are left. The next leaves out the places
    of the schedule that are `skipped`.
    """

    def __init__(
        self,
        provider: PremiseProvider,
        rounds: Iterable[Sequence[Step]],
        megabytes: int,
        *,
        is_adaptive: bool = True,
        budget: float = math.inf,
        pays_overhead: bool = False,
        reserve: float = 0.0,
        skipped: range = range(0),
        announce: Callable[[Step], None] = lambda step: None,
    ) -> None:
        self.trials: list[Trial] = []
        # A refutation, or a model of the whole problem.
        self.answer: Trial | None = None
        self._provider, self._rounds, self._megabytes = provider, iter(rounds), megabytes
        self._is_adaptive, self.budget, self._announce = is_adaptive, budget, announce
        self._pays_overhead, self._reserve, self._skipped = pays_overhead, reserve, skipped
        # The rest of this round, and the steps that the search has put before it.
        self._steps: deque[Step] = deque()
        self._urgent: list[Step] = []
        self.steps_passed = 0
        self._saturated: list[frozenset[int]] = []
        # The time that a prover has had on some premises. It is endless if more would not help.
        self._given: dict[tuple[Prover, frozenset[Encoding], frozenset[int]], float] = {}

    @property
    def is_out_of_time(self) -> bool:
        return self.budget - self._reserve < LEAST_SECONDS

    def work(self, stops_at_answer: bool = True) -> Job[None]:
        while not (self.answer and stops_at_answer) and (chosen := self._choose()):
            step, premises, problem = chosen
            self._announce(step)
            self._record((yield from try_step(step, problem, self._megabytes)), premises)

    def _choose(self) -> tuple[Step, frozenset[int], _core.Problem] | None:
        # If a whole round has nothing to offer, no later one has.
        has_new_round = False
        while not (self.is_out_of_time and self.trials):
            if not self._steps and not self._urgent:
                self._steps.extend(() if has_new_round else next(self._rounds, ()))
                has_new_round = True
                if not self._steps:
                    break
            if self._urgent:
                step = self._urgent.pop()
            else:
                step, place = self._steps.popleft(), self.steps_passed
                self.steps_passed += 1
                if place in self._skipped:
                    has_new_round = False
                    continue
            if step.seconds > self.budget:
                step = replace(step, seconds=max(0.001, math.floor(self.budget * 1000) / 1000))
            chosen = self._slice(step)
            premises = frozenset(chosen)
            if self._is_adaptive and (
                self._given.get((step.prover, step.encoding, premises), 0) >= step.seconds
                or any(premises <= it for it in self._saturated)
            ):
                continue
            self._given[step.prover, step.encoding, premises] = step.seconds
            return step, premises, self._provider.make_problem(chosen)
        return None

    def _slice(self, step: Step) -> list[int]:
        everything = self._provider.all_premises
        if step.premises is None:
            return list(everything)
        if not self._is_adaptive:
            return list(step.ranking(self._provider.rank, step.premises))
        ranked = self._provider.make_slice(step, step.premises)
        # A selector may leave premises out, but a slice that can hold them all must settle the problem.
        is_whole = step.premises >= len(everything)
        return list(dict.fromkeys([*ranked, *everything]) if is_whole else ranked)

    def _record(self, trial: Trial, premises: frozenset[int]) -> None:
        step, verdict = trial.step, trial.outcome.verdict
        self.trials.append(trial)
        self.budget -= step.seconds if verdict == Verdict.TIMEOUT else trial.outcome.cpu_seconds
        self.budget -= step.overhead(len(premises)) if self._pays_overhead else 0
        is_whole = len(premises) == len(self._provider.all_premises)
        if verdict in REFUTED or (verdict == Verdict.SATURATED and is_whole):
            self.answer = self.answer or trial
        elif verdict != Verdict.TIMEOUT:
            self._given[step.prover, step.encoding, premises] = math.inf
        if verdict == Verdict.SATURATED and self._is_adaptive and not is_whole and not step.seeds:
            self._saturated.append(premises)
            # A selector that gave fewer than it was asked for has no more.
            is_full = step.premises and len(premises) >= step.premises
            larger = _GROWTH_AFTER_SATURATION * len(premises) if is_full else None
            self._urgent.append(replace(step, premises=larger))
