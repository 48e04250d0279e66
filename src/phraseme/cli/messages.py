"""Messages and progress, on standard error. Bars appear on a terminal only."""

import sys
import time
from typing import Any, Self

from phraseme.views.terminal import one_line

_PATIENCE = 1.0
"""Seconds before a bar appears."""


def say(message: str) -> None:
    if sys.stderr is not None:
        print(one_line(message), file=sys.stderr, flush=True)


class Meter:
    """Progress through stages, with the time left; or through words, with their rate."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._wanted = sys.stderr is not None and sys.stderr.isatty() and not quiet
        self._started = time.monotonic()
        self._words = 0
        self._bars: Any = None
        self._stage = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bars:
            self._bars.stop()

    def note(self, message: str) -> None:
        say(message)

    def advance(self, stage: str, done: int, total: int) -> None:
        self._show(stage, description=stage, completed=done, total=total)
        if done == total:
            self._stage = ""

    def add_words(self, words: int) -> None:
        self._words += words
        rate = self._words / max(time.monotonic() - self._started, 1e-9)
        self._show("words", description=f"{self._words:,} words, {rate:,.0f} a second")

    def _show(self, stage: str, **state: Any) -> None:
        if not self._wanted or time.monotonic() - self._started < _PATIENCE:
            return
        if self._bars is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bars = Progress(
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                speed_estimate_period=600,
            )
            self._bars.start()
        if stage != self._stage:
            for task in self._bars.task_ids:
                self._bars.remove_task(task)
            self._bars.add_task(stage, total=None)
            self._stage = stage
        self._bars.update(self._bars.task_ids[0], **state)
