"""Plain text, as running prose or with one sentence a line."""

import re
from collections.abc import Iterator
from typing import IO

from phraseme.corpus import Sentence
from phraseme.formats import blocks
from phraseme.formats.blocks import Block
from phraseme.text.sentences import last_break, sentence_spans
from phraseme.text.words import Splitter

MAX_LINE_CHARACTERS = 2_000_000

_LINE = re.compile(r"[^\r\n]+")


def cut(stream: IO[str], name: str, language: str, *, lines: bool) -> Iterator[Block]:
    if lines:
        return blocks.cut(stream, name, _after_line, MAX_LINE_CHARACTERS)
    return blocks.cut(stream, name, lambda text: last_break(text, language))


def _after_line(text: str) -> int:
    return max(text.rfind("\n"), text.rfind("\r")) + 1


def parse(block: Block, splitter: Splitter, *, lines: bool) -> list[Sentence]:
    text = block.text
    if lines:
        spans = [found.span() for found in _LINE.finditer(text)]
    else:
        spans = sentence_spans(text, splitter.language)
    sentences = []
    line, counted = block.line, 0
    for start, end in spans:
        line, counted = line + text.count("\n", counted, start), start
        sentence = splitter.sentence(text[start:end], block.offset + start, (block.name, line))
        if sentence.forms:
            sentences.append(sentence)
    return sentences
