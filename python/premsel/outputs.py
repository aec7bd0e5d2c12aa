"""Output files. Each is written whole or not at all, and never over an input."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from premsel import _core
from premsel.arguments import PathLike


def refuse_inputs(output: PathLike, inputs: Iterable[object]) -> None:
    """Those `inputs` that are paths count, under whichever name or link."""
    paths = (Path(path) for path in inputs if isinstance(path, str | os.PathLike))
    if Path(output).is_file() and any(path.is_file() and path.samefile(output) for path in paths):
        raise _core.InputError(f"{output}: this run reads that file, so it will not write over it")


def refuse_unwritable(path: PathLike) -> None:
    """For a file that is written only after long work, if at all."""
    _core.Output(path).close(False)


@contextmanager
def writing(path: PathLike, inputs: Iterable[object]) -> Iterator[Callable[[bytes], None]]:
    """The file appears when the block ends without an error. A bad path is refused before it starts."""
    refuse_inputs(path, inputs)
    output = _core.Output(path)
    try:
        yield output.write
    except BaseException:
        output.close(False)
        raise
    output.close(True)


def write_together(files: Mapping[Path, bytes]) -> None:
    """None of the files is replaced until all are written."""
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(writing(path, []))(content)


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Keeps other processes from updating a file until the block ends. It is made if it is missing."""
    if sys.platform == "win32" or (Path(path).exists() and not Path(path).is_file()):
        # Windows cannot replace a file that is open, which a lock would need.
        yield
        return
    import fcntl

    while True:
        with Path(path).open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            # The process before may have put a new file in its place.
            if os.path.samestat(os.fstat(file.fileno()), Path(path).stat()):
                yield
                return
