"""Headwords of real sentences, against labels that were made before any tagger had seen them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.reading_measures import (
    LABELS,
    NAME,
    Score,
    described,
    find,
    percent,
    read_labels,
    read_lines,
    sample,
)
from phraseme import Tagger

SOURCES = {
    "en": {"raw/en/eltec.txt.xz": 60, "raw/en/tatoeba.txt.xz": 50, "dimsum/tweets.cupt.xz": 40},
    **{
        lang: {f"raw/{lang}/eltec.txt.xz": 90, f"raw/{lang}/tatoeba.txt.xz": 60}
        for lang in ("de", "es", "fr")
    },
    "it": {
        "raw/it/eltec.txt.xz": 70,
        "raw/it/commonvoice.txt.xz": 40,
        "ud/Italian-TWITTIRO.cupt.xz": 40,
    },
}
"""How many sentences each file gives."""

_SLOTS = {
    "en": r"(?:someone|somebody|something)(?:'s)?|one's|sb|sth",
    "de": r"jemand(?:e[mns])?|etwas|jd[mns]?|etw",
    "es": r"(?:a )?alguien|algo",
    "fr": r"quelqu'un|quelque chose|qqn|qqch",
    "it": r"qualcuno|qualcosa|qlcu|qlco",
}


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    headwords: Sequence[Sequence[str]]
    """For each MWE of the sentence, the spellings that are right."""


def draw_sentences(data: Path, lang: str) -> Iterator[tuple[str, int, str]]:
    """The file, number and text of the sentences to label: a seeded draw, of 6 to 35 words."""
    for file, count in SOURCES[lang].items():
        lines = read_lines(data / file).items()
        for number, text in sample((x for x in lines if 6 <= len(x[1].split()) <= 35), count):
            yield file, number, text


def read_labelled(data: Path, lang: str) -> Iterator[Labelled]:
    texts = {file: read_lines(data / file) for file in SOURCES[lang]}
    for row in read_labels(LABELS / f"headwords-{lang}.tsv"):
        headwords = [mwe.split("|") for mwe in row["headwords"].split("; ") if mwe != "-"]
        yield Labelled(texts[row["file"]][int(row["line"])], headwords)


def comparable(headword: str, lang: str) -> str:
    """A headword without what dictionaries differ in: case, open slots, the apostrophe's shape."""
    plain = headword.lower().replace("’", "'")
    return " ".join(re.sub(rf"\b(?:{_SLOTS[lang]})\b\.?", "", plain).split()) or plain


def score_labelled(tagger: Tagger, sentences: Sequence[Labelled], lang: str) -> Score:
    """The share of expected headwords that come out, and the other finds but names."""
    expected = missed = others = 0
    errors = []
    for sentence, mwes in zip(sentences, find(tagger, [s.text for s in sentences]), strict=True):
        found = {comparable(mwe.lemma, lang) for mwe in mwes}
        right = {h[0]: {comparable(spelling, lang) for spelling in h} for h in sentence.headwords}
        accepted = set().union(*right.values())
        misses = [headword for headword, spellings in right.items() if not spellings & found]
        further = [
            m for m in mwes if m.category != NAME and comparable(m.lemma, lang) not in accepted
        ]
        expected += len(right)
        missed += len(misses)
        others += len(further)
        if misses or further:
            lost = "; ".join(misses) or "nothing"
            errors.append(f"missed {lost}\tothers {described(further)}\t{sentence.text}")
    figures = {
        "right": percent(expected - missed, expected),
        "others in 60 sentences": 60 * others / len(sentences),
    }
    return Score(len(sentences), figures, errors)


def score_headwords(tagger: Tagger, data: Path, lang: str, limit: int | None = None) -> Score:
    """`score_labelled` on a language's stored labels."""
    return score_labelled(tagger, sample(read_labelled(data, lang), limit), lang)
