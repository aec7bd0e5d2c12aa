"""No pass and no prover gives a wrong verdict on random problems, and most are settled.

`PREMSEL_RANDOM_PROBLEMS=20000 pytest tests/test_random_problems.py -s` runs more, and prints the counts.
"""

import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import premsel
import pytest
from conftest import PROVERS, needs
from premsel import Problem
from premsel.provers import catalogue
from premsel.provers.encodings import Encoding
from premsel.provers.execution import run_on_worker
from premsel.provers.prover import Verdict
from random_problems import DIALECTS, random_problem

COUNT = int(os.environ.get("PREMSEL_RANDOM_PROBLEMS", 320))
# SPASS takes 0.08 s to start.
SECONDS = float(os.environ.get("PREMSEL_RANDOM_SECONDS", 0.15))
ENCODINGS = [
    "",
    "guards",
    "eager instances",
    "guards largest",
    "light lifted",
    "forward clauses",
    "sparing induction",
    "guards backward",
]
ALLOWED = {
    Verdict.PROVED: {"Theorem", "ContradictoryAxioms"},
    Verdict.CONTRADICTORY: {"ContradictoryAxioms"},
    Verdict.SATURATED: {"CounterSatisfiable"},
}


def count_settled(is_settled, name):
    """By dialect: the share of theorems, and that of other problems, that `is_settled`."""
    settled, total = Counter(), Counter()

    def judge(seed):
        text, status = random_problem(seed)
        return (DIALECTS[seed % len(DIALECTS)], status != "CounterSatisfiable"), is_settled(
            seed, text, status
        )

    with ThreadPoolExecutor(2) as pool:
        for kind, is_done in pool.map(judge, range(COUNT)):
            settled[kind] += is_done
            total[kind] += 1
    print(
        name, settled.total(), "of", COUNT, {kind: f"{settled[kind]}/{total[kind]}" for kind in sorted(total)}
    )
    return {kind: settled[kind] / total[kind] for kind in total}


@pytest.mark.parametrize("name", [*PROVERS, "z3:formulas"])
def test_each_prover_is_right_and_settles_most(name):
    [prover] = catalogue.resolve(name)

    def is_settled(seed, text, status):
        encoding = frozenset(map(Encoding, ENCODINGS[seed // len(DIALECTS) % len(ENCODINGS)].split()))
        outcome = run_on_worker(
            prover.attempt(Problem.parse(text)._core.whole(), SECONDS, 1000, encoding=encoding)
        )
        assert outcome.verdict != Verdict.ERROR, (seed, outcome.message, text)
        assert status in ALLOWED.get(outcome.verdict, {status}), (seed, outcome.verdict, text)
        return outcome.verdict in ALLOWED

    shares = count_settled(is_settled, name)
    knows_arithmetic = prover.input != "tptp"
    theorems = [shares[it, True] for it in DIALECTS if knows_arithmetic or it != "arithmetic"]
    assert min(theorems) >= 0.7
    # Only Z3 finds finite models, and none counts where an axiom speaks of all types.
    assert prover.name != "z3" or min(shares[it, False] for it in DIALECTS if not it.endswith("1")) >= 0.7


def test_the_proofs_of_random_theorems_are_printed_and_confirmed():
    def judge(seed):
        text, status = random_problem(seed)
        if status == "CounterSatisfiable":
            return None
        result = premsel.prove(
            Problem.parse(text), provers="z3", time_limit=1, proof=True, check=True, jobs=1
        )
        assert result.status in (status, "Theorem", "Timeout", "GaveUp"), (seed, result.errors, text)
        assert not result.step or Problem.parse(result.proof.text), (seed, text)
        return result.check

    with ThreadPoolExecutor(2) as pool:
        opinions = Counter(filter(None, pool.map(judge, range(COUNT // 4))))
    print(opinions)
    assert opinions["confirmed"] >= 0.85 * opinions.total() > 0


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(
            ["eprover", "--satauto", "-s", "--processed-clauses-limit=400"],
            marks=needs("eprover"),
        ),
        pytest.param(["vampire", "-t", "2d"], marks=needs("vampire")),
    ],
    ids=["e", "vampire"],
)
def test_a_pruned_problem_is_read_as_it_was_meant(command):
    def is_settled(seed, text, status):
        # E has no polymorphism and no higher order, and neither is trusted with arithmetic.
        dialect = DIALECTS[seed % len(DIALECTS)]
        if dialect == "arithmetic" or (command[0] == "eprover" and dialect in ("tf1", "th0", "th1")):
            return False
        pruned = premsel.prune(Problem.parse(text), selector="knn", n=1000)
        done = subprocess.run(command, input=pruned, capture_output=True, text=True)
        said = re.findall(r"SZS status (Theorem|ContradictoryAxioms|CounterSatisfiable)", done.stdout)
        assert not re.search("rror", done.stdout + done.stderr), (seed, done.stdout, done.stderr, pruned)
        assert all(it == status or (it, status) == ("Theorem", "ContradictoryAxioms") for it in said), (
            seed,
            pruned,
        )
        return bool(said)

    shares = count_settled(is_settled, command[0])
    assert min(shares[it, True] for it in ("cnf", "fof", "tf0", "txf")) >= 0.7
