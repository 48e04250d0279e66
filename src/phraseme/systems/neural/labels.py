"""The papers' tag sequences. Neither can express every gap and overlap."""

from collections.abc import Sequence
from statistics import fmean

from phraseme.corpus import Mwe

NONE = "_"
CONT = "CONT"
OUTSIDE = "O"


def cont_labels(mwes: Sequence[Mwe], length: int) -> list[str]:
    """MUMULS: the category on the first word, CONT on the others. A shared word keeps the first."""
    labels = [NONE] * length
    for mwe in mwes:
        for index in mwe.words:
            if labels[index] == NONE:
                labels[index] = mwe.category if index == mwe.words[0] else CONT
    return labels


def cont_mwes(labels: Sequence[str], scores: Sequence[float]) -> list[Mwe]:
    """CONT joins the latest MWE at any distance; with none before it, it is dropped."""
    found: list[tuple[str, list[int]]] = []
    for index, label in enumerate(labels):
        if label not in (NONE, CONT):
            found.append((label, [index]))
        elif label == CONT and found:
            found[-1][1].append(index)
    return _scored(found, scores)


def bio_labels(mwes: Sequence[Mwe], length: int) -> list[str]:
    """``B-`` on the first word, ``I-`` on the others, ``o-`` in gaps; ``;`` joins a word's tags."""
    tags: list[list[str]] = [[] for _ in range(length)]
    for mwe in mwes:
        for index in mwe.words:
            tags[index].append(f"{'B' if index == mwe.words[0] else 'I'}-{mwe.category}")
    for mwe in mwes:
        for index in range(mwe.words[0], mwe.words[-1]):
            tags[index] = tags[index] or [f"o-{mwe.category}"]
    return [";".join(word) or OUTSIDE for word in tags]


def bio_mwes(labels: Sequence[str], scores: Sequence[float]) -> list[Mwe]:
    """``I-c`` joins the latest MWE of category c; with none before it, it is dropped."""
    found: list[tuple[str, list[int]]] = []
    latest: dict[str, list[int]] = {}
    for index, label in enumerate(labels):
        for tag in label.split(";"):
            role, _, category = tag.partition("-")
            if role == "B":
                latest[category] = [index]
                found.append((category, latest[category]))
            elif role == "I" and category in latest and latest[category][-1] != index:
                latest[category].append(index)
    return _scored(found, scores)


def _scored(found: Sequence[tuple[str, list[int]]], scores: Sequence[float]) -> list[Mwe]:
    """An MWE's score is the mean probability of its words' labels."""
    distinct = dict.fromkeys((category, tuple(words)) for category, words in found)
    return [
        Mwe(words, category, score=round(fmean(scores[i] for i in words), 4))
        for category, words in distinct
    ]


def categories_in(label: str) -> list[str]:
    """Those that a label of either scheme names."""
    if label in (NONE, CONT, OUTSIDE):
        return []
    return [tag[2:] if tag[:2] in ("B-", "I-", "o-") else tag for tag in label.split(";")]
