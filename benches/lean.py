"""premsel beside Lean's own selector and tactics. It needs Lean.

`python benches/lean.py goals BATTERIES` replays a checkout of Batteries. `start` times the first use and a
later one, and `large` a library of Mathlib's size.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil
from harness import PREMSEL, SCRATCH, row
from lean_replay import lake, make_project, replay
from premsel.lean.exporter import Exporter, Toolchain
from premsel.lean.modules import Modules

FILES = [f"{it}/Lemmas" for it in ("List", "Fin", "Vector", "Nat", "BitVec", "Nat/Bitwise", "String")]
FILES += ["List/Perm", "Fin/Fold", "Array/Scan"]
QUERIES = ["query", "Lean's query", "query again", "Lean's query again"]
CONTENDERS = [*QUERIES, "intros; grind", "Lean's grind", "grind", "Lean's try?", "premsel"]
GOAL = "example (l m : List Nat) (h : l.Perm m) : l.sum = m.sum := by"
COPIES = 10
OPEN_FILES = 5


def goals(batteries: str, *chosen: str) -> None:
    folder, contenders = (
        make_project("goals", {"batteries": Path(batteries).absolute()}),
        chosen or CONTENDERS,
    )
    lake(folder, "build", *(f"Batteries.Data.{it.replace('/', '.')}" for it in FILES))
    # The first query of a file waits for the library; `start` times that.
    outcomes = replay(folder, {Path(batteries, f"Batteries/Data/{it}.lean"): 6 for it in FILES}, contenders)
    row("contender", "closed", "of", "mean seconds", "median milliseconds")
    for name in contenders:
        closed, micros = zip(*(goal[name] for goal in outcomes), strict=True)
        times = round(statistics.fmean(micros) / 1e6, 2), round(statistics.median(micros) / 1e3, 1)
        row(name, sum(closed), len(closed), *times)


def _seconds(folder: Path, tactic: str) -> float:
    (folder / "Use.lean").write_text(f"import Std\nimport Premsel\n{GOAL} {tactic}\n")
    started = time.perf_counter()
    lake(folder, "env", "lean", "Use.lean")
    return time.perf_counter() - started


def start() -> None:
    folder = make_project("start", {})
    row("first use on Init and Std, whole process", f"{_seconds(folder, 'suggestions; sorry'):.1f} s")
    plain, asking = ([_seconds(folder, it) for _ in range(7)] for it in ("sorry", "suggestions; sorry"))
    row("later, beyond Lean's own start", f"{statistics.median(asking) - statistics.median(plain):.2f} s")


def _large_library() -> tuple[dict[str, object], str]:
    """Renamed copies of Init and Std, put into the cache as if they had been exported. Also a goal."""
    folder = make_project("large", {})
    prefix = Path(lake(folder, "env", "lean", "--print-prefix").strip())
    paths = [SCRATCH / "copies", folder / ".lake/premsel/.lake/build/lib/lean", prefix / "lib/lean"]
    toolchain = Toolchain(str(prefix / "bin/lean"), tuple(map(str, paths)))
    cache, names = Modules(toolchain), []
    with Exporter(toolchain, ["Std"]) as exporter:
        originals = cache.facts(cache.versions(exporter.modules()), lambda message: None)
    paths[0].mkdir()
    for copy in range(COPIES):
        for number, facts in enumerate(originals.values()):
            names.append(name := f"Copy{copy}_{number}")
            (paths[0] / f"{name}.olean").write_text(name)
            # Each constant, and each name of a fact, moves into the copy's namespace.
            renamed = re.sub(r"(^|\t:?)(?=[A-Za-mo-z_]|n\D)", rf"\1C{copy}.", facts, flags=re.MULTILINE)
            cache.keep(name, cache.versions([name])[name], renamed)
    opening = {"protocol": 1, "lean": toolchain.lean, "search_path": toolchain.search_path, "modules": names}
    goal = "\t|\t=\t:C3.List.length\t:C3.List.reverse\t#0\t)\t)\t:C3.List.length\t#0\t)\t)"
    row("facts", COPIES * sum(facts.count("\n") for facts in originals.values()))
    return opening, goal


def large() -> None:
    opening, goal = _large_library()

    def open_file(number: int) -> tuple[subprocess.Popen[str], float]:
        started = time.perf_counter()
        relay = subprocess.Popen(
            [PREMSEL, "lean", "serve"], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True
        )
        assert relay.stdin and relay.stdout
        query = {"keep": 0, "add": [f"own{number}{goal}\n"], "goal": goal, "count": 100}
        print(json.dumps(opening), json.dumps(query), sep="\n", file=relay.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, relay.stdout) if "progress" not in reply)
        assert "C3.List.length_reverse" in reply["names"][:8], reply
        return relay, time.perf_counter() - started

    relay, seconds = open_file(0)
    row("first answer, learning the exported facts", f"{seconds:.1f} s")
    relay.communicate()
    time.sleep(1)
    relays, times = zip(*map(open_file, range(OPEN_FILES)), strict=True)
    row("first answer, later", f"{times[0]:.2f} s", "for each further file", f"{max(times[1:]):.2f} s")
    processes = psutil.Process().children(recursive=True)
    # Pages that the processes share count once.
    memory = sum(it.memory_full_info().pss for it in processes)
    row(f"memory for {OPEN_FILES} files", f"{memory / 2**30:.2f} GB")
    for relay in relays:
        relay.communicate()


if __name__ == "__main__":
    os.environ["XDG_CACHE_HOME"] = str(SCRATCH / "cache")
    {"goals": goals, "start": start, "large": large}[sys.argv[1]](*sys.argv[2:])  # type: ignore[operator]
