"""Many problems in one run. They share what they read, and each proof teaches the problems after it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from premsel import _core, selectors
from premsel.arguments import PathLike, to_list
from premsel.problem import Problem
from premsel.provers.catalogue import Provers
from premsel.provers.prover import DEFAULT_MEGABYTES
from premsel.runs import batch_files, schedule
from premsel.runs.journal import Entry, Journal, compute_batch_key
from premsel.runs.proving import DEFAULT_SECONDS, make_provider, make_session_config
from premsel.runs.results import Result, make_result
from premsel.runs.runner import Job, Runner
from premsel.runs.search import LEAST_SECONDS
from premsel.search.session import ProofSession, SessionConfig, TimeSlice
from premsel.selectors import Chosen, Families, Selector
from premsel.sources import Axioms, CorpusLike, TaskFactory

# The share of its time that a problem has had after each turn. Most comes when most has been learned.
_TURNS = (0.05, 0.25, 1.0)
# A turn makes the schedule's first few attempts again, on the new ranking. Then it goes on where it was.
_REPEATED_STEPS = 1

Given = Problem | PathLike
# A problem's index in the batch, and where it stands.
Report = tuple[int, Entry]


class _Batch:
    def __init__(
        self,
        problems: Sequence[Given],
        factory: TaskFactory,
        selector: Selector | None,
        config: SessionConfig,
        seconds: float,
        has_corpus: bool,
    ) -> None:
        self._factory, self._selector, self._config = factory, selector, config
        self._seconds, self._has_corpus = seconds, has_corpus
        self.journal = Journal(compute_batch_key(problems, factory.shelf, selector, config, seconds))
        # Standard input can be read only once.
        self._problems = [Problem.load(it) if it == "-" else it for it in problems]
        self._unreported: set[int] = set()
        # By index: each problem that is not settled.
        self.open = dict.fromkeys(range(len(problems)), Entry())

    def _end_turn(self, index: int, task: _core.Task, entry: Entry) -> Report:
        if entry.result.proved and entry.result.premises:
            task.record_proof(entry.result.premises)
        return index, entry

    def _work(
        self, index: int, session: ProofSession, before: Entry, workers: list[int], cores: int
    ) -> Job[Report | None]:
        """Of a problem's workers, the one that finishes its session reports, or else the last to stop."""
        yield from session.solve()
        workers.pop()
        if index not in self._unreported or (workers and not session.is_finished):
            return None
        self._unreported.remove(index)
        yield from session.certify()
        search, result = session.search, make_result(session, session.search.is_out_of_time, self._has_corpus)
        entry = Entry(
            before.content,
            before.turns + 1,
            self._seconds - search.budget / cores,
            max(before.steps_passed, search.steps_passed),
            replace(
                result,
                attempts=before.result.attempts + result.attempts,
                cpu_seconds=before.result.cpu_seconds + result.cpu_seconds,
            ),
        )
        self.journal.add(index, entry)
        return self._end_turn(index, session.provider.task, entry)

    def _jobs_of(self, index: int, cores: int) -> list[Job[Report | None]]:
        problem, factory = self._problems[index], self._factory
        task = (
            factory.open_task(problem)
            if isinstance(problem, Problem)
            else factory.open_task_sharing_includes(problem)
        )
        before = self.open[index]._replace(content=task.compute_digest())
        known = self.journal.entries.get(index)
        if known and known.content == before.content and known.turns > before.turns:
            return [_at_once(self._end_turn(index, task, known))]
        time_slice = TimeSlice(
            budget=cores * (self._seconds - before.seconds_spent),
            reserve=cores * self._seconds * (1 - _TURNS[before.turns]),
            skipped=range(_REPEATED_STEPS, before.steps_passed),
        )
        session = ProofSession(make_provider(task, self._selector), self._config, time_slice)
        workers = list(range(cores))
        return [self._work(index, session, before, workers, cores) for _ in range(cores)]

    def _jobs(self, indices: Sequence[int], cores: int) -> Iterator[Job[Report | None]]:
        for index in indices:
            try:
                # Each problem has a core to itself, or more once there are fewer problems than cores.
                yield from self._jobs_of(index, math.ceil(cores / len(indices)))
            except (_core.InputError, OSError) as error:
                yield _at_once((index, Entry(result=Result("InputError", errors=[str(error)]))))

    def turn(self, number: int, runner: Runner) -> Iterator[tuple[int, Result]]:
        """The results that are final. Turns are numbered from 0."""
        indices = [index for index, entry in self.open.items() if entry.turns == number]
        self._unreported = set(indices)
        for index, entry in filter(None, runner.run(self._jobs(indices, runner.jobs))):
            has_time = self._seconds - entry.seconds_spent >= LEAST_SECONDS
            if entry.result.status == "Timeout" and has_time and entry.turns < len(_TURNS):
                self.open[index] = entry
            else:
                del self.open[index]
                yield index, entry.result


def _at_once(report: Report) -> Job[Report | None]:
    yield from ()
    return report


def prove_all(
    problems: Given | Iterable[Given],
    corpus: CorpusLike = None,
    *,
    axioms: Axioms = None,
    provers: Provers = None,
    time_limit: float | None = None,
    selector: Chosen = None,
    features: Families | None = None,
    minimize: bool = False,
    proof: bool = False,
    check: bool = False,
    jobs: int | None = None,
    memory_limit: int = DEFAULT_MEGABYTES,
    store: PathLike | None = None,
) -> Iterator[tuple[Given, Result]]:
    """`prove` for each problem. It yields each with its result, as soon as that is final.

    A path may also be a folder of problems or a CASC LTB batch file. `time_limit` is seconds for each
    problem, over all its turns: by default the batch file's, or 30. A problem that cannot be read has the
    status `InputError`. If the run is stopped, the same call goes on from there.
    """
    given: list[Given] = to_list(problems)
    limits = (batch_files.time_limit(it) for it in given if not isinstance(it, Problem))
    seconds = next(filter(None, limits), DEFAULT_SECONDS) if time_limit is None else time_limit
    schedule.check_limits(seconds, memory_limit)
    expanded = [
        each for it in given for each in ([it] if isinstance(it, Problem) else batch_files.expand([it]))
    ]
    selector = selectors.parse_given(selector)
    config = make_session_config(provers, memory_limit, selector, minimize=minimize, proof=proof, check=check)
    factory = TaskFactory(corpus, selector, features, axioms)
    batch = _Batch(expanded, factory, selector, config, seconds, corpus is not None)
    # With a store, an attempt that a later turn makes again costs nothing unless its premises have changed.
    with Runner(jobs, store or ":memory:") as runner:
        for number in range(len(_TURNS)):
            for index, result in batch.turn(number, runner):
                yield expanded[index], result
    batch.journal.remove()
