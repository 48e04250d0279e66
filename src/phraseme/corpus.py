"""Sentences and their multiword expressions: plain data that every other module shares."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple, overload

Span = tuple[int, int]

Location = Mapping[str, str | int]
"""A ``file``, and in it a ``line``, ``cue`` and ``time``, ``chapter``, ``page``, ``row``, …"""

REJECTED = "NotMWE"
"""The category with which annotators mark a candidate that they turned down."""


@dataclass(frozen=True, slots=True)
class Mwe:
    """A set of words in one sentence, with a category."""

    words: tuple[int, ...]
    """Word indices, counted from 0, in rising order."""
    category: str
    lemma: str = ""
    """The form that a dictionary lists."""
    score: float | None = None
    """The tagger's probability that this is an MWE; None for an annotation."""
    seen: bool | None = None
    """Whether the tagger's training corpus has this expression."""
    spans: tuple[Span, ...] = ()
    """The offsets of each word."""
    text: str = ""
    """The words as written, without the gaps."""
    meaning: str | None = None
    """A short English gloss, where a dictionary has one."""
    listed: bool = False
    """Whether the model's dictionary or the user's list has this expression."""

    @property
    def gap(self) -> int:
        """The number of other words between the first and the last."""
        return self.words[-1] - self.words[0] + 1 - len(self.words)

    def as_json(self) -> dict[str, Any]:
        return {
            "words": list(self.words),
            "spans": list(map(list, self.spans)),
            "text": self.text,
            "lemma": self.lemma,
            "category": self.category,
            "score": self.score,
            "seen": self.seen,
            "listed": self.listed,
            "meaning": self.meaning,
        }


class Word(NamedTuple):
    form: str
    start: int
    end: int


class Spans(Sequence[Span]):
    """Spans kept as one list of starts and ends, which spares each word a tuple."""

    __slots__ = ("_edges",)

    def __init__(self, edges: list[int]) -> None:
        self._edges = edges

    def __len__(self) -> int:
        return len(self._edges) // 2

    def __iter__(self) -> Iterator[Span]:
        edges = iter(self._edges)
        return zip(edges, edges, strict=True)

    @overload
    def __getitem__(self, at: int) -> Span: ...
    @overload
    def __getitem__(self, at: slice) -> list[Span]: ...
    def __getitem__(self, at: int | slice) -> Span | list[Span]:
        if isinstance(at, slice):
            return list(self)[at]
        return self._edges[2 * at], self._edges[2 * at + 1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spans | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence's text, where it starts in the input, and its words' offsets into that input."""

    text: str
    start: int
    spans: Sequence[Span]
    anchors: Sequence[tuple[int, int]] = ()
    """Where the input has markup that the text lacks: its offset after it, and the index in text.

    For ``<b>Give</b> up``, the text is "Give up", the start is 3 and the one anchor is (11, 4).
    """

    def index(self, offset: int) -> int:
        """The position in the text of an offset into the input."""
        rank = bisect_right(self.anchors, (offset, len(self.text)))
        source, index = self.anchors[rank - 1] if rank else (self.start, 0)
        limit = self.anchors[rank][1] if rank < len(self.anchors) else len(self.text)
        return min(index + offset - source, limit)

    def without_markup(self) -> Passage:
        if not self.anchors:
            return self
        return Passage(self.text, 0, [(self.index(a), self.index(b)) for a, b in self.spans])

    def quote(self, spans: Iterable[Span]) -> str:
        """The text of some words, each written token once, with a space where they stand apart."""
        if self.anchors:
            indices = [(self.index(start), self.index(end)) for start, end in spans]
            return Passage(self.text, 0, ()).quote(indices)
        parts, reached = [], None
        for start, end in dict.fromkeys(spans):
            if reached is not None and start != reached:
                parts.append(" ")
            parts.append(self.text[start - self.start : end - self.start])
            reached = end
        return "".join(parts)


@dataclass(frozen=True, slots=True)
class Table:
    """A sentence's rows in a columnar file, kept so that writing it again loses nothing."""

    columns: Mapping[str, Sequence[str]]
    """The cells of the word rows, by column name."""
    others: Sequence[tuple[int, str | Mapping[str, str]]] = ()
    """Comments, ranges and empty nodes, each with the number of words before it."""
    header: tuple[str, ...] | None = None
    """The columns that a cupt file declared; None for the other formats."""

    def comment(self, *keys: str) -> str | None:
        """The value of the first comment ``# key = value`` or ``# key: value``."""
        for _, other in self.others:
            if isinstance(other, str):
                body = other[1:].lstrip()
                for key in keys:
                    rest = body[len(key) :].lstrip() if body.startswith(key) else ""
                    if rest[:1] in ("=", ":"):
                        return rest[1:].strip()
        return None

    def tokens(self) -> list[tuple[str, int, bool]]:
        """Each written token: its form, how many words it covers, and whether a space follows."""
        forms = self.columns["FORM"]
        misc = self.columns.get("MISC") or [""] * len(forms)
        tokens = [(f, 1, "SpaceAfter=No" not in m) for f, m in zip(forms, misc, strict=True)]
        reached = len(forms)
        for before, row in reversed(self.others):
            if not isinstance(row, str) and "-" in row["ID"]:
                last = int(row["ID"].partition("-")[2])
                if before < last <= reached:
                    space = "SpaceAfter=No" not in row.get("MISC", "") and tokens[last - 1][2]
                    tokens[before:last] = [(row["FORM"], last - before, space)]
                    reached = before
        return tokens

    def passage(self) -> Passage:
        """Find the words in the ``# text`` comment or, failing that, rebuild the text from them."""
        tokens = self.tokens()
        stated = self.comment("text", "sentence-text")
        passage = _align(stated, tokens) if stated else None
        if passage is None:
            text = "".join([form + " " if space else form for form, _, space in tokens])
            passage = _align(text.removesuffix(" ") if tokens[-1][2] else text, tokens)
        assert passage is not None
        return passage


def _align(text: str, tokens: Iterable[tuple[str, int, bool]]) -> Passage | None:
    spans: list[Span] = []
    end = 0
    for form, size, _ in tokens:
        start = text.find(form, end)
        if start < 0 or (start > end + 1 and not text[end:start].isspace()):
            return None
        end = start + len(form)
        spans.append((start, end))
        if size > 1:
            spans += spans[-1:] * (size - 1)
    return Passage(text, 0, spans)


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """A row of a table, or a line of JSON. The sentences of its text share this one object."""

    fields: Mapping[str, Any]
    """The user's own, the text among them."""
    column: str
    """The field that holds the text."""
    start: int = 0
    """The offset of the text's first character."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence's words and MWEs, with the raw text or the rows that they came from."""

    forms: Sequence[str]
    source: Passage | Table
    mwes: tuple[Mwe, ...] = ()
    annotated: bool = False
    """False for raw text and blind files, where having no MWEs says nothing."""
    origin: tuple[str, int] = ("<input>", 1)
    """The file and the line, for messages."""
    location: Location | None = None
    """Where in a document it starts, or in which of several files."""
    record: Record | None = None
    empties: tuple[Sequence[Sentence], Sequence[Sentence]] = ((), ())
    """The records with no words before and after it, which no tagger sees but a writer keeps."""

    @classmethod
    def from_words(cls, forms: Iterable[str], **columns: Sequence[str]) -> Sentence:
        """A sentence that is already split, with any CoNLL-U columns, as in ``lemma=[...]``."""
        cells = {"FORM": tuple(forms)} | {k.upper(): tuple(v) for k, v in columns.items()}
        if not cells["FORM"] or len({len(column) for column in cells.values()}) > 1:
            raise ValueError("a sentence needs a word, and each column one cell for each word")
        return cls(cells["FORM"], Table(cells))

    @property
    def passage(self) -> Passage:
        return self.source if isinstance(self.source, Passage) else self.source.passage()

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def start(self) -> int:
        return self.source.start if isinstance(self.source, Passage) else 0

    @property
    def words(self) -> list[Word]:
        return [Word(f, *span) for f, span in zip(self.forms, self.passage.spans, strict=True)]

    @property
    def place(self) -> str:
        """Where it is from, in words: ``film.srt, cue 12, 00:01:02`` or ``book.txt, line 3``."""
        location = self.location or {"file": self.origin[0], "line": self.origin[1]}
        named = (f"{v}" if k in ("file", "time") else f"{k} {v}" for k, v in location.items())
        return ", ".join(named)

    @property
    def fields(self) -> Mapping[str, Any]:
        """The cells of its row, or the user's own fields of its JSON record."""
        return self.record.fields if self.record else {}

    def column(self, name: str) -> Sequence[str] | None:
        """The cells of a CoNLL-U column, or None if it is absent or holds only ``_``."""
        cells = self.source.columns.get(name) if isinstance(self.source, Table) else None
        return cells if cells and (cells[0] != "_" or cells.count("_") < len(cells)) else None

    def lemmas(self, words: Iterable[int]) -> list[str]:
        """The lemmas that the file gives for some words, with forms where it gives none."""
        lemmas = self.column("LEMMA") or self.forms
        return [self.forms[i] if lemmas[i] == "_" else lemmas[i] for i in words]

    def with_mwes(self, mwes: Iterable[Mwe]) -> Sentence:
        """This sentence with these MWEs in place of its own, each given its offsets and text."""
        placed = []
        if ordered := sorted(mwes, key=attrgetter("words")):
            passage = self.passage
            for mwe in ordered:
                spans = tuple([passage.spans[i] for i in mwe.words])
                lemma = mwe.lemma or " ".join(self.lemmas(mwe.words))
                text = passage.quote(spans)
                found = mwe.words, mwe.category, lemma, mwe.score, mwe.seen
                placed.append(Mwe(*found, spans, text, mwe.meaning, mwe.listed))
        context = self.origin, self.location, self.record, self.empties
        return Sentence(self.forms, self.source, tuple(placed), True, *context)

    def without_markup(self) -> Sentence:
        """This sentence with offsets that index its text without a break, as a view needs them."""
        if not isinstance(self.source, Passage) or not self.source.anchors:
            return self
        plain = replace(self, source=self.source.without_markup())
        return plain.with_mwes(self.mwes) if self.mwes else plain

    def as_json(self) -> dict[str, Any]:
        """Lists, dictionaries, strings and numbers; ``mwes`` is None if it is not annotated."""
        passage = self.passage
        plain = {
            "text": passage.text,
            "start": passage.start,
            "words": [
                {"form": form, "start": start, "end": end}
                for form, (start, end) in zip(self.forms, passage.spans, strict=True)
            ],
            "mwes": [mwe.as_json() for mwe in self.mwes] if self.annotated or self.mwes else None,
        }
        if self.location:
            plain["place"] = dict(self.location)
        if passage.anchors:
            plain["anchors"] = list(map(list, passage.anchors))
        return plain

    def _repr_html_(self) -> str:
        # The one import against the grain: notebooks look for this method by name.
        from phraseme.views.html import fragment

        return fragment([self.without_markup()])
