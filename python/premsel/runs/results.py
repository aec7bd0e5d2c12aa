"""What `prove` returns."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from premsel import _core
from premsel.provers.prover import Verdict
from premsel.runs import advice
from premsel.search.session import ProofSession

if TYPE_CHECKING:
    from premsel.proofs.certification import Certifier
    from premsel.proofs.proof import Proof


@dataclass(frozen=True)
class Used:
    """A premise of a proof. `spelling` is its name as TPTP writes it, and `place` is `file:line`."""

    name: str
    spelling: str
    place: str
    formula: str
    # Whether another formula of the problem has the same name.
    is_name_shared: bool


@dataclass(frozen=True)
class Result:
    """`status` is an SZS status. The premises and the step are those of the attempt that gave it."""

    status: str
    premises: list[str] = field(default_factory=list)
    hypotheses: list[str] = field(default_factory=list, repr=False)
    step: str | None = None
    attempts: int = 0
    cpu_seconds: float = field(default=0.0, repr=False)
    # In the provers' own words, one for each attempt that crashed or was refused.
    errors: list[str] = field(default_factory=list, repr=False)
    # The same premises, with what tells them apart.
    core: list[Used] = field(default_factory=list, repr=False)
    # After a refutation: those premises, the hypotheses and the goal, as a TPTP problem that stands alone.
    core_problem: str | None = field(default=None, repr=False)
    # For a question: tuples of values, of which at least one is an answer. Mostly there is just one.
    answers: list[list[str]] = field(default_factory=list, repr=False)
    # If a proof was asked for: the proof, or the prover's model.
    proof: "Proof | None" = field(default=None, repr=False)  # noqa: UP037
    model: str | None = field(default=None, repr=False)
    # If a check was asked for: `confirmed`, `unconfirmed` or `refuted`, by whom, and what was not confirmed.
    check: str | None = field(default=None, repr=False)
    checked_by: list[str] = field(default_factory=list, repr=False)
    check_cause: str = field(default="", repr=False)
    # The files that the problem and its premises were read from.
    inputs: list[str] = field(default_factory=list, repr=False)
    # Without a verdict: a line on the attempts, and what might help, the likeliest first.
    tried: str = field(default="", repr=False)
    hints: list[str] = field(default_factory=list, repr=False)
    # By name: why a premise could be given to no prover.
    left_out: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def proved(self) -> bool:
        """Whether the goal was proved, or a problem without one refuted."""
        return self.status in ("Theorem", "Unsatisfiable")

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        from premsel.proofs.proof import Proof

        core, proof = [Used(**used) for used in fields["core"]], fields["proof"]
        return replace(cls(**fields), core=core, proof=proof and Proof.from_json(proof))


def _status(verdict: Verdict, has_conjecture: bool) -> str:
    if verdict == Verdict.SATURATED:
        return "CounterSatisfiable" if has_conjecture else "Satisfiable"
    if not has_conjecture:
        return "Unsatisfiable"
    return "Theorem" if verdict == Verdict.PROVED else "ContradictoryAxioms"


def _add_certificates(result: Result, certifier: Certifier) -> Result:
    result = replace(result, model=certifier.model)
    if found := certifier.reconstruction:
        result = replace(
            result, answers=found.answers, proof=found.proof if certifier.options.proof else None
        )
    if not certifier.checker:
        return result
    check = certifier.checker.check
    result = replace(result, check=check.opinion, checked_by=check.provers, check_cause=check.cause)
    if check.opinion != "refuted":
        return result
    error = f"{result.step} gave {result.status}, but the check refutes that: {check.cause}"
    return replace(result, status="Error", errors=[*result.errors, error])


def _add_core_problem(result: Result, core: _core.Problem) -> Result:
    """An SMT solver can take a formula that no TPTP problem states safely."""
    try:
        text, errors = core.standalone()
    except _core.InputError as error:
        text, errors = "", [str(error)]
    if errors:
        return replace(result, hints=[f"the core cannot be written as a TPTP problem: {errors[0]}"])
    return replace(result, core_problem=text)


def make_result(session: ProofSession, is_out_of_time: bool, has_corpus: bool) -> Result:
    answer, errors, trials, task = (
        session.answer,
        session.list_errors(),
        session.trials,
        session.provider.task,
    )
    result = Result(
        "Timeout" if is_out_of_time else "GaveUp",
        attempts=len(trials),
        cpu_seconds=session.sum_cpu_seconds(),
        errors=errors,
        inputs=task.files(),
        left_out=session.find_left_out_premises(),
    )
    if not answer:
        if errors and len(errors) == len(trials):
            return replace(result, status="Error")
        hints = advice.hints(
            trials, session.provider, task.lonely_symbols(), session.config.provers, has_corpus
        )
        return replace(result, tried=advice.tried(trials, session.provider), hints=hints)
    hypotheses, conjectures, _ = task.problem([]).goal_names()
    verdict, certifier = answer.outcome.verdict, session.certifier
    core = certifier.core if certifier else answer.get_verdict_core()
    shared = set(task.shared_names(core.premise_names()))
    result = replace(
        result,
        status=_status(verdict, bool(conjectures)),
        premises=core.premise_names(),
        hypotheses=hypotheses,
        step=str(answer.step),
        core=[Used(*premise, is_name_shared=premise[0] in shared) for premise in core.describe_premises()],
    )
    result = result if verdict == Verdict.SATURATED else _add_core_problem(result, core)
    return _add_certificates(result, certifier) if certifier else result
