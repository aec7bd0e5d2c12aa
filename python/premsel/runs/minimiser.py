"""Shrinks the premises of a refutation by proving again."""

from collections.abc import Sequence
from dataclasses import replace

from premsel.runs.runner import Job
from premsel.runs.search import REFUTED, Trial, try_step

# With more premises than this, they are dropped by halves before they are dropped one by one.
_FEW = 16


class Minimiser:
    """`best` is a refutation at all times."""

    def __init__(self, refutation: Trial, megabytes: int, least_seconds: float = 0.2) -> None:
        self.best, self._megabytes = refutation, megabytes
        self.trials: list[Trial] = []
        seconds = max(least_seconds, round(2 * refutation.outcome.cpu_seconds, 1))
        self._step = replace(refutation.step, seconds=seconds)

    def _try(self, places: Sequence[int]) -> Job[bool]:
        problem = self.best.problem.narrowed(list(places), True)
        trial = yield from try_step(self._step, problem, self._megabytes)
        self.trials.append(trial)
        if trial.outcome.verdict in REFUTED:
            self.best = trial
        return self.best is trial

    def work(self) -> Job[None]:
        """Drops premises from the last on."""
        chunk = len(self.best.outcome.used)
        while chunk:
            chunk = chunk // 2 if chunk > _FEW else 1
            needed = 0
            while (end := len(used := self.best.outcome.used) - needed) > 0:
                if not (yield from self._try(used[: max(0, end - chunk)] + used[end:])):
                    needed += chunk
            chunk = 0 if chunk == 1 else min(chunk, len(self.best.outcome.used))
