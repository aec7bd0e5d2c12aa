"""Runs jobs side by side, on this machine or on a Dask cluster.

A job is a generator: it yields an attempt, is sent the outcome, and in the end returns its result.
Jobs, and the store, are touched only by the calling thread.
"""

import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import Any, Self

from premsel._core import InputError
from premsel.arguments import PathLike
from premsel.extras import require
from premsel.machine import cores
from premsel.provers.execution import Wardens, run_on_worker
from premsel.provers.prover import Attempt, Outcome, Verdict
from premsel.runs.store import DefaultStore, Store

type Job[Result] = Generator[Attempt, Outcome, Result]

_CLUSTER_RECOUNT_SECONDS = 2.0


class Runner:
    """Leaving its `with` block kills the provers that still run."""

    def __init__(
        self,
        jobs: int | None = None,
        store: PathLike | DefaultStore | None = None,
        scheduler: str | None = None,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"the number of jobs cannot be {jobs}")
        self.jobs = jobs or cores()
        self._client: Any = None
        self._counted_at = 0.0
        self._wardens, self._is_stopped = Wardens(), False
        self._executor: Executor
        with ExitStack() as stack:
            self._store = None if store is None else Store(store)
            if self._store:
                stack.callback(self._store.close)
            if scheduler is None:
                self._executor = ThreadPoolExecutor(self.jobs)
                stack.callback(self._executor.shutdown, cancel_futures=True)
                stack.callback(self._wardens.close)
                self._execute = self._wardens.run
            else:
                self._client = stack.enter_context(_connect(scheduler))
                self._executor, self._execute = self._client.get_executor(pure=False), run_on_worker
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def stop(self) -> None:
        """Kills the provers on this machine, and ends `run`. Any thread may call it."""
        self._is_stopped = True
        self._wardens.interrupt()

    def _capacity(self) -> int:
        """Some more attempts than there are workers, so that none waits for the next."""
        if self._client and time.monotonic() > self._counted_at + _CLUSTER_RECOUNT_SECONDS:
            self.jobs, self._counted_at = max(1, sum(self._client.nthreads().values())), time.monotonic()
        return 2 * self.jobs

    def run[Result](self, jobs: Iterable[Job[Result]], deadline: float | None = None) -> Iterator[Result]:
        """Yields each job's result as it comes. Stops at `deadline`, by `time.monotonic`."""
        waiting, running = iter(jobs), dict[Future[Outcome], tuple[Job[Result], Attempt, str]]()

        def advance(job: Job[Result], outcome: Outcome | None) -> Iterator[Result]:
            try:
                while True:
                    attempt = next(job) if outcome is None else job.send(outcome)
                    key = attempt.key() if self._store else ""
                    if not (outcome := self._store.get(key) if self._store else None):
                        running[self._executor.submit(self._execute, attempt)] = job, attempt, key
                        return
            except StopIteration as stop:
                yield stop.value

        while not self._is_stopped and (deadline is None or time.monotonic() < deadline):
            while len(running) < self._capacity() and (job := next(waiting, None)):
                yield from advance(job, None)
            if not running:
                return
            patience = _CLUSTER_RECOUNT_SECONDS if deadline is None else min(deadline - time.monotonic(), 60)
            for future in wait(running, patience, FIRST_COMPLETED).done:
                if self._is_stopped:
                    return
                job, attempt, key = running.pop(future)
                yield from advance(job, self._collect(future, attempt, key))

    def _collect(self, future: Future[Outcome], attempt: Attempt, key: str) -> Outcome:
        if future.cancelled():
            raise InputError("the cluster dropped an attempt; run again to go on from here")
        error = future.exception()
        outcome = Outcome(Verdict.ERROR, message=f"{attempt.prover}: {error!r}") if error else future.result()
        if self._store:
            self._store.put(key, attempt, outcome)
        return outcome


def _connect(scheduler: str) -> Any:
    distributed = require("distributed", "cluster")
    try:
        return distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from None
