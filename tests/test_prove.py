import json
import subprocess
import sys

import premsel
import pytest
from conftest import EXAMPLES, LIBRARY, PROVERS, large_problem, refusal, run
from premsel import Problem
from premsel.provers import catalogue
from premsel.provers.execution import run_on_worker


def prove(text, prover=None, **settings):
    return premsel.prove(Problem.parse(text), provers=prover, **{"time_limit": 10, **settings})


@pytest.mark.parametrize("prover", PROVERS)
@pytest.mark.parametrize(
    ("text", "status", "premises"),
    [
        (
            "fof('It\\'s, (odd)', plain, 'p'). fof(42, corollary, p => q). "
            "fof(x, axiom, r). fof(g, question, q).",
            "Theorem",
            {"It's, (odd)", "42"},
        ),
        (
            "fof(a, axiom, p(1)). fof(b, axiom, p(numeral_1) => $false). fof(g, conjecture, ?[X]: p(X)).",
            "Theorem",
            {"a"},
        ),
        ("cnf(a, axiom, p(X)). cnf(g, negated_conjecture, ~p(c)).", "Unsatisfiable", {"a"}),
        ("fof(a, axiom, p). fof(b, axiom, ~p). fof(g, conjecture, q).", "ContradictoryAxioms", {"a", "b"}),
        ("fof(a, axiom, p). fof(b, axiom, ~p).", "Unsatisfiable", {"a", "b"}),
        ("fof(a, axiom, p). fof(g, conjecture, p). fof(h, conjecture, q).", "CounterSatisfiable", set()),
        ("fof(a, axiom, p(c)). cnf(g, conjecture, p(X)).", "CounterSatisfiable", set()),
        ("fof(a, axiom, p). fof(g, conjecture, $true).", "Theorem", set()),
    ],
)
def test_statuses_and_premises(prover, text, status, premises):
    result = prove(text, prover)
    assert (result.status, set(result.premises), result.errors) == (status, premises, [])


@pytest.mark.parametrize("prover", PROVERS[:2])
def test_a_model_of_a_slice_leads_to_larger_slices_and_never_to_a_disproof(prover):
    noise = "".join(f"fof(n{it}, axiom, goal => x{it}). " for it in range(700))
    hidden = "fof(far, axiom, y). fof(link, axiom, y => ![A,B]: A = B). fof(some, axiom, goal | c != d). "
    assert prove(noise + hidden + "fof(g, conjecture, goal).", prover, selector="sine").status == "Theorem"
    assert prove(noise + "fof(g, conjecture, goal).", prover).status == "CounterSatisfiable"


def test_the_readme_command_with_only_what_the_wheel_brings():
    done = run("prove", EXAMPLES / "problem.p", "--minimize", env={"PATH": ""})
    lines = done.stdout.splitlines()
    assert (
        lines[0] == "% SZS status Theorem for problem.p" and 3 <= len(lines) - 3 <= 5 and "z3" in done.stderr
    )


@pytest.mark.parametrize("prover", PROVERS[:2])
def test_a_mizar_problem_with_thousands_of_axioms_and_its_core_alone(prover, mptp):
    text = large_problem(mptp, "t128_relat_1") if prover == "e" else large_problem(mptp, "t67_funct_2")
    result = prove(text, prover, time_limit=30, minimize=True)
    assert result.status == "Theorem" and len(result.premises) < 12
    kept = [
        line
        for line in text.splitlines()
        if "conjecture" in line or line[4:].partition(",")[0] in result.premises
    ]
    assert prove("\n".join(kept), "z3" if prover == "e" else None).status == "Theorem"


def test_minimising_drops_what_a_prover_without_cores_was_given(write):
    script = write(
        "coreless.py",
        "import sys\ntext = sys.stdin.read()\n"
        "print('% SZS status', 'Theorem' if 'needed' in text and 'g0' in text else 'GaveUp')",
    )
    prover = write("p.toml", f"[coreless]\ncommand = {json.dumps([sys.executable, '-S', str(script)])}")
    text = (
        "".join(f"fof(n{it}, axiom, q | x{it}). " for it in range(25))
        + "fof(it, axiom, q | needed). fof(g, conjecture, q)."
    )
    assert len(prove(text, prover).premises) >= 16
    assert prove(text, prover, minimize=True).premises == ["it"]


def test_a_goal_alone_is_proved_from_a_corpus():
    assert premsel.prove(EXAMPLES / "goal.p", LIBRARY).proved


def test_a_refusal_is_an_error_in_the_provers_words(write):
    prover = write("p.toml", "[misled]\ncommand = ['z3', '-smt2', '{problem}']")
    done = run("prove", write("p.p", "fof(g, conjecture, p)."), "--prover", prover, status=2)
    assert "SZS status Error" in done.stdout and "misled: " in done.stderr and "line: 1" in done.stderr


def test_one_provers_crash_does_not_end_the_schedule(write):
    crash = [sys.executable, "-S", "-c", "import os; os.write(2, b'boom'); os.abort()"]
    crasher = write("p.toml", f"[crasher]\ncommand = {json.dumps(crash)}")
    # Neither has a learned schedule, so they take turns in this order.
    result = prove("fof(g, conjecture, p | ~p).", [crasher, "z3:formulas"], jobs=1)
    assert result.proved and "boom (Aborted)" in result.errors[0]
    assert prove("fof(g, conjecture, p | ~p).", crasher).status == "Error"


def test_a_core_has_legal_names_and_tells_apart_those_that_are_shared(write):
    text = "fof(a, axiom, r).\nfof(a, axiom, p).\nfof('It\\'s', axiom, p => q).\nfof(g, conjecture, q)."
    path = write("p.p", text)
    core = run("prove", path, "--minimize").stdout.splitlines()[2:-1]
    assert sorted(core) == ["'It\\'s'", f"a % {path}:2: p"]


@pytest.mark.parametrize("prover", PROVERS)
def test_a_core_has_the_premises_that_bring_the_objects_of_a_proof(prover):
    result = prove(
        'fof(a, axiom, p("a")). fof(b, axiom, p("b")). fof(g, conjecture, ?[X, Y]: X != Y).', prover
    )
    assert (result.status, sorted(result.premises)) == ("Theorem", ["a", "b"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--prover", "vampir"], "no prover `vampir`"),
        (["--prover", "e"], "not installed"),
        (["--prover", "z3:x"], "no strategy `x`"),
        (["--time-limit", "0"], "above 0"),
        (["--time-limit", "nan"], "above 0"),
    ],
)
def test_bad_arguments(arguments, message):
    assert message in refusal("prove", EXAMPLES / "problem.p", *arguments, env={"PATH": ""})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[p]\ncomand = ['x']", "did you mean `command`"),
        ("[p]\ncommand = 'x y'", "should be a valid list"),
        ("[p]\ncommand = ['no-such']", "cannot find"),
        ("[p", "line 1|end of document"),
    ],
)
def test_a_bad_prover_file(write, text, message):
    with pytest.raises(premsel.InputError, match=message):
        catalogue.resolve(write("p.toml", text))


def test_a_free_variable_is_bad_input(write):
    assert "p.p:2: `a` has a variable" in refusal(
        "prove", write("p.p", "fof(g, conjecture, p(c)).\nfof(a, axiom, p(X)).")
    )


def test_provers_lists_versions():
    listed = {
        it["name"]: it["version"] for it in json.loads(run("provers", "--json", env={"PATH": ""}).stdout)
    }
    assert list(listed) == ["z3", "cvc5"] and listed["z3"][0].isdigit()


def test_vampire_gets_the_arguments_that_its_source_asks_for(write, monkeypatch, tmp_path):
    mock = write(
        "bin/vampire",
        f"#!{sys.executable}\nimport sys\n"
        "print('Vampire 5.1.0' if '--version' in sys.argv else ' '.join(sys.argv[1:]))",
    )
    mock.chmod(0o755)
    monkeypatch.setenv("PATH", str(mock.parent))
    assert catalogue.resolve("vampire")[0].version == "5.1.0"
    whole = premsel.Problem.parse("fof(g, conjecture, p).")._core.whole()
    for name, own in ("vampire", "--mode casc --cores 1 -t 2"), ("vampire:limited", "-t 20d"):
        outcome = run_on_worker(catalogue.resolve(name)[0].attempt(whole, 2, 1000))
        assert outcome.message.startswith(f"vampire: {own} --ignore_missing on --output_axiom_names on")


@pytest.mark.parametrize("prover", PROVERS[:3])
def test_typed_clauses_may_have_free_variables(prover):
    assert prove("tcf(a, axiom, p(X)). tcf(g, negated_conjecture, ~p(c)).", prover).status == "Unsatisfiable"


def test_threads_can_be_the_first_to_prove():
    script = (
        "import premsel, sys; from concurrent.futures import ThreadPoolExecutor; sys.setswitchinterval(1e-6);"
        "problems = [premsel.Problem.parse('fof(g, conjecture, p | ~p).')] * 4;"
        "print(*(it.status for it in ThreadPoolExecutor(4).map(premsel.prove, problems)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["Theorem"] * 4
