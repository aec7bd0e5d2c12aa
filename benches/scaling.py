"""Each feature family on mizar40; and the main commands on each corpus, and at ten times mizar40."""

import re
import sys
from pathlib import Path

from harness import LIBRARIES, MIZAR, MPTP, PREMSEL, ROOT, SCRATCH, measure, row

_EXTRACT = "import premsel, sys; premsel.Features(*sys.argv[1:])"


def tenfold() -> Path:
    """Ten copies of mizar40, each with names and symbols of its own."""
    (folder := SCRATCH / "tenfold").mkdir()
    for name in "statements.p", "deps":
        marked = re.sub(r"(?<=[a-z])_(?=[a-z])|(?<=\d)_(?=[a-z])", "\0", (MIZAR / name).read_text())
        with (folder / name).open("w") as file:
            file.writelines(marked.replace("\0", letter) for letter in "_BCDEFGHIJ")
    return folder


def families() -> None:
    row("family", "extraction, whole process", "over sym")
    base = None
    for family in "sym", "trm0", "trma", "pat", "mat", "matr", "matl", "mat1", "mat2", "matu", "abs", "uni":
        cost = measure([sys.executable, "-c", _EXTRACT, MIZAR / "statements.p", family])
        base = base or cost
        row(family, cost, f"{cost.seconds / base.seconds:.1f}x")


def commands() -> None:
    row("corpus", "info", "features", "rank", "learn")
    for corpus in ROOT / "examples" / "library", MPTP, *LIBRARIES, tenfold():
        statements = corpus / "statements.p"
        with statements.open("rb") as file:
            file.seek(max(0, statements.stat().st_size - 100_000))
            (SCRATCH / "goal.p").write_bytes(
                re.sub(rb"\(\w+, *\w+,", b"(goal, conjecture,", file.readlines()[-1], count=1)
            )
        row(
            corpus.name,
            measure([PREMSEL, "info", statements]),
            measure([sys.executable, "-c", _EXTRACT, statements]),
            measure([PREMSEL, "rank", "goal.p", "--corpus", corpus]),
            measure([PREMSEL, "learn", corpus, "-o", "saved"]),
        )


if __name__ == "__main__":
    for part in families, commands:
        if sys.argv[1:] in ([], [part.__name__]):
            part()
