"""Worker processes that end with their parent, and leave Ctrl-C to it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.context import BaseContext
from pathlib import Path
from typing import Any

KILLED = "a worker process was killed, perhaps for lack of memory"


def _start(stop: Any, prepare: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The parent's handler raises, which a worker would take for a failed task, and go on.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            wait([stop, parent.sentinel])
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    prepare()


def _context() -> BaseContext:
    """Forked workers start at once and share the model. That is safe if there is one thread."""
    is_alone = sys.platform == "linux" and len([*Path("/proc/self/task").glob("*")]) == 1
    return multiprocessing.get_context("fork" if is_alone else None)


@contextmanager
def pool(
    jobs: int, prepare: Callable[[], object] = tuple, *, abrupt: bool = False
) -> Iterator[ProcessPoolExecutor]:
    """After an error, running tasks finish; if ``abrupt``, their workers end at once.

    That suits only tasks with small results: the pool waits for ever for one that is half sent.
    """
    stop, sender = multiprocessing.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, _context(), _start, (stop, prepare))
    try:
        yield executor
    except BaseException:
        if abrupt:
            sender.send_bytes(b"stop")
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        stop.close()
        sender.close()
