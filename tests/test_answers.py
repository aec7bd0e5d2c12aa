"""The answers to questions are values, and checks cover them."""

import premsel
import pytest
from conftest import ROOT, run
from premsel import Problem

QUESTIONS = ROOT / "tests" / "cases" / "questions"
FAMILY = "fof(a, axiom, father(bob) = ann). fof(b, axiom, cid = father(ann)). fof(c, axiom, wise(ann))."
AGES = "tff(t, type, age: $i > $int). tff(a, axiom, age(ann) = 30)."
AGES += "tff(b, axiom, age(bob) = $difference(age(ann), 32))."
PEANO = "fof(zero, axiom, ![X]: plus(z, X) = X). fof(step, axiom, ![X, Y]: plus(s(X), Y) = s(plus(X, Y)))."


@pytest.mark.parametrize(
    ("case", "answer"), [("function-value", "ann"), ("number-value", "30"), ("reserved-name", "any_1")]
)
def test_the_command_prints_a_value_and_its_proof_is_confirmed_later(case, answer, write):
    printed = run("prove", QUESTIONS / f"{case}.p", "--proof", "--check").stdout
    assert f"% SZS answers Tuple [[{answer}]|_]" in printed and "% check: confirmed" in printed
    assert run("check", QUESTIONS / f"{case}.p", write("proof", printed)).stdout == "% check: confirmed\n"


@pytest.mark.parametrize(
    ("axioms", "question", "answers"),
    [
        (FAMILY, "?[X]: X = father(father(bob))", [["cid"]]),
        (FAMILY, "?[X, Y]: (father(bob) = X & father(X) = Y)", [["ann", "cid"]]),
        (FAMILY, "?[X]: father(X) = ann", [["bob"]]),
        (FAMILY, "?[X]: X = father(cid)", [["father(cid)"]]),
        (FAMILY, "?[X]: X = pair(father(bob), bob)", [["pair(ann,bob)"]]),
        ("fof(a, axiom, president = bob).", "?[X]: president = X", [["bob"]]),
        (
            'fof(a, axiom, name(bob) = alias). fof(b, axiom, alias = "Bob").',
            "?[X]: name(bob) = X",
            [['"Bob"']],
        ),
        (
            "fof(a, axiom, ![X, Y]: (sire(Y, X) => father(X) = Y)). fof(b, axiom, sire(ann, bob)).",
            "?[X]: father(bob) = X",
            [["ann"]],
        ),
        ("fof(h, hypothesis, father(bob) = ann).", "?[X]: father(bob) = X", [["ann"]]),
        ("fof(a, axiom, father(bob) = ann | father(bob) = cid).", "?[X]: father(bob) = X", [["father(bob)"]]),
        (PEANO, "?[X]: plus(s(s(z)), s(z)) = X", [["s(s(s(z)))"]]),
        (
            "fof(a, axiom, ![X, Y]: f(X, Y) = f(Y, X)). fof(b, axiom, ![X]: g(X) = g(h(X))).",
            "?[X]: f(a, g(b)) = X",
            [["f(a,g(b))"]],
        ),
        ("fof(a, axiom, p(any_1, any_2)).", "?[X, Y, Z]: p(X, Y)", [["any_1", "any_2", "_"]]),
        (AGES, "?[N: $int]: N = $sum(age(ann), 1)", [["31"]]),
        (AGES, "?[N: $int, M: $int]: (age(bob) = N & age(cid) = M)", [["-2", "age(cid)"]]),
        (AGES, "?[R: $real]: R = $quotient($to_real(age(ann)), 4.0)", [["7.5"]]),
        (AGES, "?[Q: $rat]: Q = $sum(1/3, 1/2)", [["5/6"]]),
    ],
)
def test_an_answer_is_a_value_where_the_axioms_give_one(axioms, question, answers):
    problem = Problem.parse(f"{axioms} {'tff' if '$' in question else 'fof'}(q, question, {question}).")
    result = premsel.prove(problem, check=True)
    assert (result.status, result.answers, result.check) == ("Theorem", answers, "confirmed")
    assert premsel.prove(Problem.parse(result.core_problem)).answers == answers


def test_a_value_can_come_from_shared_axioms():
    library = premsel.Library()
    library.extend(FAMILY + "".join(f"fof(n{number}, axiom, p(c{number}))." for number in range(500)))
    result = library.prove("fof(q, question, ?[X]: father(bob) = X).", check=True)
    assert (result.answers, result.premises, result.check) == ([["ann"]], ["a"], "confirmed")


@pytest.mark.parametrize(
    "answer", ["[cid]", "[_]", "[X]", "[f(X)]", "([bob]|[cid])", "[ann,ann]", "[1]", "[ann],[cid]"]
)
def test_a_wrong_answer_beside_a_right_proof_is_not_confirmed(answer):
    problem = Problem.parse(f"{FAMILY} fof(q, question, ?[X]: wise(X)).")
    text = premsel.prove(problem, proof=True).proof.text
    assert premsel.check_proof(problem, f"% SZS answers Tuple [[ann]|_]\n{text}").opinion == "confirmed"
    assert premsel.check_proof(problem, f"% SZS answers Tuple [{answer}|_]\n{text}").opinion != "confirmed"


def test_a_proof_cannot_define_a_name_of_the_problem_to_be_the_answer():
    problem = Problem.parse(f"{FAMILY} fof(q, question, ?[X]: wise(X)).")
    text = (
        premsel.prove(problem, proof=True).proof.text
        + "fof(d, definition, cid = ann, introduced(definition))."
    )
    assert premsel.check_proof(problem, f"% SZS answers Tuple [[cid]|_]\n{text}").opinion != "confirmed"


def test_an_answer_has_no_symbol_that_lowering_made():
    text = "thf(p, type, p: ($i > $i) > $o). thf(a, axiom, p @ (^[X: $i]: X))."
    text += "thf(q, question, ?[F: $i > $i]: (p @ F))."
    result = premsel.prove(Problem.parse(text), check=True)
    assert (result.status, result.answers, result.check) == ("Theorem", [], "confirmed")
