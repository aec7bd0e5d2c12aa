"""How a command ends: at once on Ctrl-C, silently on a closed pipe, and on time."""

import gc
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from premsel.runs.deadlines import THREAD_NAME

INTERRUPTED = 130
# Time for Python's own handling, which cannot interrupt a long call into the core.
_PATIENCE_SECONDS = 0.4
_SHOW_CURSOR = b"\x1b[?25h\n"


def enforce_interrupts() -> None:
    """No output is lost by this: files appear only when whole, and wardens stop the provers."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        return
    notices, signals = os.pipe()
    os.set_blocking(signals, False)
    signal.set_wakeup_fd(signals)

    def watch() -> None:
        while os.read(notices, 1) != bytes([signal.SIGINT]):
            pass
        time.sleep(_PATIENCE_SECONDS)
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def on_closed_pipe() -> NoReturn:
    """Python ignores SIGPIPE, which is how Unix tools end when their reader has gone."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    os._exit(141)


def leave(status: int) -> NoReturn:
    """Exits at once if a thread is still at work that nobody waits for, such as `prove` after its limit."""
    if any(thread.name == THREAD_NAME for thread in threading.enumerate()):
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(status)
    # Otherwise Python looks through every object for cycles as it ends, which takes 10 ms.
    gc.freeze()
    sys.exit(status)
