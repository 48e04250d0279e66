"""One output for each of many files, made by local processes or by a Dask cluster."""

import hashlib
import os
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import starmap
from pathlib import Path

from phraseme import files
from phraseme.errors import PhrasemeError, UsageError, describe, import_extra
from phraseme.files import StrPath
from phraseme.formats import Source
from phraseme.output import WRITERS
from phraseme.parallel import folders, pipeline
from phraseme.parallel.tasks import Task


@dataclass(frozen=True, slots=True)
class Outcome:
    source: Path
    words: int = 0
    skipped: bool = False
    error: str | None = None


_Shard = tuple[Task, Source, Path, str]
"""What to do, the input, the output, and the model's fingerprint."""


def _signature(task: Task, source: Source, model: str) -> str:
    """Changes with the input, the model, or any option. A pipe has none: it can be read once."""
    if files.is_stream(source.path):
        return ""
    digest = hashlib.sha256(repr((task, replace(source, path=""), model)).encode())
    for path in filter(None, (source.path, source.companion)):
        digest.update(files.digest(Path(path)).encode())
    return digest.hexdigest()


def _run_shard(task: Task, source: Source, target: Path, model: str) -> Outcome:
    path = Path(source.path)
    try:
        signature, receipt = _signature(task, source, model), files.receipt_of(target)
        if signature and receipt and receipt.signature == signature:
            return Outcome(path, skipped=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        counts: list[int] = []
        pipeline.run(task, [source], target, on_words=counts.append, signature=signature)
    except (PhrasemeError, OSError) as error:
        cause = describe(error)
        return Outcome(path, error=cause if str(path) in cause else f"{path}: {cause}")
    except Exception as error:
        return Outcome(path, error=f"{path}: {error!r}")
    return Outcome(path, sum(counts))


def run_shards(
    task: Task,
    names: Sequence[str],
    folder: Path,
    *,
    like: Source = Source(),  # noqa: B008
    jobs: int = 1,
    cluster: str | None = None,
    reads: Sequence[StrPath | None] = (),
    force: bool = False,
) -> Generator[Outcome]:
    """Run a task on each file, read as ``like`` says, and yield the outcomes as they come.

    An output appears whole or not at all. One that a run with the same input, model and options
    has finished is skipped. A cluster's workers must see the files under the same paths.
    """
    inputs = folders.expand(names, without=folder)
    suffix = "." + (WRITERS[task.format].extension if task.format in WRITERS else task.format)
    root = Path(os.path.realpath(folder))
    targets = [root / name.parent / (_stem(name) + suffix) for _, name in inputs]
    real = [Path(os.path.realpath(target)) for target in targets]
    taken = Counter([*real, *{Path(os.path.realpath(path)) for path, _ in inputs}])
    if clash := next((target for target in real if taken[target] > 1), None):
        raise UsageError(f"{clash} would be written twice, or over an input; choose other files")
    for target in targets:
        files.guard_output(target, reads=reads, force=force)
    # Asking for the language refuses a model of several here, and not once for each shard.
    model = task.tagger.language + task.tagger.fingerprint() if task.tagger else ""
    shards = [
        (task, replace(like, path=path.absolute() if cluster else path), target, model)
        for (path, _), target in zip(inputs, targets, strict=True)
    ]
    # Only this process can read its pipes. A worker is sent the whole model with each shard, which
    # for a neural one is slow.
    if (jobs == 1 and not cluster) or any(files.is_stream(path) for path, _ in inputs):
        yield from starmap(_run_shard, shards)
    else:
        yield from _in_workers(shards, jobs, cluster)


def _in_workers(shards: Sequence[_Shard], jobs: int, cluster: str | None) -> Iterator[Outcome]:
    from phraseme.parallel import workers

    executor: AbstractContextManager[Executor] = workers.pool(jobs, abrupt=True)
    if cluster:
        executor = import_extra("phraseme.integrations.dask", "dask").executor(cluster)
    futures = {}
    try:
        with executor as pool:
            futures = {pool.submit(_run_shard, *shard): shard for shard in shards}
            for future in as_completed(futures):
                path, error = Path(futures[future][1].path), future.exception()
                if isinstance(error, BrokenExecutor):
                    raise error
                yield Outcome(path, error=f"{path}: {error!r}") if error else future.result()
                del futures[future]
    except BrokenExecutor as error:
        raise PhrasemeError(f"{workers.KILLED}; a rerun does the files that are left") from error
    finally:
        for _, _, target, _ in futures.values():
            files.remove_drafts(target)


def _stem(name: Path) -> str:
    """Numbered endings, as in part.001, are what tells shards apart."""
    bare = files.bare(name)
    return bare.stem if bare.suffix[1:].isalpha() and len(bare.suffix) > 3 else bare.name
