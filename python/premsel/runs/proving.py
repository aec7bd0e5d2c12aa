"""From a large problem to a proof."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from premsel import _core, selectors
from premsel.arguments import PathLike
from premsel.problem import Problem
from premsel.provers import catalogue
from premsel.provers.catalogue import Provers
from premsel.provers.prover import DEFAULT_MEGABYTES
from premsel.runs import schedule
from premsel.runs.deadlines import call_until
from premsel.runs.results import Result, make_result
from premsel.runs.runner import Runner
from premsel.search.provider import PremiseProvider
from premsel.search.session import ProofSession, SessionConfig
from premsel.selection import own_ranker
from premsel.selectors import Chosen, Families
from premsel.sources import Axioms, CorpusLike, open_task

DEFAULT_SECONDS = 30.0
# However short the search's limit, there is this long to write a proof and check it.
_MIN_CERTIFICATION_SECONDS = 10.0


@dataclass
class _Progress:
    """What the thread that proves has set up so far."""

    session: ProofSession | None = None
    runner: Runner | None = None


def make_session_config(
    provers: Provers, megabytes: int, selector: Chosen, *, minimize: bool, proof: bool, check: bool
) -> SessionConfig:
    """Without a `selector`, each step of the schedule chooses its own."""
    return SessionConfig(
        catalogue.resolve(provers),
        megabytes,
        varies_selector=selector is None,
        minimize=minimize,
        proof=proof,
        check=check,
    )


def make_provider(task: _core.Task, selector: Chosen) -> PremiseProvider:
    """Raises `InputError` if the problem of `task` is ill-typed, or would ignore its corpus."""
    if task.is_corpus_idle():
        raise _core.InputError(
            "`corpus` is unused: the problem has axioms, so `corpus` is only training data, "
            "and it has no proofs and none of those axioms. "
            "Pass it as `axioms` (--axioms) to use its facts as premises"
        )
    return PremiseProvider.from_task(task, own_ranker(selector))


def prove(
    problem: Problem | PathLike,
    corpus: CorpusLike = None,
    *,
    axioms: Axioms = None,
    provers: Provers = None,
    time_limit: float = DEFAULT_SECONDS,
    selector: Chosen = None,
    features: Families | None = None,
    minimize: bool = False,
    proof: bool = False,
    check: bool = False,
    jobs: int | None = None,
    memory_limit: int = DEFAULT_MEGABYTES,
    store: PathLike | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Result:
    """Runs a schedule of attempts on all cores, until one settles the problem.

    `axioms` are further premises: files, problems, or the object given as `corpus`.

    `time_limit` is wall-clock seconds for the search, reading and ranking too. If it ends in the middle of
    those, they finish in the background. `proof` asks for a proof or a model, and `check` for a second
    opinion; they may take as long again. `memory_limit` is megabytes for each prover. `announce` is called
    with each attempt as it starts.
    """
    schedule.check_limits(time_limit, memory_limit)
    deadline, progress = time.monotonic() + time_limit, _Progress()
    selector = selectors.parse_given(selector)
    config = make_session_config(provers, memory_limit, selector, minimize=minimize, proof=proof, check=check)

    def search() -> None:
        provider = make_provider(open_task(problem, corpus, selector, features, axioms), selector)
        progress.session = session = ProofSession(provider, config, announce=lambda step: announce(str(step)))
        with Runner(jobs, store) as progress.runner:
            for _ in progress.runner.run([session.solve() for _ in range(progress.runner.jobs)], deadline):
                if session.is_finished:
                    break

    try:
        call_until(deadline, search)
    finally:
        if progress.runner:
            progress.runner.stop()
    if not (session := progress.session):
        return Result("Timeout", tried="the time ran out while reading", hints=["raise --time-limit"])
    is_out_of_time = time.monotonic() >= deadline
    if session.needs_certification:
        with Runner(1, store) as runner:
            list(
                runner.run(
                    [session.certify()], time.monotonic() + max(time_limit, _MIN_CERTIFICATION_SECONDS)
                )
            )
    return make_result(session, is_out_of_time, corpus is not None)
