"""A small process that runs provers for premsel, one at a time, and enforces their limits.

It reads a job a line from standard input, and answers on standard output. When its input closes,
for whatever reason premsel ended, it kills the prover with all its children. So none outlives premsel.

It imports nothing of premsel.
"""

import contextlib
import json
import math
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

_POLL_SECONDS = 0.05
# Listing a process's children reads every process, so it is done on only some polls.
_POLLS_PER_SEARCH = 5
_MAX_OUTPUT_BYTES = 256 << 20
_EXITED = object()
# With these, glibc gives a prover its memory in huge pages. Page faults are a quarter of a short Z3 run.
_HUGE_PAGES = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608:glibc.malloc.mmap_threshold=33554432"

OWN_GROUP: dict[str, Any]

if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _CPU_SIGNALS: tuple[int, ...] = ()

    def _confinement(seconds: float) -> Callable[[], None] | None:
        return None

    def _kill_group(leader: int) -> None:
        pass

    def _children_cpu() -> float:
        return 0.0

else:
    import ctypes
    import resource

    OWN_GROUP = {"start_new_session": True}
    _CPU_SIGNALS = (signal.SIGPROF, signal.SIGXCPU)
    _LIBC = ctypes.CDLL(None)
    _PR_SET_PDEATHSIG = 1
    _STACK_BYTES = 512 << 20

    def _confinement(seconds: float) -> Callable[[], None] | None:
        def confine() -> None:
            # The timer survives exec, and counts CPU time in fractions of a second.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            # Provers recurse on the depth of a term, and the usual 8 MB end at a few thousand.
            with contextlib.suppress(ValueError):
                resource.setrlimit(
                    resource.RLIMIT_STACK, (_STACK_BYTES, resource.getrlimit(resource.RLIMIT_STACK)[1])
                )
            # These two hold even if this process is killed as well.
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds) + 2,) * 2)
            if sys.platform == "linux":
                _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

        return confine

    def _kill_group(leader: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)

    def _children_cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime


class _Family:
    """A prover and the processes that it started."""

    def __init__(self, leader: int) -> None:
        self.leader = psutil.Process(leader)
        self.members = {self.leader}
        self.polls = 0
        self.cpu = 0.0
        self.memory = 0

    def search(self) -> None:
        with contextlib.suppress(psutil.Error):
            self.members.update(self.leader.children(recursive=True))

    def measure(self) -> None:
        if self.polls % _POLLS_PER_SEARCH == 0 or len(self.members) > 1:
            self.search()
        self.polls += 1
        cpu, self.memory = 0.0, 0
        for member in list(self.members):
            try:
                cpu += sum(member.cpu_times()[:4])
                self.memory += member.memory_info().rss
            except psutil.Error:
                self.members.discard(member)
        self.cpu = max(self.cpu, cpu)

    def kill(self) -> None:
        self.search()
        _kill_group(self.leader.pid)
        for member in self.members:
            with contextlib.suppress(psutil.Error):
                member.kill()


def _watch(
    family: _Family, job: dict[str, Any], outputs: list[Path], events: queue.SimpleQueue[Any]
) -> str | None:
    """Waits for the prover to end by itself, or returns the limit that it passed."""
    deadline = time.monotonic() + job["wall_seconds"]
    while True:
        with contextlib.suppress(queue.Empty):
            if events.get(timeout=_POLL_SECONDS) is _EXITED:
                return None
            sys.exit()
        family.measure()
        if family.memory > job["megabytes"] << 20:
            return "memory"
        if family.cpu > job["seconds"]:
            return "time"
        if time.monotonic() > deadline:
            return "wall"
        if any(path.stat().st_size > _MAX_OUTPUT_BYTES for path in outputs):
            return "output"


def _run(job: dict[str, Any], folder: Path, events: queue.SimpleQueue[Any]) -> dict[str, Any]:
    problem, outputs = folder / job["file_name"], [folder / "stdout", folder / "stderr"]
    problem.write_bytes(job["text"].encode())
    command = [argument.replace("{problem}", str(problem)) for argument in job["command"]]
    cpu_before, started = _children_cpu(), time.monotonic()
    with problem.open("rb") as stdin, outputs[0].open("wb") as stdout, outputs[1].open("wb") as stderr:
        process = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            preexec_fn=_confinement(job["seconds"]),
            **OWN_GROUP,
        )
    family = _Family(process.pid)

    def wait() -> None:
        process.wait()
        events.put(_EXITED)

    threading.Thread(target=wait, daemon=True).start()
    try:
        limit = _watch(family, job, outputs, events)
    finally:
        family.kill()
    if limit and events.get() is not _EXITED:
        sys.exit()
    texts = [""] * 2 if limit == "output" else [path.read_text("utf-8", "replace") for path in outputs]
    return {
        "limit": limit or ("time" if -process.returncode in _CPU_SIGNALS else None),
        "exit_code": process.returncode,
        "cpu_seconds": max(family.cpu, _children_cpu() - cpu_before),
        "wall_seconds": time.monotonic() - started,
        "stdout": texts[0],
        "stderr": texts[1],
    }


def main() -> None:
    events: queue.SimpleQueue[Any] = queue.SimpleQueue()
    os.environ.setdefault("GLIBC_TUNABLES", _HUGE_PAGES)

    def listen() -> None:
        with open(sys.stdin.fileno(), "rb", closefd=False) as requests:
            for line in requests:
                events.put(line if line.endswith(b"\n") else None)
        events.put(None)

    threading.Thread(target=listen, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="premsel-", ignore_cleanup_errors=True) as folder:
        while (line := events.get()) is not None:
            try:
                reply = _run(json.loads(line), Path(folder), events)
            except OSError as error:
                reply = {
                    "limit": None,
                    "exit_code": 127,
                    "cpu_seconds": 0.0,
                    "stdout": "",
                    "stderr": str(error),
                }
            with (
                contextlib.suppress(BrokenPipeError),
                open(sys.stdout.fileno(), "wb", closefd=False) as replies,
            ):
                replies.write(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    main()
