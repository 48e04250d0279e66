"""Writing sentences in any format or view, or back into a copy of their document."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import chain, islice
from pathlib import Path
from typing import Any

from phraseme import files
from phraseme.corpus import Sentence
from phraseme.errors import UsageError
from phraseme.files import Receipt, StrPath
from phraseme.formats import (
    COLUMNAR,
    READERS,
    Source,
    conllu,
    cupt,
    document_module,
    jsonl,
    names,
    parsemetsv,
    records,
    rows,
    tokens,
)
from phraseme.formats.tables import delimited
from phraseme.text.words import Splitter
from phraseme.views import html, terminal


@dataclass(frozen=True, slots=True)
class Writer:
    render: Callable[[Sentence], str]
    """One sentence, in any process."""
    frame: Callable[[Iterable[str]], Iterator[str]] = iter
    """Whatever goes around and between the rendered sentences."""
    by_record: bool = False
    """Whether a row or JSON record gives exactly one line, however many sentences it has."""
    extension: str = "txt"


def _shown(sentence: Sentence, *, colour: bool) -> str:
    place = terminal.one_line(sentence.place) + ": " if sentence.location else ""
    colour = colour and not os.environ.get("NO_COLOR")
    return place + terminal.render(sentence.without_markup(), colour=colour)


def _html(sentence: Sentence) -> str:
    plain = sentence.without_markup()
    place = f' title="{escape(terminal.one_line(plain.place))}"' if plain.location else ""
    return html.marked(plain.passage, plain.mwes, data=place)


WRITERS = {
    "cupt": Writer(cupt.render, cupt.frame, extension="cupt"),
    "conllu": Writer(conllu.render, conllu.frame, extension="conllu"),
    "parsemetsv": Writer(parsemetsv.render, extension="parsemetsv"),
    "jsonl": Writer(jsonl.render, by_record=True, extension="jsonl"),
    "csv": Writer(delimited.render, partial(delimited.frame, delimiter=","), True, "csv"),
    "tsv": Writer(delimited.render, partial(delimited.frame, delimiter="\t"), True, "tsv"),
    "text": Writer(lambda sentence: " ".join(sentence.text.split()) + "\n"),
    "tokens": Writer(partial(tokens.render, lemmas=False), by_record=True),
    "lemma-tokens": Writer(partial(tokens.render, lemmas=True), by_record=True),
    "html": Writer(_html, html.page, extension="html"),
    "terminal": Writer(partial(_shown, colour=True)),
    "brackets": Writer(partial(_shown, colour=False)),
}

COPIES = ("csv", "tsv", "srt", "vtt", "parquet", "xlsx", "epub")
"""The formats in which one input is written again with its MWEs."""
FORMATS = tuple(dict.fromkeys((*WRITERS, *COPIES)))

_BINARY = ("parquet", "xlsx", "epub")
_LOSSLESS = (*COLUMNAR, "jsonl", "csv", "tsv", "parquet")
"""Those that keep all that a file of the same format had."""


def format_of(path: StrPath, stated: str | None) -> str | None:
    """The format that is stated, or else the one that the extension tells."""
    choices = ", ".join(FORMATS)
    if stated not in (None, *FORMATS):
        raise UsageError(f"unknown output format {stated!r}; choose from {choices}")
    told = stated or names.told_by(path)
    if told not in FORMATS and (told in READERS or names.is_foreign(told)):
        extension = files.extension(path)
        raise UsageError(f"{path}: phraseme does not write .{extension}; --to takes {choices}")
    if told in _BINARY and files.bare(path) != Path(path):
        raise UsageError(f"{path}: {told} is compressed already; leave out {Path(path).suffix}")
    return told if told in FORMATS else None


def original_of(sources: Sequence[Source], format: str) -> Source | None:
    """The input of which the output is a copy, if it is one."""
    if format in COPIES and [source.format for source in sources] == [format]:
        return sources[0]
    if format not in WRITERS:
        raise UsageError(f"{format} is written only as a copy of one {format} input")
    return None


def is_lossless(source: Source, format: str, *, tagging: bool) -> bool:
    """Whether a file keeps all that it has, if it is rewritten in place."""
    if source.format != format or format not in _LOSSLESS:
        return False
    if not tagging or format in COPIES or (files.receipt_of(source.path) or Receipt()).tagged:
        return True
    return not any(sentence.mwes for sentence in source.sentences(Splitter()))


def receipt_for(path: StrPath, inputs: Sequence[StrPath], *, tagged: bool) -> Receipt:
    """For an output that is about to be written."""
    target = Path(os.path.realpath(path))
    if any(files.same(each, path) for each in inputs):
        return Receipt(source=target.name, tagged=tagged)
    for each in inputs:
        # On Windows, no relative path leads to another drive.
        with suppress(ValueError):
            if not files.is_stream(each):
                source = os.path.relpath(os.path.realpath(each), target.parent)
                return Receipt(source=source, tagged=tagged)
    return Receipt(tagged=tagged)


def is_terminal(path: StrPath) -> bool:
    return path == "-" and sys.stdout is not None and sys.stdout.isatty()


def emit(parts: Iterable[str], path: StrPath, *, trusted: bool = False) -> None:
    """Write text. Unless it is ``trusted``, a terminal gets its control characters spelled out."""
    if is_terminal(path) and not trusted:
        parts = map(terminal.inert, parts)
    files.write_text(parts, path)


def render(sentences: Iterable[Sentence], format: str, original: Source | None) -> Iterator[Any]:
    """The share of writing that any process can do."""
    if original:
        return ((s.location, s.mwes) for s in records.merged(sentences) if s.mwes)
    writer = WRITERS[format]
    kept = records.merged(sentences) if writer.by_record else (s for s in sentences if s.forms)
    return map(writer.render, kept)


def write_rendered(
    rendered: Iterable[Any],
    path: StrPath,
    format: str,
    original: Source | None = None,
    language: str = "",
) -> None:
    if format == "html":
        emit(html.page(rendered, language), path)
    elif original is None:
        emit(WRITERS[format].frame(rendered), path, trusted=format == "terminal")
    elif not is_terminal(path):
        with files.writing(path) as stream:
            document_module(format).mark(original, rendered, stream)
    elif format in _BINARY:
        raise UsageError(f"a terminal cannot show {format}; name a file with -o")
    else:
        document_module(format).mark(original, rendered, held := io.BytesIO())
        emit([held.getvalue().decode()], path)


def write(
    sentences: Iterable[Sentence],
    path: StrPath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    force: bool = False,
) -> None:
    """Write sentences in the format that the extension or ``format`` tells.

    Those of one table, e-book or file of subtitles go into a copy of it, for which it is read again
    in ``encoding``. A file is replaced only once all is written, so it may be the one being read.
    ``force`` replaces even a person's work.
    """
    if (told := format_of(path, format)) is None:
        raise UsageError(f"{path}: the extension tells no format; give one of {', '.join(FORMATS)}")
    sentences = iter(sentences)
    first = list(islice(sentences, 1))
    sources = [
        Source(
            each.origin[0], encoding=encoding, column=each.record.column if each.record else None
        )
        for each in first
        if os.path.isfile(each.origin[0])  # noqa: PTH113
    ]
    original, reads = original_of(sources, told), [source.path for source in sources]
    own = [source for source in sources if files.same(source.path, path)]
    lossless = any(is_lossless(source, told, tagging=False) for source in own)
    files.guard_output(path, reads=reads, force=force, lossless=lossless)
    tagged = False

    def checked(sentence: Sentence) -> Sentence:
        nonlocal tagged
        if original and sentence.origin[0] != original.path:
            raise UsageError(
                f"a copy of {original.path} cannot hold a sentence of {sentence.place}"
            )
        if own and not tagged and (tagged := _is_tagged(sentence)):
            lossless = is_lossless(own[0], told, tagging=True)
            files.guard_output(path, reads=reads, force=force, lossless=lossless)
        return sentence

    rendered = render(map(checked, records.with_empties(chain(first, sentences))), told, original)
    write_rendered(rendered, path, told, original)
    if own:
        files.leave_receipt(Path(path).resolve(), receipt_for(path, reads, tagged=tagged))


def _is_tagged(sentence: Sentence) -> bool:
    """Whether a model has found MWEs in it, or found none where its rows have some."""
    if sentence.mwes:
        return any(mwe.score is not None for mwe in sentence.mwes)
    return any(cell not in "*_" for cell in sentence.column(rows.MWE) or ())
