"""From sentences to a lexicon. Memory follows the number of expressions, not of sentences."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import chain, groupby

import orjson

from phraseme import files
from phraseme.corpus import REJECTED, Mwe, Sentence
from phraseme.errors import InputError, UsageError
from phraseme.files import StrPath
from phraseme.lexicon.reading import FORMULA_STARTS
from phraseme.output import emit
from phraseme.tagger import Tagger
from phraseme.views.segments import gapped_text
from phraseme.views.terminal import one_line

LEXICON_FORMATS = ("csv", "tsv", "jsonl")

_MOST_VARIANTS = 50
_EXAMPLES = 3
_EXAMPLE_REACH = 200


@dataclass(frozen=True, slots=True)
class Expression:
    lemma: str
    category: str
    count: int
    variants: list[str]
    """As written, in lower case, most frequent first."""
    mean_score: float | None
    new: bool | None
    """Whether the model's training corpus lacks it; None without a model."""
    examples: list[str]


@dataclass(slots=True)
class _Uses:
    lemmas: Counter[str] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    variants: Counter[str] = field(default_factory=Counter)
    scored: int = 0
    score_sum: int = 0
    """In ten-thousandths, so that the order of adding does not matter."""
    seen: bool | None = None
    examples: list[str] = field(default_factory=list)

    def absorb(self, other: "_Uses") -> None:
        self.lemmas.update(other.lemmas)
        self.categories.update(other.categories)
        for variant, count in other.variants.items():
            if variant in self.variants or len(self.variants) < _MOST_VARIANTS:
                self.variants[variant] += count
        self.scored += other.scored
        self.score_sum += other.score_sum
        self.seen = self.seen if other.seen is None else self.seen or other.seen
        self.examples = list(dict.fromkeys(self.examples + other.examples))[:_EXAMPLES]


@dataclass(slots=True)
class Extraction:
    """A running count of expressions. Those with the same words in any order are one."""

    uses: dict[tuple[str, ...], _Uses] = field(default_factory=dict)

    def add(self, sentences: Iterable[Sentence], tagger: Tagger | None) -> None:
        """Count the MWEs of annotated sentences, and those that the tagger finds in the others."""
        for is_annotated, group in groupby(sentences, lambda sentence: sentence.annotated):
            if tagger is None and not is_annotated:
                cause = "no MWE annotation to extract; give --lang or --model to find MWEs"
                raise InputError.at(*next(group).origin, cause)
            for sentence in tagger.stream(group) if tagger and not is_annotated else group:
                for mwe in sentence.mwes:
                    if tagger and mwe.score is None:
                        headwords = tagger.model.headwords[tagger.language]
                        described = headwords.describe(
                            sentence, Mwe(mwe.words, mwe.category), tagger.splitter
                        )
                        mwe = replace(mwe, lemma=described.lemma, seen=described.seen)
                    if mwe.category != REJECTED:
                        self._count(sentence, mwe)

    def _count(self, sentence: Sentence, mwe: Mwe) -> None:
        passage = sentence.passage
        start = max(0, mwe.spans[0][0] - passage.start - _EXAMPLE_REACH)
        example = passage.text[start : mwe.spans[-1][1] - passage.start + _EXAMPLE_REACH]
        use = _Uses(
            Counter([mwe.lemma]),
            Counter([mwe.category]),
            Counter([gapped_text(passage, mwe).lower()]),
            mwe.score is not None,
            round(10_000 * (mwe.score or 0)),
            mwe.seen,
            [" ".join(example.split())],
        )
        self.uses.setdefault(tuple(sorted(mwe.lemma.lower().split())), _Uses()).absorb(use)

    def merge(self, other: "Extraction") -> None:
        for key, uses in other.uses.items():
            self.uses.setdefault(key, _Uses()).absorb(uses)

    def expressions(self) -> list[Expression]:
        found = [
            Expression(
                lemma=uses.lemmas.most_common(1)[0][0],
                category=uses.categories.most_common(1)[0][0],
                count=uses.lemmas.total(),
                variants=[variant for variant, _ in uses.variants.most_common()],
                mean_score=round(uses.score_sum / uses.scored / 10_000, 4) if uses.scored else None,
                new=None if uses.seen is None else not uses.seen,
                examples=uses.examples,
            )
            for uses in self.uses.values()
        ]
        return sorted(found, key=lambda expression: (-expression.count, expression.lemma))


def extract(sentences: Iterable[Sentence], tagger: Tagger | None = None) -> list[Expression]:
    """The expressions of some sentences, most frequent first. A tagger tags those not annotated."""
    extraction = Extraction()
    extraction.add(sentences, tagger)
    return extraction.expressions()


def lexicon_format(path: StrPath, stated: str | None) -> str:
    if stated not in (None, *LEXICON_FORMATS):
        raise UsageError(f"unknown format {stated!r}; choose from {', '.join(LEXICON_FORMATS)}")
    told = stated or files.extension(path)
    return told if told in LEXICON_FORMATS else "tsv"


def write_lexicon(
    expressions: Iterable[Expression], path: StrPath, format: str | None = None
) -> None:
    """Write CSV, TSV or JSON Lines that `--lexicon` reads back."""
    kind = lexicon_format(path, format)
    if kind == "jsonl":
        emit((orjson.dumps(asdict(e)).decode() + "\n" for e in expressions), path)
    else:
        # Without a byte-order mark, Excel reads a CSV file in the locale's encoding.
        mark = ["\ufeff"] * (kind == "csv" and path != "-")
        emit(chain(mark, _rows(expressions, "," if kind == "csv" else "\t")), path)


def _rows(expressions: Iterable[Expression], delimiter: str) -> Iterator[str]:
    names = [column.name for column in fields(Expression)]
    for row in chain([names], ([_cell(getattr(e, name)) for name in names] for e in expressions)):
        line = io.StringIO()
        # Quoting every cell keeps it whole in a spreadsheet that splits at semicolons.
        dialect = "unix" if delimiter == "," else "excel-tab"
        csv.writer(line, dialect, lineterminator="\n").writerow(row)
        yield line.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = " | ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = one_line(text).strip()
    return "'" + text if text.lstrip("'").startswith(FORMULA_STARTS) else text
