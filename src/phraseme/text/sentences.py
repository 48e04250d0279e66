"""Finding where sentences begin and end."""

import re
from collections.abc import Iterator

import sentencex

from phraseme.corpus import Span

MAX_SENTENCE_CHARACTERS = 10_000
"""Running text with no sentence end is cut between words, which keeps memory flat."""

_NEWLINE = r"(?:\r\n?+|\n)"
_PARAGRAPH_BREAK = re.compile(rf"{_NEWLINE}[^\S\r\n]*+{_NEWLINE}|\u2029")
_ODD_SPACE = re.compile(r"[^\S ]|\ufeff")
_QUOTES_AND_BRACKETS = re.compile(r"[\"“”„«»‘’'()\[\]]")
_CLOSING = re.compile(r"""[\"”’'»)\]]+(?!\w)| »""")


def sentence_spans(text: str, language: str) -> list[Span]:
    """Spans that cover the sentences. A blank line ends one; a single line break is a space."""
    spans: list[Span] = []
    start = 0
    for end in [*(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)]:
        paragraph = text[start:end]
        # sentencex never ends a sentence inside quotes or brackets, so one stray mark would join
        # a page of them, and curly quotes would split otherwise than straight ones.
        masked = _QUOTES_AND_BRACKETS.sub(" ", _ODD_SPACE.sub(" ", paragraph))
        first = 0
        for boundary in sentencex.get_sentence_boundaries(language, masked)[:-1]:
            last = boundary["start_index"] + len(boundary["text"].rstrip())
            if closing := _CLOSING.match(paragraph, last):
                last = closing.end()
            if last > first:
                spans.append((start + first, start + last))
                first = last
        spans.append((start + first, end))
        start = end
    return [part for span in spans for part in _bounded(text, *span)]


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE_CHARACTERS:
        limit = start + MAX_SENTENCE_CHARACTERS
        space = max(text.rfind(" ", start, limit), text.rfind("\n", start, limit))
        yield start, (start := space + 1 or limit)
    yield start, end


def last_break(text: str, language: str) -> int:
    """Where to cut a text that goes on: after a sentence or, if it has none, after a word."""
    for tail in (5_000, len(text)):
        start = max(0, len(text) - tail)
        # The first span may start in mid-sentence, and the last is unfinished.
        if len(spans := sentence_spans(text[start:], language)) > 2:
            return start + spans[-2][0]
    return max(text.rfind(" "), text.rfind("\n")) + 1 or len(text)
