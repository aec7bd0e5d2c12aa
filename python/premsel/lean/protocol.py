"""The conversation with one Lean process, as JSON lines.

Its first line names its toolchain and its imports. Each later one is a query: how many of the file's facts
still stand, those that are new, a goal and a count. A query gets any number of `progress` lines, and then
`names` and `scores`, or an `error`.
"""

import json
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from premsel._core import InputError
from premsel.lean.exporter import Toolchain
from premsel.lean.index import File, Index
from premsel.machine import cores

VERSION = 1
# Lean takes a long silence for a hang.
_PROGRESS_SECONDS = 0.5

Message = dict[str, Any]


def read_opening(line: bytes) -> tuple[Toolchain, File]:
    try:
        opening = json.loads(line)
        if opening["protocol"] == VERSION:
            folders = dict.fromkeys(map(os.path.abspath, opening["search_path"]))
            return Toolchain(opening["lean"], tuple(folders)), File(opening["modules"])
    except ValueError, KeyError, TypeError:
        pass
    raise InputError("this project's Lean package is of another version of premsel; run `premsel lean init`")


def encode(message: Message) -> bytes:
    return json.dumps(message, ensure_ascii=False).encode() + b"\n"


class Service:
    """Several threads may `converse` at once. Their queries take turns."""

    def __init__(self, toolchain: Toolchain) -> None:
        self._worker = ThreadPoolExecutor(1)
        self._index = self._worker.submit(Index, toolchain)
        self._progress = "loading the library"

    def _report(self, message: str) -> None:
        self._progress = message

    def _answer(self, file: File, line: bytes) -> Message:
        query = json.loads(line)
        file.facts[query["keep"] :] = query["add"]
        names, scores = self._index.result().rank(file, query["goal"], query["count"], self._report)
        return {"names": names, "scores": [round(score * 1e6) for score in scores], "cores": cores()}

    def converse(self, file: File, queries: Iterable[bytes], send: Callable[[bytes], object]) -> None:
        for line in queries:
            answer = self._worker.submit(self._answer, file, line)
            while not wait([answer], _PROGRESS_SECONDS).done:
                send(encode({"progress": self._progress}))
            error = answer.exception()
            cause = str(error) if isinstance(error, InputError | OSError) else f"internal error: {error!r}"
            send(encode({"error": cause} if error else answer.result()))
