"""Reading corpora, text and documents as streams of sentences, by a table of readers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

from phraseme import files
from phraseme.corpus import Sentence
from phraseme.errors import InputError, UsageError, import_extra
from phraseme.files import StrPath
from phraseme.formats import (
    blocks,
    conllu,
    cupt,
    documents,
    jsonl,
    names,
    parsemetsv,
    plain,
    records,
)
from phraseme.formats.blocks import Block
from phraseme.formats.inputs import Input
from phraseme.text.words import Splitter

COLUMNAR = ("cupt", "conllu", "parsemetsv")
TABLES = ("csv", "tsv", "parquet", "xlsx")

_DOCUMENT_MODULES = {
    "srt": "documents.subtitles",
    "vtt": "documents.subtitles",
    "html": "documents.html",
    "markdown": "documents.markdown",
    "epub": "documents.epub",
    "docx": "documents.docx",
    "pdf": "documents.pdf",
    "csv": "tables.delimited",
    "tsv": "tables.delimited",
    "parquet": "tables.parquet",
    "xlsx": "tables.xlsx",
}
"""Each has ``read``, which yields documents; some have ``mark``, which copies one with its MWEs."""


@dataclass(frozen=True, slots=True)
class Source(Input):
    """One input and how to read it."""

    one_of_several: bool = False
    """Whether each sentence of text must say which file it is from."""

    def __post_init__(self) -> None:
        if self.stated_format not in (None, *READERS):
            raise UsageError(
                f"unknown input format {self.stated_format!r}; choose from {', '.join(READERS)}"
            )

    @property
    def format(self) -> str:
        told = self.stated_format or names.told_by(self.path)
        return told if told in READERS else "text"

    @property
    def companion(self) -> Path | None:
        """The file that holds the lemmas and syntax of a parsemetsv file."""
        if self.format != "parsemetsv" or self.path == "-" or self.content is not None:
            return None
        stem = files.bare(self.path).stem
        found = files.find(Path(self.path).parent, f"{stem}.conllu", f"{stem}.CONLLU")
        return None if found == Path(self.path) else found

    def check(self) -> None:
        """Refuse what the name alone shows to be unreadable."""
        if not self.stated_format and names.is_foreign(told := names.told_by(self.path)):
            raise InputError(
                f"{self.name}: phraseme does not read .{told} files; "
                f"it reads {', '.join(READERS)}, and --from names a format"
            )

    def blocks(self, language: str) -> Iterator[Block]:
        self.check()
        return READERS[self.format].cut(self, language)

    def parse(self, block: Block, splitter: Splitter) -> list[Sentence]:
        """A block's sentences. A record with no words gives one with none, to keep its place."""
        sentences = READERS[self.format].parse(self, block, splitter)
        if self.one_of_several and self.format not in COLUMNAR:
            return [
                replace(s, location=s.location or {"file": s.origin[0], "line": s.origin[1]})
                for s in sentences
            ]
        return sentences

    def sentences(self, splitter: Splitter) -> Iterator[Sentence]:
        """The sentences that have words."""
        found = (s for block in self.blocks(splitter.language) for s in self.parse(block, splitter))
        return records.with_words(found) if self.format in (*TABLES, "jsonl") else found


@dataclass(frozen=True, slots=True)
class Reader:
    cut: Callable[[Source, str], Iterator[Block]]
    """Blocks of whole sentences, given the language. This runs in the one process that reads."""
    parse: Callable[[Source, Block, Splitter], list[Sentence]]
    """One block, in any process."""


def document_module(format: str) -> ModuleType:
    """Imported when first needed, so that plain text loads none of the libraries."""
    return import_extra(f"{__name__}.{_DOCUMENT_MODULES[format]}", "documents")


def _cut_rows(source: Source, language: str) -> Iterator[Block]:
    found = blocks.cut(
        source.open_text(), source.name, blocks.after_blank_line, at_pause=blocks.after_paragraph
    )
    if source.format != "parsemetsv":
        return cupt.carry_header(found)
    if companion := source.companion:
        parses = Source(companion, encoding=source.encoding).blocks(language)
        return parsemetsv.pair(found, parses, str(companion))
    return found


def _cut_text(source: Source, language: str) -> Iterator[Block]:
    stream = source.open_text(keep_newlines=True)
    for block in plain.cut(stream, source.name, language, lines=source.lines):
        if not source.stated_format and block.offset == 0:
            names.refuse_markup(block.text, block.name)
        yield block


def _cut_documents(source: Source, language: str) -> Iterator[Block]:
    found = document_module(source.format).read(source)
    return documents.gather(found, source.name, language, lines=source.lines)


def _parse_documents(source: Source, block: Block, splitter: Splitter) -> list[Sentence]:
    return [
        sentence
        for document in block.documents
        for sentence in documents.sentences(document, splitter, lines=source.lines)
    ]


READERS = {
    "cupt": Reader(_cut_rows, lambda source, block, splitter: cupt.parse(block)),
    "conllu": Reader(_cut_rows, lambda source, block, splitter: conllu.parse(block)),
    "parsemetsv": Reader(_cut_rows, lambda source, block, splitter: parsemetsv.parse(block)),
    "jsonl": Reader(
        lambda source, language: blocks.cut(source.open_text(), source.name, blocks.after_line),
        lambda source, block, splitter: jsonl.parse(
            block, splitter, column=source.column, lines=source.lines
        ),
    ),
    "text": Reader(
        _cut_text, lambda source, block, splitter: plain.parse(block, splitter, lines=source.lines)
    ),
    **dict.fromkeys(_DOCUMENT_MODULES, Reader(_cut_documents, _parse_documents)),
}


def read(
    path: StrPath,
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    lines: bool = False,
    column: str | None = None,
    content: bytes | None = None,
) -> Iterator[Sentence]:
    """Stream the sentences of a file, whose extension tells its format unless ``format`` does.

    ``column`` names the text of a table or of JSON Lines. ``content`` is the file's bytes, if you
    have them; the path is then only a name. Plain text is split at spaces and punctuation;
    `Tagger.tag_file` splits it as a model expects.
    """
    return Source(path, format, encoding, lines, content, column).sentences(Splitter())
