"""The search, the minimiser and the session, with a function in place of the provers."""

import re

import pytest
from premsel import Problem
from premsel.provers.prover import Outcome, Prover, Verdict
from premsel.runs import schedule
from premsel.runs.minimiser import Minimiser
from premsel.runs.search import Search, Trial
from premsel.runs.steps import Step
from premsel.search.provider import PrecomputedRankings, PremiseProvider
from premsel.search.session import ProofSession, SessionConfig
from premsel.sources import open_task

COUNT = 100
PROVER, OTHER = Prover("one", ("one",)), Prover("other", ("other",))
PROBLEM = Problem.parse(
    "".join(f"fof(n{it}, axiom, p{it}). " for it in range(COUNT)) + "fof(g, conjecture, q)."
)
WHOLE = PROBLEM._core.whole()
PREMISES = PremiseProvider(
    open_task(PROBLEM, None, None, None), range(COUNT), PrecomputedRankings({None: range(COUNT)}), frozenset()
)


def drive(job, answer):
    """Answers each attempt of a job by the premises in its text, and returns the attempts."""
    attempts, outcome = [], None
    while True:
        try:
            attempts.append(job.send(outcome))
        except StopIteration:
            return attempts
        outcome = answer(attempts[-1], [int(it) for it in re.findall(r"_p(\d+)", attempts[-1].text)])


def needing(needed, otherwise=Verdict.SATURATED):
    """A prover that gives no core, so that all its premises count as used."""

    def answer(attempt, given):
        is_proof = attempt.has_goal and set(needed) <= set(given)
        return (
            Outcome(Verdict.PROVED, 0.01, tuple(range(len(given)))) if is_proof else Outcome(otherwise, 0.01)
        )

    return answer


def steps(*sizes, seconds=1.0):
    return [Step(None, size, PROVER, seconds) for size in sizes]


def test_a_saturated_slice_is_followed_by_a_larger_one_and_by_no_subset():
    search = Search(PREMISES, schedule.rounds(steps(4, 2, 8)), 100)
    assert [it.premises for it in drive(search.work(), needing([50]))] == [4, 16, 64]
    assert search.answer.outcome.verdict == Verdict.PROVED


def test_only_a_model_of_everything_is_an_answer():
    search = Search(PREMISES, schedule.rounds(steps(8)), 100)
    assert [it.premises for it in drive(search.work(), needing([COUNT]))] == [8, 32, COUNT]
    assert search.answer.outcome.verdict == Verdict.SATURATED


def test_time_outs_use_up_the_budget_exactly():
    search = Search(PREMISES, schedule.rounds(steps(4, 8)), 100, budget=5.5)
    attempts = drive(search.work(), needing([COUNT], Verdict.TIMEOUT))
    assert [(it.premises, it.seconds) for it in attempts] == [(4, 1), (8, 1), (COUNT, 1), (6, 2.5)]
    assert search.answer is None


def test_a_prover_that_gave_up_is_not_asked_the_same_again_and_the_search_ends():
    search = Search(PREMISES, schedule.rounds(steps(COUNT, 2 * COUNT)), 100)
    assert [it.premises for it in drive(search.work(), needing([COUNT], Verdict.GAVE_UP))] == [COUNT]


def test_a_fixed_search_makes_exactly_its_steps():
    search = Search(PREMISES, [steps(8, 2, 4)], 100, is_adaptive=False)
    drive(search.work(stops_at_answer=False), needing([3]))
    assert [it.outcome.verdict.value for it in search.trials] == ["proved", "saturated", "proved"]


@pytest.mark.parametrize("needed", [[], [0], [99], [3, 40, 41, 97]])
def test_the_minimiser_keeps_just_what_is_needed_in_few_attempts(needed):
    minimiser = Minimiser(
        Trial(steps(None)[0], WHOLE, Outcome(Verdict.PROVED, 0.1, tuple(range(COUNT)))), 100
    )
    attempts = drive(minimiser.work(), needing(needed))
    assert minimiser.best.used() == [f"n{it}" for it in needed] and len(attempts) < 0.8 * COUNT


def test_a_minimiser_whose_attempts_all_fail_keeps_the_proof():
    proof = Trial(steps(None)[0], WHOLE, Outcome(Verdict.PROVED, 0.1, (1, 5), proof="steps"))
    minimiser = Minimiser(proof, 100)
    assert len(drive(minimiser.work(), needing([COUNT], Verdict.ERROR))) == 2 and minimiser.best is proof


@pytest.mark.parametrize(
    ("alone", "verdict", "checks"),
    [
        ({"one": Verdict.SATURATED}, Verdict.PROVED, 1),
        ({"one": Verdict.PROVED}, Verdict.CONTRADICTORY, 1),
        ({"one": Verdict.GAVE_UP, "other": Verdict.PROVED}, Verdict.CONTRADICTORY, 2),
    ],
)
def test_a_session_tries_the_core_without_the_goal(alone, verdict, checks):
    def answer(attempt, given):
        return Outcome(Verdict.PROVED if attempt.has_goal else alone[attempt.prover], 0.01, (0,))

    session = ProofSession(PREMISES, SessionConfig([PROVER, OTHER], 100, steps(4)))
    attempts = drive(session.solve(), answer)
    assert [it.premises for it in attempts] == [4] + [1] * checks and session.is_finished
    assert session.answer.outcome.verdict == session.trials[0].outcome.verdict == verdict


def test_a_search_pauses_at_its_reserve_and_the_next_goes_on_from_there():
    def sizes_tried(**turn):
        search = Search(PREMISES, [steps(1, 2), steps(3, 4, 5), steps(6, 7)], 100, **turn)
        drive(search.work(), needing([99], Verdict.TIMEOUT))
        return [(it.step.premises, it.step.seconds) for it in search.trials], search.steps_passed

    assert sizes_tried(budget=10, reserve=7.5) == ([(1, 1), (2, 1), (3, 1)], 3)
    assert sizes_tried(budget=2.5, skipped=range(1, 5)) == ([(1, 1), (6, 1), (7, 0.5)], 7)
