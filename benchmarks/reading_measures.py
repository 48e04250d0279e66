"""The reading benchmark's measures. Each takes a tagger and gives it raw text, a sentence a line.

MWEs are compared by the letters that they cover, so that it does not matter how a corpus or a
model splits words.
"""

import csv
import lzma
import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import phraseme
from phraseme import Mwe, Sentence, Tagger
from scripts.ready.marked import read_marked

Letters = frozenset[int]

LABELS = Path(__file__).with_name("reading_labels")
NAME = "NAME"
LEAST_OVERLAP = 0.6


@dataclass(frozen=True, slots=True)
class Score:
    size: int
    """How many sentences, or drawn MWEs, were scored."""
    figures: dict[str, float | None]
    """By name, the row's main figure first; None where there was nothing to count."""
    errors: list[str] = field(default_factory=list, repr=False)


@dataclass(frozen=True, slots=True)
class Target:
    """One use of an idiom. The sentence's other words are unjudged."""

    text: str
    letters: Letters
    idiomatic: bool = True


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def read_lines(path: Path) -> dict[int, str]:
    """A file's sentences by number, from 1: the lines of raw text, or the sentences of a corpus."""
    if ".cupt" in path.suffixes:
        return {n: sentence.text for n, sentence in enumerate(phraseme.read(path), 1)}
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return {n: line.rstrip("\n") for n, line in enumerate(lines, 1)}


def read_labels(path: Path) -> list[dict[str, str]]:
    """The rows of a tab-separated file with a header, without its comments."""
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def sample[T](items: Iterable[T], limit: int | None, seed: int = 0) -> list[T]:
    """At most ``limit`` items, in their order. A smaller sample is part of a larger one."""
    items = list(items)
    order = list(range(len(items)))
    random.Random(seed).shuffle(order)
    return [items[i] for i in sorted(order[:limit])]


def letters(text: str, spans: Iterable[tuple[int, int]]) -> Letters:
    """The offsets of the letters and digits in some spans."""
    return frozenset(i for start, end in spans for i in range(start, end) if text[i].isalnum())


def overlap(one: Letters, other: Letters) -> float:
    return len(one & other) / (len(one | other) or 1)


def bracketed(text: str, marked: Collection[int]) -> str:
    """The text with [square brackets] around each run of marked characters."""
    parts = (
        "[" * (i - 1 not in marked) + char + "]" * (i + 1 not in marked) if i in marked else char
        for i, char in enumerate(text)
    )
    return "".join(parts).replace("] [", " ")


def find(tagger: Tagger, texts: Iterable[str]) -> Iterator[list[Mwe]]:
    """The MWEs of each line of text."""
    for sentences in tagger.tag_texts(texts, lines=True):
        yield [mwe for sentence in sentences for mwe in sentence.mwes]


def described(mwes: Iterable[Mwe]) -> str:
    return "; ".join(f"{mwe.lemma} ({mwe.category})" for mwe in mwes) or "nothing"


def score_corpus(
    tagger: Tagger,
    path: Path,
    limit: int | None = None,
    *,
    names: bool = False,
    complete: bool = True,
    unscored: Collection[str] = (),
) -> Score:
    """F, precision and recall, where a find is right if it has just the letters of an MWE.

    ``names`` says that the file marks names; otherwise the names that are found do not count.
    A file that is not ``complete`` marks only some MWEs, and gives recall alone. The file's MWEs of
    the categories in ``unscored`` are left out.
    """
    sentences = sample(phraseme.read(path), limit)
    texts = [sentence.text for sentence in sentences]
    unscored = {"NotMWE", *unscored}
    right = expected = predicted = 0
    errors = []
    for sentence, text, mwes in zip(sentences, texts, find(tagger, texts), strict=True):
        gold = {letters(text, m.spans): m for m in sentence.mwes if m.category not in unscored}
        found = {letters(text, m.spans): m for m in mwes if names or m.category != NAME}
        right += len(gold.keys() & found.keys())
        expected += len(gold)
        predicted += len(found)
        for kind, these, those in [("missed", gold, found), *[("false", found, gold)] * complete]:
            errors += [
                f"{kind}\t{described([mwe])}\t{bracketed(text, covered)}"
                for covered, mwe in these.items()
                if covered not in those
            ]
    figures = {"F": percent(2 * right, expected + predicted), "P": percent(right, predicted)}
    recall = {"R": percent(right, expected)}
    return Score(len(sentences), figures | recall if complete else recall, errors)


def read_targets(path: Path) -> Iterator[Target]:
    """The uses that a file's ``label`` comments call idiomatic or literal."""
    for sentence in phraseme.read(path):
        if (label := _comment(sentence, "label")) in ("idiomatic", "literal"):
            text, words = sentence.text, sentence.words
            ids = _comment(sentence, "target_ids").split(",")
            spans = [(word.start, word.end) for word in (words[int(i) - 1] for i in ids)]
            yield Target(text, letters(text, spans), label == "idiomatic")


def _comment(sentence: Sentence, key: str) -> str:
    return sentence.source.comment(key) or ""


def score_uses(tagger: Tagger, targets: Sequence[Target]) -> Score:
    """The share of idiomatic uses, and of literal ones, that some MWE matches.

    A match shares 60% of the letters that the MWE and the target cover together. "Balanced" is the
    mean of found and 100 − literal.
    """
    matched: dict[bool, list[bool]] = {True: [], False: []}
    errors = []
    for target, mwes in zip(targets, find(tagger, [t.text for t in targets]), strict=True):
        shares = [overlap(letters(target.text, mwe.spans), target.letters) for mwe in mwes]
        matches = max(shares, default=0) >= LEAST_OVERLAP
        matched[target.idiomatic].append(matches)
        if matches != target.idiomatic:
            near = described(mwe for mwe, share in zip(mwes, shares, strict=True) if share)
            kind = "literal" if matches else "missed"
            errors.append(f"{kind}\tfound {near}\t{bracketed(target.text, target.letters)}")
    found, literal = (percent(sum(uses), len(uses)) for uses in matched.values())
    figures = {"found": found}
    if literal is not None:
        figures["literal"] = literal
        figures["balanced"] = None if found is None else (found + 100 - literal) / 2
    return Score(len(targets), figures, errors)


def score_targets(tagger: Tagger, path: Path, limit: int | None = None) -> Score:
    """`score_uses` on a corpus with one target idiom a sentence."""
    return score_uses(tagger, sample(read_targets(path), limit))


def score_marked(tagger: Tagger, path: Path, limit: int | None = None) -> Score:
    """`score_uses` on sentences in which square brackets mark one MWE."""
    targets = (
        Target(text, frozenset(i for i in marked if text[i].isalnum()))
        for _, text, marked in read_marked(path)
    )
    return score_uses(tagger, sample(targets, limit))
