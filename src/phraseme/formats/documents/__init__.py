"""Documents: the text that a person would read, with the way back to its source."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from phraseme.corpus import Location, Mwe, Passage, Record, Sentence
from phraseme.errors import InputError
from phraseme.formats import blocks, plain
from phraseme.formats.blocks import Block
from phraseme.text.sentences import last_break
from phraseme.text.words import Splitter

Marks = tuple[Location, Sequence[Mwe]]
"""A sentence or a row, as far as a copy of its document needs it."""

_DOCUMENTS_IN_A_BLOCK = 5000
_first = itemgetter(0)


@dataclass(frozen=True, slots=True)
class Document:
    """A file, or one chapter, page, paragraph or cell of it. A blank line ends a sentence."""

    text: str
    location: Location
    record: Record | None = None
    offsets: tuple[Sequence[int], Sequence[int]] | None = None
    """Where each character starts and ends in the source. Without them, the text is the source."""
    landmarks: Sequence[tuple[int, Location]] = ()
    """The indices in the text at which a new line or cue begins."""
    start: int = 0
    """The index of the first character, in a piece of a longer document."""

    def piece(self, first: int, last: int) -> Document:
        begin, end = (bisect_right(self.landmarks, at, key=_first) for at in (first, last))
        return replace(
            self,
            text=self.text[first:last],
            offsets=self.offsets and (self.offsets[0][first:last], self.offsets[1][first:last]),
            landmarks=self.landmarks[max(begin - 1, 0) : end],
            start=first,
        )


def _pieces(document: Document, language: str, lines: bool) -> Iterator[Document]:
    """A long document in pieces of whole sentences. A record stays whole."""
    text, first, size = document.text, 0, blocks.BLOCK_CHARACTERS
    while len(text) - first > size and not document.record:
        window = text[first : first + size]
        if lines:
            last = text.find("\n", first + size) + 1 or len(text)
        else:
            last = first + (blocks.after_paragraph(window) or last_break(window, language))
        yield document.piece(first, last)
        first = last
    yield document.piece(first, len(text)) if first else document


def gather(
    documents: Iterable[Document], name: str, language: str, *, lines: bool
) -> Iterator[Block]:
    """Blocks of about the usual size."""
    held: list[Document] = []
    size = 0
    for document in documents:
        for piece in _pieces(document, language, lines):
            held.append(piece)
            size += len(piece.text)
            if 2 * size > blocks.BLOCK_CHARACTERS or len(held) == _DOCUMENTS_IN_A_BLOCK:
                yield Block("", name, documents=held)
                held, size = [], 0
    if held:
        yield Block("", name, documents=held)


def sentences(document: Document, splitter: Splitter, *, lines: bool) -> list[Sentence]:
    """A document's sentences, each with its place. A record gives one even if it has no words."""
    text, record, found = document.text, document.record, []
    origin = _origin(document.location)
    if record and len(text) > plain.MAX_LINE_CHARACTERS:
        raise InputError.at(
            *origin, f"a cell of more than {plain.MAX_LINE_CHARACTERS:,} characters"
        )
    for start, end in plain.spans(text, splitter.language, lines=lines):
        sentence = plain.split(text[start:end], document.start + start, origin, splitter)
        if sentence.forms:
            passage, location = sentence.passage, document.location
            if rank := bisect_right(document.landmarks, passage.start, key=_first):
                location = {**location, **document.landmarks[rank - 1][1]}
                origin = _origin(location)
            if document.offsets:
                passage = _in_source(passage, *document.offsets, document.start)
            found.append(Sentence(sentence.forms, passage, (), False, origin, location, record))
    if record and not found:
        return [Sentence((), Passage("", 0, ()), (), False, origin, document.location, record)]
    return found


def _origin(location: Location) -> tuple[str, int]:
    numbers = [value for value in location.values() if isinstance(value, int)]
    return str(location["file"]), numbers[0] if numbers else 1


def _in_source(passage: Passage, starts: Sequence[int], ends: Sequence[int], base: int) -> Passage:
    """The passage with its offsets counted into the source."""
    first, size = passage.start - base, len(passage.text)
    spans = [(starts[a - base], ends[b - base - 1]) for a, b in passage.spans]
    anchors = []
    if spans[-1][1] - spans[0][0] != size:
        own = [*starts[first : first + size], spans[-1][1]]
        anchors = [(own[i], i) for i in range(1, size + 1) if own[i] != own[i - 1] + 1]
    return Passage(passage.text, spans[0][0], spans, anchors)
