"""Lone problems of each field, with no corpus: 5 s of wall time on one core, beside Vampire and E.

`python benches/lone.py [CONTENDER,...] [FIELD...]`. Two contenders need Vampire, and one `eprover-ho` too.
"""

import os
import queue
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fields import lone_problems
from harness import CORPORA, PREMSEL, SCRATCH, as_problems, row

SECONDS = 5
FIELDS: dict[str, Callable[[], list[Path]]] = {
    "isabelle": lambda: lone_problems("isabelle"),
    "ontologies": lambda: lone_problems("ontologies"),
    "other": lambda: lone_problems("other"),
    "mptp2078": lambda: as_problems(CORPORA / "mptp2078", 6),
    "hol4-th1": lambda: as_problems(CORPORA / "hol4-th1", 3),
    "metamath": lambda: as_problems(CORPORA / "metamath", 3),
    "tptp": lambda: list(samples()),
}


def samples() -> Iterator[Path]:
    """The public problems in every dialect that have a goal."""
    for path in sorted((CORPORA.parent / "tptp").glob("*/*.p")):
        if re.search(r",\s*(negated_)?conjecture", path.read_text()):
            yield path


def only(*programs: str) -> str:
    """A PATH with just these provers."""
    folder = SCRATCH / "-".join(programs)
    folder.mkdir(exist_ok=True)
    for program in programs:
        if not (folder / program).exists():
            (folder / program).symlink_to(shutil.which(program) or sys.exit(f"{program} is not installed"))
    return str(folder)


PROVE = [str(PREMSEL), "prove", "--time-limit", str(SECONDS)]
# By name: a command, and the provers that it can find.
CONTENDERS = {
    "premsel": (PROVE, ["eprover"]),
    "premsel+": (PROVE, ["eprover-ho", "vampire"]),
    "vampire": (["vampire", "--mode", "casc", "--cores", "1", "-t", str(SECONDS)], ["vampire"]),
    "e": (["eprover", "--auto", "-s", f"--cpu-limit={SECONDS}"], ["eprover"]),
}


def solve(contender: str, problems: list[Path]) -> list[float | None]:
    """The seconds for each problem that is refuted. Problems run side by side, each on a core of its own."""
    (command, provers), cores = CONTENDERS[contender], queue.SimpleQueue[int]()
    path, taskset = only(*provers), shutil.which("taskset") or "taskset"
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def run(problem: Path) -> float | None:
        core, started = cores.get(), time.monotonic()
        pinned = [taskset, "-c", str(core), *command, str(problem)]
        done = subprocess.run(pinned, env={"PATH": path}, cwd=problem.parent, capture_output=True, text=True)
        cores.put(core)
        is_refuted = re.search("SZS status (Theorem|Unsatisfiable|ContradictoryAxioms)", done.stdout)
        return time.monotonic() - started if is_refuted else None

    with ThreadPoolExecutor(cores.qsize()) as threads:
        return list(threads.map(run, problems))


def main() -> None:
    contenders = sys.argv[1].split(",") if len(sys.argv) > 1 else list(CONTENDERS)
    row("field", "problems", *contenders)
    for field in sys.argv[2:] or FIELDS:
        problems = FIELDS[field]()
        times = [solve(contender, problems) for contender in contenders]
        row(field, len(problems), *(len(problems) - found.count(None) for found in times))
        for problem, *found in zip(problems, *times, strict=True):
            print(field, problem.name, *(f"{it:.2f}" if it else "-" for it in found), file=sys.stderr)


if __name__ == "__main__":
    main()
