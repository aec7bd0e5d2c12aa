"""Proofs, checks and batches, on mptp2078's `prove-sample` and on mizar40 as a shared base.

`python benches/batches.py [proofs | learning | overhead]`
"""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import premsel
from harness import MIZAR, MPTP, PREMSEL, SCRATCH, as_problems, row
from premsel.machine import cores
from premsel.provers.execution import Wardens
from premsel.provers.prover import Attempt, Outcome, Verdict

SECONDS = 4
# A batch starts only once. By the limit one by one: the limit with which it takes as long in all.
BATCH_SECONDS = {1: 1.6, SECONDS: 4.8}
QUESTIONS = 300


def proofs() -> None:
    """Each theorem by itself, learning from the older ones' proofs."""
    corpus = premsel.Corpus.load(MPTP, deps=MPTP / "deps-atp")

    def prove(theorem: str) -> tuple[str, str | None] | None:
        goal = premsel.Problem.parse(f"fof({theorem}, conjecture, {corpus.statement(theorem)}).")
        result = premsel.prove(goal, corpus, time_limit=SECONDS, proof=True, check=True, jobs=1)
        if result.step and result.check != "confirmed":
            print(theorem, result.step, result.check_cause, file=sys.stderr)
        kind = (
            "none"
            if not result.proof
            else result.proof.steps[-1].rule
            if result.proof.steps
            else "the prover's own"
        )
        return (kind, result.check) if result.step else None

    with ThreadPoolExecutor(cores()) as threads:
        found = Counter(filter(None, threads.map(prove, corpus.select(MPTP / "prove-sample") or [])))
    row("last step", "check", "theorems")
    for kinds, count in found.most_common():
        row(*kinds, count)


def learning() -> None:
    """No proofs are given. One by one, there is a problem on each core."""
    problems = as_problems(MPTP, 1)

    def output(seconds: float, *arguments: str | Path) -> str:
        command = [str(PREMSEL), "prove", "--time-limit", str(seconds), *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout

    def one_by_one(seconds: float) -> str:
        with ThreadPoolExecutor(cores()) as threads:
            return "".join(threads.map(lambda problem: output(seconds, problem, "-j", "1"), problems))

    def as_one_batch(seconds: float) -> str:
        return output(seconds, *problems)

    row("run", "limit", "proved", "of", "seconds")
    for limits in BATCH_SECONDS.items():
        for work, limit in zip([one_by_one, as_one_batch], limits, strict=True):
            started = time.monotonic()
            proved = len(re.findall("SZS status Theorem", work(limit)))
            row(work.__name__, limit, proved, len(problems), round(time.monotonic() - started))


def overhead() -> None:
    """In place of a prover, each first attempt succeeds at once. So the time is premsel's own."""
    corpus, paths = premsel.Corpus.load(MIZAR), []
    for number, name in enumerate((corpus.select(MIZAR / "test-sample") or [])[:QUESTIONS]):
        paths.append(SCRATCH / f"question{number}.p")
        paths[-1].write_text(f"fof(question, conjecture, {corpus.statement(name)}).")

    def succeed(wardens: Wardens, attempt: Attempt) -> Outcome:
        return Outcome(Verdict.PROVED, 0, (0, 1, 2)) if attempt.has_goal else Outcome(Verdict.SATURATED)

    with mock.patch.object(Wardens, "run", succeed):
        started = time.perf_counter()
        times = [time.perf_counter() for _ in premsel.prove_all(paths, axioms=MIZAR / "statements.p", jobs=1)]
    row("the first problem", f"{times[0] - started:.2f} s")
    row("each later one, mean", f"{1000 * (times[-1] - times[0]) / (len(times) - 1):.1f} ms")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["proofs", "learning", "overhead"]:
        {"proofs": proofs, "learning": learning, "overhead": overhead}[part]()
