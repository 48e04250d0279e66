"""What `tag`, `extract` and `convert` share: the inputs, and one output or many."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import typer

from phraseme import files
from phraseme.cli.messages import Meter, say
from phraseme.errors import UsageError
from phraseme.formats import COLUMNAR, TABLES, Source
from phraseme.output import format_of, is_terminal
from phraseme.parallel import folders, pipeline, shards
from phraseme.parallel.tasks import Task


@dataclass(frozen=True)
class Batch:
    names: Sequence[str]
    like: Source
    """How to read the inputs; with ``content``, the input itself."""
    output: str
    force: bool = False
    jobs: int | None = None
    cluster: str | None = None
    reads: Sequence[Path | None] = ()
    """The lexicon and the model, which the output must not replace."""

    @cached_property
    def sharded(self) -> bool:
        """Whether the output is a folder."""
        if files.is_stream(self.output):
            return False
        several = self.cluster or any(map(folders.is_collection, self.names))
        named_so = self.output.endswith(("/", os.sep)) or Path(self.output).is_dir()
        is_file = Path(self.output).suffix or Path(self.output).is_file()
        return named_so or bool(several and not is_file)

    @cached_property
    def sources(self) -> list[Source]:
        if self.like.content is not None and self.names:
            raise UsageError("give files or --text, not both")
        found = folders.expand(
            self.names, without=None if self.output == "-" else Path(self.output)
        )
        like = replace(self.like, one_of_several=len(found) > 1)
        return [replace(like, path="-" if str(p) == "-" else p) for p, _ in found] or [like]

    def format(self, stated: str | None) -> str:
        if told := format_of("-" if self.sharded else self.output, stated):
            return told
        if is_terminal(self.output):
            return "terminal"
        return "cupt" if all(source.format in COLUMNAR for source in self.sources) else "jsonl"

    def run(self, task: Task) -> None:
        jobs = 1 if task.tagger and task.tagger.model.system.uses_all_cores else self.jobs or 1
        if (self.cluster or self.sharded) and not (
            self.sharded and self.names and "-" not in self.names
        ):
            raise UsageError("--cluster, or a folder as output, needs input files and -o FOLDER/")
        if self.like.column and not any(s.format in (*TABLES, "jsonl") for s in self.sources):
            raise UsageError("--column is for tables and JSON Lines; name the format with --from")
        with Meter(quiet=self.output == "-") as meter:
            if self.sharded:
                self._run_shards(task, jobs, meter.add_words)
                return
            for source in self.sources:
                source.check()
            pipeline.guard(task, self.sources, self.output, reads=self.reads, force=self.force)
            try:
                pipeline.run(task, self.sources, self.output, jobs=jobs, on_words=meter.add_words)
            except BrokenPipeError:
                # The reader, such as `head`, has all that it wants.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def _run_shards(self, task: Task, jobs: int, on_words: Callable[[int], None]) -> None:
        counts: Counter[str] = Counter()
        outcomes = shards.run_shards(
            task,
            self.names,
            Path(self.output),
            like=self.like,
            jobs=jobs,
            cluster=self.cluster,
            reads=self.reads,
            force=self.force,
        )
        # Closing stops the workers, wherever Ctrl-C arrives.
        with closing(outcomes):
            for outcome in outcomes:
                on_words(outcome.words)
                state = "failed" if outcome.error else "skipped" if outcome.skipped else "written"
                counts[state] += 1
                if outcome.error:
                    say(f"phraseme: {outcome.error}")
        say(", ".join(f"{counts[state]} {state}" for state in ("written", "skipped", "failed")))
        if counts["failed"]:
            raise typer.Exit(1)
