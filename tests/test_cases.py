"""Small problems that some prover, given them as written, answers wrongly or not at all."""

from pathlib import Path

import premsel
import pytest
from conftest import PROVERS

CASES = Path(__file__).parent / "cases"
STATUSES = {
    "Theorem": """abs backquote default-typing ite-formula let minimize numerals numerals-mixed quotient
        sequent th1 thf-equality-term thf-ite two-arities typed-distinct-objects unrelated-choice
        unrelated-let""",
    "CounterSatisfiable": """close-reals distinct-goal equation-parentheses formula-as-term quoted-true
        untyped-variable""",
    "Unsatisfiable": "negated-conjecture-fof no-conjecture",
    "ContradictoryAxioms": "contradictory-core",
}
ANSWERED = [(name, status) for status, names in STATUSES.items() for name in names.split()]
REFUSED = {
    "ill-typed": r":2: `c` is ill-typed: `1.5` has the type \$real",
    "ill-typed-root": r":1: `c` is ill-typed: `X` has the type \$rat",
    "ill-typed-axiom": r":4: `kb16` is ill-typed: `Age` has the type \$int",
    "datatype": ":1: `n` uses the subrole `datatype`",
    "subtype": ":1: `sub` uses a subtype",
    "hash-binder": ":1:23: within a formula `#` is a binder",
}
NEED_ARITHMETIC = {"abs", "quotient", "unrelated-let", "close-reals"}


def test_every_case_is_listed():
    assert {path.stem for path in CASES.glob("*.p")} == dict(ANSWERED).keys() | REFUSED.keys()


@pytest.mark.parametrize("provers", ["z3", None], ids=["bundled", "installed"])
@pytest.mark.parametrize(("name", "status"), ANSWERED)
def test_the_default_schedule_is_right(name, status, provers):
    result = premsel.prove(CASES / f"{name}.p", provers=provers, minimize=name == "minimize")
    assert (result.status, result.errors) == (status, [])


@pytest.mark.parametrize("prover", [PROVERS[0], *PROVERS[2:]])
def test_each_prover_alone_is_right_or_gives_up(prover):
    for name, status in ANSWERED:
        result = premsel.prove(CASES / f"{name}.p", provers=prover, time_limit=3)
        may_fail = name in NEED_ARITHMETIC or (prover == "cvc5" and status == "CounterSatisfiable")
        assert result.status in [status] + ["GaveUp", "Timeout"] * may_fail and not result.errors, name


@pytest.mark.parametrize(("name", "message"), REFUSED.items())
def test_what_has_no_meaning_is_refused_with_its_place(name, message):
    with pytest.raises(premsel.InputError, match=rf"{name}\.p{message}"):
        premsel.prove(CASES / f"{name}.p")


@pytest.mark.parametrize(("name", "status"), ANSWERED)
def test_a_pruned_case_means_the_same(name, status):
    pruned = premsel.Problem.parse(premsel.prune(CASES / f"{name}.p", selector="knn"))
    assert premsel.prove(pruned, provers="z3").status == status
