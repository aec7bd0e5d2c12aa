"""Whole processes, side by side with CoqHammer's `predict` and E's `e_axfilter`.

`python benches/peers.py [WORD]` runs the rows whose name holds WORD.
"""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

from harness import (
    MIZAR,
    MPTP,
    PREMSEL,
    SCRATCH,
    Command,
    Cost,
    features,
    measure,
    peer,
    peer_walk,
    row,
    theorems,
)

_COQ_SCRIPT = """From Hammer Require Import Hammer. Require Import Arith List.
Set Hammer PredictPath "{}".
Lemma it : forall (A : Type) (l m : list A), length (rev (l ++ m)) = length m + length l.
Proof. predict 16. Abort.
"""


def walk(corpus: Path, selector: str, is_ready_made: bool = True) -> Command:
    given = ["--feature-file", features(corpus)] if is_ready_made else []
    return [
        PREMSEL,
        "eval",
        corpus,
        "--selector",
        selector,
        "--only",
        theorems(corpus),
        "--predictions",
        "predictions",
        *given,
    ]


@functools.cache
def once(*command: object) -> Cost:
    return measure(command)


def compare(name: str, theirs: Command, ours: Command, stdin: Path | None = None) -> None:
    if all(word in name for word in sys.argv[1:]):
        before, after = measure(theirs, stdin) if stdin else once(*theirs), measure(ours, stdin)
        row(name, before, after, f"{before.seconds / after.seconds:.1f}x")


def cold_call(name: str, files: list[Path], query: Path) -> None:
    options: Command = [*files, "-p", "knn", "-n", 1024]
    compare(f"one cold call, {name}", [peer(), *options], [f"{PREMSEL}-predict", *options], query)


def coqhammer_files() -> list[Path]:
    """Has the real client call a script that keeps what it is given."""
    spy = SCRATCH / "spy"
    spy.write_text('#!/bin/sh\ncp "$1" coq.syms; cp "$2" coq.deps; cp "$3" coq.seq; cat > coq.query; echo\n')
    spy.chmod(0o755)
    (SCRATCH / "spied.v").write_text(_COQ_SCRIPT.format(spy))
    subprocess.run(["coqc", "spied.v"], cwd=SCRATCH, capture_output=True)
    return [SCRATCH / f"coq.{kind}" for kind in ("syms", "deps", "seq", "query")]


def main() -> None:
    row("work", "peer", "premsel", "faster by")
    for corpus, method, selector in [
        (MPTP, "knn", "knn"),
        (MIZAR, "knn", "knn"),
        (MPTP, "nbayes", "bayes"),
        (MPTP, "mepo", "mepo"),
        (MPTP, "knn", "forest"),
        (MIZAR, "knn", "forest"),
    ]:
        compare(
            f"{selector} against {method}, {corpus.name}", peer_walk(corpus, method), walk(corpus, selector)
        )
    compare(
        "boost from TPTP against knn, mizar40",
        peer_walk(MIZAR, "knn"),
        walk(MIZAR, "boost", is_ready_made=False),
    )
    compare(
        "the paper's forest on two threads against one",
        ["env", "RAYON_NUM_THREADS=1", *walk(MPTP, "forest:preset=paper")],
        ["env", "RAYON_NUM_THREADS=2", *walk(MPTP, "forest:preset=paper")],
    )

    older, _, last = (MIZAR / "statements.p").read_text().rstrip().rpartition("\n")
    (SCRATCH / "large.p").write_text(f"{older}\n{last.replace('axiom', 'conjecture', 1)}\n")
    (SCRATCH / "filters").write_text("f=GSinE(CountFormulas,hypos,1.2,,,100,1.0)\n")
    axfilter = ["e_axfilter", "--tstp-format", "-f", "filters", "large.p"]
    compare("info against e_axfilter", axfilter, [PREMSEL, "info", "large.p"])
    compare(
        "prune with sine against e_axfilter",
        axfilter,
        [PREMSEL, "prune", "large.p", "--selector", "sine:tolerance=1.2", "-n", 100],
    )

    (SCRATCH / "query").write_text(features(MIZAR).read_text().splitlines()[-1].partition(":")[2] + "\n")
    cold_call("mizar40", [features(MIZAR), MIZAR / "deps", MIZAR / "seq"], SCRATCH / "query")
    if shutil.which("coqc") and all(word in "one cold call, CoqHammer's files" for word in sys.argv[1:]):
        *files, query = coqhammer_files()
        cold_call("CoqHammer's files", files, query)


if __name__ == "__main__":
    main()
