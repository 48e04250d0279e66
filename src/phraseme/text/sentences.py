"""Finding where sentences begin and end."""

import re
from collections.abc import Iterator

import sentencex

from phraseme.corpus import Span
from phraseme.languages.profile import profile

MAX_SENTENCE_CHARACTERS = 10_000
"""Running text with no sentence end is cut between words, which keeps memory flat."""

_WINDOW = 4000
_LOOK_AHEAD = 100
_LONGEST_TITLE = 12
_NUMBER = re.compile(r"[\d.]*\d|[IVXLC]+")
# A search skips quickly to a match only if the pattern opens with a set of characters.
_PARAGRAPH_BREAK = re.compile(
    r"[\r\n\u2029](?:(?<=\u2029)|(?:(?<=\r)\n)?+[^\S\r\n]*+(?:\r\n?+|\n))"
)
_ODD_SPACE = re.compile(r"[^\S ]|\ufeff")
_QUOTES_AND_BRACKETS = "\"“”„«»‘’'()[]"
_CLOSING = re.compile(r"""[\"”’'»)\]]+(?!\w)| »""")


def sentence_spans(text: str, language: str) -> list[Span]:
    """Spans that cover the sentences. A blank line ends one; a single line break is a space."""
    spans: list[Span] = []
    start = 0
    for end in [*(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)]:
        paragraph = text[start:end]
        # sentencex never ends a sentence inside quotes or brackets, so one stray mark would join
        # a page of them, and curly quotes would split otherwise than straight ones.
        masked = _masked(paragraph)
        first = 0
        for last in _ends(masked, language):
            if _goes_on(masked, last, language):
                continue
            if closing := _CLOSING.match(paragraph, last):
                last = closing.end()
            if last > first:
                spans.append((start + first, start + last))
                first = last
        spans.append((start + first, end))
        start = end
    return [part for span in spans for part in _bounded(text, *span)]


def _masked(paragraph: str) -> str:
    for mark in "\r\n" + _QUOTES_AND_BRACKETS:
        paragraph = paragraph.replace(mark, " ")
    return paragraph if paragraph.isprintable() else _ODD_SPACE.sub(" ", paragraph)


def _goes_on(paragraph: str, end: int, language: str) -> bool:
    """Whether the full stop before ``end`` is that of a title or an ordinal."""
    if paragraph[end - 1 : end] != ".":
        return False
    own, word = (
        profile(language),
        paragraph[max(0, end - _LONGEST_TITLE) : end - 1].rpartition(" ")[2],
    )
    if own.dotted_ordinals and _NUMBER.fullmatch(word):
        return paragraph[end : end + 4].lstrip()[:1].islower()
    return word in own.abbreviations


def _ends(paragraph: str, language: str) -> Iterator[int]:
    """Where each sentence but the last ends.

    For some languages, sentencex takes time quadratic in the length, so it gets a window at a time.
    """
    start = 0
    while True:
        found = sentencex.get_sentence_boundaries(language, paragraph[start : start + _WINDOW])
        ends = [start + each["start_index"] + len(each["text"].rstrip()) for each in found[:-1]]
        if start + _WINDOW >= len(paragraph):
            yield from ends
            return
        settled = start + _WINDOW - _LOOK_AHEAD
        ends = [end for end in ends if end < settled]
        yield from ends
        start = ends[-1] if ends and ends[-1] > start else settled - _LOOK_AHEAD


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
