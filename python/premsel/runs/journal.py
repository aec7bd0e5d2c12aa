"""What a batch has done so far, so that it can be stopped and go on. It is removed when the batch ends.

It is JSON lines in the user's cache: one, with a format version, for each turn that a problem had.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from premsel import _core
from premsel.arguments import PathLike
from premsel.machine import cache_folder
from premsel.problem import Problem
from premsel.runs.results import Result
from premsel.search.session import SessionConfig
from premsel.selectors import Selector

_FORMAT_VERSION = 3


class Entry(NamedTuple):
    """Where a problem stands after some turns."""

    # A hash of the problem and its premises, as they were read. If they change, the entry no longer counts.
    content: str = ""
    turns: int = 0
    seconds_spent: float = 0.0
    steps_passed: int = 0
    result: Result = Result("Timeout")


def _describe_selector(selector: Selector) -> Iterator[object]:
    """Raises `TypeError` for a Python object, which another process cannot recognise."""
    yield [selector.name, json.dumps(dict(selector.options), sort_keys=True, default=os.fspath)]
    yield [_core.digest(Path(path).read_bytes()) for path in selector.inputs()]
    for member in selector.members:
        yield from _describe_selector(member)


def compute_batch_key(
    problems: Sequence[Problem | PathLike],
    shelf: _core.Shelf,
    selector: Selector | None,
    config: SessionConfig,
    seconds: float,
) -> str | None:
    """A hash of all that a batch depends on but its problems' content, which is the same in any process.

    `None` if the batch has no such description, and so cannot be resumed.
    """
    paths = [None if isinstance(problem, Problem) else str(Path(problem).absolute()) for problem in problems]
    try:
        selector_fields = selector and list(_describe_selector(selector))
    except TypeError, OSError:
        return None
    fields = [_core.VERSION, paths, shelf.compute_digest(), selector_fields, asdict(config), float(seconds)]
    # A set has no order of its own.
    return _core.digest(json.dumps(fields, sort_keys=True, default=sorted).encode())


class Journal:
    """If the cache cannot be read or written, work is done again. Without `key` it keeps nothing."""

    def __init__(self, key: str | None) -> None:
        self._path = cache_folder() / "batches" / f"{key}.jsonl"
        self._is_enabled = key is not None
        # By the problem's index in the batch.
        self.entries: dict[int, Entry] = {}
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                # A line is cut off if the batch was killed while writing it.
                with suppress(ValueError, KeyError, TypeError, AttributeError):
                    fields = json.loads(line)
                    if fields.pop("version") == _FORMAT_VERSION:
                        index, result = fields.pop("place"), Result.from_json(fields.pop("result"))
                        self.entries[index] = Entry(**fields, result=result)

    def add(self, index: int, entry: Entry) -> None:
        if not self._is_enabled:
            return
        fields = {
            "version": _FORMAT_VERSION,
            "place": index,
            **entry._asdict(),
            "result": asdict(entry.result),
        }
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.write("\n" + json.dumps(fields))

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()
