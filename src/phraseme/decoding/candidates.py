"""Sets of words that may be MWEs, as every system and every lexicon hands them to the decoder."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, Hashes, Ints, appended, as_rows, look_up, mix
from phraseme.corpus import Mwe

Texts = NDArray[np.object_]

Judge = Callable[[Ints, Floats, Flags], Floats]
"""A second opinion on a dictionary's matches in a batch: from their words, their scores and
whether each entry is figurative, to better scores."""

FLOOR = 0.02
"""A system may leave out an unseen candidate that scores lower, unless lower ones are asked for."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidates:
    """A row for each candidate in a batch of sentences.

    Positions count through the sentences laid end to end. In the batch "Hello !", "Give it up",
    *give up* is the row ``[2, 4]``, or ``[2, 4, -1]`` beside a candidate of three words.
    """

    words: Ints
    """(candidates, size): rising positions, then -1."""
    scores: Floats
    """The chance that each is an MWE."""
    thresholds: Floats
    """The score that each needs, unless the user sets one."""
    seen: Flags
    """Whether the training corpus has the expression."""
    categories: Texts
    lemmas: Texts
    """The headword, where a list gave one; otherwise empty."""
    settled: Flags
    """Whether the system has itself chosen it, as a labeller has. Two such are never rivals."""

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: Ints | Flags) -> Candidates:
        rows = as_rows(rows)
        return Candidates(**{name: getattr(self, name).take(rows, 0) for name in _COLUMNS})

    @classmethod
    def concatenate(cls, parts: Sequence[Candidates]) -> Candidates:
        if len(parts) < 2:
            return parts[0] if parts else EMPTY
        columns = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in _COLUMNS
            if name != "words"
        }
        return cls(words=stack([part.words for part in parts]), **columns)

    @classmethod
    def from_mwes(cls, found: Sequence[Sequence[Mwe]], lengths: Sequence[int]) -> Candidates:
        """Each sentence's MWEs, already chosen: `decode` gives them all back."""
        starts, mwes = accumulate(lengths, initial=0), [mwe for own in found for mwe in own]
        placed = zip(found, starts, strict=False)
        return cls(
            words=stack([np.array([mwe.words]) + start for own, start in placed for mwe in own]),
            scores=np.array([mwe.score or 0 for mwe in mwes], np.float32),
            thresholds=np.zeros(len(mwes), np.float32),
            seen=np.array([bool(mwe.seen) for mwe in mwes], np.bool_),
            categories=texts(mwe.category for mwe in mwes),
            lemmas=texts(mwe.lemma for mwe in mwes),
            settled=np.ones(len(mwes), np.bool_),
        )


_COLUMNS = [field.name for field in fields(Candidates)]


def texts(strings: Iterable[str]) -> Texts:
    """Strings as a column of `Candidates`."""
    return np.fromiter(strings, object)


def identify(words: Ints) -> Hashes:
    """One number for each set of positions, whatever its order and padding."""
    identities: Hashes = np.einsum("ij->i", mix(words + 1))  # Five times as fast as `sum`.
    return identities


def rows_of(sets: Ints, table: Ints) -> Ints:
    """For each set, the first row of the table that has the same positions, or -1."""
    identities = identify(table)
    order = identities.argsort(kind="stable")
    rows: Ints = appended(order, -1)[look_up(identities[order], identify(sets))]
    return rows


def stack(sets: Sequence[Ints]) -> Ints:
    """Arrays of sets of any sizes in one array, each set sorted and then padded with -1."""
    words = np.empty((sum(map(len, sets)), max([s.shape[1] for s in sets], default=1)), np.int64)
    words.fill(-1)
    row = 0
    for part in filter(len, sets):
        words[row : row + len(part), : part.shape[1]] = part
        row += len(part)
    # Without its sign, -1 is the largest number.
    words.view(np.uint64).sort(1)
    return words


EMPTY = Candidates.from_mwes([], [])
