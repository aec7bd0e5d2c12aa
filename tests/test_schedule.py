import itertools
import math
import statistics

import pytest
from conftest import needs
from premsel import selectors
from premsel.provers import catalogue
from premsel.provers.prover import Prover
from premsel.runs import evidence, schedule
from premsel.runs.steps import Step
from premsel.search.provider import ProblemProfile

FIRST_ORDER = ProblemProfile(5000, frozenset(), (("equational", 0.5),))
Z3 = {"z3": catalogue.resolve("z3")[0]}


def ranked(selector, count):
    return range(count)


@pytest.mark.parametrize(
    "text",
    ["32/z3", "48~2/z3:fair", "boost+sine/128/z3:formulas", "all/z3+guards", "8+definitions/z3+eager+light"],
)
def test_a_step_reads_as_it_prints(text):
    assert str(Step.parse(text, Z3, 1)) == text


def test_draws_differ_repeat_and_favour_the_top():
    slices = [Step.parse(f"32~{draw}/z3", Z3, 1).ranking(ranked, 32) for draw in [1, *range(1, 50)]]
    assert slices[0] == slices[1] and len(set(map(frozenset, slices))) == 49
    assert all(len(set(it)) == 32 for it in slices)
    held = [sum(rank in it for it in slices) for rank in (0, 30, 150)]
    assert held[0] > 45 and held[0] > held[1] > held[2]


def test_a_later_round_draws_again():
    rounds = itertools.islice(schedule.rounds([Step.parse("32~1/z3", Z3, 1)]), 5)
    first, *_, fifth = (steps[0] for steps in rounds)
    assert first.premises == fifth.premises and first.ranking(ranked, 32) != fifth.ranking(ranked, 32)


@needs("eprover")
@pytest.mark.parametrize("provers", ["e", "z3", "cvc5", "e,z3,cvc5"])
def test_each_learned_schedule_uses_its_provers_and_obeys_a_chosen_selector(provers):
    steps = schedule.first_round(catalogue.resolve(provers), FIRST_ORDER, varies_selector=False)
    assert {it.prover.name for it in steps} == set(provers.split(","))
    assert {it.selector for it in steps} == {None} and len({it.prover for it in steps}) > 1


def test_a_users_prover_with_a_built_in_name_gets_plain_slices(write):
    own = catalogue.resolve(write("p.toml", "[z3]\ncommand = ['z3']\nstrategies = {default = ['-st']}"))
    assert {it.prover for it in schedule.first_round(own, FIRST_ORDER, varies_selector=True)} == set(own)


def test_every_attempt_of_the_table_can_be_made():
    provers = {
        name: Prover(name, (name,), strategies=table.get("strategies", {}))
        for name, table in catalogue.built_in().items()
    }
    for field in evidence.fields().values():
        for attempt, row in field.attempts.items():
            step = Step.parse(attempt, provers, 1)
            assert step.selector in (None, "listed") or selectors.parse(step.selector).method()
            assert set(row) <= set(".01234")


FIELDS = {
    "flat": evidence.Field({"deep": 0.0}, {"a": "000...", "b": "00....", "c": "....44", "d": "...00."}),
    "deep": evidence.Field({"deep": 1.0}, {"d": "11111", "b": "0"}),
}


def order(deep, missing=""):
    return list(evidence.order(FIELDS, {"deep": deep}, lambda it: math.inf if it in missing else 0.01))


def test_attempts_come_by_what_they_add_in_the_likest_field():
    assert order(0)[:2] == [("a", 0.05), ("d", 0.05)] and order(0)[-1][0] in "cd"
    assert order(1)[0] == ("d", 0.1)


def test_another_attempt_stands_in_for_one_whose_prover_is_missing():
    assert order(0, missing="a")[0] == ("b", 0.05) and "a" not in dict(order(0, missing="a"))


def test_the_order_follows_the_kind_of_problem():
    provers, facts = catalogue.resolve("z3"), ProblemProfile(5000, frozenset(), (("ground", 0.8),))
    sizes = (
        statistics.fmean(it.premises for it in schedule.first_round(provers, kind, varies_selector=True)[:5])
        for kind in (facts, FIRST_ORDER)
    )
    assert next(sizes) > 3 * next(sizes)


@needs("eprover")
@needs("vampire")
def test_an_installed_vampire_is_reached_within_five_seconds():
    steps = schedule.first_round(catalogue.resolve(None), FIRST_ORDER, varies_selector=True)
    before = itertools.takewhile(lambda it: it.prover.name != "vampire", steps)
    assert sum(it.seconds for it in before) < 4
