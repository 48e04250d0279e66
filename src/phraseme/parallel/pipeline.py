"""Running a task over files, block by block, in this process or in several."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Protocol

from phraseme.corpus import Sentence
from phraseme.errors import PhrasemeError
from phraseme.files import StrPath
from phraseme.formats import Source
from phraseme.formats.blocks import Block
from phraseme.lexicon.extraction import Extraction, write_lexicon
from phraseme.output import WRITERS, write_rendered
from phraseme.tagger import Tagger
from phraseme.text.words import Splitter


class Task(Protocol):
    @property
    def tagger(self) -> Tagger | None: ...

    @property
    def format(self) -> str: ...

    def work(self, sentences: Sequence[Sentence]) -> Any:
        """One block's result, in any process."""

    def finish(self, results: Iterable[Any], path: StrPath) -> None:
        """Write the results of all blocks, which come in order."""


@dataclass(frozen=True, slots=True)
class Tagging:
    """Tag and write; with no tagger, only convert."""

    tagger: Tagger | None
    format: str

    def work(self, sentences: Sequence[Sentence]) -> list[str]:
        tagged = self.tagger.stream(sentences) if self.tagger else sentences
        return list(map(WRITERS[self.format].render, tagged))

    def finish(self, results: Iterable[list[str]], path: StrPath) -> None:
        write_rendered(chain.from_iterable(results), path, self.format)


@dataclass(frozen=True, slots=True)
class Extracting:
    tagger: Tagger | None
    format: str

    def work(self, sentences: Sequence[Sentence]) -> Extraction:
        extraction = Extraction()
        extraction.add(sentences, self.tagger)
        return extraction

    def finish(self, results: Iterable[Extraction], path: StrPath) -> None:
        total = Extraction()
        for extraction in results:
            total.merge(extraction)
        write_lexicon(total.expressions(), path, self.format)


_PLAIN = Splitter()
_worker_task: Task


def _splitter(task: Task) -> Splitter:
    return task.tagger.splitter if task.tagger else _PLAIN


def _work(task: Task, source: Source, block: Block) -> tuple[Any, int]:
    sentences = source.parse(block, _splitter(task))
    return task.work(sentences), sum(len(sentence.forms) for sentence in sentences)


def _start_worker(task: Task) -> None:
    global _worker_task
    _worker_task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_parent()


def follow_parent() -> None:
    """End this worker when its parent is killed; it would otherwise wait for work for ever."""
    import multiprocessing
    import os
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work_in_worker(source: Source, block: Block) -> tuple[Any, int]:
    return _work(_worker_task, source, block)


def _in_processes(
    task: Task, blocks: Iterable[tuple[Source, Block]], jobs: int
) -> Iterator[tuple[Any, int]]:
    """Results in order, with only a few blocks in flight, so that memory stays flat."""
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(task,))
    pending: deque[Future[tuple[Any, int]]] = deque()
    try:
        for source, block in blocks:
            pending.append(pool.submit(_work_in_worker, source, block))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise PhrasemeError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def run(
    task: Task,
    sources: Iterable[Source],
    path: StrPath,
    *,
    jobs: int = 1,
    on_words: Callable[[int], None] = lambda words: None,
) -> None:
    """Run a task over all the sources into one output, which does not depend on ``jobs``."""
    language = _splitter(task).language
    blocks: Iterable[tuple[Source, Block]]
    blocks = ((source, block) for source in sources for block in source.blocks(language))
    # Reading ahead reports a missing file before any output, and spares short input the workers.
    first = list(islice(blocks, 1 + (jobs > 1)))
    blocks = chain(first, blocks)
    if len(first) > 1:
        done = _in_processes(task, blocks, jobs)
    else:
        done = (_work(task, source, block) for source, block in blocks)

    def results() -> Iterator[Any]:
        for result, words in done:
            on_words(words)
            yield result

    task.finish(results(), path)
