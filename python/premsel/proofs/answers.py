"""Turns the terms of an answer into values, as far as the premises allow: `father(bob)` into `ann`."""

from premsel import _core
from premsel.provers.prover import Prover
from premsel.runs.runner import Job
from premsel.runs.search import REFUTED, try_step
from premsel.runs.steps import Step

_SECONDS = 0.5
# E-matching ends with a candidate model where a search for a true one would not end.
_CANDIDATE_MODEL_ARGUMENTS = ["smt.mbqi=false", "auto_config=false", "smt.candidate_models=true"]
# If the suggested values are not all right, this many are tried one by one.
_MAX_SINGLE_SUGGESTIONS = 16


def evaluate_answer(
    proof: _core.Proof, problem: _core.Problem, z3: Prover, megabytes: int
) -> Job[tuple[_core.Proof, _core.Problem] | None]:
    """`proof` with the values that follow from the premises of `problem`, and `problem` with only the
    premises that they need. `None` if no term has a better value."""
    evaluator = _core.AnswerEvaluator(proof, problem)
    if (model_query := evaluator.make_model_query()) is None:
        return None
    model_finder = z3.using("formulas").with_arguments(_CANDIDATE_MODEL_ARGUMENTS)
    model_step = Step(None, None, model_finder, _SECONDS, reply="model")
    if model := (yield from try_step(model_step, model_query, megabytes)).outcome.proof:
        evaluator.read_model(model_query, model_step.target(), model)

    def find_core(suggestions: list[int]) -> Job[tuple[int, ...] | None]:
        query = evaluator.make_equation_query(suggestions)
        outcome = (
            yield from try_step(Step(None, None, z3.using("auto"), _SECONDS), query, megabytes)
        ).outcome
        return outcome.used if outcome.verdict in REFUTED else None

    suggestions = evaluator.list_suggestions()
    proved, used = list[int](), set[int]()
    if suggestions and (core := (yield from find_core(suggestions))) is not None:
        proved, used = suggestions, set(core)
    elif len(suggestions) > 1:
        for suggestion in suggestions[:_MAX_SINGLE_SUGGESTIONS]:
            if (core := (yield from find_core([suggestion]))) is not None:
                proved.append(suggestion)
                used.update(core)
    if not proved:
        return None
    return evaluator.apply_values(proof, proved, sorted(used)), problem.narrowed(sorted(used), True)
