"""One output for each of many files, made by local processes or by a Dask cluster."""

import glob
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import starmap
from pathlib import Path

from phraseme import files
from phraseme.errors import InputError, PhrasemeError, UsageError, describe, import_extra
from phraseme.formats import Source
from phraseme.parallel import pipeline
from phraseme.parallel.pipeline import Task

_EXTENSIONS = {"text": "txt", "brackets": "txt", "terminal": "txt"}
_HIDDEN = {"thumbs.db", "desktop.ini"}
"""What Windows leaves in folders. Names that start with a dot are never listed."""


@dataclass(frozen=True, slots=True)
class Outcome:
    source: Path
    words: int = 0
    skipped: bool = False
    error: str | None = None


def is_collection(name: str) -> bool:
    return Path(name).is_dir() or (not Path(name).exists() and glob.escape(name) != name)


def expand(names: Iterable[str], *, without: Path | None = None) -> list[tuple[Path, Path]]:
    """The files that some files, folders and globs stand for, each with its name in the output."""
    found = []
    for name in names:
        if not is_collection(name):
            found.append((Path(name), Path(Path(name).name)))
            continue
        root = Path(name)
        while not root.is_dir():
            root = root.parent
        # An output folder inside the input folder is no input.
        skipped = (
            without if without and not root.resolve().is_relative_to(without.resolve()) else None
        )
        pattern = glob.escape(name) + "/**" if root == Path(name) else name
        paths = sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
        companions = {
            files.bare(p).with_suffix("") for p in paths if files.extension(p) == "parsemetsv"
        }
        paths = [
            path
            for path in paths
            if path.is_file()
            and path.name.lower() not in _HIDDEN
            and not (skipped and path.resolve().is_relative_to(skipped.resolve()))
            and not (
                files.extension(path) == "conllu" and files.bare(path).with_suffix("") in companions
            )
        ]
        if not paths:
            raise InputError(f"{name}: no files found")
        found += [(path, path.relative_to(root)) for path in paths]
    return found


def _signature(task: Task, source: Source, model: str) -> str:
    """Changes with the input, the model, or any option."""
    digest = hashlib.sha256(
        repr((type(task), task.format, replace(source, path=""), model)).encode()
    )
    for path in filter(None, (source.path, source.companion)):
        digest.update(files.digest(Path(path)).encode())
    return digest.hexdigest()


def _run_shard(task: Task, source: Source, target: Path, model: str) -> Outcome:
    path = Path(source.path)
    try:
        signature = _signature(task, source, model)
        if files.receipt_of(target) == signature:
            return Outcome(path, skipped=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        counts: list[int] = []
        pipeline.run(task, [source], target, on_words=counts.append)
        files.leave_receipt(target, signature, beside=True)
    except (PhrasemeError, OSError) as error:
        return Outcome(path, error=describe(error))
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
) -> Iterator[Outcome]:
    """Run a task on each file, read as ``like`` says, and yield the outcomes as they come.

    An output appears whole or not at all. One that a run with the same input, model and options
    has finished is skipped. A cluster's workers must see the files under the same paths.
    """
    shards = expand(names, without=folder)
    suffix = "." + _EXTENSIONS.get(task.format, task.format)
    targets = [
        folder.resolve() / files.bare(name).parent / (_stem(name) + suffix) for _, name in shards
    ]
    taken = Counter([*targets, *{path.resolve() for path, _ in shards}])
    if clash := next((target for target in targets if taken[target] > 1), None):
        raise UsageError(f"{clash} would be written twice, or over an input; choose other files")
    # Asking for the language refuses a model of several here, and not once for each shard.
    model = task.tagger.language + task.tagger.fingerprint() if task.tagger else ""
    work = [
        (task, replace(like, path=path.absolute()), target, model)
        for (path, _), target in zip(shards, targets, strict=True)
    ]
    if jobs == 1 and not cluster:
        # A worker is sent the whole model with each shard, which for a neural one is slow.
        yield from starmap(_run_shard, work)
        return
    executor: AbstractContextManager[Executor]
    if cluster:
        executor = import_extra("phraseme.integrations.dask", "dask").executor(cluster)
    else:
        executor = ProcessPoolExecutor(jobs, initializer=pipeline.follow_parent)
    with executor as pool:
        futures = {pool.submit(_run_shard, *shard): Path(shard[1].path) for shard in work}
        try:
            for future in as_completed(futures):
                if error := future.exception():
                    yield Outcome(futures[future], error=f"{futures[future]}: {error!r}")
                else:
                    yield future.result()
        finally:
            for future in futures:
                future.cancel()


def _stem(name: Path) -> str:
    """Numbered endings, as in part.001, are what tells shards apart."""
    bare = files.bare(name)
    return bare.stem if bare.suffix[1:].isalpha() and len(bare.suffix) > 3 else bare.name
