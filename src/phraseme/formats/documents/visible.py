"""Collecting the visible text of marked-up source, and marking words in that source."""

import html
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from phraseme.corpus import Location, Span
from phraseme.formats.documents import Document

_REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});?")
_NEWLINE = re.compile(r"\r\n?|\n")
_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_BETWEEN_TAGS = re.compile(r"<[^<>]*>|(\S[^<]*)")


class VisibleText:
    """Text that grows from left to right, with the source offsets of each character."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.landmarks: list[tuple[int, Location]] = []
        self._parts: list[str] = []
        self._starts, self._ends = array("i"), array("i")
        self._separator = ""

    def __len__(self) -> int:
        return len(self._starts)

    def separate(self, separator: str) -> None:
        """Ask for a space, a line break or a blank line before the next word. The widest wins."""
        self._separator = max(self._separator, separator, key=lambda s: (s.count("\n"), len(s)))

    def line_break(self) -> None:
        """Two in a row make a blank line."""
        self.separate("\n\n" if "\n" in self._separator else "\n")

    def add(self, start: int, end: int, *, references: bool = False) -> None:
        """A stretch of the source, in which a run of spaces is one; ``&amp;`` may stand for &."""
        for space in _SPACES.finditer(self.source, start, end):
            self._add_line(start, space.start(), references)
            self.separate(" ")
            start = space.end()
        self._add_line(start, end, references)

    def _add_line(self, start: int, end: int, references: bool) -> None:
        for found in _REFERENCE.finditer(self.source, start, end) if references else ():
            if (character := html.unescape(found[0])) != found[0]:
                self._copy(start, found.start())
                self.add_character(character, *found.span())
                start = found.end()
        self._copy(start, end)

    def add_character(self, character: str, start: int, end: int) -> None:
        """One that the source spells otherwise."""
        if not character.strip(" \t\r\n"):
            self.separate(" " * bool(character))
            return
        self._flush()
        self._parts.append(character)
        # A few references stand for two code points.
        inner = [min(start + i, end) for i in range(1, len(character))]
        self._starts.extend([start, *inner])
        self._ends.extend([*inner, end])

    def _copy(self, start: int, end: int) -> None:
        text = self.source[start:end]
        if text.startswith(" "):
            self.separate(" ")
            start += 1
        if words := text.strip(" "):
            self._flush()
            self._parts.append(words)
            self._starts.extend(range(start, start + len(words)))
            self._ends.extend(range(start + 1, start + len(words) + 1))
        if text.endswith(" "):
            self.separate(" ")

    def _flush(self) -> None:
        if self._separator and self._parts:
            self._parts.append(self._separator)
            place = [self._ends[-1]] * len(self._separator)
            self._starts.extend(place)
            self._ends.extend(place)
        self._separator = ""

    def mark_lines(self) -> None:
        """Make a landmark of each line of the source that has text."""
        index, line, counted, source = 0, 1, 0, self.source
        while index < len(self):
            start = self._starts[index]
            line += len(_NEWLINE.findall(source, counted, start))
            self.landmarks.append((index, {"line": line}))
            if not (newline := _NEWLINE.search(source, start)):
                return
            index, counted = bisect_left(self._starts, newline.end()), start

    def document(self, location: Location) -> Document:
        offsets = self._starts, self._ends
        return Document("".join(self._parts), location, None, offsets, self.landmarks)


def stretches(source: str, spans: Iterable[Span]) -> list[Span]:
    """What to wrap in tags to mark some words: neighbours joined, and no tag crossed."""
    found: list[Span] = []
    for start, end in sorted(set(spans)):
        for piece in _BETWEEN_TAGS.finditer(source, start, end):
            if piece[1]:
                first, last = piece.span()
                if found and not source[found[-1][1] : first].strip(" "):
                    first = found.pop()[0]
                found.append((first, last))
    return found


def wrapped(source: str, wrappings: Sequence[tuple[Span, str, str]]) -> Iterator[str]:
    """The source with an opening and a closing around each span. The spans rise."""
    reached = 0
    for (start, end), opening, closing in wrappings:
        yield source[reached:start] + opening + source[start:end] + closing
        reached = end
    yield source[reached:]
