"""Proofs to read, cores, checks, answers and models."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import premsel
import pytest
from conftest import EXAMPLES, PROVERS, large_problem, needs, refusal, run
from premsel import Problem

FAMILY = """
fof(ann, axiom, parent('Ann Lee', bob)).
fof(bob, axiom, parent(bob, cid)).
fof('grand parent', axiom, ![X, Y, Z]: ((parent(X, Y) & parent(Y, Z)) => grandparent(X, Z))).
fof(loved, axiom, ![X]: ?[Y]: loves(Y, X)).
fof(weather, axiom, rains | snows).
"""
GOAL = "fof(goal, conjecture, ?[X, Y]: (grandparent(X, cid) & loves(Y, X)))."
PROBLEM = Problem.parse(FAMILY + GOAL)


@pytest.fixture(scope="module")
def proof():
    return premsel.prove(PROBLEM, proof=True).proof


def test_a_proof_has_the_users_names_and_says_which_terms_were_used(proof):
    given = {step.name for step in proof.steps if step.status == "given"}
    assert given == {"ann", "bob", "'grand parent'", "loved", "goal"} and proof.steps[-1].formula == "$false"
    assert "'grand parent' with X = 'Ann Lee', Y = bob, Z = cid" in map(str, proof.uses)
    steps = {step.name: step for step in proof.steps}
    assert not any("[" in steps[parent].formula for parent in proof.steps[-1].parents)
    assert premsel.info(Problem.parse(proof.text))["formulas"] == len(proof.steps)


@pytest.mark.parametrize("prover", PROVERS)
def test_whichever_prover_finds_a_proof_another_confirms_it(prover):
    result = premsel.prove(PROBLEM, provers=prover, proof=True, check=True)
    assert (result.status, result.check) == ("Theorem", "confirmed")
    assert result.checked_by and prover not in result.checked_by


def test_a_check_needs_only_what_pip_installs(write):
    done = run("prove", write("p.p", FAMILY + GOAL), "--check", "--json", env={"PATH": ""})
    result = json.loads(done.stdout)
    assert (result["check"], result["checked_by"], result["proof"]) == ("confirmed", ["cvc5"], None)


def e_confirms(proof, step):
    steps = {it.name: it for it in proof.steps}
    lines = [f"{steps[it].dialect}({it}, axiom, {steps[it].formula})." for it in step.parents]
    text = "\n".join([*lines, f"{step.dialect}({step.name}, conjecture, {step.formula})."])
    command = ["eprover", "--auto-schedule", "--free-numbers", "--cpu-limit=10", "-s"]
    said = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    return re.search("SZS status (Theorem|ContradictoryAxioms)", said)


@needs("eprover")
@pytest.mark.parametrize("theorem", ["t28_xboole_1", "t99_zfmisc_1", "t44_relat_1", "t23_funct_1"])
def test_e_confirms_each_step_of_a_mizar_proof(mptp, theorem):
    proof = premsel.prove(Problem.parse(large_problem(mptp, theorem)), proof=True).proof
    inferred = [step for step in proof.steps if step.status == "thm"]
    assert len(inferred) > 5 and [step.name for step in inferred if not e_confirms(proof, step)] == []


def tampered(proof, chosen, **changes):
    step = next(step for step in proof.steps if chosen(step))
    changed = replace(step, **{key: change(getattr(step, key)) for key, change in changes.items()})
    assert changed != step
    return replace(proof, steps=[changed if it is step else it for it in proof.steps])


@pytest.mark.parametrize(
    ("chosen", "changes"),
    [
        (lambda it: it.bindings and "bob" in it.formula, {"formula": lambda it: it.replace("bob", "cid", 1)}),
        (
            lambda it: it.rule == "clausify" and "|" in it.formula,
            {"formula": lambda it: it.replace("~", "", 1)},
        ),
        (lambda it: it.name == "ann", {"formula": lambda it: f"{it} & ~ {it}"}),
        (lambda it: it.status == "definition", {"formula": lambda it: "$false"}),
        (
            lambda it: it.status == "definition",
            {"formula": lambda it: re.sub(r"witness_\d+\(\w+\)", "bob", it)},
        ),
        (lambda it: it.status == "cth", {"formula": lambda it: "$false"}),
        (lambda it: it.formula == "$false", {"parents": lambda it: it[1:]}),
        (lambda it: it.formula == "$false", {"parents": lambda it: ["goal", "negation_1"]}),
        (lambda it: it.formula == "$false", {"parents": lambda it: ["contradiction"]}),
        (lambda it: it.formula == "$false", {"formula": lambda it: "$true"}),
        (lambda it: it.bindings, {"formula": lambda it: it + ")"}),
    ],
)
def test_a_step_that_was_tampered_with_fails_the_check(proof, chosen, changes):
    assert premsel.check_proof(PROBLEM, tampered(proof, chosen, **changes)).opinion == "refuted"


def test_the_proof_as_it_was_passes(proof):
    assert premsel.check_proof(PROBLEM, proof).opinion == "confirmed"


def test_a_provers_false_claim_is_refuted_and_is_an_error(write):
    # It owns up when the goal is taken away.
    lie = "import sys; print('% SZS status', 'Theorem' if 'conjecture' in sys.stdin.read() else 'GaveUp')"
    liar = write("liar.toml", f"[liar]\ncommand = {json.dumps([sys.executable, '-c', lie])}")
    problem = write("p.p", "fof(a, axiom, p). fof(g, conjecture, q).")
    done = run("prove", problem, "--prover", liar, "--check", status=2)
    assert "% SZS status Error" in done.stdout and "% check: refuted" in done.stdout
    assert "UnsatCore" not in done.stdout and "gave Theorem, but the check refutes that" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "fof(a, axiom, p(1)). fof(b, axiom, ![X]: (p(X) => (X = 2 | q))). fof(g, conjecture, q).",
        'fof(g, conjecture, "ann" != "bob").',
        "cnf(a, axiom, p(X) | ~q(X)). cnf(a, axiom, q(c)). cnf(g, negated_conjecture, ~p(c)).",
        "fof(a, axiom, p & q). fof(g1, conjecture, p). fof(g2, conjecture, q).",
        "tff(t, type, p: $int > $o). tff(a, axiom, ![X:$int]: ($less(1, X) => p(X)))."
        "tff(g, conjecture, p(3)).",
        "thf(t, type, p: !>[A:$tType]: ((A > A) > $o)). thf(a, axiom, ![A:$tType, F:A>A]: (p @ A @ F))."
        "thf(g, conjecture, p @ $i @ (^[X:$i]: X)).",
        "fof(clause_1, axiom, ?[X]: witness_1(X)). fof(contradiction, conjecture, ~![X]: ~witness_1(X)).",
        "fof(a, axiom, p). fof(b, axiom, ~p). fof(g, conjecture, q).",
        "fof(g, conjecture, $true).",
    ],
)
def test_proofs_in_each_logic_can_be_read_back_and_are_confirmed(text):
    result = premsel.prove(Problem.parse(text), proof=True, check=True)
    assert result.check == "confirmed" and result.proof.steps[-1].rule == "ground_reasoning"
    assert premsel.info(Problem.parse(result.proof.text))["formulas"] >= len(result.proof.steps)


def test_the_core_stands_alone_and_never_replaces_an_input(write, tmp_path):
    axioms, core = write("family.ax", FAMILY), tmp_path / "core.p"
    problem = write("p.p", "include('family.ax'). fof(h, hypothesis, tall(bob))." + GOAL)
    run("prove", problem, "--core", core)
    assert "weather" not in core.read_text() and "hypothesis, tall(bob)" in core.read_text()
    assert "SZS status Theorem" in run("prove", core).stdout
    for taken in problem, axioms:
        assert "will not write over it" in refusal("prove", problem, "--core", taken)
    assert axioms.read_text() == FAMILY
    assert "--core takes one problem" in refusal("prove", problem, problem, "--core", core)


def test_without_a_proof_no_core_is_written(write, tmp_path):
    done = run("prove", write("p.p", "fof(g, conjecture, p)."), "--core", tmp_path / "core.p", status=1)
    assert "was not written" in done.stderr and not (tmp_path / "core.p").exists()


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("?[Who]: grandparent(Who, cid)", [["'Ann Lee'"]]),
        ("?[X]: ?[Y]: (parent(X, Y) & parent(Y, cid))", [["'Ann Lee'", "bob"]]),
        ("?[X]: (X = f(bob))", [["f(bob)"]]),
        ("?[X, Y]: (parent(X, cid) | wet(Y))", [["bob", "_"]]),
        ("?[X]: ((X = rain & rains) | (X = snow & snows))", [["rain"], ["snow"]]),
        ("?[X]: (parent(X, bob) & ?[X]: parent(X, cid))", [["'Ann Lee'"]]),
        ("grandparent('Ann Lee', cid)", []),
    ],
)
def test_a_question_gets_its_bindings(question, answers):
    result = premsel.prove(Problem.parse(f"{FAMILY}fof(q, question, {question})."))
    assert result.status == "Theorem" and sorted(result.answers) == answers and result.proof is None


def test_answers_are_printed_as_szs_tuples(write):
    asked = {
        "?[X]: grandparent(X, cid)": r"\[\['Ann Lee'\]\|_\]",
        "?[X]: ((X = a & rains) | (X = b & snows))": r"\[\(\[[ab]\]\|\[[ab]\]\)\|_\]",
    }
    for question, printed in asked.items():
        done = run("prove", write("q.p", f"{FAMILY}fof(q, question, {question})."))
        assert re.search(f"^% SZS answers Tuple {printed} for q.p$", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("prover", "kind"), [("z3", "Model"), pytest.param("e", "Saturation", marks=needs("eprover"))]
)
def test_a_model_is_shown_under_the_users_names(write, prover, kind):
    problem = write("p.p", "fof(a, axiom, man(socrates)). fof(g, conjecture, man(zeus)).")
    printed = run("prove", problem, "--prover", prover, "--proof", "--check", status=1).stdout
    assert "CounterSatisfiable" in printed and f"SZS output start {kind}" in printed
    assert (
        re.search(r"\bsocrates\b", printed) and "_socrates" not in printed and "check: confirmed" in printed
    )


def test_the_command_prints_the_core_the_proof_and_the_short_view():
    printed = run("prove", EXAMPLES / "problem.p", "--proof").stdout
    marks = [
        "status Theorem",
        "start UnsatCore",
        "start Refutation",
        "$false",
        "end Refutation",
        "% used: meet_left with",
    ]
    assert sorted(marks, key=printed.index) == marks
