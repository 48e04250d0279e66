"""A batch of sentences as arrays, with one boundary word before, between and after them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from phraseme.arrays import Hashes, Ints, mix
from phraseme.corpus import Sentence
from phraseme.systems.fast.features.vocabulary import ATTRIBUTES, Vocabulary

PARSE_ATTRIBUTES = (
    "own",  # our lemma, where "lemma" is the file's
    "pos",
    "morphology",
    "relation",
    "headpos",
    "dependents",  # the relations of its dependents
    "markers",  # its determiners and adpositions
)
ROWS = {name: row for row, name in enumerate((*ATTRIBUTES, *PARSE_ATTRIBUTES))}

_FURTHEST = 30
_MARKERS = ("DET", "ADP", "PART", "SCONJ")


@dataclass(frozen=True, slots=True)
class Words:
    attributes: Hashes
    """(attributes, positions)."""
    starts: Ints
    """The position of each sentence's first word."""
    sentence: Ints
    """Each position's sentence, or -1 at a boundary."""
    opening: Ints
    closing: Ints
    """The stretch of its sentence in which each word may find the rest of a seen or listed MWE."""
    breaks: Ints
    """The number of punctuation marks up to and including each position."""
    heads: Ints | None
    """The position of each word's head, or 0; None where the columns are not used."""

    def __len__(self) -> int:
        return len(self.sentence)

    def __getitem__(self, attribute: str) -> Hashes:
        row: Hashes = self.attributes[ROWS[attribute]]
        return row

    @property
    def own_lemmas(self) -> Hashes:
        return self["lemma" if self.heads is None else "own"]


def arrange(
    sentences: Sequence[Sentence], vocabulary: Vocabulary, *, parsed: bool, names: bool
) -> Words:
    """``names`` lets capitals count. Otherwise case has no effect at all."""
    forms = [""]
    for sentence in sentences:
        forms += sentence.forms
        forms.append("")
    lengths = np.array([len(s.forms) + 1 for s in sentences], np.int64)
    starts = lengths.cumsum() - lengths + 1
    owners = np.concatenate([[-1], np.arange(len(sentences)).repeat(lengths)])
    owners[starts + lengths - 1] = -1
    attributes = np.empty((len(ROWS) if parsed else len(ATTRIBUTES), len(forms)), np.uint64)
    attributes[: len(ATTRIBUTES)] = vocabulary.attributes(forms)
    heads = _add_parse(attributes, sentences, starts, vocabulary) if parsed else None
    places = np.arange(len(forms))
    opening = np.maximum(starts[owners], places - _FURTHEST)
    closing = np.minimum((starts + lengths - 1)[owners], places + _FURTHEST + 1)
    words = Words(
        attributes,
        starts,
        owners,
        opening,
        closing,
        attributes[ROWS["punctuation"]].cumsum(dtype=np.int64),
        heads,
    )
    if names:
        _keep_telling_capitals(words, forms)
    else:
        words["capital"][:] = 0
    return words


def _keep_telling_capitals(words: Words, forms: Sequence[str]) -> None:
    """A capital tells nothing in a heading or in shouting, nor alone at the start."""
    capital = words["capital"]
    lower = np.frombuffer(bytes(map(str.islower, forms)), np.bool_) & (words["length"] > 1)
    has_lower = np.bincount(words.sentence[lower], minlength=len(words.starts) + 1) > 0
    capital *= has_lower[words.sentence]
    capital[words.starts] *= capital.take(words.starts + 1, mode="clip")


@lru_cache(1000)
def head_number(cell: str) -> int:
    return int(cell) if cell.isdecimal() and len(cell) < 9 else 0


def _add_parse(
    attributes: Hashes, sentences: Sequence[Sentence], starts: Ints, vocabulary: Vocabulary
) -> Ints:
    def cells(name: str) -> list[str]:
        column = ["_"]
        for sentence in sentences:
            column += sentence.column(name) or ["_"] * len(sentence.forms)
            column.append("_")
        return column

    def hashes(name: str) -> Hashes:
        return vocabulary.hash_cells(cells(name))

    numbers = np.fromiter(map(head_number, cells("HEAD")), np.int64, attributes.shape[1])
    lengths = np.diff(starts, append=attributes.shape[1])
    given = numbers[1:]
    # A head outside the sentence counts as none. Cycles do no harm: nothing follows a chain.
    inside = (given > 0) & (given < lengths.repeat(lengths))
    heads = np.concatenate([[0], np.where(inside, starts.repeat(lengths) + given - 1, 0)])
    lemmas, pos, relations = hashes("LEMMA"), hashes("UPOS"), hashes("DEPREL")
    attributes[ROWS["own"]] = attributes[ROWS["lemma"]]
    np.copyto(attributes[ROWS["lemma"]], lemmas, where=lemmas != vocabulary.hash_cells(["_"]))
    attributes[ROWS["pos"]], attributes[ROWS["relation"]] = pos, relations
    attributes[ROWS["morphology"]], attributes[ROWS["headpos"]] = hashes("FEATS"), pos[heads]
    attributes[ROWS["dependents"]] = attributes[ROWS["markers"]] = 0
    counted = (heads > 0) & (attributes[ROWS["punctuation"]] == 0)
    np.add.at(attributes[ROWS["dependents"]], heads[counted], relations[counted])
    counted &= (pos[:, None] == vocabulary.hash_cells(_MARKERS)).any(1)
    np.add.at(attributes[ROWS["markers"]], heads[counted], attributes[ROWS["lemma"]][counted])
    return heads


def tree_paths(words: Words, left: Ints, right: Ints) -> Hashes:
    """How two words are joined in the tree, with the relations on the way; 0 if they are far."""
    assert words.heads is not None
    up_left, up_right = words.heads[left], words.heads[right]
    ours, theirs = words["relation"][left], words["relation"][right]
    ways = [
        (up_right == left, theirs + np.uint64(1)),
        (up_left == right, ours + np.uint64(2)),
        (words.heads[up_right] == left, mix(theirs) + words["relation"][up_right]),
        (words.heads[up_left] == right, mix(ours) - words["relation"][up_left]),
        ((up_left == up_right) & (up_left > 0), mix(ours) + mix(mix(theirs))),
    ]
    paths = np.zeros(theirs.shape, np.uint64)
    for holds, path in reversed(ways):
        np.copyto(paths, path, where=holds)
    return paths
