"""The problems that a list of paths stands for: files, folders, and batch files of CASC's LTB division."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from premsel import _core
from premsel.arguments import PathLike

_SUFFIXES = (".p", ".tptp", ".p.gz", ".tptp.gz")
_MARK = "SZS start Batch"
# A batch file starts with its configuration, after a few comments at most.
_HEAD_BYTES = 1 << 14


def is_batch_file(path: PathLike) -> bool:
    try:
        return Path(path).is_file() and _MARK in _core.read_prefix(path, _HEAD_BYTES)
    except _core.InputError:
        # Reading it as a problem gives the error again, where it ends only that problem.
        return False


def stands_for_several(path: PathLike) -> bool:
    return Path(path).is_dir() or is_batch_file(path)


def time_limit(path: PathLike) -> float | None:
    """The seconds for each problem that a batch file asks for. It writes 0 for no limit."""
    found = is_batch_file(path) and re.search(
        r"^\s*limit\.time\.problem\.wc\s+(\d+)", _core.read_text(path), re.MULTILINE
    )
    return (float(found[1]) or None) if found else None


def _in_batch_file(path: Path) -> Iterator[Path]:
    """A line has a problem and the file for its output. A `*` stands for the problem's several versions."""
    folders, is_listing = [path.parent, *map(Path, filter(None, [os.environ.get("TPTP")]))], False
    for line in _core.read_text(path).splitlines():
        if mark := re.search(r"SZS (start|end) BatchProblems", line):
            is_listing = mark[1] == "start"
        elif is_listing and (words := line.partition("%")[0].split()):
            candidates = (folder / words[0] for folder in folders)
            found = (
                file
                for it in candidates
                for file in (sorted(it.parent.glob(it.name)) if "*" in it.name else [it])
            )
            yield next((file for file in found if file.is_file()), path.parent / words[0])


def expand(paths: Iterable[PathLike]) -> Iterator[PathLike]:
    for path in paths:
        if not stands_for_several(path):
            yield path
            continue
        if Path(path).is_dir():
            found = sorted(
                file for file in Path(path).rglob("*") if file.name.endswith(_SUFFIXES) and file.is_file()
            )
        else:
            found = list(_in_batch_file(Path(path)))
        if not found:
            cause = (
                "the folder has no .p or .tptp file"
                if Path(path).is_dir()
                else "the batch file lists no problem"
            )
            raise _core.InputError(f"{path}: {cause}")
        yield from found
