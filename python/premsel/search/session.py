"""All the work on one goal: search, minimise, check the core, and certify the verdict.

`prove`, `prove_all`, `reprove` and `loop` each run a session for a goal. They differ only in its
configuration and budget, and in where their goals come from.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

from premsel import _core
from premsel.provers.prover import Prover, Verdict
from premsel.runs import schedule
from premsel.runs.minimiser import Minimiser
from premsel.runs.runner import Job
from premsel.runs.search import LEAST_SECONDS, REFUTED, Search, Trial, try_step
from premsel.runs.steps import Step
from premsel.search.provider import PremiseProvider

if TYPE_CHECKING:
    from premsel.proofs.certification import Certifier

# A core is small, so a contradiction in it is found about as fast as the proof was.
_MIN_CORE_CHECK_SECONDS = 0.1


@dataclass(frozen=True)
class SessionConfig:
    provers: Sequence[Prover]
    megabytes: int
    # The first round of the schedule. `None` chooses it for each goal.
    steps: Sequence[Step] | None = None
    # Otherwise the session makes exactly `steps`.
    is_adaptive: bool = True
    stops_at_answer: bool = True
    # Whether each step of the schedule may choose its selector.
    varies_selector: bool = True
    minimize: bool = False
    proof: bool = False
    check: bool = False


class TimeSlice(NamedTuple):
    """The CPU seconds of one search for a goal, which may be one of several. `Search` explains the fields."""

    budget: float = math.inf
    reserve: float = 0.0
    skipped: range = range(0)
    pays_overhead: bool = True


_UNLIMITED = TimeSlice()


def _make_rounds(provider: PremiseProvider, config: SessionConfig) -> Iterable[Sequence[Step]]:
    if config.steps is not None:
        return schedule.rounds(config.steps, provider.logic) if config.is_adaptive else [config.steps]
    if not any(provider.make_problem([]).goal_names()):
        from premsel.runs.contradictions import sweeps

        return sweeps(provider, config.provers)
    profile = provider.measure_profile()
    return schedule.rounds(
        schedule.first_round(config.provers, profile, varies_selector=config.varies_selector), provider.logic
    )


class ProofSession:
    """Several `solve` jobs can share one session. Its findings are valid whenever it is stopped.

    `announce` is called with each step of the search as it starts.
    """

    def __init__(
        self,
        provider: PremiseProvider,
        config: SessionConfig,
        time_slice: TimeSlice = _UNLIMITED,
        announce: Callable[[Step], None] = lambda step: None,
    ) -> None:
        self.provider, self.config = provider, config
        self.search = Search(
            provider,
            _make_rounds(provider, config),
            config.megabytes,
            is_adaptive=config.is_adaptive,
            announce=announce,
            **time_slice._asdict(),
        )
        self._minimiser: Minimiser | None = None
        self._is_refining = False
        # By core: the refutation without the goal, if one was found.
        self._contradictions: dict[tuple[str, ...], Trial | None] = {}
        self.core_checks: list[Trial] = []
        self.certifier: Certifier | None = None
        self.is_finished = False

    def solve(self) -> Job[Self]:
        yield from self.search.work(self.config.stops_at_answer)
        # The job that found the answer gets here first, and goes on with it.
        if self.search.answer and not self._is_refining:
            self._is_refining = True
            if self.config.minimize and self.search.answer.outcome.verdict in REFUTED:
                self._minimiser = Minimiser(self.search.answer, self.config.megabytes)
                yield from self._minimiser.work()
            for trial in [self._minimiser.best] if self._minimiser else list(self.search.trials):
                yield from self._check_core(trial)
            self.is_finished = True
        return self

    @property
    def needs_certification(self) -> bool:
        answer = self.answer
        return bool(answer and (self.config.proof or self.config.check or answer.problem.is_question()))

    def certify(self) -> Job[None]:
        """Gets the proof, the answer and the check of the verdict, as far as they are needed."""
        if (answer := self.answer) and self.needs_certification:
            from premsel.proofs.certification import Certifier, ProofOptions

            def make_slice(count: int) -> _core.Problem:
                return self.provider.make_problem(self.provider.rank(None, count))

            options = ProofOptions(self.config.proof, self.config.check)
            self.certifier = Certifier(answer, options, make_slice, self.config.megabytes)
            yield from self.certifier.certify()

    def _check_core(self, proof: Trial) -> Job[None]:
        """A proof can name the goal although its premises alone are contradictory."""
        hypotheses, conjectures, _ = proof.problem.goal_names()
        is_unchecked = (
            proof.outcome.verdict == Verdict.PROVED and _get_core_key(proof) not in self._contradictions
        )
        if not (is_unchecked and conjectures and (hypotheses or proof.outcome.used)):
            return
        self._contradictions[_get_core_key(proof)] = None
        seconds = math.ceil(max(_MIN_CORE_CHECK_SECONDS, proof.outcome.cpu_seconds) * 10) / 10
        seconds = seconds if seconds <= self.search.budget else LEAST_SECONDS
        # The strategies of a schedule work from the goal, and a prover's default needs none.
        provers = {
            prover.name: prover.using("default") for prover in [proof.step.prover, *self.config.provers]
        }
        for prover in list(provers.values())[:2]:
            step = replace(proof.step, prover=prover, seconds=seconds)
            check = yield from try_step(step, proof.core(keeps_goal=False), self.config.megabytes)
            self.core_checks.append(check)
            if check.outcome.verdict in REFUTED:
                outcome = replace(check.outcome, verdict=Verdict.CONTRADICTORY)
                self._contradictions[_get_core_key(proof)] = Trial(proof.step, check.problem, outcome)
            if check.outcome.verdict not in (Verdict.GAVE_UP, Verdict.ERROR):
                return

    def _apply_core_check(self, trial: Trial) -> Trial:
        is_proof = trial.outcome.verdict == Verdict.PROVED
        return (is_proof and self._contradictions.get(_get_core_key(trial))) or trial

    @property
    def answer(self) -> Trial | None:
        """A refutation, or a model of the whole problem."""
        trial = self._minimiser.best if self._minimiser else self.search.answer
        return trial and self._apply_core_check(trial)

    @property
    def trials(self) -> list[Trial]:
        """The attempts of the search, as the checks of their cores have corrected them."""
        return [self._apply_core_check(trial) for trial in self.search.trials]

    def list_errors(self) -> list[str]:
        return [trial.outcome.message for trial in self.trials if trial.outcome.verdict == Verdict.ERROR]

    def find_left_out_premises(self) -> dict[str, str]:
        """By name: why a premise was in no attempt that it was chosen for."""
        trials = [trial for trial in self.search.trials if trial.outcome.verdict != Verdict.ERROR]
        left_out = {
            name
            for trial in trials
            for name in trial.problem.narrowed(list(trial.left_out), True).premise_names()
        }
        for trial in trials if left_out else ():
            omitted = set(trial.left_out)
            left_out -= {
                name for index, name in enumerate(trial.problem.premise_names()) if index not in omitted
            }
        cause = (
            "cannot be lowered for a prover: "
            "it exceeds the work limit, or no encoding that was tried has its logic"
        )
        return dict(self.provider.unusable_facts) | {name: f"`{name}` {cause}" for name in sorted(left_out)}

    def count_new_attempts(self) -> int:
        """The attempts of the search that were not in the store."""
        return sum(not trial.outcome.was_stored for trial in self.search.trials)

    def sum_cpu_seconds(self) -> float:
        trials = [
            *self.search.trials,
            *(self._minimiser.trials if self._minimiser else ()),
            *self.core_checks,
        ]
        return sum(trial.outcome.cpu_seconds for trial in trials)


def _get_core_key(proof: Trial) -> tuple[str, ...]:
    return tuple(sorted(proof.used()))
