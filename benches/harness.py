"""What the benchmarks share: the data, the peers, and timing a whole process."""

import gzip
import os
import re
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
CORPORA = Path(os.environ.get("PREMSEL_DATA", ROOT.parent / "shared")).absolute() / "corpora"
MPTP, MIZAR = CORPORA / "mptp2078", CORPORA / "mizar40"
LIBRARIES = [MIZAR, CORPORA / "metamath", CORPORA / "hol4-grunge"]
PREMSEL = Path(sysconfig.get_path("scripts"), "premsel")
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def peer() -> Path:
    """CoqHammer's `predict`, from Debian's libcoq-hammer."""
    path = Path(os.environ.get("PREMSEL_PEER", "/usr/libexec/coq-hammer/predict"))
    if not path.is_file():
        raise SystemExit("install libcoq-hammer, or set PREMSEL_PEER to CoqHammer's predict")
    return path


def features(corpus: Path) -> Path:
    """The corpus's ready-made features, unpacked, as the peer needs them."""
    if (corpus / "features").is_file():
        return corpus / "features"
    if not (path := SCRATCH / f"{corpus.name}.features").is_file():
        with gzip.open(corpus / "features.gz") as packed, path.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    return path


def theorems(corpus: Path) -> Path:
    """The list that figures are reported on."""
    if (corpus / "test-sample").is_file():
        return corpus / "test-sample"
    path = SCRATCH / f"{corpus.name}.theorems"
    path.write_text(
        "".join(line.partition(":")[0] + "\n" for line in (corpus / "deps").read_text().splitlines())
    )
    return path


def peer_walk(
    corpus: Path, method: str, only: Path | None = None, deps: str = "deps", n: int = 1024
) -> Command:
    return [
        peer(),
        features(corpus),
        corpus / deps,
        corpus / "seq",
        "-p",
        method,
        "-n",
        n,
        "-e",
        only or theorems(corpus),
    ]


def as_problems(corpus: Path, every: int) -> list[Path]:
    """One in so many theorems of its `prove-sample`, each as a file with all the older facts as axioms."""
    lines, paths = (corpus / "statements.p").read_text().splitlines(), []
    places = {line.partition("(")[2].partition(",")[0]: place for place, line in enumerate(lines)}
    for theorem in (corpus / "prove-sample").read_text().split()[::every]:
        paths.append(SCRATCH / f"{theorem}.p")
        goal = re.sub(r",\s*axiom\s*,", ", conjecture,", lines[places[theorem]], count=1)
        paths[-1].write_text("\n".join([*lines[: places[theorem]], goal, ""]))
    return paths


def unseen_by_provers_weights(train: Sequence[str]) -> Sequence[str]:
    """The theorems of a `train` list that are kept for learning the schedule."""
    return train[::10]


def measure(command: Command, stdin: Path | None = None, stdout: Path = SCRATCH / "output") -> Cost:
    """The median of five runs, or of those that fit in five seconds."""
    costs: list[Cost] = []
    # A child's own peak memory would count this process's too.
    timed = ["/usr/bin/time", "-f", "%M", "-o", "memory", *map(str, command)]
    while len(costs) < 5 and sum(cost.seconds for cost in costs) < 5:
        with (
            (stdin or Path(os.devnull)).open() as source,
            stdout.open("w") as sink,
            (SCRATCH / "errors").open("w") as errors,
        ):
            started = time.perf_counter()
            process = subprocess.run(timed, stdin=source, stdout=sink, stderr=errors, cwd=SCRATCH)
            seconds = time.perf_counter() - started
        if process.returncode:
            raise SystemExit(f"{command} failed: {(SCRATCH / 'errors').read_text()}")
        costs.append(Cost(seconds, int((SCRATCH / "memory").read_text()) / 1024))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def peer_rankings(
    corpus: Path, method: str, only: Path | None = None, deps: str = "deps"
) -> dict[str, list[str]]:
    lines = subprocess.check_output(
        list(map(str, peer_walk(corpus, method, only, deps))), text=True
    ).splitlines()
    return {name: ranking.split() for name, _, ranking in (line.partition(":") for line in lines)}


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |",
        flush=True,
    )
