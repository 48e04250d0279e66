"""Plain text, as running prose or with one sentence a line."""

import re
from collections.abc import Iterator

from phraseme.corpus import Sentence, Span
from phraseme.errors import InputError
from phraseme.formats import blocks
from phraseme.formats.blocks import Block, Text
from phraseme.text.sentences import last_break, sentence_spans
from phraseme.text.words import Splitter

MAX_LINE_CHARACTERS = 2_000_000
MAX_SENTENCE_WORDS = 200_000

_LINE = re.compile(r"[^\r\n]+")
_SLICE = 20_000


def cut(stream: Text, name: str, language: str, *, lines: bool) -> Iterator[Block]:
    if lines:
        return blocks.cut(stream, name, blocks.after_any_line, MAX_LINE_CHARACTERS)
    return blocks.cut(
        stream, name, lambda text: last_break(text, language), at_pause=blocks.after_paragraph
    )


def spans(text: str, language: str, *, lines: bool) -> list[Span]:
    """Where the sentences are."""
    if lines:
        return [found.span() for found in _LINE.finditer(text)]
    return sentence_spans(text, language)


def split(text: str, start: int, origin: tuple[str, int], splitter: Splitter) -> Sentence:
    """The words of one sentence. One that is too long is refused before it fills the memory."""
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError.at(*origin, f"a sentence of more than {MAX_LINE_CHARACTERS:,} characters")
    if len(text) > MAX_SENTENCE_WORDS:
        words = 0
        for at in range(0, len(text), _SLICE):
            # The edge of a slice may cut a word in two.
            words += len(splitter.sentence(text[at : at + _SLICE]).forms) - 1
            if words > MAX_SENTENCE_WORDS:
                raise InputError.at(
                    *origin, f"a sentence of more than {MAX_SENTENCE_WORDS:,} words"
                )
    return splitter.sentence(text, start, origin)


def parse(block: Block, splitter: Splitter, *, lines: bool) -> list[Sentence]:
    text, sentences = block.text, []
    line, counted = block.line, 0
    for start, end in spans(text, splitter.language, lines=lines):
        sentence = text[start:end]
        start_of_words = end - len(sentence.lstrip())
        line, counted = line + text.count("\n", counted, start_of_words), start_of_words
        found = split(sentence, block.offset + start, (block.name, line), splitter)
        if found.forms:
            sentences.append(found)
    return sentences
