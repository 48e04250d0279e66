"""Reading corpora and text as streams of sentences."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from phraseme import files
from phraseme.corpus import Sentence
from phraseme.errors import InputError, UsageError
from phraseme.files import StrPath
from phraseme.formats import blocks, conllu, cupt, jsonl, parsemetsv, plain
from phraseme.formats.blocks import Block
from phraseme.text.words import Splitter

COLUMNAR = ("cupt", "conllu", "parsemetsv")
FORMATS = (*COLUMNAR, "jsonl", "text")

_NOT_TEXT = re.compile(
    r'\ufeff?(# (global\.columns|sent_id|source_sent_id) =|\{"text":|1(\t[^\t\n]+){9})'
)


@dataclass(frozen=True, slots=True)
class Source:
    """One input and how to read it."""

    path: StrPath = "-"
    stated_format: str | None = None
    encoding: str = "utf-8"
    lines: bool = False
    content: str | None = field(default=None, repr=False)
    """The input itself, in place of the file's."""

    def __post_init__(self) -> None:
        if self.stated_format not in (None, *FORMATS):
            raise UsageError(
                f"unknown input format {self.stated_format!r}; choose from {', '.join(FORMATS)}"
            )

    @property
    def format(self) -> str:
        told = self.stated_format or files.extension(self.path)
        return told if told in FORMATS else "text"

    @property
    def companion(self) -> Path | None:
        """The file that holds the lemmas and syntax of a parsemetsv file."""
        if self.format != "parsemetsv" or self.path == "-":
            return None
        stem = files.bare(self.path).stem
        found = files.find(Path(self.path).parent, f"{stem}.conllu", f"{stem}.CONLLU")
        return None if found == Path(self.path) else found

    def blocks(self, language: str) -> Iterator[Block]:
        name, is_text = blocks.name_of(self.path), self.format == "text"
        if self.content is None:
            stream = blocks.open_text(self.path, self.encoding, keep_newlines=is_text)
        else:
            name, stream = "<text>", io.StringIO(self.content, newline="" if is_text else None)
        if is_text:
            return plain.cut(stream, name, language, lines=self.lines)
        if self.format == "jsonl":
            return blocks.cut(stream, name, blocks.after_line)
        records = blocks.cut(stream, name, blocks.after_blank_line)
        if self.format != "parsemetsv":
            return cupt.carry_header(records)
        if companion := self.companion:
            parses = Source(companion, encoding=self.encoding).blocks(language)
            return parsemetsv.pair(records, parses, str(companion))
        return records

    def parse(self, block: Block, splitter: Splitter) -> list[Sentence]:
        match self.format:
            case "cupt":
                return cupt.parse(block)
            case "conllu":
                return conllu.parse(block)
            case "parsemetsv":
                return parsemetsv.parse(block)
            case "jsonl":
                return jsonl.parse(block, splitter.sentence)
            case _:
                if not self.stated_format and block.offset == 0 and _NOT_TEXT.match(block.text):
                    cause = "this is a corpus, not text; name its format with --from"
                    raise InputError.at(block.name, 1, cause)
                return plain.parse(block, splitter, lines=self.lines)

    def sentences(self, splitter: Splitter) -> Iterator[Sentence]:
        for block in self.blocks(splitter.language):
            yield from self.parse(block, splitter)


def read(
    path: StrPath, format: str | None = None, *, encoding: str = "utf-8", lines: bool = False
) -> Iterator[Sentence]:
    """Stream the sentences of a file, whose extension tells its format unless ``format`` does.

    Plain text is split at spaces and punctuation; `Tagger.tag_file` splits it as a model expects.
    """
    return Source(path, format, encoding, lines).sentences(Splitter())
