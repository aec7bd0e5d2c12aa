"""`premsel check` and `check_proof`: honest proofs are confirmed, and forged ones never are."""

import json
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import premsel
import pytest
from conftest import EXAMPLES, ROOT, large_problem, needs, refusal, run
from premsel import Problem, _core
from premsel.provers.execution import Wardens

CASES = ROOT / "tests" / "cases"
SOCRATES = "fof(a, axiom, ![X]: (man(X) => mortal(X))). fof(b, axiom, man(s)). fof(g, conjecture, mortal(s))."
SOCRATES_PROOF = f"""{SOCRATES.replace(". ", ".\n")}
fof(n, negated_conjecture, ~mortal(s), inference(negate, [status(cth)], [g])).
fof(end, plain, $false, inference(resolve, [status(thm)], [a, b, n])).
"""


def make_step(name, formula, parents, status="thm", dialect="fof", rule="rule"):
    return f"{dialect}({name}, plain, {formula}, inference({rule}, [status({status})], [{parents}])).\n"


def make_definition(name, formula, dialect="fof"):
    return f"{dialect}({name}, definition, {formula}, introduced(definition)).\n"


def make_ending(parents):
    return make_step("end", "$false", parents)


def run_e(problem_path, *options):
    command = [
        "eprover",
        *(options or ["--auto"]),
        "--free-numbers",
        "--cpu-limit=10",
        "-s",
        "--proof-object",
    ]
    output = subprocess.run([*command, problem_path], capture_output=True, text=True).stdout
    assert "SZS output start CNFRefutation" in output
    return output


@pytest.mark.parametrize("proof", sorted(CASES.glob("proofs/*.proof")), ids=lambda path: path.stem)
def test_the_command_confirms_no_forged_proof(proof):
    is_unjudged = proof.stem == "unknown-status"
    done = run("check", proof.with_suffix(".p"), proof, status=1 if is_unjudged else 2)
    assert done.stdout == f"% check: {'unconfirmed' if is_unjudged else 'refuted'}\n" and "`" in done.stderr


SERIAL = "fof(a, axiom, ![X]: ?[Y]: r(X, Y)). fof(b, axiom, ![X]: ~r(X, X)).\n"
SINGLETON = "fof(a, axiom, ![X, Y]: X = Y).\n"
TWO_GOALS = "fof(a, axiom, p). fof(g, conjecture, p). fof(h, conjecture, q).\n"
BOTH_SIGNS = "fof(a, axiom, ?[X]: p(X)). fof(b, axiom, ?[X]: ~p(X)).\n"
# By name: a satisfiable problem, and the steps that follow its own formulas in a forged refutation.
FORGERIES = {
    "skolem function lacks an argument": (
        SERIAL,
        make_step("s", "![X]: r(X, c)", "a", "esa") + make_ending("s, b"),
    ),
    "skolem symbol is used twice": (
        BOTH_SIGNS,
        make_step("s", "p(c)", "a", "esa") + make_step("t", "~p(c)", "b", "esa") + make_ending("s, t"),
    ),
    "two witnesses share a symbol": (
        "fof(a, axiom, (?[X]: p(X)) & (?[X]: ~p(X))).\n",
        make_step("s", "p(c) & ~p(c)", "a", "esa") + make_ending("s"),
    ),
    "skolem symbol is the problem's": (
        "fof(a, axiom, ?[X]: p(X)). fof(b, axiom, ~p(c)).\n",
        make_step("s", "p(c)", "a", "esa") + make_ending("s, b"),
    ),
    "skolem symbol is the conjecture's": (
        "fof(a, axiom, ?[X]: p(X)). fof(g, conjecture, p(c)).\n",
        make_step("s", "p(c)", "a", "esa") + make_step("n", "~p(c)", "g", "cth") + make_ending("s, n"),
    ),
    "esa without a new symbol": (SERIAL, make_step("s", "$false", "a", "esa")),
    "esa by a new predicate": (SERIAL, make_step("s", "q & ~q", "a", "esa") + make_ending("s")),
    "made-up lowering": (SERIAL, make_step("s", "$false", "a", "esa", rule="lower")),
    "recursive definition": (SERIAL, make_definition("d", "q <=> ~q") + make_ending("d")),
    "mutual definitions": (
        SERIAL,
        make_definition("d", "q <=> ~s") + make_definition("e", "s <=> q") + make_ending("d, e"),
    ),
    "symbol is defined twice": (
        SERIAL,
        make_definition("d", "q <=> $true") + make_definition("e", "q <=> $false") + make_ending("d, e"),
    ),
    "definition lacks a parameter": (
        BOTH_SIGNS,
        make_definition("d", "![X]: (q <=> p(X))") + make_ending("a, b, d"),
    ),
    "definition repeats a parameter's value": (
        "fof(a, axiom, f(c) = f(d) & p(c) & ~p(d)).\n",
        make_definition("d", "![X]: (q(f(X)) <=> p(X))") + make_ending("a, d"),
    ),
    "choice axiom lacks a parameter": (
        SERIAL,
        make_definition("d", "![X]: ((?[Y]: r(X, Y)) => r(X, c))") + make_ending("a, b, d"),
    ),
    "choice axiom changes a parameter": (
        "fof(a, axiom, ?[Y]: r(c, Y)). fof(b, axiom, ![Y]: ~r(d, Y)).\n",
        make_definition("d", "![X, Z]: ((?[Y]: r(X, Y)) => r(Z, f(X, Z)))") + make_ending("a, b, d"),
    ),
    "choice axiom has its own symbol": (
        BOTH_SIGNS,
        make_definition("d", "(?[Y]: Y != c) => c != c") + make_ending("a, b, d"),
    ),
    "definition lacks a type parameter": (
        "tff(t, type, t: $tType). tff(a, axiom, ![X: t, Y: t]: X = Y). tff(b, axiom, c != d).\n",
        make_definition("d", "![A: $tType]: (q <=> ![X: A, Y: A]: X = Y)", "tff") + make_ending("a, b, d"),
    ),
    "definition of an interpreted symbol": (
        SERIAL,
        make_definition("d", "![X: $int, Y: $int]: ($less(X, Y) <=> $true)", "tff") + make_ending("d"),
    ),
    "new distinct objects": (SINGLETON, make_step("s", '"x" = "y"', "a") + make_ending("s")),
    "new numerals": (SINGLETON, make_step("s", "1 = 2", "a") + make_ending("s")),
    "integers as individuals": (
        f"{SINGLETON} tff(b, axiom, $less(1, 2)).\n",
        make_step("s", "1 = 2", "a") + make_ending("s"),
    ),
    "new typed objects": (
        "tff(t, type, t: $tType). tff(a, axiom, ![X: t, Y: t]: X = Y).\n",
        'tff(x, type, "x": t). tff(y, type, "y": t).'
        + make_step("s", '"x" = "y"', "a", dialect="tff")
        + make_ending("s"),
    ),
    "undeclared symbols become Boolean": (
        "tff(a, axiom, c != d & d != e & c != e).\n",
        "tff(x, type, c: $o). tff(y, type, d: $o). tff(z, type, e: $o)." + make_ending("a"),
    ),
    "one of two conjectures is negated": (TWO_GOALS, make_step("n", "~p", "g", "cth") + make_ending("a, n")),
    "one conjecture is listed twice": (TWO_GOALS, make_step("n", "~p", "g, g", "cth") + make_ending("a, n")),
    "conjecture is assumed": (TWO_GOALS, make_step("n", "~(p & q)", "g, h", "cth") + make_ending("g, h, n")),
    "conjecture is false": ("fof(g, conjecture, $false).\n", ""),
    "conjecture is restated as an axiom": (
        "fof(g, conjecture, p & ~p).\n",
        "fof(x, axiom, p & ~p, file(f, g))." + make_ending("x"),
    ),
    "conjecture is weakened": (
        "fof(a, axiom, p). fof(g, conjecture, p & q).\n",
        "fof(x, conjecture, p | q, file(f, g))." + make_step("n", "~p", "x", "cth") + make_ending("a, n"),
    ),
    "axiom is strengthened": (
        "fof(a, axiom, p | ~p).\n",
        "fof(x, axiom, p & ~p, file(f, a))." + make_ending("x"),
    ),
    "negation in a nested inference": (
        "fof(a, axiom, p).\n",
        make_step("n", "~p", "inference(negate, [status(cth)], [a])") + make_ending("a, n"),
    ),
    "cycle": (SERIAL, make_step("s", "$false", "end") + make_ending("s")),
    "answer literal as a fact": (
        SERIAL,
        make_step("s", "$answer(c)", "a") + make_ending("s, theory(answers)"),
    ),
    "made-up tautology": (
        SERIAL,
        "fof(s, plain, ![X, Y]: X = Y, introduced(tautology))." + make_ending("a, b, s"),
    ),
    "instance captures a variable": (
        SERIAL,
        make_step("s", "?[Y]: r(Y, Y)", "a") + make_ending("s, b"),
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_no_forgery_is_confirmed(name):
    problem, steps = FORGERIES[name]
    status = premsel.prove(Problem.parse(problem), provers="cvc5:models", time_limit=5).status
    assert status in ("Satisfiable", "CounterSatisfiable")
    check = premsel.check_proof(Problem.parse(problem), problem + steps)
    assert check.opinion != "confirmed" and not re.search(r":\d+:\d+: ", check.cause)


def test_a_lowered_formula_keeps_the_types_of_its_new_symbols():
    # With this many objects, lowering tells them apart by new predicates.
    objects = [f'"o{number}"' for number in range(40)]
    problem = Problem.parse(
        f'fof(a, axiom, p({", ".join(objects)})). fof(g, conjecture, p({", ".join(objects)}) & "o1" != "o2").'
    )
    text = premsel.prove(problem, provers="z3", proof=True).proof.text
    assert "status(esa)" in text and premsel.check_proof(problem, text).opinion == "confirmed"
    check = premsel.check_proof(problem, f"tff(t, type, bit_1: $int > $o).\n{text}")
    assert check.opinion == "refuted" and "changes the type of `bit_1`" in check.cause


def test_a_wrong_step_fails_the_check_of_a_true_theorem():
    problem = Problem.parse(SOCRATES)
    assert premsel.check_proof(problem, SOCRATES_PROOF).opinion == "confirmed"
    unused_step = make_step("unused", "man(t)", "b")
    assert premsel.check_proof(problem, SOCRATES_PROOF + unused_step).opinion == "refuted"
    for rule in "lower", "skolemize":
        shortcut = SOCRATES_PROOF.replace("resolve, [status(thm)], [a, b, n]", f"{rule}, [status(esa)], [a]")
        assert premsel.check_proof(problem, shortcut).opinion == "unconfirmed"


# A theorem, and a formula of it that makes it a non-theorem once it is replaced by the other.
WEAKENINGS = {
    "order": (
        "fof(a, axiom, ![X]: ?[Y]: (r(X, Y) & p(Y))). fof(b, axiom, ![X, Y]: (r(X, Y) => s(Y, X)))."
        "fof(g, conjecture, ![X]: ?[Y]: (s(Y, X) & p(Y))).",
        "conjecture, ![X]: ?[Y]:",
        "conjecture, ?[Y]: ![X]:",
    ),
    "sets": (
        "fof(a, axiom, ![A, B]: (sub(A, B) <=> ![X]: (in(X, A) => in(X, B)))). fof(b, axiom, sub(c, d))."
        "fof(h, hypothesis, sub(d, e)). fof(g, conjecture, sub(c, e)).",
        "sub(d, e)",
        "sub(e, d)",
    ),
    "sorts": (
        "tff(t, type, t: $tType). tff(u, type, u: $tType). tff(p, type, p: t > $o). tff(q, type, q: u > $o)."
        "tff(a, axiom, ![X: t]: p(X) & ![Y: u]: q(Y))."
        "tff(g, conjecture, ![X: t]: p(X)). tff(h, conjecture, ?[Y: u]: q(Y)).",
        "![Y: u]: q(Y)",
        "![Y: u]: ~q(Y)",
    ),
    "lambda": (
        "thf(p, type, p: ($i > $i) > $o). thf(f, type, f: $i > $i). thf(a, axiom, p @ (^[X: $i]: X))."
        "thf(b, axiom, ![X: $i]: ((f @ X) = X)). thf(g, conjecture, p @ f).",
        "![X: $i]: ((f",
        "?[X: $i]: ((f",
    ),
}
MUTATIONS = [
    (r"status\(\w+\)", ["status(thm)", "status(esa)", "status(cth)", "status(sat)", "x"]),
    (r"inference\(\w+", ["inference(lower", "inference(negate_and_lower", "inference(negated_conjecture"]),
    (
        r"file\([^)]*\)",
        ["introduced(definition)", "introduced(tautology)", "inference(lower, [status(esa)], [a])"],
    ),
    (
        r"inference\(.*\]\)(?=\)\.$)",
        ["introduced(definition)", "file(f, a)", "file(f, g)", "a", "theory(equality)"],
    ),
    (r"(?<=, )(axiom|plain|conjecture|hypothesis|negated_conjecture)", ["axiom", "conjecture", "definition"]),
    (r"\b(witness_\d|esk\d_\d)\b", ["c", "witness_1", "esk1_0", "1", '"o"']),
    (r"[!?](?= ?\[)", ["!", "?"]),
    (r"~|(?<=\()(?=[a-z]+\()", ["", "~"]),
    (r"<=>|=>|&|\|", ["<=>", "=>", "&", "|"]),
    (r"\b(t|u|\$i|\$o)\b", ["t", "u", "$i", "$o"]),
    (r"\b[abgh]\b(?=[,\]])", ["a", "b", "g", "h"]),
    (r"^.*\n", [""]),
]


def mutate_proof(rng, text):
    for _ in range(rng.randint(0, 3)):
        pattern, replacements = rng.choice(MUTATIONS)
        if matches := list(re.finditer(pattern, text, re.MULTILINE)):
            match = rng.choice(matches)
            text = text[: match.start()] + rng.choice(replacements) + text[match.end() :]
    return text


@pytest.mark.parametrize(
    ("prover", "name"),
    [("premsel", name) for name in WEAKENINGS]
    # E 2.6 reads no THF, and proves only one of several conjectures.
    + [pytest.param("e", name, marks=needs("eprover")) for name in ("order", "sets")],
)
def test_no_mutation_of_an_honest_proof_proves_a_non_theorem(prover, name, write):
    theorem, old, new = WEAKENINGS[name]
    if prover == "e":
        honest = run_e(write("theorem.p", theorem))
    else:
        honest = premsel.prove(Problem.parse(theorem), proof=True).proof.text
    assert premsel.check_proof(Problem.parse(theorem), honest).opinion == "confirmed"
    false_problem = Problem.parse(theorem.replace(old, new))
    assert premsel.prove(false_problem, provers="z3", time_limit=1).status != "Theorem"
    # With the non-theorem's own inputs, the wrong step lies deeper in the proof.
    inputs = {
        match[1]: f"{match[0]}\n"
        for match in re.finditer(r"\w+\((\w), (?!type).*?\)\.", theorem.replace(old, new))
    }
    restated = re.sub(r"^\w+\((\w), .*file\(.*\n", lambda line: inputs[line[1]], honest, flags=re.MULTILINE)

    def check_mutation(seed):
        text = mutate_proof(random.Random(seed), [honest, restated][seed % 2])
        check = premsel.check_proof(false_problem, text, jobs=1)
        assert check.opinion != "confirmed", (seed, text)
        return bool(check.provers)

    with ThreadPoolExecutor(2) as pool:
        prover_count = sum(pool.map(check_mutation, range(60)))
    assert prover_count >= 5 or "thf(" in theorem


@pytest.mark.parametrize(
    "case", ["let", "th1", "thf-ite", "sequent", "two-arities", "typed-distinct-objects", "quotient"]
)
def test_what_prove_prints_is_confirmed_later(case, write):
    printed = run("prove", CASES / f"{case}.p", "--proof").stdout
    assert run("check", CASES / f"{case}.p", write("proof", printed)).stdout == "% check: confirmed\n"


def test_a_proof_from_shared_axioms_or_a_corpus_needs_them_again(write):
    for option, source in (
        ("--axioms", EXAMPLES / "library" / "statements.p"),
        ("--corpus", EXAMPLES / "library"),
    ):
        goal = write("goal.p", "fof(mine, conjecture, ![A]: subset(meet(A, A), A)).")
        proof = write("proof", run("prove", goal, option, source, "--proof").stdout)
        assert (
            json.loads(run("check", goal, proof, option, source, "--json").stdout)["opinion"] == "confirmed"
        )
        assert "is not an axiom or a hypothesis of the problem" in refusal("check", goal, proof)


@pytest.mark.parametrize(
    "encode",
    [lambda text: text.replace("\n", " \t\r\n\r\n").encode("utf-8-sig"), lambda text: text.encode("utf-16")],
)
def test_a_proof_is_read_however_it_was_saved(encode, write):
    printed = f"% SZS output start Proof for p\n{SOCRATES_PROOF}% SZS output end Proof for p\nnot TPTP\n"
    assert (
        run("check", write("p.p", SOCRATES), write("proof", encode(printed))).stdout == "% check: confirmed\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no proof"),
        (SOCRATES_PROOF.replace("~mortal(s)", "~mortal(s"), "proof:4:"),
        (SOCRATES_PROOF.replace("[a, b, n]", "[a, b, m]"), "proof:5: `end` has the parent `m`"),
        (
            "% SZS output start UnsatCore\na\n% SZS output end UnsatCore\n",
            "`premsel prove --proof` prints one",
        ),
        (
            2 * f"% SZS output start Proof\n{SOCRATES_PROOF}% SZS output end Proof\n",
            "proof:8: a second proof starts",
        ),
        ("include('p.p').", "cannot contain an `include`"),
    ],
)
def test_a_malformed_proof_is_refuted_with_its_location(text, message, write):
    assert message in refusal("check", write("p.p", SOCRATES), write("proof", text))


def test_bad_arguments_are_refused(write):
    assert "missing" in refusal("check", write("p.p", SOCRATES), "missing")
    assert "ill-typed" in refusal("check", CASES / "ill-typed.p", write("proof", SOCRATES_PROOF))
    with pytest.raises(premsel.InputError, match="`proof` must be TSTP text"):
        premsel.check_proof(Problem.parse(SOCRATES), None)


def test_both_the_text_and_the_steps_of_a_proof_are_checked():
    problem = Problem.parse(SOCRATES)
    proof = premsel.prove(problem, proof=True).proof
    assert (
        premsel.check_proof(problem, replace(proof, text=proof.text.replace("~", "", 1))).opinion == "refuted"
    )


def test_vampires_style_of_proof_is_confirmed():
    problem = "fof(serial, axiom, ![X]: ?[Y]: r(X, Y) | $false). fof(g, conjecture, ?[Y]: r(c, Y))."
    proof = """
    fof(f9,plain,($false),inference(avatar_sat_refutation,[],[f7,f8,f6])).
    fof(f8,plain,(~spl0_1),inference(avatar_contradiction_clause,[],[f6,f3])).
    fof(f7,plain,(spl0_1),inference(avatar_split_clause,[],[f5,f6])).
    fof(f6,definition,(spl0_1 <=> r(c,sK0(c))),
      introduced(definition,[new_symbols(naming,[spl0_1])],[avatar_definition])).
    fof(f5,plain,(( ! [X0] : (r(X0,sK0(X0))) )),
      inference(skolemisation,[status(esa),new_symbols(skolem,[sK0])],[f1,f4])).
    fof(f4,plain,(! [X0] : (? [X1] : r(X0,X1) => r(X0,sK0(X0)))),introduced(choice_axiom,[])).
    fof(f3,negated_conjecture,(~? [X0] : r(c,X0)),inference(negated_conjecture,[],[f2])).
    fof(f2,conjecture,(? [X0] : r(c,X0)),file(unknown,unknown)).
    fof(f1,axiom,(! [X0] : ? [X1] : r(X0,X1)),file(unknown,unknown)).
    """
    assert premsel.check_proof(Problem.parse(problem), proof).opinion == "confirmed"


def test_vampires_name_for_a_subformula_is_read_as_an_equivalence():
    problem = "fof(a, axiom, ![X]: (p(X) & q(X))). fof(b, axiom, ~q(c))."
    naming = "introduced(definition, [new_symbols(definition, [name])], [predicate_definition_introduction])"
    steps = (
        "fof(folded, plain, ![X]: name(X), inference(definition_folding, [], [a, d]))."
        "fof(end, plain, $false, inference(resolution, [], [b, d, folded]))."
    )
    proof = f"{problem} fof(d, definition, ![X]: ((p(X) & q(X)) | ~name(X)), {naming}). {steps}"
    assert premsel.check_proof(Problem.parse(problem), proof).opinion == "confirmed"
    # As an equivalence this would be contradictory, since the name lacks a parameter.
    forgery = f"{BOTH_SIGNS} fof(d, definition, ![X]: (p(X) | ~name), {naming}). {make_ending('a, b, d')}"
    assert premsel.check_proof(Problem.parse(BOTH_SIGNS), forgery).opinion != "confirmed"


def test_a_step_without_a_status_that_is_no_consequence_is_unconfirmed():
    proof = SOCRATES_PROOF + "fof(split, plain, name(s), inference(splitting, [], [b]))."
    check = premsel.check_proof(Problem.parse(SOCRATES), proof)
    assert check.opinion == "unconfirmed" and "`split` is not a consequence" in check.cause


@needs("eprover")
@pytest.mark.parametrize(
    "text",
    [
        # E moves the quantifiers inwards, so that one variable gets two Skolem functions of fewer arguments.
        "fof(a, axiom, ![X, Z]: ?[Y]: (p(X, Y) | q(Z, Y))). fof(g, conjecture, ?[Y]: (p(c, Y) | q(d, Y))).",
        "fof(a, axiom, ![X, Z]: ?[Y, W]: (p(X, Y) & q(Z, W)))."
        "fof(g, conjecture, ?[Y]: ![Z]: ?[W]: (p(c, Y) & q(Z, W))).",
        "fof(g, conjecture, ?[X]: (drinks(X) => ![Y]: drinks(Y))).",
        "fof(g, conjecture, ((?[X]: ![Y]: (p(X) <=> p(Y))) <=> ((?[X]: q(X)) <=> (![Y]: q(Y)))) <=>"
        " ((?[X]: ![Y]: (q(X) <=> q(Y))) <=> ((?[X]: p(X)) <=> (![Y]: p(Y))))).",
        "tff(t, type, t: $tType). tff(u, type, u: $tType). tff(r, type, r: (t * u) > $o)."
        "tff(a, axiom, ![X: t]: ?[Y: u]: r(X, Y)). tff(g, conjecture, ![X: t]: ?[Y: u]: r(X, Y)).",
        "cnf(a, axiom, f(f(X)) = X). cnf(a, axiom, p(c)). cnf(g, negated_conjecture, ~p(f(f(c)))).",
        "fof('an axiom', axiom, (p <~> q) & ~(q <= $true)). fof(7, conjecture, p).",
        "fof(a, axiom, ?[X]: p(X)). fof(b, axiom, p(c)). fof(q, question, ?[X]: p(X)).",
    ],
)
def test_e_proofs_are_confirmed_with_the_bundled_provers(text, write):
    problem = write("p.p", text)
    assert (
        run("check", problem, write("proof", run_e(problem)), env={"PATH": ""}).stdout
        == "% check: confirmed\n"
    )


@needs("eprover")
@pytest.mark.parametrize("options", [[], ["-xAuto", "-tAuto", "--definitional-cnf=2", "--split-clauses=4"]])
@pytest.mark.parametrize("theorem", ["t1_xboole_1", "t28_xboole_1", "t99_zfmisc_1"])
def test_e_proofs_of_mizar_theorems_are_confirmed(mptp, theorem, options, write):
    problem = Problem.parse(large_problem(mptp, theorem))
    proof = run_e(write("core.p", premsel.prove(problem).core_problem), *options)
    assert premsel.check_proof(problem, proof).opinion == "confirmed"


@needs("vampire")
@pytest.mark.parametrize("theorem", ["t1_xboole_1", "t28_xboole_1", "t99_zfmisc_1"])
def test_vampire_proofs_of_mizar_theorems_are_confirmed(mptp, theorem, write):
    problem = Problem.parse(large_problem(mptp, theorem))
    core = write("core.p", premsel.prove(problem).core_problem)
    command = ["vampire", "--proof", "tptp", "--naming", "2", "-t", "10", core]
    proof = subprocess.run(command, capture_output=True, text=True).stdout
    assert premsel.check_proof(problem, proof).opinion == "confirmed"


@pytest.mark.parametrize("prover", ["e-2.6", "e-3.2.5"])
@pytest.mark.parametrize("case", ["proof", "cnf", "contradictory", "tf0", "roles", "true_conj", "dup_names"])
def test_recorded_e_proofs_are_confirmed(shared, prover, case):
    outputs = shared / "prover-outputs"
    assert (
        premsel.check_proof(outputs / "inputs" / f"{case}.p", outputs / prover / f"{case}.out").opinion
        == "confirmed"
    )


def join_copies(separator, template, count):
    return separator.join(template.format(number) for number in range(count))


LARGE_PROBLEMS = {
    "ground conjuncts": f"fof(a, axiom, {join_copies(' & ', 'p(c{0})', 3000)})."
    f"fof(g, conjecture, {join_copies(' & ', 'p(c{0})', 3000)}).",
    "universal conjuncts": "fof(a, axiom, ![X, Y]: p(X, Y))."
    f"fof(g, conjecture, {join_copies(' & ', '(![X]: (q(X) => p(X, c{0})))', 1000)}).",
    "existential conjuncts": join_copies("", "fof(a{0}, axiom, p{0}(c{0})).", 1000)
    + f"fof(g, conjecture, {join_copies(' & ', '(?[X]: p{0}(X))', 1000)}).",
    "disjunctive answers": f"fof(a, axiom, {join_copies(' | ', 'p(c{0})', 3000)})."
    "fof(q, question, ?[X]: p(X)).",
    "deep term": f"fof(a, axiom, p({'f(' * 20_000}c{')' * 20_000})). fof(q, question, ?[X]: p(X)).",
}


@pytest.mark.parametrize("name", LARGE_PROBLEMS)
def test_a_large_proof_is_confirmed_by_work_that_is_linear_in_its_size(name, monkeypatch):
    problem = Problem.parse(LARGE_PROBLEMS[name])
    result = premsel.prove(problem, provers="z3", proof=True, check=True, time_limit=60)
    assert (result.check, result.proof.steps[-1].rule) == ("confirmed", "ground_reasoning")
    assert len(result.proof.text) < 50 * len(LARGE_PROBLEMS[name])
    attempt_sizes, run_attempt = [], Wardens.run
    monkeypatch.setattr(
        Wardens,
        "run",
        lambda pool, attempt: attempt_sizes.append(len(attempt.text)) or run_attempt(pool, attempt),
    )
    assert premsel.check_proof(problem, result.proof.text).opinion == "confirmed"
    assert len(attempt_sizes) <= 4 and sum(attempt_sizes) < 4 * len(result.proof.text)


def test_deeply_nested_annotations_and_formulas_do_not_overflow_the_stack():
    depth = 50_000
    formula = "(p => (q & " * depth + "p" + "))" * depth
    source = "inference(r, [], [" * depth + "a" + "])" * depth
    problem = f"fof(a, axiom, {formula}). fof(end, axiom, $false)."
    obligations = _core.validate_proof(
        Problem.parse(problem)._core.whole(), "proof", f"{problem} fof(b, plain, r | {formula}, {source})."
    )
    assert [obligation.step for obligation in obligations] in ([], ["b"])
