"""Worker processes that end with their parent, and leave Ctrl-C to it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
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


@contextmanager
def pool(
    jobs: int, prepare: Callable[[], object] = tuple, *, abrupt: bool = False
) -> Iterator[ProcessPoolExecutor]:
    """After an error, running tasks finish; if ``abrupt``, their workers end at once.

    That suits only tasks with small results: the pool waits for ever for one that is half sent.
    """
    stop, sender = multiprocessing.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, initializer=_start, initargs=(stop, prepare))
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
