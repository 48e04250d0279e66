"""What `tag`, `extract` and `convert` share: the model, the inputs, and one output or many."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import typer

from phraseme import models
from phraseme.cli.messages import Meter, say
from phraseme.errors import UsageError
from phraseme.formats import COLUMNAR, Source
from phraseme.output import format_of
from phraseme.parallel import pipeline, shards
from phraseme.parallel.pipeline import Task
from phraseme.tagger import Tagger, load


def open_tagger(lang: str | None, model: Path | None, jobs: int | None, **options: Any) -> Tagger:
    if jobs is not None:
        os.environ["OMP_NUM_THREADS"] = str(jobs)
        os.environ["TOKENIZERS_PARALLELISM"] = str(jobs > 1).lower()
    if model is not None:
        return load(model, lang=lang, **options)
    if lang is None:
        raise UsageError("choose a model with --lang or --model; `phraseme models` lists them")
    return load(models.folder_of(lang), **options)


@dataclass(frozen=True, slots=True)
class Plumbing:
    names: Sequence[str]
    like: Source
    """How to read the inputs; with ``content``, the input itself."""
    output: str
    jobs: int | None = None
    cluster: str | None = None

    @property
    def sharded(self) -> bool:
        """Whether the output is a folder."""
        if self.output == "-":
            return False
        several = any(map(shards.is_collection, self.names)) and not Path(self.output).suffix
        named_so = self.output.endswith(("/", os.sep)) or Path(self.output).is_dir()
        return bool(self.cluster) or named_so or several

    def sources(self) -> list[Source]:
        if self.like.content is not None and self.names:
            raise UsageError("give files or --text, not both")
        found = shards.expand(self.names, without=None if self.output == "-" else Path(self.output))
        paths = ["-" if str(path) == "-" else path for path, _ in found]
        return [replace(self.like, path=path) for path in paths] or [self.like]

    def format(self, stated: str | None) -> str:
        if told := format_of(self.output, stated):
            return told
        if self.output == "-" and sys.stdout.isatty():
            return "terminal"
        return "cupt" if all(source.format in COLUMNAR for source in self.sources()) else "jsonl"

    def run(self, task: Task) -> None:
        # A neural model spreads its work over the cores by itself.
        jobs = 1 if task.tagger and task.tagger.card.system != "fast" else self.jobs or 1
        if (self.cluster or self.sharded) and not (self.names and self.sharded):
            raise UsageError("--cluster, or a folder as output, needs input files and -o FOLDER")
        with Meter(quiet=self.output == "-") as meter:
            if self.sharded:
                self._run_shards(task, jobs, meter.add_words)
                return
            try:
                pipeline.run(task, self.sources(), self.output, jobs=jobs, on_words=meter.add_words)
            except BrokenPipeError:
                # The reader, such as `head`, has all that it wants.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _run_shards(self, task: Task, jobs: int, on_words: Callable[[int], None]) -> None:
        counts: Counter[str] = Counter()
        for outcome in shards.run_shards(
            task, self.names, Path(self.output), like=self.like, jobs=jobs, cluster=self.cluster
        ):
            on_words(outcome.words)
            counts["failed" if outcome.error else "skipped" if outcome.skipped else "written"] += 1
            if outcome.error:
                say(f"phraseme: {outcome.error}")
        say(", ".join(f"{counts[state]} {state}" for state in ("written", "skipped", "failed")))
        if counts["failed"]:
            raise typer.Exit(1)
