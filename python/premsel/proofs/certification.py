"""Backs a verdict with a proof or a model, an answer, and a check, as far as each is asked for."""

from collections.abc import Callable
from dataclasses import dataclass

from premsel import _core
from premsel.proofs.checking import ProofChecker
from premsel.proofs.proof import format_answer
from premsel.proofs.reconstruction import Reconstruction, find_model, reconstruct_proof
from premsel.provers.prover import Verdict
from premsel.runs.runner import Job
from premsel.runs.search import Trial

# Most cores are confirmed by the first two strategies, faster than a proof is written and checked.
_QUICK_STRATEGY_COUNT = 2


@dataclass(frozen=True)
class ProofOptions:
    proof: bool = False
    check: bool = False


class Certifier:
    """Its findings are valid whenever its job is stopped.

    `answer` is the attempt that settled the problem. `make_slice` gives the goal with about a number of its
    best premises. `megabytes` is the memory limit of each prover.
    """

    def __init__(
        self, answer: Trial, options: ProofOptions, make_slice: Callable[[int], _core.Problem], megabytes: int
    ) -> None:
        self._answer, self.options, self._make_slice, self._megabytes = answer, options, make_slice, megabytes
        self.checker = ProofChecker(answer.step, megabytes) if options.check else None
        self.reconstruction: Reconstruction | None = None
        self.model: str | None = None

    @property
    def core(self) -> _core.Problem:
        """With ContradictoryAxioms it has no goal."""
        return self.reconstruction.core if self.reconstruction else self._answer.get_verdict_core()

    def certify(self) -> Job[None]:
        answer, checker = self._answer, self.checker
        if answer.outcome.verdict == Verdict.SATURATED:
            if self.options.proof:
                self.model = yield from find_model(answer, self._megabytes)
            if checker:
                yield from checker.check_verdict(answer.problem, False)
            return
        needs_proof = self.options.proof or self.core.is_question()
        if checker and not needs_proof:
            yield from checker.check_verdict(self.core, True, _QUICK_STRATEGY_COUNT)
        if not (needs_proof or (checker and checker.check.opinion == "unconfirmed")):
            return
        found = self.reconstruction = yield from reconstruct_proof(answer, self._make_slice, self._megabytes)
        if checker:
            # The check reads the text that the user gets, as `premsel check` would.
            text = found.proof.text + (format_answer(found.answers) if found.answers else "")
            checker.load_proof(found.problem, "<proof>", text)
            yield from checker.discharge_obligations()
