"""The proof checker: how its time grows, and how many of E's own proofs it confirms.

`python benches/checks.py [scaling | e]`
"""

import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable

import premsel
from harness import MPTP, PREMSEL, SCRATCH, measure, row


def join_copies(separator: str, template: str, count: int) -> str:
    return separator.join(map(template.format, range(count)))


def make_problem(axiom: str, goal: str, role: str = "conjecture") -> str:
    return f"fof(a, axiom, {axiom}).\nfof(goal, {role}, {goal}).\n"


# By name: the usual size, and the problem of a size.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "ground conjuncts": (3000, lambda size: make_problem(*[join_copies(" & ", "p(c{})", size)] * 2)),
    "quantified conjuncts": (
        1000,
        lambda size: make_problem("![X, Y]: p(X, Y)", join_copies(" & ", "(![X]: p(X, c{}))", size)),
    ),
    "disjunctive answers": (
        3000,
        lambda size: make_problem(join_copies(" | ", "p(c{})", size), "?[X]: p(X)", "question"),
    ),
    "depth of a term": (20_000, lambda size: make_problem("![X]: p(X)", f"p({'f(' * size}c{')' * size})")),
}


def measure_scaling() -> None:
    """Whole processes. `measure` stops the benchmark if `check` does not confirm a proof."""
    problem, proof = SCRATCH / "problem.p", SCRATCH / "proof"
    row("goal", "size", "prove --proof --check", "check")
    for name, (usual_size, make_text) in SHAPES.items():
        for size in usual_size // 10, usual_size, 10 * usual_size:
            problem.write_text(make_text(size))
            proving_cost = measure([PREMSEL, "prove", problem, "--proof", "--check"], stdout=proof)
            row(name, size, proving_cost, measure([PREMSEL, "check", problem, proof]))


def check_e_proofs() -> None:
    """E's proofs of mptp2078's `prove-sample`, each from the premises of a prover's known proof."""
    corpus = premsel.Corpus.load(MPTP, deps=MPTP / "deps-atp")
    proofs, problem = dict(corpus.proofs()), SCRATCH / "problem.p"
    status_counts, times = Counter[str](), list[float]()
    for theorem in filter(proofs.__contains__, corpus.select(MPTP / "prove-sample") or []):
        roles = dict.fromkeys(proofs[theorem], "axiom") | {theorem: "conjecture"}
        problem.write_text(
            "".join(f"fof({name}, {role}, {corpus.statement(name)}).\n" for name, role in roles.items())
        )
        command = ["eprover", "--auto", "--free-numbers", "--cpu-limit=1", "-s", "--proof-object"]
        output = subprocess.run([*command, problem], capture_output=True, text=True).stdout
        if "SZS output start CNFRefutation" in output:
            started = time.perf_counter()
            check = premsel.check_proof(problem, output)
            times.append(time.perf_counter() - started)
            status_counts[check.opinion] += 1
            if check.cause:
                print(theorem, check.cause, file=sys.stderr)
    for status, count in status_counts.most_common():
        row(status, count)
    row("median and longest time", f"{statistics.median(times):.2f} s", f"{max(times):.1f} s")


if __name__ == "__main__":
    parts = {"scaling": measure_scaling, "e": check_e_proofs}
    for part in sys.argv[1:] or parts:
        parts[part]()
