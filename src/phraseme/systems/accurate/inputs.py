"""What the link model reads beside its encoder: attributes of words, and of pairs of words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from phraseme.arrays import Ints, hash_text
from phraseme.corpus import Sentence, Table
from phraseme.systems import Corpora, usual_columns
from phraseme.systems.fast.features.words import head_number
from phraseme.text.lemmas import fold, regular

REACH = 64
"""How far apart two linked words may be. Particles can end a long clause."""
STRETCH = 512
"""A longer sentence is read in overlapping stretches of this many words."""
KINSHIPS = 7
DISTANCES = 20
DISGUISE_LENGTH = 16

_COLUMNS = "LEMMA", "UPOS", "XPOS", "DEPREL", "HEAD"
_OWN_ATTRIBUTES = 6
_DISTANCE_CLASSES = np.searchsorted([*range(13), 15, 18, 22, 27, 34, 45], np.arange(REACH + 1))
_MOST_ATTRIBUTES = 50_000


class Stretch(NamedTuple):
    forms: Sequence[str]
    attributes: Ints
    """(words, attributes); 0 is an attribute that is absent or unknown."""
    heads: Ints
    """Each word's head, -1 if it is outside the stretch; empty without a parse."""
    relations: Ints

    def bare(self) -> Stretch:
        """As if the sentence had no columns."""
        attributes = self.attributes * (np.arange(self.attributes.shape[1]) < _OWN_ATTRIBUTES)
        return self._replace(attributes=attributes, heads=self.heads[:0])


class Batch(NamedTuple):
    """Stretches end to end: the arguments of the network's head, after the words' vectors."""

    attributes: Ints
    rightward: Ints
    """(steps, stretches): the word that is read at each step; a short stretch repeats its last."""
    leftward: Ints
    cells: Ints
    """(2, words): where each word is in the two arrays above, flattened."""
    pairs: Ints
    """(4, pairs): the first word, the second, their distance's class and their tie in the parse."""


@dataclass(frozen=True, slots=True)
class Inventory:
    attributes: dict[str, int]
    """By `disguised` name, so that a saved model does not spell out the names in its corpus."""
    relations: dict[str, int]
    categories: dict[str, int]
    """All three are numbered from 1."""
    languages: dict[str, list[str]]
    """The categories of each."""
    columns: dict[str, list[str]]
    """By language, those that are read. For any other language, all are."""

    @classmethod
    def learn(cls, corpora: Corpora, earlier: Inventory | None = None) -> Inventory:
        """What is in the earlier inventory keeps its number."""
        earlier = earlier or cls({}, {}, {}, {}, {})
        attributes: Counter[str] = Counter()
        relations: set[str] = set()
        columns = {language: usual_columns(own, _COLUMNS) for language, own in corpora.items()}
        for language, sentences in corpora.items():
            for sentence in sentences:
                sentence = _as_read(sentence, language, columns[language])
                attributes.update(t for row in _attributes(sentence, language) for t in row if t)
                relations.update(sentence.column("DEPREL") or ())
        frequent = [
            attribute for attribute, count in attributes.most_common(_MOST_ATTRIBUTES) if count >= 3
        ]
        languages = {
            language: sorted({mwe.category for sentence in sentences for mwe in sentence.mwes})
            for language, sentences in corpora.items()
        }
        return cls(
            _numbered(*earlier.attributes, *map(disguised, frequent)),
            _numbered(*earlier.relations, *sorted(relations)),
            _numbered(*earlier.categories, *chain(*languages.values())),
            languages,
            columns,
        )

    def categories_of(self, language: str) -> list[str]:
        """For a language that training did not have, those of all the others."""
        return self.languages.get(language) or sorted({*chain(*self.languages.values())})

    def stretches(self, sentence: Sentence, language: str) -> Iterator[tuple[int, Stretch]]:
        """Each with its start. Any two words within reach of each other share one."""
        sentence = _as_read(sentence, language, self.columns.get(language, _COLUMNS))
        attributes = np.array(
            [
                [self.attributes.get(disguised(t), 0) for t in r]
                for r in _attributes(sentence, language)
            ]
        )
        names = sentence.column("DEPREL") or [""] * len(sentence.forms)
        relations = np.array([self.relations.get(name, 0) for name in names])
        heads = np.array(_heads(sentence), np.int64)
        for start in range(0, max(1, len(sentence.forms) - REACH), STRETCH - REACH):
            part = slice(start, start + STRETCH)
            own = heads[part] - start
            own[(own < 0) | (own >= len(own))] = -1
            yield start, Stretch(sentence.forms[part], attributes.T[part], own, relations[part])

    def batch(self, stretches: Sequence[Stretch]) -> Batch:
        lengths = np.array([len(stretch.forms) for stretch in stretches])
        starts = np.array([0, *accumulate(lengths[:-1])])
        steps = np.minimum(np.arange(lengths.max())[:, None], lengths - 1)
        owners = np.arange(len(lengths)).repeat(lengths)
        places = np.arange(len(owners)) - starts[owners]
        pairs = [self._pairs(stretch) for stretch in stretches]
        for own, start in zip(pairs, starts, strict=True):
            own[:2] += start
        return Batch(
            np.concatenate([stretch.attributes for stretch in stretches]),
            starts + steps,
            starts + lengths - 1 - steps,
            np.array([places, lengths[owners] - 1 - places]) * len(lengths) + owners,
            np.concatenate(pairs, 1),
        )

    def _pairs(self, stretch: Stretch) -> Ints:
        """A word paired with itself stands for a one-word MWE."""
        first, second = np.triu_indices(len(stretch.forms))
        first, second = first[second - first <= REACH], second[second - first <= REACH]
        ties = np.zeros_like(first)
        if len(stretch.heads):
            head = np.append(stretch.heads, -1)
            kin = [
                head[second] == first,
                head[first] == second,
                head[head[second]] == first,
                head[head[first]] == second,
                (head[first] == head[second]) & (first != second),
            ]
            kinship = np.select(kin, range(2, KINSHIPS), 1)
            # The relation of the word just below the higher one, or else of the second.
            lower = np.select(kin[1:4], [first, head[second], head[first]], second)
            relation = stretch.relations[lower] * (kinship > 1)
            ties = relation * KINSHIPS + kinship
        return np.array([first, second, _DISTANCE_CLASSES[second - first], ties])


def _as_read(sentence: Sentence, language: str, columns: Sequence[str]) -> Sentence:
    """With only these columns, in regular spelling, and in lower case if it is all in capitals."""
    shouted = "".join(sentence.forms).isupper()
    forms = [fold(form, language) if shouted else regular(form) for form in sentence.forms]
    kept = {name: cells for name in columns if (cells := sentence.column(name))}
    return Sentence(forms, Table(kept))


def disguised(attribute: str) -> str:
    return f"{hash_text(attribute):0{DISGUISE_LENGTH}x}"


def _numbered(*names: str) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names), 1)}


def _heads(sentence: Sentence) -> list[int]:
    length = len(sentence.forms)
    numbers = map(head_number, sentence.column("HEAD") or ())
    return [number - 1 if number <= length else -1 for number in numbers]


def _attributes(sentence: Sentence, language: str) -> list[list[str]]:
    """A row for each kind of attribute, a cell for each word. Those from columns come last."""
    lower = [fold(form, language) for form in sentence.forms]
    kinds: dict[str, Sequence[str] | None] = {
        "language": [language] * len(lower),
        "form": lower,
        "prefix": [form[:3] for form in lower],
        "suffix": [form[-3:] for form in lower],
        "ending": [form[-1:] for form in lower],
        "shape": [f"{f[:1].isupper():d}{f.isupper():d}{f.isalpha():d}" for f in sentence.forms],
        **{name: sentence.column(name) for name in _COLUMNS[:-1]},
    }
    tags, heads = kinds["UPOS"], _heads(sentence)
    kinds["head"] = tags and [tags[head] if head >= 0 else "" for head in heads]
    return [
        [f"{kind} {cell}" for cell in cells] if cells else [""] * len(lower)
        for kind, cells in kinds.items()
    ]
