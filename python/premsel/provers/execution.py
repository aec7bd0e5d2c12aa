"""Runs attempts on this machine, each under a warden."""

import contextlib
import json
import subprocess
import sys
import threading

from premsel.provers import warden
from premsel.provers.outputs import Run, interpret
from premsel.provers.prover import Attempt, Outcome, Verdict


class Wardens:
    """A warden for each thread that runs an attempt. They are started on demand and reused."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._is_closed = False

    def _take(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise BrokenPipeError
            if self._idle:
                return self._idle.pop()
            # In a group of its own, it outlives a Ctrl-C or a kill long enough to clean up.
            command = [sys.executable, "-P", warden.__file__]
            self._all.append(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **warden.OWN_GROUP)
            )
            return self._all[-1]

    def run(self, attempt: Attempt) -> Outcome:
        job = {
            "command": attempt.command,
            "text": attempt.text,
            "file_name": "problem.smt2" if attempt.output == "smtlib" else "problem.p",
            "seconds": attempt.seconds,
            # The limit is CPU time. This one is for a prover that hangs.
            "wall_seconds": 3 * attempt.seconds + 1,
            "megabytes": attempt.megabytes,
        }
        try:
            process = self._take()
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps(job).encode() + b"\n")
            process.stdin.flush()
            run = Run(**json.loads(process.stdout.readline()))
        except OSError, ValueError:
            return Outcome(Verdict.ERROR, message=f"{attempt.prover}: the process that ran it was stopped")
        self._idle.append(process)
        return interpret(attempt, run)

    def interrupt(self) -> None:
        """Has the wardens kill the provers that are running."""
        with self._lock:
            self._is_closed = True
        for process in self._all:
            with contextlib.suppress(OSError):
                assert process.stdin
                process.stdin.close()

    def close(self) -> None:
        """Kills the provers that are running, and waits until they are gone."""
        self.interrupt()
        for process in self._all:
            process.wait()
            assert process.stdout
            process.stdout.close()


_ON_THIS_WORKER = Wardens()


def run_on_worker(attempt: Attempt) -> Outcome:
    """What a cluster's workers run. Their wardens end with them."""
    return _ON_THIS_WORKER.run(attempt)
