"""Expressions from a list, not a corpus: they come with a spelling, open slots and no counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from phraseme.arrays import (
    Arrays,
    Flags,
    Hashes,
    Ints,
    hash_text,
    nested,
    pack_text,
    rows_where,
    section,
    unpack_text,
)
from phraseme.categories import NAME, NON_VERBAL
from phraseme.lexicon.entries import MAX_ENTRY_WORDS, Entry
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import ROWS, Words
from phraseme.systems.fast.propose.index import Index
from phraseme.text.lemmas import fold
from phraseme.text.words import Splitter

PLACEHOLDERS = frozenset(
    {"one's", "oneself", "someone", "someone's", "somebody", "somebody's", "something"}
    | {"something's", "sb", "sb's", "sth", "sb.", "sth.", "...", "…", "*"}
)

SCRAMBLED, LOOSE, INFLECTED, EXACT = range(1, 5)
"""How well a match fits: out of order; with a gap; with another form of a later word; as listed."""

_RIGID = frozenset([NAME, *NON_VERBAL])
_WIDEST_SLOT = 4


class ListedMatches(NamedTuple):
    words: Ints
    entries: Ints
    fit: Ints


NO_MATCHES = ListedMatches(np.zeros((0, 1), np.int64), *np.zeros((2, 0), np.int64))


@dataclass(frozen=True)
class ListedExpressions:
    index: Index
    slots: Ints
    """For each entry, bit k is set if an open slot comes before its word k."""
    tails: Hashes
    """For each entry, 16 bits of a hash of the forms of all its words but the first."""
    kinds: Ints
    """Each entry's place in ``labels``."""
    labels: Sequence[tuple[str, str]]
    """Category and source."""
    expressions: Sequence[str]
    _inflected: dict[int, frozenset[int]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def build(
        cls,
        entries: Sequence[Entry],
        vocabulary: Vocabulary,
        splitter: Splitter,
    ) -> ListedExpressions:
        rows, slots, tails, kinds, expressions = [], [], [], [], []
        frequencies: dict[int, int] = {}
        labels: dict[tuple[str, str], int] = {}
        for entry in entries:
            forms, open_slots = _split(entry.expression, splitter)
            if 0 < len(forms) <= MAX_ENTRY_WORDS:
                attributes = vocabulary.attributes(forms).tolist()
                rows.append(attributes[ROWS["lemma"]])
                frequencies.update(zip(rows[-1], attributes[ROWS["frequency"]], strict=True))
                slots.append(open_slots)
                tails.append(sum(attributes[ROWS["form"]][1:]) % 2**16)
                kinds.append(labels.setdefault((entry.category, entry.source), len(labels)))
                expressions.append(" ".join(entry.expression.split()))
        return cls(
            Index.build(rows, frequencies),
            np.array(slots, np.int64),
            np.array(tails, np.uint64),
            np.array(kinds, np.int64),
            list(labels),
            expressions,
        )

    def __len__(self) -> int:
        return len(self.kinds)

    def match(self, words: Words, widest_gap: int) -> ListedMatches:
        """The matches that are worth scoring, best fit first."""
        found = self.index.match(words.own_lemmas, words)
        places, entries = found.words, found.entries
        if not len(entries):
            return NO_MATCHES
        later = places[:, 1:] >= 0
        steps = np.where(later, places[:, 1:] - places[:, :-1], 1)
        open_slot = (self.slots[entries, None] >> np.arange(1, places.shape[1])) & 1
        filled = np.where(open_slot, (steps > 1) & (steps <= 1 + _WIDEST_SLOT), steps == 1)
        tails = (words["form"][places[:, 1:]] * later).sum(1) % np.uint64(2**16)
        fit = np.where(filled.all(1), INFLECTED + (tails == self.tails[entries]), LOOSE)
        fit[(steps < 0).any(1)] = SCRAMBLED
        gap = abs(steps).sum(1) - steps.shape[1]
        kept = rows_where((fit > LOOSE) | (~self._rigid[entries] & (gap <= widest_gap)))
        kept = kept[np.lexsort((entries[kept], -fit[kept]))]
        return ListedMatches(places[kept], entries[kept], fit[kept])

    def inflected_forms(self, entry: int, vocabulary: Vocabulary) -> frozenset[int]:
        """The hashes of an entry's words that are not lemmas, but for the likes of "an"."""
        if entry not in self._inflected:
            chunks = [c for c in self.expressions[entry].split() if c.isalpha() and len(c) > 2]
            attributes = vocabulary.attributes([c for c in chunks if c not in PLACEHOLDERS])
            forms, lemmas = attributes[ROWS["form"]], attributes[ROWS["lemma"]]
            self._inflected[entry] = frozenset(forms[forms != lemmas].tolist())
        return self._inflected[entry]

    def signatures(self, entries: Ints) -> Hashes:
        """What training learns to trust: each entry's source and category. 0 for no entry."""
        return self._signatures[entries]

    @cached_property
    def _signatures(self) -> Hashes:
        labels = np.array([hash_text(" ".join(label)) for label in self.labels], np.uint64)
        return np.pad(labels[self.kinds], (0, 1))

    @cached_property
    def _rigid(self) -> Flags:
        rigid: Flags = np.array([category in _RIGID for category, _ in self.labels])[self.kinds]
        return rigid

    def arrays(self) -> dict[str, Any]:
        return nested("index", self.index.arrays()) | {
            "slots": self.slots.astype(np.int32),
            "tails": self.tails.astype(np.uint16),
            "kinds": self.kinds.astype(np.int32),
            "labels": np.array(self.labels, str).reshape(-1, 2),
            "expressions": pack_text("\n".join(self.expressions)),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> ListedExpressions:
        return cls(
            Index.from_arrays(section("index", arrays)),
            arrays["slots"].astype(np.int64),
            arrays["tails"].astype(np.uint64),
            arrays["kinds"].astype(np.int64),
            [(category, source) for category, source in arrays["labels"].tolist()],
            unpack_text(arrays["expressions"]).split("\n"),
        )


def _split(expression: str, splitter: Splitter) -> tuple[list[str], int]:
    """An expression's fixed words and the slots between them."""
    chunks = expression.split()
    is_slot = [fold(chunk, splitter.language) in PLACEHOLDERS for chunk in chunks]
    # In "something else" the placeholder is a word like any other.
    literal = is_slot.count(False) < 2
    forms: list[str] = []
    slots = 0
    for chunk, slot in zip(chunks, is_slot, strict=True):
        if slot and not literal:
            slots |= 1 << len(forms)
        else:
            forms += splitter.sentence(chunk).forms
    return forms, slots & (1 << len(forms)) - 2
