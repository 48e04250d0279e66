"""A batch of sentences as arrays of word parts, for matching. Each form is analysed once."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Ints, hash_text
from phraseme.corpus import Sentence
from phraseme.lexicon.morphology import Morphology, WordClass
from phraseme.text.lemmas import CACHED_WORDS

POSITION_BITS = 23
"""A key and a position share one integer, so that one sorted array finds a key near a place."""

_MOST_KEYS = 7
_MOST_PARTS = 8
_LONGEST = 100
_RECORD = np.dtype(
    [
        ("keys", "i8", _MOST_KEYS),  # the form first, then 0 where there are no more
        ("word_class", "u1"),
        ("opens_word", "?"),
        ("absent", "?"),  # stands in for a word that has no parts
        ("hyphenated", "?"),
        ("capital", "?"),
        ("has_enclitics", "?"),
        ("abstractness", "i1"),
        ("person", "u2"),  # a bit, if this is a reflexive that must agree
        ("subject_of", "u2"),  # the persons that this word shows
        ("inflected_for", "u2"),  # those that its ending shows
    ]
)
_PACK = struct.Struct(f"={_MOST_KEYS}qB5?b3H").pack
_BOUNDARY = _PACK(*[0] * _MOST_KEYS, WordClass.BOUNDARY, *[False] * 5, 0, 0, 0, 0)


def key_of(text: str) -> int:
    return hash_text(text.casefold()) >> (POSITION_BITS + 1)


@dataclass(frozen=True, slots=True)
class Parts:
    """With one boundary before, between and after the sentences."""

    columns: dict[str, NDArray[Any]]
    word: Ints
    """Each part's word, counted through the sentences laid end to end."""
    sentence: Ints
    glued: Flags
    """Whether a hyphen joins each part to the next."""
    occurrences: Ints
    """Every ``key << POSITION_BITS | position``, sorted, between two sentinels."""

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]


class Analyser:
    def __init__(self, morphology: Morphology) -> None:
        self.morphology = morphology
        self._records = lru_cache(CACHED_WORDS)(self._describe)
        series = morphology.profile.reflexives.values()
        agreeing = [(form, cues) for forms in series for form, cues in forms.items() if cues]
        self._persons = {form: 1 << bit for bit, (form, _) in enumerate(agreeing)}
        self._cues: dict[str, int] = {}
        for form, cues in agreeing:
            for cue in cues:
                self._cues[cue] = self._cues.get(cue, 0) | self._persons[form]

    def __call__(self, sentences: Sequence[Sentence]) -> Parts:
        packed = [_BOUNDARY]
        for sentence in sentences:
            is_short = max(map(len, sentence.forms), default=0) <= _LONGEST
            packed += map(self._records if is_short else self._clipped, sentence.forms)
            packed.append(_BOUNDARY)
        records = np.frombuffer(b"".join(packed), _RECORD)
        word = records["opens_word"].cumsum() - 1
        absent, glued = records["absent"], records["hyphenated"].copy()
        glued[:-1] |= (absent & glued)[1:]
        kept = np.flatnonzero(~absent)
        columns = {name: records[name].take(kept, 0) for name in _RECORD.names or ()}
        keys = columns.pop("keys")
        columns["form"] = keys[:, 0]
        cells = np.flatnonzero(keys)
        found = np.sort(keys.ravel()[cells] << POSITION_BITS | cells // _MOST_KEYS)
        return Parts(
            columns,
            word[kept],
            (columns["word_class"] == WordClass.BOUNDARY).cumsum(),
            glued[kept],
            np.concatenate([[-1], found, [np.iinfo(np.int64).max]]),
        )

    def _clipped(self, word: str) -> bytes:
        return self._records(word[:_LONGEST])

    def _describe(self, word: str) -> bytes:
        morphology, hyphenated = self.morphology, "-" in word and word != "--"
        parts = morphology.parts(word)[:_MOST_PARTS]
        if not parts:
            flags = True, True, hyphenated, False, False
            return _PACK(*[0] * _MOST_KEYS, WordClass.PUNCTUATION, *flags, 0, 0, 0, 0)
        capital = word[0].isupper() and not word.isupper()
        records = []
        for at, part in enumerate(parts):
            analysis = morphology.analyse(part)
            clitics = [part, *analysis.enclitics]
            stands_for = [key for c in clitics for key in morphology.clitic_keys.get(c, ())]
            keys = [
                *map(
                    key_of,
                    dict.fromkeys([analysis.spelling or part, part, *stands_for, *analysis.lemmas]),
                )
            ]
            endings = 0
            for size in range(1, 5) if self._cues else ():
                endings |= self._cues.get("-" + part[-size:], 0)
            records.append(
                _PACK(
                    *(keys + [0] * _MOST_KEYS)[:_MOST_KEYS],
                    morphology.word_class(part, analysis.lemmas),
                    at == 0,
                    False,
                    hyphenated and at + 1 < len(parts),
                    capital,
                    bool(analysis.enclitics),
                    next(
                        filter(None, map(morphology.abstractness.get, (*analysis.lemmas, part))), 0
                    ),
                    next(filter(None, map(self._persons.get, clitics)), 0),
                    self._cues.get(part, 0),
                    endings,
                )
            )
        return b"".join(records)
