"""Confirms a verdict or a proof with provers that get formulas as they are, and clausify them themselves.

The core validates a proof's structure and decides the steps that only transform formulas. Each other step is
an obligation for a prover.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from premsel import _core
from premsel.provers import catalogue
from premsel.provers.encodings import NEEDED, Encoding
from premsel.provers.prover import Verdict
from premsel.runs.runner import Job
from premsel.runs.search import REFUTED, try_step
from premsel.runs.steps import Step

CheckStatus = Literal["confirmed", "unconfirmed", "refuted"]


class _CheckStrategy(NamedTuple):
    prover: str
    strategy: str
    seconds: float


# In the order that they are tried. The last looks for a model.
_CHECK_STRATEGIES = (
    _CheckStrategy("cvc5", "default", 0.5),
    _CheckStrategy("e", "default", 1),
    _CheckStrategy("vampire", "default", 1),
    _CheckStrategy("cvc5", "mixed", 1),
    _CheckStrategy("cvc5", "models", 1),
)
# Z3 starts five times faster than cvc5, so it gets a short attempt first on each step that is not its own.
_FIRST_STEP_STRATEGY = _CheckStrategy("z3", "formulas", 0.1)
_LAST_STRATEGY = _CheckStrategy("z3", "formulas", 2)
# The rule of the step that Z3 makes in premsel's own proofs.
_Z3_RULE = "ground_reasoning"
# A strategy's time limit grows by its own length for every so many distinct terms of an obligation.
_TERMS_PER_TIME_LIMIT = 4000


@dataclass
class Check:
    """`opinion` is the status of a check, `provers` are those that settled a part of it, and `cause` says
    what was not confirmed."""

    opinion: CheckStatus = "unconfirmed"
    provers: list[str] = field(default_factory=list)
    cause: str = "the time ran out"


class ProofChecker:
    """`check` is valid whenever a job is stopped.

    `original_step` is the attempt whose verdict is in doubt, and its prover is not asked. `megabytes` is
    the memory limit of each prover.
    """

    def __init__(self, original_step: Step | None, megabytes: int) -> None:
        self._original_step, self._megabytes, self.check = original_step, megabytes, Check()
        excluded_name = original_step and original_step.prover.name
        installed = catalogue.installed_provers()
        self._provers = {prover.name: prover for prover in installed if prover.name != excluded_name}
        self._obligations: deque[_core.Obligation] = deque()
        self._unconfirmed_count = 0

    def _decide_refutability(
        self,
        problem: _core.Problem,
        strategies: Iterable[_CheckStrategy],
        time_factor: int = 1,
        encoding: frozenset[Encoding] = frozenset(),
    ) -> Job[bool | None]:
        for name, strategy, seconds in strategies:
            if name in self._provers:
                prover = self._provers[name].using(strategy)
                step = Step(None, None, prover, seconds * time_factor, encoding=encoding)
                verdict = (yield from try_step(step, problem, self._megabytes)).outcome.verdict
                if verdict in (*REFUTED, Verdict.SATURATED):
                    self.check.provers = sorted({*self.check.provers, name})
                    return verdict in REFUTED
        return None

    def _set_status(self, is_agreed: bool | None, subject: str) -> None:
        statuses: dict[bool | None, tuple[CheckStatus, str]] = {
            True: ("confirmed", ""),
            False: ("refuted", f"another prover contradicts {subject}"),
            None: ("unconfirmed", f"no other prover settled {subject}"),
        }
        self.check.opinion, self.check.cause = statuses[is_agreed]

    def check_verdict(
        self, problem: _core.Problem, is_refutable: bool, strategy_count: int | None = None
    ) -> Job[None]:
        """Has `problem` settled again, by the first `strategy_count` strategies of the other provers."""
        strategies = [
            entry for entry in (*_CHECK_STRATEGIES, _LAST_STRATEGY) if entry.prover in self._provers
        ]
        encoding = self._original_step.encoding & NEEDED if self._original_step else frozenset()
        found = yield from self._decide_refutability(problem, strategies[:strategy_count], encoding=encoding)
        self._set_status(None if found is None else found == is_refutable, "the verdict")

    def load_proof(self, problem: _core.Problem, label: str, text: str) -> None:
        """Validates the TSTP `text`, which messages call `label`. `discharge_obligations` does the rest."""
        validation = _core.validate_proof(problem, label, text)
        if isinstance(validation, _core.ProofDefect):
            self.check = Check("refuted" if validation.is_invalid else "unconfirmed", [], validation.cause)
            return
        self._obligations, self._unconfirmed_count = deque(validation), len(validation)
        self.check = Check() if validation else Check("confirmed", [], "")

    def _list_strategies(self, obligation: _core.Obligation) -> list[_CheckStrategy]:
        if obligation.rule != _Z3_RULE:
            return [_FIRST_STEP_STRATEGY, *_CHECK_STRATEGIES, _LAST_STRATEGY]
        # Z3 is a second opinion on its own step only if another prover gave the verdict.
        return [*_CHECK_STRATEGIES, *([_LAST_STRATEGY] if self._original_step else [])]

    def discharge_obligations(self) -> Job[None]:
        """Several such jobs can run at once. They stop at the first obligation that is not proved."""
        while self._obligations:
            obligation = self._obligations.popleft()
            is_proved = yield from self._decide_refutability(
                obligation.problem,
                self._list_strategies(obligation),
                1 + obligation.problem.count_terms() // _TERMS_PER_TIME_LIMIT,
            )
            if is_proved:
                self._unconfirmed_count -= 1
                if not self._unconfirmed_count:
                    self._set_status(True, "")
            elif self.check.opinion != "refuted":
                self._obligations.clear()
                subject = "the answer" if obligation.step is None else f"the step `{obligation.step}`"
                self._set_status(is_proved if obligation.is_refutable else None, subject)
                if is_proved is False and not obligation.is_refutable:
                    self.check.cause = f"{subject} is not a consequence, a definition or a Skolemisation"
