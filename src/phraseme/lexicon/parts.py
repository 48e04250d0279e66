"""A batch of sentences as arrays of word parts, for matching. Each form is analysed once."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Ints, hash_text, rows_where
from phraseme.corpus import Sentence
from phraseme.lexicon.morphology import Morphology, WordClass
from phraseme.text.memo import memoised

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
_SENTINELS = np.array([-1, np.iinfo(np.int64).max])
_NO_KEYS = [0] * _MOST_KEYS
_PACK = struct.Struct(f"={_MOST_KEYS}qB5?b3H").pack
_BOUNDARY = _PACK(*_NO_KEYS, WordClass.BOUNDARY, *[False] * 5, 0, 0, 0, 0)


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
        self._records = memoised(self._describe)
        series = morphology.profile.reflexives.values()
        agreeing = [(form, cues) for forms in series for form, cues in forms.items() if cues]
        self._persons = {form: 1 << bit for bit, (form, _) in enumerate(agreeing)}
        self._cues: dict[str, int] = {}
        for form, cues in agreeing:
            for cue in cues:
                self._cues[cue] = self._cues.get(cue, 0) | self._persons[form]
        self._endings = {cue[1:]: bits for cue, bits in self._cues.items() if cue[0] == "-"}
        self._any_ending = tuple(self._endings)

    def __call__(self, sentences: Sequence[Sentence]) -> Parts:
        packed = [_BOUNDARY]
        for sentence in sentences:
            packed += map(self._records, sentence.forms)
            packed.append(_BOUNDARY)
        records = np.frombuffer(b"".join(packed), _RECORD)
        word = records["opens_word"].cumsum() - 1
        absent, glued = records["absent"], records["hyphenated"].copy()
        glued[:-1] |= (absent & glued)[1:]
        kept = rows_where(~absent)
        if len(kept) < len(records):
            records = records.take(kept)
        columns = {name: records[name].copy() for name in _RECORD.names or ()}
        keys = columns.pop("keys")
        columns["form"] = keys[:, 0]
        cells = rows_where(keys.ravel() != 0)
        found = keys.take(cells) << POSITION_BITS | cells // _MOST_KEYS
        found.sort()
        return Parts(
            columns,
            word[kept],
            (columns["word_class"] == WordClass.BOUNDARY).cumsum(),
            glued[kept],
            np.concatenate([_SENTINELS[:1], found, _SENTINELS[1:]]),
        )

    def _describe(self, word: str) -> bytes:
        word = word[:_LONGEST]
        parts, hyphenated = self.morphology.parts(word), "-" in word and word != "--"
        if not parts:
            flags = True, True, hyphenated, False, False
            return _PACK(*_NO_KEYS, WordClass.PUNCTUATION, *flags, 0, 0, 0, 0)
        capital, last = word[0].isupper() and not word.isupper(), min(len(parts), _MOST_PARTS) - 1
        records = b""
        for at in range(last + 1):
            records += self._record(parts[at], at == 0, hyphenated and at < last, capital)
        return records

    def _record(self, part: str, opens_word: bool, hyphenated: bool, capital: bool) -> bytes:
        morphology = self.morphology
        lemmas, enclitics, spelling = morphology.analyse(part)
        keys, person, endings, rating = [spelling or part, part], 0, 0, 0
        for clitic in part, *enclitics:
            if clitic in morphology.clitic_keys:
                keys += morphology.clitic_keys[clitic]
                person = person or self._persons.get(clitic, 0)
        for size in range(1, 5) if part.endswith(self._any_ending) else ():
            endings |= self._endings.get(part[-size:], 0)
        for lemma in *lemmas, part:
            if rating := morphology.abstractness.get(lemma, 0):
                break
        hashes = [key_of(key) for key in dict.fromkeys(keys + lemmas)] + _NO_KEYS
        return _PACK(
            *hashes[:_MOST_KEYS],
            morphology.word_class(part, lemmas),
            opens_word,
            False,
            hyphenated,
            capital,
            bool(enclitics),
            rating,
            person,
            self._cues.get(part, 0),
            endings,
        )
