"""An indexed list of entries: a model's dictionary, or a user's list."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Arrays, Floats, nested, pack_text, section, unpack_text
from phraseme.languages.profile import Profile
from phraseme.lexicon.entries import Entry
from phraseme.lexicon.fit import Fit, fit_scores, measure_fit
from phraseme.lexicon.index import Index
from phraseme.lexicon.members import EntryParser, Member, Unmatchable
from phraseme.lexicon.morphology import WordClass
from phraseme.lexicon.parts import Parts
from phraseme.lexicon.patterns import Commonness, Pattern, patterns_of
from phraseme.lexicon.scorer import MatchScorer

_TEXTS = "headwords", "categories", "meanings"
_CLOSED_CLASS_USES = 10_000


@dataclass(frozen=True)
class Dictionary:
    """An entry's id is its place in the first three columns."""

    headwords: Sequence[str]
    categories: Sequence[str]
    meanings: Sequence[str]
    index: Index
    unmatchable: Mapping[int, str] = field(default_factory=dict)
    """The entries that no text can match, with the reason."""
    scorer: MatchScorer | None = None
    new_margin: float = 0.0
    """The further log odds that a system's candidate needs if it is neither seen nor listed.

    The fuller the dictionary, the likelier it is that what it lacks is no MWE.
    """

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.headwords, range(len(self.headwords)), strict=True))

    @classmethod
    def build(
        cls,
        entries: Sequence[Entry],
        parser: EntryParser,
        commonness: Commonness | None = None,
    ) -> Dictionary:
        members: dict[int, list[Member]] = {}
        patterns: list[tuple[int, Pattern]] = []
        unmatchable = {}
        for number, entry in enumerate(entries):
            try:
                members[number] = parser.members(entry)
            except Unmatchable as error:
                unmatchable[number] = str(error)
        commonness = cache(commonness or _commonness(members))
        for number, own in members.items():
            variants = patterns_of(own, entries[number].category, parser.morphology, commonness)
            patterns += [(number, pattern) for pattern in variants]
        headwords, categories, meanings = (
            [" ".join(text.split()) for text in map(attrgetter(name), entries)]
            for name in ("expression", "category", "meaning")
        )
        return cls(headwords, categories, meanings, Index.build(patterns), unmatchable)

    def match(self, parts: Parts, profile: Profile, floor: float) -> Iterator[tuple[Fit, Floats]]:
        """The matches that score at least ``floor``, with their scores, in groups."""
        for matches in self.index.match(parts):
            fit = measure_fit(matches, self.index, parts, profile)
            scores = fit_scores(fit, profile)
            if self.scorer:
                scores = self.scorer(fit, scores)
            passing = scores >= floor
            yield fit[passing], scores[passing]

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {name: pack_text("\n".join(getattr(self, name))) for name in _TEXTS}
        failed = np.array([*self.unmatchable.items()], str).reshape(-1, 2)
        scorer = nested("scorer", self.scorer.arrays()) if self.scorer else {}
        return (
            arrays
            | {"unmatchable": failed, "new_margin": np.array(self.new_margin)}
            | nested("index", self.index.arrays())
            | scorer
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Dictionary:
        headwords, categories, meanings = (unpack_text(arrays[n]).split("\n") for n in _TEXTS)
        scorer = section("scorer", arrays)
        return cls(
            headwords,
            categories,
            meanings,
            Index.from_arrays(section("index", arrays)),
            {int(number): reason for number, reason in arrays["unmatchable"].tolist()},
            MatchScorer.from_arrays(scorer) if scorer else None,
            float(arrays["new_margin"]),
        )


def _commonness(members: Mapping[int, Sequence[Member]]) -> Commonness:
    """With no corpus to go by: function words are common, and so is what many entries have."""
    everyone = [*chain.from_iterable(members.values())]
    uses = Counter([member.key for member in everyone])
    closed = {member.key for member in everyone if member.word_class < WordClass.VERB}
    return lambda key: uses[key] + _CLOSED_CLASS_USES * (key in closed) + 1 / len(key)
