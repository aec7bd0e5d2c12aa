"""The chronological walk, judged by provers."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from premsel import _core, selectors
from premsel.arguments import PathLike, Progress
from premsel.corpus import Corpus, as_corpus
from premsel.provers import catalogue
from premsel.provers.catalogue import Provers
from premsel.provers.prover import DEFAULT_MEGABYTES, Prover, Verdict
from premsel.rankers import History
from premsel.runs import schedule
from premsel.runs.runner import Job, Runner
from premsel.runs.steps import Step
from premsel.runs.store import DefaultStore
from premsel.search.chronological import BASELINES, ChronologicalRanker, CorpusGoals
from premsel.search.provider import PremiseProvider
from premsel.search.session import ProofSession, SessionConfig, TimeSlice
from premsel.selectors import Chosen, Families


@dataclass
class Reproval:
    """`proofs` has the shortest proof found of each theorem, and `by_step` what each step proved."""

    theorems: list[str]
    proofs: dict[str, list[str]] = field(default_factory=dict)
    by_step: dict[str, set[str]] = field(default_factory=dict)
    contradictory: set[str] = field(default_factory=set)
    verdicts: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    # By step and theorem: the CPU seconds that the proof took.
    times: dict[tuple[str, str], float] = field(default_factory=dict)
    cpu_seconds: float = 0.0
    # The attempts that were not in the store.
    executed: int = 0
    # The further attempts that looked for a contradiction in a core.
    checks: int = 0
    # By name: why a premise was in no attempt that it was chosen for, for some theorem.
    left_out: dict[str, str] = field(default_factory=dict)

    def record(self, theorem: str, session: ProofSession) -> None:
        self.cpu_seconds += session.sum_cpu_seconds()
        self.errors.update(session.list_errors())
        self.checks += len(session.core_checks)
        self.executed += session.count_new_attempts()
        self.left_out |= session.find_left_out_premises()
        for trial in session.trials:
            self.verdicts[trial.outcome.verdict.value] += 1
            proved = self.by_step.setdefault(str(trial.step), set())
            if trial.outcome.verdict == Verdict.CONTRADICTORY:
                self.contradictory.add(theorem)
            if trial.outcome.verdict == Verdict.PROVED:
                proved.add(theorem)
                self.times[str(trial.step), theorem] = trial.outcome.cpu_seconds
                self.proofs[theorem] = min(self.proofs.get(theorem, trial.used()), trial.used(), key=len)

    def rows(self) -> list[dict[str, object]]:
        """A row for each theorem, as `pandas.DataFrame` takes them. Its `step` gave the fastest proof."""
        fastest = {
            theorem: (step, time)
            for (step, theorem), time in sorted(self.times.items(), key=lambda it: -it[1])
        }
        return [
            {"theorem": theorem, "proved": theorem in self.proofs, "premises": self.proofs.get(theorem)}
            | dict(zip(("step", "seconds"), fastest.get(theorem, (None, None)), strict=True))
            for theorem in self.theorems
        ]

    def __repr__(self) -> str:
        return f"<Reproval: {len(self.proofs)} of {len(self.theorems)} theorems proved>"

    def summary(self) -> dict[str, Any]:
        """The counts that `premsel reprove` prints."""
        return {
            "total": len(self.theorems),
            "proved": len(self.proofs),
            "by_slice": {step: len(proved) for step, proved in self.by_step.items()},
            "greedy_cover": dict(schedule.greedy_cover(dict(sorted(self.by_step.items())))),
            "contradictory": len(self.contradictory),
            "attempts": self.verdicts.total(),
            "new_attempts": self.executed,
            "checks": self.checks,
            "timeouts": self.verdicts[Verdict.TIMEOUT],
            "errors": self.errors.total(),
            "left_out": len(self.left_out),
            "cpu_seconds": round(self.cpu_seconds, 2),
        }


@dataclass(frozen=True)
class Protocol:
    """How each theorem is attacked."""

    provers: Sequence[Prover]
    # With a budget there are none, since the schedule depends on the corpus.
    steps: Sequence[Step]
    ranker: ChronologicalRanker
    # CPU seconds a theorem, for a schedule; `None` makes exactly the steps.
    budget: float | None
    megabytes: int = DEFAULT_MEGABYTES

    @classmethod
    def of(
        cls,
        selector: Chosen,
        provers: Provers,
        slices: Iterable[int] | None,
        time_limit: float,
        megabytes: int,
        **settings: Any,
    ) -> Protocol:
        schedule.check_limits(time_limit, megabytes)
        chosen, ranker = catalogue.resolve(provers), ChronologicalRanker(selector, **settings)
        if slices is None and selector not in BASELINES:
            return cls(chosen, [], ranker, time_limit, megabytes)
        sizes: Iterable[int | None] = [None] if slices is None or selector in BASELINES else slices
        chosen = chosen if provers else chosen[:1]
        return cls(chosen, schedule.grid(sizes, chosen, time_limit), ranker, None, megabytes)

    def inputs(self) -> list[str]:
        """The files that its selector and its provers read."""
        selector = self.ranker.selector
        weights = [] if selector in BASELINES else selectors.parse(selector).inputs()
        return [*weights, *(file for prover in self.provers for file, _ in prover.files)]

    def run(
        self,
        corpus: Corpus,
        theorems: Sequence[str],
        runner: Runner,
        progress: Progress | None,
        *,
        training_corpus: Corpus | None = None,
        first_proof: bool = True,
        minimize: bool = False,
    ) -> Iterator[tuple[str, ProofSession]]:
        """Each theorem with its session, as that ends. Selectors learn from `training_corpus`."""
        goals, is_adaptive = CorpusGoals(corpus), self.budget is not None
        steps = self.steps or schedule.first_round(
            self.provers, goals.measure_profile(), varies_selector=self.ranker.selector is None
        )
        max_slices: dict[str | None, int] = {}
        for step in steps:
            if step.premises:
                max_slices[step.selector] = max(max_slices.get(step.selector, 0), step.premises)
        config = SessionConfig(
            self.provers,
            self.megabytes,
            steps,
            is_adaptive,
            stops_at_answer=first_proof or is_adaptive,
            minimize=minimize,
        )
        time_slice = TimeSlice(self.budget or math.inf, pays_overhead=False)

        def prove_theorem(theorem: str, provider: PremiseProvider) -> Job[tuple[str, ProofSession]]:
            return theorem, (yield from ProofSession(provider, config, time_slice).solve())

        providers = self.ranker.make_providers(goals, theorems, max_slices, training_corpus or corpus)
        for done, finished in enumerate(runner.run(map(prove_theorem, theorems, providers, strict=True)), 1):
            yield finished
            if progress:
                progress(done, len(theorems))


def theorems_of(
    corpus: Corpus, only: PathLike | Iterable[str] | None, needs_statements: bool = True
) -> list[str]:
    """Those listed, by default those with a proof, in the corpus's order."""
    if needs_statements and not corpus._core.has_statements():
        raise _core.InputError("provers need statements, and this corpus has only features")
    listed = corpus.select(only)
    theorems = sorted(
        {theorem for theorem, _ in corpus.proofs()} if listed is None else set(listed),
        key=corpus._core.position,
    )
    if not theorems:
        raise _core.InputError("there are no theorems: list them with --only, or give the corpus proofs")
    return theorems


def run_protocol(
    corpus: Corpus,
    theorems: Sequence[str],
    protocol: Protocol,
    runner: Runner,
    first_proof: bool,
    progress: Progress | None,
) -> Reproval:
    result = Reproval(list(theorems), by_step={str(step): set() for step in protocol.steps})
    for theorem, session in protocol.run(corpus, theorems, runner, progress, first_proof=first_proof):
        result.record(theorem, session)
    return result


def reprove(
    corpus: Corpus | PathLike,
    *,
    only: PathLike | Iterable[str] | None = None,
    selector: Chosen = None,
    features: Families | None = None,
    provers: Provers = None,
    slices: Iterable[int] | None = None,
    time_limit: float = 4.0,
    first_proof: bool = False,
    history: History = "proofs",
    memory_limit: int = DEFAULT_MEGABYTES,
    jobs: int | None = None,
    store: PathLike | None = None,
    scheduler: str | None = None,
    shard: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> Reproval:
    """Tries to prove each theorem from older facts, within `time_limit` CPU seconds a theorem.

    With `slices`, each is tried with each prover for an equal share of the time. Without, the default
    schedule runs until a proof is found. `selector` can also be `"all"` or `"human"`.
    `shard=(i, n)` takes every nth theorem from the ith, counting from 1.
    """
    protocol = Protocol.of(
        selector, provers, slices, time_limit, memory_limit, features=features, history=history
    )
    if shard and not 1 <= shard[0] <= shard[1]:
        raise _core.InputError("a shard is i/n, with i from 1 to n")
    corpus = as_corpus(corpus)
    theorems = theorems_of(corpus, only)[slice(shard[0] - 1, None, shard[1]) if shard else slice(None)]
    with Runner(jobs, store or DefaultStore(shard), scheduler) as runner:
        return run_protocol(corpus, theorems, protocol, runner, first_proof, progress)
