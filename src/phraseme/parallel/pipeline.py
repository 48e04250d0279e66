"""Running a task over files, block by block, in this process or in several."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from phraseme import files, output
from phraseme.errors import PhrasemeError
from phraseme.files import StrPath
from phraseme.formats import Source
from phraseme.formats.blocks import Block
from phraseme.parallel.tasks import Task
from phraseme.text.words import Splitter

_Done = tuple[Any, int, bool]
"""A block's result, its number of words, and whether the input paused after it."""

_PLAIN = Splitter()
_worker_task: Task


def _splitter(task: Task) -> Splitter:
    return task.tagger.splitter if task.tagger else _PLAIN


def _work(task: Task, source: Source, block: Block) -> _Done:
    sentences = source.parse(block, _splitter(task))
    return task.work(sentences), sum(len(sentence.forms) for sentence in sentences), block.paused


def _take_task(task: Task) -> None:
    global _worker_task
    _worker_task = task


def _work_in_worker(source: Source, block: Block) -> _Done:
    return _work(_worker_task, source, block)


def _in_processes(task: Task, blocks: Iterable[tuple[Source, Block]], jobs: int) -> Iterator[_Done]:
    """Results in order, with only a few blocks in flight, so that memory stays flat."""
    from phraseme.parallel import workers

    pending: deque[Future[_Done]] = deque()
    try:
        with workers.pool(jobs, partial(_take_task, task)) as pool:
            for source, block in blocks:
                pending.append(pool.submit(_work_in_worker, replace(source, content=None), block))
                while len(pending) > (0 if block.paused else 2 * jobs):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    except BrokenExecutor as error:
        raise PhrasemeError(workers.KILLED) from error


def _results(task: Task, blocks: Iterator[tuple[Source, Block]], jobs: int) -> Iterator[_Done]:
    for source, block in blocks:
        # Reading ahead spares short input the workers.
        if ahead := list(islice(blocks, jobs > 1 and not block.paused)):
            yield from _in_processes(task, chain([(source, block)], ahead, blocks), jobs)
        else:
            yield _work(task, source, block)


def guard(
    task: Task,
    sources: Sequence[Source],
    path: StrPath,
    *,
    reads: Sequence[StrPath | None] = (),
    force: bool = False,
) -> None:
    """Refuse an output that would lose something. ``reads`` are a run's files beside its inputs."""
    on_disk = [source for source in sources if source.content is None]
    others = [*reads, *(source.companion for source in on_disk)]
    own = [s for s in on_disk if path != "-" and s.path != "-" and files.same(s.path, path)]
    lossless = (
        bool(own)
        and not force
        and not any(files.same(other, path) for other in others if other)
        and all(map(task.keeps, own))
        # Beside other inputs, a table would be written as a new one.
        and (len(sources) == 1 or task.format not in output.COPIES)
    )
    inputs = [source.path for source in on_disk]
    files.guard_output(path, reads=[*others, *inputs], force=force, lossless=lossless)


def run(
    task: Task,
    sources: Sequence[Source],
    path: StrPath,
    *,
    jobs: int = 1,
    on_words: Callable[[int], None] = lambda words: None,
    signature: str = "",
) -> None:
    """Run a task over all the sources into one output, which does not depend on ``jobs``.

    The caller has passed the output through `guard`. A ``signature`` goes on its receipt.
    """
    inputs = [source.path for source in sources if source.content is None]
    if task.on(sources) != task and inputs and files.is_stream(inputs[0]):
        # A copy reads its original twice.
        with files.open_bytes(inputs[0]) as stream:
            sources = [replace(sources[0], content=stream.read())]
    task, language = task.on(sources), _splitter(task).language
    blocks = ((source, block) for source in sources for block in source.blocks(language))
    # Reading ahead reports a missing file before any output.
    first = list(islice(blocks, 1))

    def results() -> Generator[Any]:
        for result, words, paused in _results(task, chain(first, blocks), jobs):
            on_words(words)
            yield result
            if paused and path == "-":
                sys.stdout.flush()

    receipt = output.receipt_for(path, inputs, tagged=task.tagger is not None)
    with closing(results()) as done:
        task.finish(done, path)
    if not files.is_stream(path):
        receipt = replace(receipt, signature=signature)
        files.leave_receipt(Path(path).resolve(), receipt, beside=bool(signature))
