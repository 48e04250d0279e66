"""Precision on novels: draw what a model finds, label it, and tally the labels.

``--draw LANG --seed N`` prints a sheet. Replace each verdict ``?`` with one of `VERDICTS`, and keep
the first five columns as ``reading_labels/draw-LANG-N.tsv``, which adds the row ``draw-N``. A seed
gives every model the same sentences, so most labels outlast a change of model.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks.reading_measures import (
    Score,
    bracketed,
    find,
    letters,
    percent,
    read_labels,
    read_lines,
)
from phraseme import InputError, Mwe, Tagger

VERDICTS = {
    "ok": "a real MWE, with the right headword and category",
    "headword": "real, with a wrong headword",
    "category": "real, with a wrong category",
    "both": "real, with both wrong",
    "false": "no MWE",
}
UNLABELLED = "?"

_DRAWN = 100
_CONTEXT = 50


@dataclass(frozen=True, slots=True)
class Find:
    file: str
    line: int
    text: str
    mwe: Mwe

    def sheet_line(self, verdict: str) -> str:
        marked = bracketed(self.text, letters(self.text, self.mwe.spans))
        start = max(0, self.mwe.spans[0][0] - _CONTEXT)
        context = " ".join(marked[start : marked.rfind("]") + 1 + _CONTEXT].split())
        return (
            f"{self.file}\t{self.line}\t{self.mwe.lemma}\t{self.mwe.category}\t{verdict}\t{context}"
        )


def draw(tagger: Tagger, data: Path, lang: str, seed: int, limit: int | None = None) -> list[Find]:
    """The first 100 MWEs, or ``limit``, that are found in a language's shuffled novel sentences."""
    file = f"raw/{lang}/eltec.txt.xz"
    lines = list(read_lines(data / file).items())
    random.Random(seed).shuffle(lines)
    found = zip(lines, find(tagger, (text for _, text in lines)), strict=True)
    finds = (Find(file, line, text, mwe) for (line, text), mwes in found for mwe in mwes)
    return list(islice(finds, limit or _DRAWN))


def verdicts(finds: Iterable[Find], labels: Path) -> list[str]:
    """The stored verdict on each find. One on a real MWE lapses when its category changes."""
    stored = {}
    for row in read_labels(labels) if labels.exists() else ():
        if row["verdict"] not in (*VERDICTS, UNLABELLED):
            choices = ", ".join(VERDICTS)
            raise InputError(f"{labels}: unknown verdict {row['verdict']!r}; choose from {choices}")
        category = None if row["verdict"] == "false" else row["category"]
        stored[int(row["line"]), row["headword"], category] = row["verdict"]
    keys = ((found.line, found.mwe.lemma, found.mwe.category) for found in finds)
    return [stored.get(key) or stored.get((*key[:2], None), UNLABELLED) for key in keys]


def sheet(finds: list[Find], labels: Path) -> Iterator[str]:
    """The lines to label, with the verdicts that are stored already."""
    yield "# Model-labelled. " + "; ".join(f"{name}: {sense}" for name, sense in VERDICTS.items())
    yield "file\tline\theadword\tcategory\tverdict\tcontext"
    yield from map(Find.sheet_line, finds, verdicts(finds, labels), strict=True)


def score_draw(
    tagger: Tagger, data: Path, lang: str, seed: int, labels: Path, limit: int | None = None
) -> Score:
    """The share of labelled finds that are real, and of those with the right headword and category.

    The draw is made again with this tagger, and "unlabelled" is the share that has no verdict.
    """
    finds = draw(tagger, data, lang, seed, limit)
    given = verdicts(finds, labels)
    ok, headword, category, both, false = map(given.count, VERDICTS)
    real = ok + headword + category + both
    figures = {
        "real": percent(real, real + false),
        "headword": percent(ok + category, real),
        "category": percent(ok + headword, real),
        "unlabelled": percent(given.count(UNLABELLED), len(given)),
    }
    errors = [f.sheet_line(v) for f, v in zip(finds, given, strict=True) if v != "ok"]
    return Score(len(finds), figures, errors)
