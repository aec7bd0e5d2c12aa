"""Gets a proof or a model to show, once a problem is settled.

The search asks provers only for the premises that they used, which is much faster. Here Z3 proves the goal
again from those, and the core turns the instances that it needed into a derivation.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from premsel import _core
from premsel.proofs.answers import evaluate_answer
from premsel.proofs.proof import PremiseUse, Proof
from premsel.provers import catalogue
from premsel.provers.encodings import NEEDED, Encoding
from premsel.provers.prover import Prover, Verdict
from premsel.runs.runner import Job
from premsel.runs.search import REFUTED, Trial, try_step
from premsel.runs.steps import Step

# Each is given this long, since Z3 finds a proof from a few premises at once or not at all.
_Z3_STRATEGIES = ("z3", "z3:auto", "z3:lazy", "z3+largest", "z3+backward", "z3:deep")
_SECONDS = 0.3
# With relevancy, Z3 instantiates for one literal of a clause per conflict, which is quadratic in its length.
_NO_RELEVANCY_ARGUMENTS = ["smt.relevancy=0", "smt.mbqi=false", "auto_config=false"]
_GROUND_SECONDS = 2.0
# Each attempt also gets the time to read a large problem.
_SECONDS_PER_TERM = 1e-5
# Printing a proof slows a prover down by less than this factor.
_SLOWDOWN = 4
_GENERATED_NAME = re.compile(r"\b[fahg]\d+(?:_\w*)?\b")
# How many of the best premises are searched for the value of an answer, in turn.
_EVALUATION_SLICES = (32, 256)


@dataclass(frozen=True)
class Reconstruction:
    proof: Proof
    # The goal with the premises that the proof depends on.
    core: _core.Problem
    # The goal with every premise that the proof's text has.
    problem: _core.Problem
    answers: list[list[str]] = field(default_factory=list)


def _make_replay_step(trial: Trial) -> Step:
    return replace(trial.step, seconds=round(max(1.0, _SLOWDOWN * trial.outcome.cpu_seconds), 1))


def _add_reading_time(seconds: float, problem: _core.Problem) -> float:
    return round(seconds + _SECONDS_PER_TERM * problem.count_terms(), 1)


def _list_z3_attempts(answer: Trial, core: _core.Problem, z3: Prover) -> Iterator[tuple[Step, _core.Problem]]:
    # A goal that took long to prove takes Z3 long too.
    seconds = _add_reading_time(max(_SECONDS, answer.outcome.cpu_seconds), core)
    steps = [Step.parse(f"all/{strategy}", {"z3": z3}, seconds) for strategy in _Z3_STRATEGIES]
    steps.insert(1, replace(steps[0], prover=z3.with_arguments(_NO_RELEVANCY_ARGUMENTS)))
    for step in steps:
        yield replace(step, encoding=step.encoding | (answer.step.encoding & NEEDED)), core
    if answer.step.prover.language == "smtlib-z3-clauses":
        # A premise that a proof does not use can still bring the terms that it needs.
        yield (
            replace(_make_replay_step(answer), encoding=answer.step.encoding - {Encoding.EAGER}),
            answer.problem,
        )
    yield Step(None, None, z3.using("auto"), _GROUND_SECONDS), core


def _build_from_instances(
    step: Step, problem: _core.Problem, z3: Prover, megabytes: int
) -> Job[_core.Proof | None]:
    trial = yield from try_step(step, problem, megabytes)
    if trial.outcome.verdict not in REFUTED:
        return None
    draft = _core.Draft(problem, step.target(), trial.outcome.proof)
    ground_problem = draft.make_ground_problem()
    ground_step = Step(None, None, z3.using("formulas"), _add_reading_time(_GROUND_SECONDS, ground_problem))
    outcome = (yield from try_step(ground_step, ground_problem, megabytes)).outcome
    return draft.finish(list(outcome.used)) if outcome.verdict in REFUTED else None


def _restore_names(step: Step, problem: _core.Problem, text: str, quote: str = "") -> str:
    """A prover's `text` with the problem's names for symbols and premises."""
    *_, symbol_map = problem.encode(step.target())
    names = {generated: own if own.isidentifier() else quote + own + quote for generated, own in symbol_map}
    names |= {f"a{index}": premise[1] for index, premise in enumerate(problem.describe_premises())}
    text = re.sub(r"\bfile\('[^']*',\s*'?(\w+)'?\)", r"file(unknown, \1)", text)
    return _GENERATED_NAME.sub(lambda match: names.get(match[0], match[0]), text)


def _get_native_proof(answer: Trial, core: _core.Problem, megabytes: int) -> Job[Reconstruction | None]:
    """The prover's own proof, if its inputs are the problem's formulas and not lowered ones."""
    step = replace(_make_replay_step(answer), reply="proof")
    for problem in core, answer.problem:
        trial = yield from try_step(step, problem, megabytes)
        if trial.outcome.verdict in REFUTED and "inference(" in trial.outcome.proof:
            text = _restore_names(step, problem, trial.outcome.proof)
            obligations = _core.validate_proof(problem, "<proof>", text)
            if isinstance(obligations, _core.ProofDefect) or any(entry.is_input for entry in obligations):
                return None
            uses = [PremiseUse(premise[1], {}) for premise in trial.core().describe_premises()]
            return Reconstruction(Proof(text, uses), trial.core(), problem)
    return None


def _export_proof(
    proof: _core.Proof, problem: _core.Problem, added: _core.Problem | None = None
) -> Reconstruction:
    """`added` has the premises that the values of the answer need."""
    core = problem.narrowed(proof.get_premise_indices(), True)
    if added is not None:
        core, problem = core.add_premises(added), problem.add_premises(added)
    return Reconstruction(Proof.from_core(proof), core, problem, proof.print_answer())


def _export_with_values(
    proof: _core.Proof,
    problem: _core.Problem,
    make_slice: Callable[[int], _core.Problem],
    z3: Prover,
    megabytes: int,
) -> Job[Reconstruction]:
    """Evaluates the answer of `proof` from the smallest slice that gives it a value."""
    previous_count = -1
    for size in _EVALUATION_SLICES if proof.has_unevaluated_answer() else ():
        premises = make_slice(size)
        is_larger, previous_count = len(premises) > previous_count, len(premises)
        if is_larger and (evaluated := (yield from evaluate_answer(proof, premises, z3, megabytes))):
            return _export_proof(evaluated[0], problem, evaluated[1])
    return _export_proof(proof, problem)


def reconstruct_proof(
    answer: Trial, make_slice: Callable[[int], _core.Problem], megabytes: int
) -> Job[Reconstruction]:
    """A proof for the refutation `answer`. `make_slice(count)` is the goal with its best premises.

    Failing Z3's instances, it is the prover's own proof, or else one large step from the clauses.
    """
    [z3], core = catalogue.resolve("z3"), answer.get_verdict_core()
    for step, problem in _list_z3_attempts(answer, core, z3):
        if proof := (yield from _build_from_instances(replace(step, reply="proof"), problem, z3, megabytes)):
            return (yield from _export_with_values(proof, problem, make_slice, z3, megabytes))
    if answer.step.prover.output == "szs" and (
        native := (yield from _get_native_proof(answer, core, megabytes))
    ):
        return native
    target = Step(None, None, z3, 0, encoding=answer.step.encoding & NEEDED, reply="proof").target()
    return _export_proof(_core.Draft(core, target, "").finish(None), core)


def find_model(answer: Trial, megabytes: int) -> Job[str | None]:
    """An SMT solver's model in SMT-LIB, or the clauses that a TPTP prover has saturated."""
    step = replace(_make_replay_step(answer), reply="model")
    outcome = (yield from try_step(step, answer.problem, megabytes)).outcome
    if outcome.verdict != Verdict.SATURATED or not outcome.proof.strip():
        return None
    quote = "|" if step.prover.output == "smtlib" else ""
    return _restore_names(step, answer.problem, outcome.proof.strip(), quote) + "\n"
