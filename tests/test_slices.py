"""What a prover is given from a ranking, and the lone problems that selection used to fail on."""

import json
import os
import pty
import re
import subprocess

import premsel
import pytest
from conftest import EXAMPLES, command, large_problem, run
from premsel import Problem
from premsel.search.provider import PremiseProvider
from premsel.sources import open_task

TYPES = (
    "thf(t1, type, p: $i > $o). thf(t2, type, q: $i > $o). thf(t3, type, f: $i > $i). thf(t4, type, c: $i)."
    "thf(t5, type, both: $o > $o > $o). thf(t6, type, r: $i > $o)."
)


def sliced(axioms, goal="q @ c", count=10, has_definitions=False, ranked=None):
    """The names in a slice of axioms a0, a1, ..., of which the first `ranked` are the ranking."""
    text = "".join(f"thf(a{place}, axiom, {it})." for place, it in enumerate(axioms))
    task = open_task(Problem.parse(f"{TYPES}{text}thf(g, conjecture, {goal})."), None, None, None)
    everything = list(PremiseProvider.from_task(task).all_premises)
    return task.problem(task.slice(everything[:ranked], count, (has_definitions, False))).premise_names()


def lowered(formula):
    whole = Problem.parse(f"{TYPES}thf(a, axiom, {formula}).")._core.whole()
    text = whole.encode(json.dumps({"higher_order": True}))[0]
    return re.sub(r"f\d+_|: \$i|\s", "", text.splitlines()[-1].split(",", 2)[2])[:-2]


@pytest.mark.parametrize(
    ("formula", "simpler"),
    [
        ("![X:$i, Y:$i]: ((X = (f @ Y)) => (p @ X))", "![X0]:p(f(X0))"),
        ("![H:$o, X:$i]: ((H => (p @ X)) => (H => (q @ X)))", "![X0]:(p(X0)=>q(X0))"),
        ("![F:$i>$i]: ((![X:$i]: ((F @ X) = (f @ c))) => (p @ (F @ c)))", "p(f(c))"),
        ("(^[X:$i]: (p @ X)) @ c", "p(c)"),
        ("![A:$o, B:$o]: ((A => B) => (~B => ~A))", "$true"),
        ("![X:$i]: ((X = (f @ X)) => (p @ X))", "![X0]:(X0=f(X0)=>p(X0))"),
    ],
)
def test_variables_that_a_formula_fixes_are_taken_out(formula, simpler):
    assert lowered(formula) == simpler


def test_laws_of_logic_and_repeats_take_no_place():
    axioms = [
        "![A:$o, B:$o]: (A => (B => A))",
        "![X:$i, Y:$i]: ((X = Y) => ((f @ X) = (f @ Y)))",
        "![X:$i]: (((p @ X) & (r @ X)) => (q @ X))",
        "![H:$o, Y:$i]: ((H => (r @ Y)) => ((H => (p @ Y)) => (H => (q @ Y))))",
        "p @ c",
        "r @ c",
    ]
    assert sliced(axioms, count=2) == ["a2", "a4"]


def test_a_connective_brings_its_definition_and_other_symbols_do_on_request():
    axioms = [
        "p @ c",
        "![X:$i]: ((q @ X) <=> (r @ (f @ X)))",
        "![X:$i]: ((f @ X) = c)",
        "![A:$o, B:$o]: ((both @ A @ B) <=> (A & B))",
    ]
    goal = "both @ (q @ c) @ (p @ c)"
    assert sliced(axioms, goal, ranked=1) == ["a3", "a0"]
    assert sliced(axioms, goal, ranked=1, has_definitions=True) == ["a3", "a1", "a2", "a0"]


def test_a_later_definition_does_not_reach_an_earlier_theorem():
    facts = {"given": "p", "theorem": "q", "later": "q <=> $true"}
    corpus = premsel.Corpus.from_facts(premsel.Fact(name, text) for name, text in facts.items())
    assert not premsel.reprove(corpus, only=["theorem"], provers="z3", time_limit=0.5).proofs


@pytest.mark.parametrize("copies", [40, 3000])
def test_copies_of_an_axiom_with_other_variables_take_one_place(copies):
    text = "".join(f"fof(copy{it}, axiom, ![X{it}]: (p(X{it}) => q(X{it})))." for it in range(copies))
    text += "".join(f"fof(other{it}, axiom, p(c{it}))." for it in range(40))
    names = [
        it.name
        for it in premsel.rank(Problem.parse(text + "fof(g, conjecture, ![Y]: (p(Y) => q(Y)))."), n=32)
    ]
    assert len(names) == 32 and sum(name.startswith("copy") for name in names) == 1


def mizar_with(mptp, more):
    return Problem.parse((mptp / "statements.p").read_text() + more)


def test_a_goal_that_is_a_copy_of_an_intricate_axiom_is_proved_at_once(mptp):
    formula = premsel.Corpus.load(mptp).statement("s2_funct_1__e5_14__wellord2")
    result = premsel.prove(mizar_with(mptp, f"fof(copy, conjecture, {formula})."), time_limit=20, check=True)
    assert (result.status, result.premises, result.check) == (
        "Theorem",
        ["s2_funct_1__e5_14__wellord2"],
        "confirmed",
    )
    assert result.attempts <= 4


@pytest.mark.parametrize("has_corpus", [False, True])
def test_a_chain_of_new_definitions_is_followed(mptp, has_corpus):
    chain = "".join(
        f"fof(new{it}, axiom, ![A]: (n{it}(A) <=> (n{it - 1}(A) & v1_relat_1(A))))." for it in range(1, 7)
    )
    start, goal = "fof(new0, axiom, ![A]: (n0(A) <=> v1_funct_1(A))).", "![A]: (n6(A) => v1_funct_1(A))"
    problem = mizar_with(mptp, f"{start}{chain}fof(goal, conjecture, {goal}).")
    corpus = mptp if has_corpus else None
    assert {f"new{it}" for it in range(7)} <= {it.name for it in premsel.rank(problem, corpus, n=32)}
    assert premsel.prove(problem, corpus, time_limit=20).proved


def test_the_weights_for_provers_rank_well_and_differently(mptp):
    problem = Problem.parse(large_problem(mptp, "t28_xboole_1"))
    default, own = (
        [it.name for it in premsel.rank(problem, selector=it, n=16)]
        for it in ("boost", "boost:preset=provers")
    )
    assert default != own and "d10_xboole_0" in own


def test_a_failure_says_what_was_tried_and_what_might_help(write):
    problem = write(
        "p.p",
        "fof(a, axiom, ![X]: ?[Y]: (less(X, Y) & ![Z]: (less(Z, X) => less(Z, Y)) & ~less(X, X)))."
        "fof(g, conjecture, ?[X]: lesss(X, X)).",
    )
    result = premsel.prove(problem, provers="z3", time_limit=1)
    assert (
        re.fullmatch(r"attempts: \d+ with z3, on 1 of 1 premises", result.tried)
        and "`lesss`" in result.hints[0]
    )
    lines = run("prove", problem, "--prover", "z3", "--time-limit", 1, status=1).stderr.splitlines()
    assert len(lines) == 2 and lines[1].startswith("premsel: what might help: only the goal mentions `lesss`")


def test_progress_is_shown_on_a_terminal_only():
    screen, terminal = pty.openpty()
    subprocess.run(
        command("prove", EXAMPLES / "problem.p"), stdout=subprocess.DEVNULL, stderr=terminal, check=True
    )
    assert b"of 30 s, attempt 1: " in os.read(screen, 10_000)
    os.close(screen), os.close(terminal)
    assert "attempt 1" not in run("prove", EXAMPLES / "problem.p").stderr


LISTS = """
thf(list, type, list: $tType > $tType). thf(nil, type, nil: !>[A:$tType]: (list @ A)).
thf(cons, type, cons: !>[A:$tType]: (A > (list @ A) > (list @ A))).
thf(join, type, join: !>[A:$tType]: ((list @ A) > (list @ A) > (list @ A))).
thf(join_nil, axiom, ![A:$tType, L:list @ A]: ((join @ A @ (nil @ A) @ L) = L)).
thf(join_cons, axiom, ![A:$tType, H:A, T:list @ A, L:list @ A]:
    ((join @ A @ (cons @ A @ H @ T) @ L) = (cons @ A @ H @ (join @ A @ T @ L)))).
thf(by_cases, axiom, ![A:$tType, P:(list @ A) > $o]:
    (((P @ (nil @ A)) & ![T:list @ A]: ((P @ T) => ![H:A]: (P @ (cons @ A @ H @ T))))
    => ![L:list @ A]: (P @ L))).
"""


@pytest.mark.parametrize(
    ("right", "is_proved"), [("K @ (join @ B @ L @ M)", True), ("L @ (join @ B @ K @ M)", False)]
)
def test_an_induction_principle_is_applied_to_the_goal(right, is_proved):
    claim = f"(join @ B @ (join @ B @ K @ L) @ M) = (join @ B @ {right})"
    goal = f"thf(g, conjecture, ![B:$tType, K:list @ B, L:list @ B, M:list @ B]: ({claim}))."
    result = premsel.prove(
        Problem.parse(LISTS + goal), provers="z3", time_limit=20 if is_proved else 2, check=True
    )
    assert result.proved == is_proved and result.status != "CounterSatisfiable"
    assert not is_proved or ("by_cases" in result.premises and result.check == "confirmed")
