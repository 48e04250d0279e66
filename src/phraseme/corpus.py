"""Sentences and their multiword expressions: plain data that every other module shares."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]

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


class Word(NamedTuple):
    form: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence's text, where it starts in the input, and its words' offsets into that input."""

    text: str
    start: int
    spans: Sequence[Span]

    def quote(self, spans: Iterable[Span]) -> str:
        """The text of some words, each written token once, with a space where they stand apart."""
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

    @classmethod
    def from_words(cls, forms: Iterable[str], **columns: Sequence[str]) -> "Sentence":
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

    def column(self, name: str) -> Sequence[str] | None:
        """The cells of a CoNLL-U column, or None if it is absent or holds only ``_``."""
        cells = self.source.columns.get(name) if isinstance(self.source, Table) else None
        return cells if cells and (cells[0] != "_" or cells.count("_") < len(cells)) else None

    def lemmas(self, words: Iterable[int]) -> list[str]:
        """The lemmas that the file gives for some words, with forms where it gives none."""
        lemmas = self.column("LEMMA") or self.forms
        return [self.forms[i] if lemmas[i] == "_" else lemmas[i] for i in words]

    def with_mwes(self, mwes: Iterable[Mwe]) -> "Sentence":
        """This sentence with these MWEs in place of its own, each given its offsets and text."""
        placed = []
        if ordered := sorted(mwes, key=lambda mwe: mwe.words):
            passage = self.passage
            for mwe in ordered:
                spans = tuple([passage.spans[i] for i in mwe.words])
                lemma = mwe.lemma or " ".join(self.lemmas(mwe.words))
                text = passage.quote(spans)
                found = mwe.words, mwe.category, lemma, mwe.score, mwe.seen
                placed.append(Mwe(*found, spans, text, mwe.meaning, mwe.listed))
        return Sentence(self.forms, self.source, tuple(placed), True, self.origin)

    def _repr_html_(self) -> str:
        # The one import against the grain: notebooks look for this method by name.
        from phraseme.views.html import fragment

        return fragment([self])
